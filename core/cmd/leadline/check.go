package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"leadline/core"
	"leadline/core/cmd/leadline/internal/report"
)

func checkCommand(out *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "check [TARGET...]",
		Short: "Find what is wrong, and name the line that causes it",
		Long: `Renders each target down to its manifests, checks them as the API server would, and traces
each mistake to the line that causes it. For a folder that is no target itself, or with no
argument, it finds the targets in it.`,
		Example: `  leadline check ./chart -f prod.yaml --kube-version 1.34
  leadline check appset.yaml --clusters clusters.yaml
  cat deploy.yaml | leadline check -
  leadline check --exclude 'drafts/**' --fail-unchecked
  leadline check --base origin/main
  leadline check --strict -o github`,
	}
	format := addOutput(command, "text", "json", "sarif", "github", "markdown")
	base := addBase(command, "report only what is new since HEAD left this git `REF`, and what the cluster would refuse as an update")
	in := addInputs(command)
	in.addAllBranches(command)
	judged := in.addJudgement(command)
	baseline := command.Flags().String("write-baseline", "", "save the errors and warnings in this `FILE`, so that later runs can leave them out")
	for _, other := range []string{"output", "base", "baseline", "strict", "fail-unchecked"} {
		command.MarkFlagsMutuallyExclusive("write-baseline", other)
	}
	command.RunE = func(_ *cobra.Command, targets []string) error {
		if command.Flags().Changed("write-baseline") {
			return writeBaseline(out, in, targets, *baseline)
		}
		// After a crash there is still a report on the other targets.
		result, job, failure := ask(in, targets, func(engine *core.Engine, request core.Request) (*core.Report, error) {
			engine, err := base.on(engine, request)
			if err != nil {
				return nil, err
			}
			return engine.Check(request)
		})
		if result == nil {
			return failure
		}
		unseen, err := base.unseen()
		if err != nil {
			return err
		}
		for _, name := range unseen {
			result.Unchecked = append(result.Unchecked, core.Unchecked{What: "`" + name + "`", Why: "It has changed, but the sparse checkout leaves it out."})
		}
		switch format.value {
		case "json":
			err = out.json(result)
		case "sarif":
			err = report.SARIF(out.stdout, result, job.forgeName(), failure == nil)
		case "github":
			report.GitHub(out.stdout, result, job.forgeName())
		case "markdown":
			report.Markdown(out.stdout, result, job.forgeName())
		default:
			out.result().Report(result)
		}
		if len(unseen) > 0 && judged.failUnchecked {
			err = cmp.Or(err, errBadInput)
		}
		return cmp.Or(failure, err, judged.of(result))
	}
	return command
}

func rulesCommand(out *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "rules",
		Short: "List the kinds of mistake that check reports",
		Long: `Lists each rule with its usual severity. To silence a warning or an info finding, give --ignore RULE,
or write "# leadline:ignore RULE" on its line. Errors cannot be silenced.`,
		Example:           "  leadline rules -o json",
		Args:              exactly(0),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	format := addOutput(command, "text", "json")
	command.RunE = func(*cobra.Command, []string) error {
		if format.value == "json" {
			return out.json(core.Rules())
		}
		out.result().Rules(core.Rules())
		return nil
	}
	return command
}
