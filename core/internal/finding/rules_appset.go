package finding

// Rules for the fields and names of Applications and ApplicationSets.
var (
	UnknownArgoField = rule("unknown-argo-field", Warning,
		"A field of an Application or ApplicationSet is misspelt or misplaced, so Argo CD drops it.")
	InvalidArgoField = rule("invalid-argo-field", Error,
		"A field of an Application or ApplicationSet has the wrong type, or a required one is missing.")
	ApplicationName = rule("application-name", Error,
		"An Application's name, label or destination namespace is not one that Kubernetes accepts.")
	DuplicateApplication = rule("duplicate-application", Error, "Two Applications have the same name.")
	Destination          = rule("application-destination", Error, "An Application does not name exactly one cluster.")
)
