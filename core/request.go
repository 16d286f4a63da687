package core

// Request says what to check or render. Its fields follow the flags of the command, and zero values mean the default.
type Request struct {
	// Targets are charts (folders or archives), kustomization folders, or YAML files of Applications,
	// ApplicationSets or plain manifests. For any other folder, or none, Check finds the targets in it.
	Targets []string `json:"targets,omitempty"`
	// Root is the folder that stands in for the current directory: all other names count from it.
	Root string `json:"root,omitempty"`

	// ValueFiles and the fields down to IsUpgrade are the flags of helm template.
	ValueFiles           []string `json:"valueFiles,omitempty"`
	Set                  []string `json:"set,omitempty"`
	SetString            []string `json:"setString,omitempty"`
	SetJSON              []string `json:"setJson,omitempty"`
	SetFile              []string `json:"setFile,omitempty"`
	SetLiteral           []string `json:"setLiteral,omitempty"`
	ReleaseName          string   `json:"releaseName,omitempty"`
	Namespace            string   `json:"namespace,omitempty"`
	KubeVersion          string   `json:"kubeVersion,omitempty"`
	APIVersions          []string `json:"apiVersions,omitempty"`
	ShowOnly             []string `json:"showOnly,omitempty"`
	IncludeCRDs          bool     `json:"includeCrds,omitempty"`
	NoHooks              bool     `json:"noHooks,omitempty"`
	SkipTests            bool     `json:"skipTests,omitempty"`
	SkipSchemaValidation bool     `json:"skipSchemaValidation,omitempty"`
	IsUpgrade            bool     `json:"isUpgrade,omitempty"`

	// HelmVersion is whose behaviour to match: "3", "4" or "4.2.0".
	HelmVersion string `json:"helmVersion,omitempty"`
	// CRDs are files or folders with definitions of custom resources.
	CRDs []string `json:"crds,omitempty"`
	// SchemaLocations are kubeconform's templates for the JSON Schemas of custom resources, as paths or URLs.
	SchemaLocations []string `json:"schemaLocations,omitempty"`

	// ArgoCDVersion is whose behaviour to match: "3.5" or "3.5.1".
	ArgoCDVersion string `json:"argocdVersion,omitempty"`
	// Clusters is a file of Argo CD cluster Secrets.
	Clusters string `json:"clusters,omitempty"`
	// ArgoCDConfig is a file with the argocd-cm ConfigMap.
	ArgoCDConfig string `json:"argocdCm,omitempty"`
	// GeneratorData is a file with what the generators that ask other systems would be told.
	GeneratorData string `json:"generatorData,omitempty"`
	// FluxVersion is whose behaviour to match: "2.8" or "2.9". By default the repository's own manifests tell.
	FluxVersion string `json:"fluxVersion,omitempty"`
	// Repos gives the folder that stands in for a git URL.
	Repos map[string]string `json:"repos,omitempty"`

	// Config is the file of settings, if not the repository's .leadline.yaml. The request's own fields win over it.
	Config string `json:"config,omitempty"`
	// Baseline is a file of findings that are known, and are left out.
	Baseline string `json:"baseline,omitempty"`
	// Deployment is the ID of the only one of a report's deployments to render or check.
	Deployment string `json:"deployment,omitempty"`
	// Exclude holds globs of files and folders that are not searched, and whose findings are left out.
	Exclude []string `json:"exclude,omitempty"`
	// Ignore names rules whose warnings and notes are left out. Errors cannot be ignored.
	Ignore []string `json:"ignore,omitempty"`
	// AllBranches has Check and Fix also run each chart among the targets with values that reach its other branches. A
	// build without Kustomize gives ErrNeedsKustomize.
	AllBranches bool `json:"allBranches,omitempty"`
	// MaskSecrets hides Secret data and password-like values in findings, values and diffs.
	MaskSecrets bool `json:"maskSecrets,omitempty"`
	// SkipProofs has Check leave out fixes and suggestions, which take most of its time where much is wrong.
	SkipProofs bool `json:"skipProofs,omitempty"`
	// Whole has Check, Fix and Diff cover all other targets in Root too, without the flags of helm template. Of Targets,
	// all but the first are left out where another target takes them in.
	Whole bool `json:"whole,omitempty"`
	// Follow has Values add those of all deployments below the target.
	Follow bool `json:"follow,omitempty"`
	// NamesFromRoot has results name files from Root, as the request does. Otherwise they have the workspace's names.
	NamesFromRoot bool `json:"namesFromRoot,omitempty"`
	// NoBaseline reports the findings of the baseline too, as for writing a new one.
	NoBaseline bool `json:"noBaseline,omitempty"`
}
