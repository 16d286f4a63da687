// Command leadline renders and checks Helm charts, kustomizations, and the resources of Argo CD and Flux.
package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"runtime/debug"
	"slices"

	"github.com/spf13/cobra"

	"leadline/core"
	"leadline/core/cmd/leadline/internal/heap"
)

// The exit statuses.
const (
	exitOK        = 0
	exitBadInput  = 1
	exitCannotRun = 2
)

// errBadInput ends a command that has already said what is wrong with the input.
var errBadInput = errors.New("the input has errors")

func main() {
	// A run is short, and most of what it allocates lives until its end.
	if heap.IsOurs() {
		debug.SetGCPercent(400)
		debug.SetMemoryLimit(1 << 30)
	}
	// Kustomize prints notes on deprecated fields, about files of our making. A crash is printed by the runtime, which
	// needs neither of these.
	os.Stderr = nil
	log.SetOutput(io.Discard)
	os.Exit(run())
}

func run() int {
	out := &console{stdout: bufio.NewWriterSize(os.Stdout, 64<<10)}
	err := newRoot(out).Execute()
	if flushErr := out.stdout.Flush(); flushErr != nil {
		err = fmt.Errorf("cannot write the output: %w", reason(flushErr))
	}
	switch {
	case err == nil:
		return exitOK
	case errors.Is(err, errBadInput):
		return exitBadInput
	}
	message := err.Error()
	// The flags may be what could not be parsed.
	if !slices.Contains(os.Args, "--show-secrets") {
		message = core.MaskArguments(message, os.Args[1:])
	}
	out.aside().Failure(message)
	return exitCannotRun
}

func newRoot(out *console) *cobra.Command {
	root := &cobra.Command{
		Use:   "leadline",
		Short: "Find the line that breaks a Helm chart, a kustomization, or a resource of Argo CD or Flux",
		Long: `leadline renders Helm charts, kustomizations, and the resources of Argo CD and Flux as the
real tools do, with no cluster. When something is wrong, it names the line that you wrote,
and offers a fix that it has proved.

A TARGET is a chart (a folder or a .tgz), a kustomization's folder, a YAML file of
Applications, ApplicationSets, Flux's Kustomizations and HelmReleases or plain manifests,
or - for standard input. With none, check and fix take the whole repository.

Exit status: 0 if all is well, 1 for an error in the input, 2 if leadline could not run.`,
		Example: `  leadline check ./chart -f prod.yaml    # what is wrong, and on which line?
  leadline fix ./chart -f prod.yaml      # apply the proved fixes
  leadline check                         # everything in this repository
  leadline serve                         # the playground, on localhost`,
		Version:       core.Version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetOut(out.stdout)
	root.SetErr(stderr)
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return fmt.Errorf("%w\nSee `%s --help`.", err, command.CommandPath())
	})
	out.colour = newChoice("auto", "always", "never")
	out.colour.add(root, root.PersistentFlags(), "color", "", "when to use colour")

	cobra.EnableCommandSorting = false
	root.AddCommand(checkCommand(out), renderCommand(out), fixCommand(out), valuesCommand(out), whyCommand(out),
		diffCommand(out), schemaCommand(out), upgradeCommand(out), migrateCommand(out), serveCommand(out), rulesCommand(out))
	return root
}

// exactly requires the arguments that a command's usage line names.
func exactly(number int) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) == number {
			return nil
		}
		hint := fmt.Sprintf("See `%s --help`.", command.CommandPath())
		if number > 0 && len(args) == number+1 && command.Flag("name-template") != nil {
			if _, err := os.Stat(args[0]); err != nil {
				hint = fmt.Sprintf("To name the release, write `--name-template %s`.", args[0])
			}
		}
		return fmt.Errorf("the usage is `leadline %s`\n%s", command.Use, hint)
	}
}
