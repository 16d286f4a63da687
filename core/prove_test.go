package core_test

import (
	"fmt"
	"math/rand/v2"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"leadline/core"
)

func scenarioNamed(t *testing.T, name string) *scenario {
	all := scenarios(t)
	at := slices.IndexFunc(all, func(s *scenario) bool { return strings.HasSuffix(s.path, name+".txtar") })
	require.GreaterOrEqual(t, at, 0, name)
	return all[at]
}

func TestProofOnDemandGivesWhatACheckGives(t *testing.T) {
	for _, name := range []string{"shared-by-two-with-the-typo", "shared-with-a-pinned-application"} {
		s := scenarioNamed(t, name)
		engine, quick := s.engine(t), s.request
		quick.SkipProofs = true
		whole, err := engine.Check(s.request)
		require.NoError(t, err)
		report, err := engine.Check(quick)
		require.NoError(t, err)
		found := report.Findings[0]
		assert.True(t, found.Unproved)
		assert.Nil(t, found.Fix)
		assert.Empty(t, found.Suggestions)

		proved, err := engine.Prove(quick, found.Fingerprint)
		require.NoError(t, err)
		assert.Equal(t, whole.Findings[0], *proved)
		_, err = engine.Prove(quick, "0000")
		assert.ErrorContains(t, err, "check again")
	}
}

func TestFingerprintsOutlastMovedLines(t *testing.T) {
	fingerprints := func(engine *core.Engine, request core.Request) (all []string) {
		request.SkipProofs = true
		report, err := engine.Check(request)
		require.NoError(t, err)
		for _, found := range report.Findings {
			all = append(all, found.Fingerprint)
		}
		slices.Sort(all)
		return all
	}
	for _, s := range scenarios(t) {
		engine := s.engine(t)
		before := fingerprints(engine, s.request)
		assert.Len(t, slices.Compact(slices.Clone(before)), len(before), "%s: no two are the same", s.path)
		for _, file := range s.inputs() {
			if isTyped(file) {
				engine.Write(file.Name, append([]byte("\n\n"), file.Data...))
			}
		}
		assert.Equal(t, before, fingerprints(engine, s.request), s.path)
	}
}

// isTyped reports whether a file is YAML that a person edits.
func isTyped(file txtar.File) bool {
	return path.Ext(file.Name) == ".yaml" && !strings.Contains(file.Name, "!/") && !strings.Contains(file.Name, "templates/") &&
		!strings.HasPrefix(string(file.Data), "\ufeff")
}

func TestProofsPastTheBudgetAreListed(t *testing.T) {
	const mistakes = 410
	engine := core.New(core.Options{})
	// Two findings that only their lines tell apart cannot share a run.
	for i := range mistakes / 2 {
		engine.Write(fmt.Sprintf("%d.yaml", i), []byte(strings.Repeat("---\napiVersion: v1\nkind: ConfigMap\nmetadata: {generateName: c-}\ndta: {a: b}\n", 2)))
	}
	report, err := engine.Check(core.Request{})
	require.NoError(t, err)
	assert.Len(t, report.Findings, mistakes)
	assert.NotNil(t, report.Findings[399].Fix)
	assert.Nil(t, report.Findings[400].Fix)
	require.Len(t, report.Unchecked, 1)
	assert.Contains(t, report.Unchecked[0].Why, "limit of 400 runs")
}

func TestEveryMisspeltKeyIsReportedAndFixed(t *testing.T) {
	const keys = 60
	var defaults, template strings.Builder
	for i := range keys {
		fmt.Fprintf(&defaults, "part%d: {replicas: 1}\n", i)
		fmt.Fprintf(&template, "  part%d: {{ .Values.part%d.replicas | quote }}\n", i, i)
	}
	meant := strings.ReplaceAll(defaults.String(), ": 1", ": 2")
	engine, request := core.New(core.Options{}), core.Request{Targets: []string{"web"}, ValueFiles: []string{"prod.yaml"}}
	engine.Write("web/Chart.yaml", []byte("{apiVersion: v2, name: web, version: 1.0.0}"))
	engine.Write("web/values.yaml", []byte(defaults.String()))
	engine.Write("web/templates/a.yaml", []byte("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n"+template.String()))
	engine.Write("prod.yaml", []byte(strings.ReplaceAll(meant, "replicas", "replcias")))
	report, err := engine.Check(request)
	require.NoError(t, err)
	assert.Len(t, slices.DeleteFunc(report.Findings, func(found core.Finding) bool { return found.Fix == nil }), keys)

	repair, err := engine.Fix(request)
	require.NoError(t, err)
	require.Len(t, repair.Changes, 1)
	assert.Equal(t, meant, string(repair.Changes[0].After))
	engine.Write("prod.yaml", []byte(meant))
	report, err = engine.Check(request)
	require.NoError(t, err)
	assert.Empty(t, report.Findings)
	assert.Empty(t, report.Unchecked)
}

