package finding

// Rules for what every tool takes, and that breaks only at install or sync.
var (
	InstallOrder       = rule("install-order", Warning, "A hook or a sync wave needs an object that comes later, or that is deleted by then.")
	HookAnnotation     = rule("hook-annotation", Warning, "An annotation for hooks or waves stands where nothing reads it, or Helm does not know it.")
	UnmatchedReference = rule("unmatched-reference", Warning, "A pod names a key that the Secret or ConfigMap beside it lacks, or an object's name is just missed.")
	UnexpandedVariable = rule("unexpanded-variable", Warning, "A container uses `$(VAR)` before it defines the variable, so the text stays as it is.")
	ProjectForbids     = rule("project-forbids", Error, "An AppProject does not permit an Application's source, destination, namespace or objects.")
	RefreshPath        = rule("refresh-path", Warning, "`manifest-generate-paths` misses files that the Application is made from.")
)
