package finding

// Rules for a chart's values.
var (
	ValuesType      = rule("values-type", Error, "A value has another type or shape than the chart needs.")
	ValuesNull      = rule("values-null", Error, "A null or a key with nothing under it deletes the chart's defaults.")
	ValuesMissing   = rule("values-missing", Error, "The chart needs a value that is not set.")
	ValuesRefused   = rule("values-refused", Error, "The chart's own check, with `fail`, refuses the values.")
	ValuesSchema    = rule("values-schema", Error, "A value does not fit the chart's `values.schema.json`.")
	ValuesMerge     = rule("values-merge", Error, "A setting is merged with a default that it cannot stand beside.")
	MisspeltKey     = rule("misspelt-key", Warning, "Nothing reads a key, and the chart reads one that is spelt almost the same.")
	MisplacedKey    = rule("misplaced-key", Warning, "Nothing reads a key where it stands, and the chart reads it at another level.")
	UnreadKey       = rule("unread-key", Warning, "No template can read a key, on any branch.")
	ChangedScalar   = rule("changed-scalar", Warning, "YAML does not read an unquoted value as it is meant, and it comes out changed.")
	IgnoredValue    = rule("ignored-value", Warning, "A setting loses to another value, as a `false` or a `0` does to a template's `default`.")
	UnrenderedValue = rule("unrendered-value", Warning, "A value holds an action, and the chart prints it without running it.")
	ReplacedList    = rule("replaced-list", Warning, "A later values file replaces a list of an earlier one, whose items are lost.")
	UnreadDocument  = rule("unread-document", Warning, "Helm does not read a values file, or stops before its end, as Helm 3 does at a `---`.")
	SwallowedText   = rule("swallowed-text", Warning, "A key has become part of a comment or of a block of text.")
)

// Rules for a chart's templates.
var (
	TemplateSyntax    = rule("template-syntax", Error, "A template, or a value that is run as one, does not parse.")
	TemplateError     = rule("template-error", Error, "A template fails while it runs.")
	TemplateScope     = rule("template-scope", Error, "Inside `with`, `range` or an included template, the dot is not the chart's context.")
	NilAccess         = rule("nil-access", Error, "A template asks for a field of a value that is not set.")
	MisspeltRead      = rule("misspelt-read", Warning, "A template reads a key that is spelt almost like one that is set.")
	MissingFile       = rule("missing-file", Warning, "A chart needs a file that Helm does not load: it is absent, misplaced, or hidden by `.helmignore`.")
	Indentation       = rule("indentation", Error, "A template prints lines at the wrong depth.")
	Chomping          = rule("chomping", Error, "A dash in `{{-` or `-}}` removes a line break or a space that the YAML needs.")
	UnquotedOutput    = rule("unquoted-output", Error, "A template prints a value without the quotes that it needs.")
	RawOutput         = rule("raw-output", Warning, "A map, a list or a missing value is printed in Go's own notation.")
	DocumentSeparator = rule("document-separator", Error, "The `---` between two objects is missing, or glued to other text.")
	TemplateCollision = rule("template-collision", Warning, "Two charts define one template differently, and one of them runs the other's.")
	BrokenOutput      = rule("broken-output", Error, "What a template prints is not valid YAML, or not an object.")
)