func TestACrashEndsOnlyItsOwnTarget(t *testing.T) {
	s := scenarioNamed(t, "shared-with-a-missing-chart")
	engine := core.New(core.Options{FindChart: func(_, _, _ string) (core.ChartArchive, error) { panic("out of order") }})
	for _, file := range s.files(t) {
		engine.Write(file.Name, file.Data)
	}
	report, err := engine.Check(core.Request{})
	assert.ErrorContains(t, err, "out of order")
	assert.ErrorContains(t, err, "prove_test.go", "the stack is kept")
	assert.Equal(t, []string{"misspelt-key shared.yaml:1"}, causes(report))
	assert.Nil(t, report.Findings[0].Fix)
	require.Len(t, report.Unchecked, 1)
	assert.Equal(t, "`cache`", report.Unchecked[0].What)
	_, err = engine.Fix(core.Request{})
	assert.Error(t, err)
}

// The typing mistakes that a line can get.
var typos = [][2]string{
	{`^( *(?:- )?\w+)(\w)(\w)(\w*:)`, "$1$3$2$4"}, {`^( *(?:- )?\w\w+)\w(\w*:)`, "$1$2"}, {`^( *(?:- )?\w+)(\w)(\w+:)`, "$1$2$2$3"},
	{`^( *(?:- )?\w+):`, "$1"}, {`^( *(?:- )?\w+): `, "$1:"}, {`^( *(?:- )?\w+):`, "$1="}, {`^( *)- `, "$1-"}, {`^( *)- `, "$1  "},
	{`^ `, ""}, {`^  `, ""}, {`^`, " "}, {`^`, "  "}, {`^  `, "\t"}, {`["'\]}]$`, ""},
}

// With one typing mistake in sound files, a fix can keep the objects or bring back those that were meant, and nothing else.
func TestFixesKeepOrRestoreTheObjects(t *testing.T) {
	const rounds = 20
	restored := 0
	for _, s := range scenarios(t) {
		files := slices.DeleteFunc(s.inputs(), func(file txtar.File) bool { return !isTyped(file) })
		if s.expected[0] != "nothing" || len(files) == 0 {
			continue
		}
		// A pasted Application passes a check, and has no objects to compare.
		if itself, err := s.engine(t).Diff(s.request, s.request); err != nil || len(itself.Findings) > 0 {
			continue
		}
		random := rand.New(rand.NewPCG(uint64(len(s.description)), 12))
		for range rounds {
			file, typo := files[random.IntN(len(files))], typos[random.IntN(len(typos))]
			text, line := mistake{line: typo[0], becomes: typo[1]}.plant(random, file)
			if line == 0 {
				continue
			}
			engine, request := s.engine(t), s.request
			for root, own := range map[string]string{"meant": string(file.Data), "typed": text, "fixed": text} {
				for _, other := range s.files(t) {
					engine.Write(root+"/"+other.Name, other.Data)
				}
				engine.Write(root+"/"+file.Name, []byte(own))
			}
			request.Root = path.Join("fixed", s.request.Root)
			repair, err := engine.Fix(request)
			if err != nil || len(repair.Changes) == 0 {
				continue // the mistake may be in a file without which the request is refused
			}
			for _, change := range repair.Changes {
				engine.Write(change.File, change.After)
			}
			from := func(root string) *core.Difference {
				other := request
				other.Root = path.Join(root, s.request.Root)
				difference, err := engine.Diff(other, request)
				require.NoError(t, err)
				return difference
			}
			if meant := from("meant"); len(meant.Objects)+len(meant.Findings) == 0 {
				restored++
				continue
			}
			keeps := !slices.ContainsFunc(repair.Fixed, func(found core.Finding) bool { return !noEffect.MatchString(found.Fix.Effect) })
			assert.True(t, keeps && len(from("typed").Objects) == 0, "%s: with %s:%d as %q, fix deploys something else:\n%s\n%s",
				s.path, file.Name, line, strings.Split(text, "\n")[line-1], describe(&core.Report{Findings: repair.Fixed}), repair.Changes[0].Diff)
		}
	}
	assert.Greater(t, restored, 200)
}

var noEffect = regexp.MustCompile(`^Changes no object\.$|^Other errors still keep`)

func TestFixesThatClaimNoEffectHaveNone(t *testing.T) {
	compared := 0
	for _, s := range scenarios(t) {
		if !strings.Contains(string(txtar.Format(s.archive)), "effect: Changes no object.") {
			continue
		}
		engine, before, after := core.New(core.Options{}), s.request, s.request
		before.Root, after.Root = path.Join("before", s.request.Root), path.Join("after", s.request.Root)
		for _, file := range s.files(t) {
			engine.Write("before/"+file.Name, file.Data)
			engine.Write("after/"+file.Name, file.Data)
		}
		repair, err := engine.Fix(after)
		require.NoError(t, err, s.path)
		if len(repair.Fixed) == 0 || slices.ContainsFunc(repair.Fixed, func(found core.Finding) bool { return found.Fix.Effect != "Changes no object." }) {
			continue
		}
		for _, change := range repair.Changes {
			engine.Write(change.File, change.After)
		}
		difference, err := engine.Diff(before, after)
		require.NoError(t, err, s.path)
		for _, object := range difference.Objects {
			assert.Contains(t, []string{"Application", "ApplicationSet"}, object.Kind, "%s: only what says how to render may differ", s.path)
		}
		compared++
	}
	assert.Greater(t, compared, 3)
}
