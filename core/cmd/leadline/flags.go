package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"leadline/core"
)

// inputs holds the flags that say what to render.
type inputs struct {
	request     core.Request
	repos       []string
	fetch       bool
	showSecrets bool
	// readOnly is that of core.Options. Only fix has one: a check gives the same advice wherever it runs.
	readOnly func(name string) bool
}

func addInputs(command *cobra.Command) *inputs {
	in := &inputs{}
	in.addHelm(command.Flags())
	in.addArgoCD(command.Flags())
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringArrayVar(&in.request.CRDs, "crds", nil, "a `FILE|DIR` with definitions of custom resources")
	flags.StringArrayVar(&in.request.SchemaLocations, "schema-location", nil, "look for the schemas of custom resources at this kubeconform `TEMPLATE`")
	flags.StringVar(&in.request.Config, "config", "", "read the settings from this `FILE` (default .leadline.yaml at the top of the repository)")
	flags.StringArrayVar(&in.request.Exclude, "exclude", nil, "leave out the files and folders that match this `GLOB`")
	flags.StringVar(&in.request.Deployment, "deployment", "", "only the deployment with this `ID`, as a report gives it")
	flags.BoolVar(&in.fetch, "fetch", false, "download the charts and dependencies that are missing, and cache them")
	flags.BoolVar(&in.showSecrets, "show-secrets", false, "do not mask Secret data and password-like values")

	for _, name := range []string{"values", "clusters", "argocd-cm", "generator-data", "config"} {
		_ = command.MarkFlagFilename(name, "yaml", "yml", "json")
	}
	complete(command, "helm", "3", "4")
	for name := range strings.FieldsSeq("set set-string set-json set-literal name-template namespace kube-version api-versions argocd deployment") {
		complete(command, name)
	}
	return in
}

// addHelm adds the flags of helm template. Which of them split at commas is as it is there.
func (in *inputs) addHelm(flags *pflag.FlagSet) {
	r := &in.request
	flags.StringSliceVarP(&r.ValueFiles, "values", "f", nil, "a values `FILE`, or - for standard input; later ones win")
	flags.StringArrayVar(&r.Set, "set", nil, "set values: `KEY=VALUE`,KEY=VALUE")
	flags.StringArrayVar(&r.SetString, "set-string", nil, "set values that stay strings: `KEY=VALUE`")
	flags.StringArrayVar(&r.SetJSON, "set-json", nil, "set values from JSON: `KEY=JSON`")
	flags.StringArrayVar(&r.SetFile, "set-file", nil, "set values to the content of files: `KEY=FILE`")
	flags.StringArrayVar(&r.SetLiteral, "set-literal", nil, "set one string, commas and all: `KEY=TEXT`")
	flags.StringVar(&r.ReleaseName, "name-template", "", "the release's `NAME` (default \"release-name\")")
	flags.StringVarP(&r.Namespace, "namespace", "n", "", "the release's `NAMESPACE` (default \"default\")")
	flags.StringVar(&r.HelmVersion, "helm", "", "match this Helm `VERSION`: 3, 4 or 4.2.0 (default the newest, or Argo CD's)")
	flags.StringVar(&r.KubeVersion, "kube-version", "", "the Kubernetes `VERSION` (default that Helm's)")
	flags.StringSliceVarP(&r.APIVersions, "api-versions", "a", nil, "add an `API` version to .Capabilities.APIVersions")
	flags.StringArrayVarP(&r.ShowOnly, "show-only", "s", nil, "only the output of this `TEMPLATE`")
	flags.BoolVar(&r.IncludeCRDs, "include-crds", false, "include the chart's crds/ folder")
	flags.BoolVar(&r.NoHooks, "no-hooks", false, "leave out hooks")
	flags.BoolVar(&r.SkipTests, "skip-tests", false, "leave out test hooks")
	flags.BoolVar(&r.SkipSchemaValidation, "skip-schema-validation", false, "do not check values against values.schema.json")
	flags.BoolVar(&r.IsUpgrade, "is-upgrade", false, "set .Release.IsUpgrade instead of .Release.IsInstall")
}

func (in *inputs) addArgoCD(flags *pflag.FlagSet) {
	r := &in.request
	flags.StringVar(&r.ArgoCDVersion, "argocd", "", "match this Argo CD `VERSION`, from 2.14 to 3.6")
	flags.StringVar(&r.FluxVersion, "flux", "", "match this Flux `VERSION`, 2.8 or 2.9")
	flags.StringVar(&r.Clusters, "clusters", "", "a `FILE` of Argo CD cluster Secrets")
	flags.StringVar(&r.ArgoCDConfig, "argocd-cm", "", "a `FILE` with the argocd-cm ConfigMap")
	flags.StringVar(&r.GeneratorData, "generator-data", "", "a `FILE` of answers for generators that ask other systems")
	flags.StringArrayVar(&in.repos, "repo", nil, "the folder that stands in for a git repository: `URL=DIR`")
}

// judgement holds the flags that say what fails a run.
type judgement struct{ strict, failUnchecked bool }

// of gives errBadInput for a report that fails, with some findings that are not in it.
func (j *judgement) of(report *core.Report, others ...core.Finding) error {
	if j.failUnchecked && report.Coverage.Checked < report.Coverage.Total {
		return errBadInput
	}
	return verdict(slices.Concat(others, report.Findings), j.strict)
}

// addJudgement adds the flags that say which findings count.
func (in *inputs) addJudgement(command *cobra.Command) *judgement {
	j := &judgement{}
	command.Flags().StringVar(&in.request.Baseline, "baseline", "", "leave out the findings that this `FILE` holds")
	command.Flags().StringSliceVar(&in.request.Ignore, "ignore", nil, "leave out the warnings and notes of this `RULE`")
	_ = command.RegisterFlagCompletionFunc("ignore", func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		var names []string
		for _, rule := range core.Rules() {
			names = append(names, cobra.CompletionWithDesc(rule.Name, rule.Summary))
		}
		return names, cobra.ShellCompDirectiveNoFileComp
	})
	command.Flags().BoolVar(&j.strict, "strict", false, "exit with status 1 for warnings too")
	command.Flags().BoolVar(&j.failUnchecked, "fail-unchecked", false, "exit with status 1 if a deployment is not checked")
	return j
}

func complete(command *cobra.Command, flag string, words ...string) {
	_ = command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
}

// choice is a flag that takes one of a few words. The first is the default.
type choice struct {
	value string
	words []string
}

func newChoice(words ...string) *choice { return &choice{value: words[0], words: words} }

func addOutput(command *cobra.Command, formats ...string) *choice {
	format := newChoice(formats...)
	format.add(command, command.Flags(), "output", "o", "the format of the output")
	return format
}

func (c *choice) add(command *cobra.Command, flags *pflag.FlagSet, name, shorthand, usage string) {
	flags.VarP(c, name, shorthand, usage)
	complete(command, name, c.words...)
}

func (c *choice) String() string { return c.value }

func (c *choice) Type() string { return strings.Join(c.words, "|") }

func (c *choice) Set(word string) error {
	if !slices.Contains(c.words, word) {
		return errors.New("choose from " + strings.Join(c.words, ", "))
	}
	c.value = word
	return nil
}
