package core

// Report is the result of a check.
type Report struct {
	// Findings are in the order in which to fix them.
	Findings  []Finding   `json:"findings"`
	Unchecked []Unchecked `json:"unchecked"`
	Coverage  Coverage    `json:"coverage"`
	// Deployments are a tree, with each parent before its children.
	Deployments []Deployment `json:"deployments"`
	// Known counts the findings that are left out as the baseline holds them, and Excluded those in excluded files.
	Known    int `json:"known,omitempty"`
	Excluded int `json:"excluded,omitempty"`
	// Base is set where only what is new since a base is reported.
	Base *Comparison `json:"base,omitempty"`
	// Branches is set under Request.AllBranches.
	Branches *Branches `json:"branches,omitempty"`
}

// Branches says how much of the charts' own templates ran under any values. A branch is the body of an if, a with or a
// range, or what follows its else.
type Branches struct {
	Reached int `json:"reached"`
	Total   int `json:"total"`
	// Unreached has a range for each of the others, from the action that opens it to the one that ends it. They may nest.
	Unreached []Range `json:"unreached"`
}

// Finding is one mistake.
type Finding struct {
	// Fingerprint is the same while the mistake is the same, whatever lines move and however it is worded.
	Fingerprint string `json:"fingerprint"`
	// Rule is a name from `leadline rules`.
	Rule string `json:"rule" jsonschema:"pattern=^[a-z0-9]+(-[a-z0-9]+)*$"`
	// Severity is "error" where the real tool or the API server would refuse, "warning" where it would silently do
	// something that the person did not mean, and otherwise "info".
	Severity string `json:"severity" jsonschema:"title=Severity,enum=error,enum=warning,enum=info"`
	// Message says what happened and what to do. Names and values stand in backticks.
	Message string `json:"message" jsonschema:"minLength=1"`
	// Cause is what the person wrote.
	Cause Location `json:"cause"`
	// Trail leads from the cause to the symptom.
	Trail []Step `json:"trail"`
	// Owners are the resources, such as Applications, in whose checks it shows.
	Owners []Owner `json:"owners,omitempty"`
	// Deployments are the IDs of those that it affects.
	Deployments []string `json:"deployments,omitempty"`
	// Upstream is what the real tool would print, if anything.
	Upstream string `json:"upstream,omitempty"`
	// Trigger is set where the finding shows only under other values. It is the smallest values file that shows it, when
	// it is given after the request's own.
	Trigger string `json:"trigger,omitempty"`
	// Fix is proved to keep the deployed objects, or to restore what the person wrote. Each is proved alone: apply one,
	// then check again.
	Fix *Fix `json:"fix,omitempty"`
	// Suggestions end the finding too, but guess at what was meant, or have an effect that only the person can judge.
	Suggestions []Fix `json:"suggestions,omitempty"`
	// Unproved is set under Request.SkipProofs where Engine.Prove may give a fix or suggestions.
	Unproved bool `json:"unproved,omitempty"`
	// Needs is as in Unchecked, where the finding may only mean that an input was not given.
	Needs string `json:"needs,omitempty" jsonschema:"title=Need"`
}

// Range is a stretch of a file. Lines and columns start at 1, columns count code points, and the end is not included.
type Range struct {
	// File is a path with slashes, from the request's root or the current directory. A file in an archive reads
	// "chart.tgz!/redis/values.yaml", standard input "<stdin>", and the text of a flag "--set".
	File      string `json:"file"`
	Line      int    `json:"line" jsonschema:"minimum=1"`
	Column    int    `json:"column" jsonschema:"minimum=1"`
	EndLine   int    `json:"endLine" jsonschema:"minimum=1"`
	EndColumn int    `json:"endColumn" jsonschema:"minimum=1"`
}

// Location is a range with its text. Lines and columns start at 1, columns count code points, and the end is not
// included.
type Location struct {
	Range
	// Excerpt holds the first few whole lines of the range.
	Excerpt string `json:"excerpt,omitempty"`
	// Rendered is set when File names the Source of a rendered Output, and the lines count in that output.
	Rendered bool `json:"rendered,omitempty"`
}

// Step is one place on a trail.
type Step struct {
	Location
	Note string `json:"note"`
}

// Fix is a set of edits that do not overlap, and that end a finding.
type Fix struct {
	Title string `json:"title" jsonschema:"minLength=1"`
	// Edits all count in the text as it is before any of them.
	Edits []Edit `json:"edits" jsonschema:"minItems=1"`
	// Effect says what the edits do to the objects of every deployment that uses the files.
	Effect string `json:"effect"`
	// Diff shows the lines that the edits change, as a unified diff with no context.
	Diff string `json:"diff"`
	// Lines are those of Diff, for a Go program that prints them in its own way.
	Lines []ChangedLine `json:"-"`
	// Masked is set when a secret is hidden in the text of an edit. Such edits are for reading, not for applying.
	Masked bool `json:"masked,omitempty"`
}

// Edit replaces a range with text.
type Edit struct {
	Range
	Text string `json:"text"`
	// Encoding is "utf-8" when the file must also be saved in that encoding.
	Encoding string `json:"encoding,omitempty" jsonschema:"enum=utf-8"`
}

// Unchecked is something that could not be checked.
type Unchecked struct {
	What string `json:"what"`
	Why  string `json:"why"`
	// Chart is set where a chart is missing. It is found once it is saved as charts/NAME-VERSION.tgz.
	Chart *ChartRef `json:"chart,omitempty"`
	// Needs names an input that would let the check go further, such as "clusters". Why does not say how it is given.
	Needs string `json:"needs,omitempty" jsonschema:"title=Need,example=clusters,example=repository,example=generatorData,example=chart,example=crds,example=kubeVersion,example=apiVersions,example=argocdCm,example=files"`
}

// ChartRef names a chart in a chart repository or an OCI registry.
type ChartRef struct {
	Repository string `json:"repository"`
	Name       string `json:"name"`
	// Version may be a range, or empty for the newest.
	Version string `json:"version"`
}
