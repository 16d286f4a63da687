package main

import (
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"leadline/core"
	"leadline/core/cmd/leadline/internal/report"
)

func diffCommand(out *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "diff OLD NEW | --base REF [TARGET...]",
		Short: "Compare what two targets deploy, by object and field",
		Long: `Renders OLD and NEW with the same flags, down to their manifests, and lists the objects and
fields that differ. They are two targets, two checkouts of a repository, or with --chart two
values files. Random values are held steady, and a change to a secret shows without the secret.

With --base it compares the files with a git revision, and renders only what has changed inputs.
Each change shows once, with the line that causes it.`,
		Example: `  leadline diff --base origin/main
  leadline diff base.yaml prod.yaml --chart ./chart
  leadline diff ../main/chart ./chart -f prod.yaml
  leadline diff ../main . --clusters clusters.yaml`,
	}
	format := addOutput(command, "text", "json", "markdown")
	chart := command.Flags().String("chart", "", "take OLD and NEW for values files of this `CHART`")
	failOnChange := command.Flags().Bool("exit-code", false, "exit with status 1 if anything differs")
	base := addBase(command, "compare with the commit at which HEAD left this git `REF`")
	command.MarkFlagsMutuallyExclusive("base", "chart")
	in := addInputs(command)
	command.RunE = func(_ *cobra.Command, names []string) error {
		if err := exactly(2)(command, names); err != nil && !base.isGiven() {
			return err
		}
		if *chart != "" {
			names = append(names, *chart)
		}
		difference, job, err := ask(in, names, func(engine *core.Engine, both core.Request) (*core.Difference, error) {
			if !base.isGiven() {
				return engine.Diff(side(both, 0), side(both, 1))
			}
			engine, err := base.on(engine, both)
			if err != nil {
				return nil, err
			}
			return engine.Diff(both, both)
		})
		if err != nil {
			return err
		}
		unseen, err := base.unseen()
		if err != nil {
			return err
		}
		if len(unseen) > 0 {
			difference.Unrendered = append(difference.Unrendered, core.Unrendered{Files: unseen, Deployments: []string{}, Why: "the sparse checkout leaves these files out"})
		}
		switch format.value {
		case "json":
			if err := out.json(difference); err != nil {
				return err
			}
		case "markdown":
			report.MarkdownDifference(out.stdout, difference, job.forgeName())
		default:
			out.result().Difference(difference)
		}
		if *failOnChange && len(difference.Objects)+len(difference.Unrendered) > 0 {
			return errBadInput
		}
		return verdict(difference.Findings, false)
	}
	return command
}

// side picks one side from a request whose targets are OLD, NEW and perhaps the chart that they are values for.
func side(both core.Request, index int) core.Request {
	one := both
	one.Targets = []string{both.Targets[index]}
	if chart := both.Targets[2:]; len(chart) > 0 {
		one.Targets, one.ValueFiles = chart, slices.Concat(both.ValueFiles, one.Targets)
	}
	// Each side's Applications read their own checkout.
	if top, _ := checkoutOf(one.Targets[0]); top != "." {
		one.Repos = maps.Clone(both.Repos)
		one.Repos[""] = top
	}
	return one
}
