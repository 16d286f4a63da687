package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"leadline/core"
	"leadline/core/cmd/leadline/internal/report"
)

func fixCommand(out *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "fix [TARGET...]",
		Short: "Apply the proved fixes in place",
		Long: `Applies each fix that keeps the deployed objects, or restores what you wrote, and reports what
remains. A suggestion is a guess, which only you apply. Comments, quoting, encoding and line ends
are kept. A file that is encrypted, read-only, ignored by git or in an archive is never changed.
What came from standard input is written, fixed, to standard output.`,
		Example: `  leadline fix ./chart -f prod.yaml --diff
  leadline fix ./chart -f prod.yaml
  leadline fix ./chart -f - < prod.yaml > fixed.yaml`,
	}
	onlyShow := addDiff(command)
	in := addInputs(command)
	in.addAllBranches(command)
	judged := in.addJudgement(command)
	protected := protectedFiles{why: map[string]error{}}
	in.readOnly = protected.has
	command.RunE = func(_ *cobra.Command, targets []string) error {
		repair, job, err := ask(in, targets, (*core.Engine).Fix)
		if err != nil {
			return err
		}
		printer, err := job.deliver(out, repair.Changes, *onlyShow)
		if err != nil {
			return err
		}
		printer.Fixed(repair, !*onlyShow)
		for name, why := range protected.met() {
			printer.Say("Left `%s` as it is: %v.", name, why)
		}
		if len(repair.Report.Findings) > 0 {
			printer.Say("")
		}
		printer.Report(&repair.Report)
		if *onlyShow {
			return judged.of(&repair.Report, repair.Fixed...)
		}
		return judged.of(&repair.Report)
	}
	return command
}

func migrateCommand(out *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "migrate FILE",
		Short: "Move an ApplicationSet to goTemplate",
		Long: `Rewrites the ApplicationSets of a file from {{name}} tags to goTemplate, keeping comments. It
writes only if the Applications come out the same; otherwise it says why, and exits with 1.`,
		Example: `  leadline migrate appset.yaml --clusters clusters.yaml --diff
  leadline migrate appset.yaml --clusters clusters.yaml`,
		Args: exactly(1),
	}
	onlyShow := addDiff(command)
	in := addInputs(command)
	command.RunE = func(_ *cobra.Command, targets []string) error {
		migration, job, err := ask(in, targets, (*core.Engine).Migrate)
		if err != nil {
			return err
		}
		printer, err := job.deliver(out, migration.Changes, *onlyShow)
		if err != nil {
			return err
		}
		printer.Findings(migration.Findings)
		printer.Unchecked(migration.Unchecked)
		refused, file := verdict(migration.Findings, false), job.request.Targets[0]
		switch {
		case refused != nil:
			printer.Say("Left `%s` as it is.", file)
		case len(migration.Changes) == 0:
			printer.Say("`%s` uses `goTemplate` already.", file)
		case *onlyShow:
			printer.Say("Would move `%s` to `goTemplate`, with the same Applications.", file)
		default:
			printer.Say("Moved `%s` to `goTemplate`, with the same Applications.", file)
		}
		return refused
	}
	return command
}

func addDiff(command *cobra.Command) *bool {
	return command.Flags().Bool("diff", false, "only show the changes, as a unified diff")
}

// deliver makes the changes, or only shows them. It returns the printer for the report, which gives way to a patch or
// a changed text on standard output.
func (j *job) deliver(out *console, changes []core.Change, onlyShow bool) (*report.Printer, error) {
	if onlyShow {
		for _, change := range changes {
			out.patch(change.Diff)
		}
		if slices.ContainsFunc(changes, func(change core.Change) bool { return change.Masked }) {
			out.aside().Say("Secrets are masked in this diff. For one that can be applied, add `--show-secrets`.")
		}
		return out.aside(), nil
	}
	stdin, filtering := j.streams[stdinName]
	var onDisk []core.Change
	for _, change := range changes {
		switch _, piped := j.streams[change.File]; {
		case change.File == stdinName:
			stdin = change.After
		case piped:
			return nil, fmt.Errorf("`%s` needs a change, but is a pipe. Give a file, or see the change with `--diff`.", change.File)
		default:
			onDisk = append(onDisk, change)
		}
	}
	if err := writeChanges(onDisk); err != nil {
		return nil, err
	}
	if filtering {
		out.document(string(stdin))
		return out.aside(), nil
	}
	return out.result(), nil
}
