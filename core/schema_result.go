package core

// ChartSchema is a values.schema.json that is derived from a chart.
type ChartSchema struct {
	// JSON is the file's text. It is empty if there is an error.
	JSON string `json:"json"`
	// Findings holds the errors of a chart that does not load or parse.
	Findings []Finding `json:"findings"`
	// Unchecked lists what the schema leaves open because it is not known, such as a dependency that is not at hand.
	Unchecked []Unchecked `json:"unchecked"`
}
