package main

import (
	"github.com/spf13/cobra"

	"leadline/core"
)

func schemaCommand(out *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "schema CHART",
		Short: "Print a values.schema.json for a chart",
		Long: `Derives a schema from what the chart's templates read, on any branch, and from the fields where
it lands. The comments of values.yaml become descriptions. Helm then refuses a key that nothing
reads, and a value of the wrong shape. The schema that the chart has now plays no part.`,
		Example: `  leadline schema ./chart > chart/values.schema.json
  leadline schema ./chart | diff chart/values.schema.json -    # in CI: is it up to date?`,
		Args: exactly(1),
	}
	in := &inputs{}
	command.Flags().BoolVar(&in.fetch, "fetch", false, "download the dependencies that are missing, and cache them")
	command.RunE = func(_ *cobra.Command, targets []string) error {
		schema, _, err := ask(in, targets, (*core.Engine).Schema)
		if err != nil {
			return err
		}
		out.document(schema.JSON)
		out.aside().Findings(schema.Findings)
		out.aside().Unchecked(schema.Unchecked)
		return verdict(schema.Findings, false)
	}
	return command
}
