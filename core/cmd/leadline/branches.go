package main

import "github.com/spf13/cobra"

func (in *inputs) addAllBranches(command *cobra.Command) {
	command.Flags().BoolVar(&in.request.AllBranches, "all-branches", false, "also find what other values would break in each chart's own templates")
}

// progress gives the format of the status line.
func (in *inputs) progress() string {
	if in.request.AllBranches {
		return "Reached %d of %d branches"
	}
	return "Checked %d of %d targets"
}
