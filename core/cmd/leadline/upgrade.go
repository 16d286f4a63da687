package main

import (
	"errors"

	"github.com/spf13/cobra"

	"leadline/core"
)

func upgradeCommand(out *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "upgrade OLD NEW -f VALUES",
		Short: "Carry values to another version of their chart",
		Long: `Finds each setting that the chart NEW no longer reads as OLD did, and rewrites the values in place
where the setting then has its old effect. Comments, quoting, encoding and line ends are kept.
What cannot be carried stays, and is named on its line: the exit status is then 1. It also lists
the changed defaults that alter the output. VALUES may be a file of Applications or HelmReleases.`,
		Example: `  leadline upgrade ./chart ./shop-2 -f prod.yaml --diff
  leadline upgrade ./chart ./shop-2 -f base.yaml -f prod.yaml
  leadline upgrade ./chart ./shop-2 -f app.yaml`,
		Args: exactly(2),
	}
	onlyShow, format := addDiff(command), addOutput(command, "text", "json")
	in := addInputs(command)
	protected := protectedFiles{why: map[string]error{}}
	in.readOnly = protected.has
	command.RunE = func(_ *cobra.Command, charts []string) error {
		result, job, err := ask(in, charts, func(engine *core.Engine, both core.Request) (*core.Upgrade, error) {
			before, after := both, both
			before.Targets, after.Targets = both.Targets[:1], both.Targets[1:]
			return engine.Upgrade(before, after)
		})
		if err != nil {
			return err
		}
		if format.value == "json" {
			err = job.deliverAsJSON(out, result, *onlyShow)
		} else {
			err = job.deliverAsText(out, result, *onlyShow, &protected)
		}
		if err == nil && !result.Complete {
			return errBadInput
		}
		return err
	}
	return command
}

func (j *job) deliverAsText(out *console, result *core.Upgrade, onlyShow bool, protected *protectedFiles) error {
	printer, err := j.deliver(out, result.Changes, onlyShow)
	if err != nil {
		return err
	}
	printer.Upgrade(result, !onlyShow)
	for name, why := range protected.met() {
		printer.Say("Left `%s` as it is: %v.", name, why)
	}
	return nil
}

func (j *job) deliverAsJSON(out *console, result *core.Upgrade, onlyShow bool) error {
	if !onlyShow {
		if _, filtering := j.streams[stdinName]; filtering {
			return errors.New("standard output cannot hold both the values and the report. Give a file, or add `--diff`.")
		}
		if _, err := j.deliver(out, result.Changes, false); err != nil {
			return err
		}
	}
	// A whole file has its secrets in it.
	for i := range result.Changes {
		if j.request.MaskSecrets {
			result.Changes[i].Before, result.Changes[i].After = []byte{}, []byte{}
		}
	}
	return out.json(result)
}
