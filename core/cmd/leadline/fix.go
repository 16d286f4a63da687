package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"leadline/core"
)

func fixCommand(out *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "fix [TARGET...]",
		Short: "Apply the proved fixes in place",
		Long: `Applies each fix that a whole re-check has proved, until none is left, and reports what remains.
Comments, quoting, encoding and line ends are kept. A file in an archive is never changed.
What came from standard input is written, fixed, to standard output.`,
		Example: `  leadline fix ./chart -f prod.yaml --diff
  leadline fix ./chart -f prod.yaml
  leadline fix ./chart -f - < prod.yaml > fixed.yaml`,
	}
	onlyShow := command.Flags().Bool("diff", false, "only show the changes, as a unified diff")
	in := addInputs(command)
	strict := in.addJudgement(command)
	command.RunE = func(_ *cobra.Command, targets []string) error {
		repair, job, err := ask(in, targets, (*core.Engine).Fix)
		if err != nil {
			return err
		}
		stdoutIsFree, err := job.deliver(out, repair.Changes, *onlyShow)
		if err != nil {
			return err
		}
		printer := out.aside()
		if stdoutIsFree {
			printer = out.result()
		}
		printer.Fixed(repair, !*onlyShow)
		if len(repair.Report.Findings) > 0 {
			printer.Say("")
		}
		printer.Report(&repair.Report)
		if *onlyShow {
			return verdict(slices.Concat(repair.Fixed, repair.Report.Findings), *strict)
		}
		return verdict(repair.Report.Findings, *strict)
	}
	return command
}

// deliver makes the changes, or only shows them. It reports whether standard output is still free for a report.
func (j *job) deliver(out *console, changes []core.Change, onlyShow bool) (stdoutIsFree bool, err error) {
	if onlyShow {
		for _, change := range changes {
			out.patch(change.Diff)
		}
		if slices.ContainsFunc(changes, func(change core.Change) bool { return change.Masked }) {
			out.aside().Say("Secrets are masked in this diff. For one that can be applied, add `--show-secrets`.")
		}
		return false, nil
	}
	stdin, filtering := j.streams[stdinName]
	var onDisk []core.Change
	for _, change := range changes {
		switch _, piped := j.streams[change.File]; {
		case change.File == stdinName:
			stdin = change.After
		case piped:
			return false, fmt.Errorf("`%s` needs a change, but is a pipe. Give a file, or see the change with `--diff`.", change.File)
		default:
			onDisk = append(onDisk, change)
		}
	}
	if err := writeChanges(onDisk); err != nil {
		return false, err
	}
	out.document(string(stdin))
	return !filtering, nil
}
