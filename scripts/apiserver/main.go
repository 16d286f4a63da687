// Command apiserver measures how often leadline agrees with a real Kubernetes API server. It starts one on loopback,
// makes mutants of valid objects, and gives each to both.
package main

import (
	"context"
	"embed"
	"errors"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"sigs.k8s.io/yaml"

	"leadline/core"
)

//go:embed objects/*.yaml
var ownObjects embed.FS

// suite is one kind of trial. Its function gives some mutants to the comparison.
type suite struct {
	name string
	// floor is the least agreement, in percent.
	floor float64
	try   func(c *comparison, random *rand.Rand, count int) error
}

var suites = []suite{
	{"objects", 97, (*comparison).tryObjects},
	{"updates", 98, (*comparison).tryUpdates},
	{"custom", 98, (*comparison).tryCustom},
	{"transitions", 98, (*comparison).tryTransitions},
}

func main() {
	log.SetFlags(0)
	programs := flag.String("bin", "", "the folder with kube-apiserver and etcd (default: PATH)")
	seed := flag.Uint64("seed", 1, "the seed of the mutations")
	count := flag.Int("mutants", 2000, "how many mutants to try in each suite")
	only := flag.String("suite", "", "the one suite to run (default: all)")
	verbose := flag.Bool("v", false, "also list misses, and mutants with several findings")
	flag.Usage = func() {
		log.Print("usage: apiserver [flags] [FILE...]\nThe objects in FILEs, such as rendered charts, are used in place of our own.")
		flag.PrintDefaults()
	}
	flag.Parse()

	interrupted, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(interrupted, *programs, *only, *seed, *count, *verbose)
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, programs, only string, seed uint64, count int, verbose bool) error {
	chosen := slices.DeleteFunc(slices.Clone(suites), func(one suite) bool { return only != "" && one.name != only })
	if len(chosen) == 0 {
		return fmt.Errorf("there is no suite %q", only)
	}
	objects, err := readObjects(flag.Args())
	if err != nil {
		return err
	}
	cluster, err := start(ctx, programs)
	if err != nil {
		return err
	}
	defer cluster.stop()
	var failures []error
	for _, one := range chosen {
		judges := &comparison{cluster: cluster, engine: core.New(core.Options{}), objects: objects, verbose: verbose}
		if err := one.try(judges, rand.New(rand.NewPCG(seed, 0)), count); err != nil {
			return err
		}
		failures = append(failures, judges.conclude(one, seed))
	}
	return errors.Join(failures...)
}

// tryObjects has the server create mutants, as a dry run.
func (c *comparison) tryObjects(random *rand.Rand, count int) error {
	bases, err := c.prepare(c.objects)
	if err != nil {
		return err
	}
	mutator := newMutator(random, bases, c.describe)
	for range count {
		mutant, change := mutator.next()
		if _, err := c.compare(mutant, change); err != nil {
			return err
		}
	}
	return nil
}

// comparison gives objects to the server and to leadline, and counts their verdicts.
type comparison struct {
	cluster *cluster
	engine  *core.Engine
	// objects are those that the person gave, or our own.
	objects []object
	verbose bool

	bases, total, refused, missed, falseErrors, several int
}

func (c *comparison) request(targets ...string) core.Request {
	return core.Request{Targets: targets, CRDs: []string{"crds.yaml"}, KubeVersion: c.cluster.version}
}

// prepare installs the definitions among the objects, and returns the objects that the server takes as they are.
func (c *comparison) prepare(objects []object) (bases []object, err error) {
	var definitions []byte
	for _, candidate := range objects {
		if candidate.text("kind") != "CustomResourceDefinition" || !slices.ContainsFunc(objects, candidate.defines) {
			continue
		}
		installed, err := c.cluster.install(candidate)
		if err != nil {
			return nil, err
		}
		if text, _ := yaml.Marshal(candidate); installed {
			definitions = append(append(definitions, "---\n"...), text...)
		}
	}
	c.engine.Write("crds.yaml", definitions)
	for _, candidate := range objects {
		if err := c.cluster.addNamespace(candidate.text("metadata", "namespace")); err != nil {
			return nil, err
		}
		accepted, err := c.compare(candidate, "unchanged")
		if err != nil {
			return nil, err
		}
		if accepted {
			bases = append(bases, candidate)
		}
	}
	if len(bases) == 0 {
		return nil, errors.New("the server takes none of the objects")
	}
	c.bases, c.total, c.refused, c.missed, c.several = len(bases), 0, 0, 0, 0
	return bases, nil
}

func (c *comparison) describe(subject core.Subject) *core.Description {
	described, _ := c.engine.Describe(c.request(), subject) // the request is always valid
	return described
}

func (c *comparison) compare(mutant object, change string) (accepted bool, err error) {
	text, err := yaml.Marshal(mutant)
	if err != nil {
		return false, err
	}
	refusal, err := c.cluster.dryRun(mutant, text)
	if err != nil {
		return false, err
	}
	c.engine.Write("object.yaml", text)
	report, err := c.engine.Check(c.request("object.yaml"))
	if err != nil {
		return false, err
	}
	c.count(mutant, change, refusal, report.Findings)
	return refusal == "", nil
}

// count holds leadline's findings against the server's refusal, which may be "".
func (c *comparison) count(mutant object, change, refusal string, findings []core.Finding) {
	errs := slices.DeleteFunc(slices.Clone(findings), func(found core.Finding) bool { return found.Severity != "error" })
	show := func(label, detail string) {
		fmt.Printf("%s %s: %.200s\n    %.400s\n", label, mutant.text("kind"), change, detail)
	}
	if c.total++; refusal != "" {
		c.refused++
	}
	switch {
	case refusal == "" && len(errs) > 0:
		c.falseErrors++
		show("FALSE ERROR", errs[0].Message)
	case refusal != "" && len(errs) == 0:
		if c.missed++; c.verbose {
			show("MISS", refusal)
		}
	case len(errs) > 1:
		if c.several++; c.verbose {
			show("SEVERAL", errs[0].Message+" | "+errs[1].Message)
		}
	}
}

func (c *comparison) conclude(one suite, seed uint64) error {
	agreement := 100 * float64(c.total-c.missed-c.falseErrors) / float64(c.total)
	fmt.Printf("%s: kube-apiserver %s, %d objects, seed %d: agreed on %.2f%% of %d mutants\n",
		one.name, c.cluster.version, c.bases, seed, agreement, c.total)
	fmt.Printf("the server refused %d; of those, %d were missed and %d gave more than one error\n", c.refused, c.missed, c.several)
	fmt.Printf("the server took %d; of those, %d were refused\n", c.total-c.refused, c.falseErrors)
	if c.falseErrors > 0 || agreement < one.floor {
		return fmt.Errorf("%s: wanted no false error, and agreement on %v%%", one.name, one.floor)
	}
	return nil
}
