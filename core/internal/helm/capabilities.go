package helm

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/Masterminds/semver/v3"

	"leadline/core/internal/finding"
	"leadline/core/internal/source"
)

// The types of .Capabilities. Templates can print them whole, so each major release has its own, with Helm's fields.
type (
	capabilities3 struct {
		KubeVersion kubeVersion3
		APIVersions versionSet
		HelmVersion buildInfo3
	}
	capabilities4 struct {
		KubeVersion kubeVersion4
		APIVersions versionSet
		HelmVersion buildInfo4
	}
	kubeVersion3 struct{ Version, Major, Minor string }
	kubeVersion4 struct{ Version, plain, Major, Minor string }
	versionSet   []string
	buildInfo3   struct {
		Version      string `json:"version,omitempty"`
		GitCommit    string `json:"git_commit,omitempty"`
		GitTreeState string `json:"git_tree_state,omitempty"`
		GoVersion    string `json:"go_version,omitempty"`
	}
	buildInfo4 struct {
		Version           string `json:"version,omitempty"`
		GitCommit         string `json:"git_commit,omitempty"`
		GitTreeState      string `json:"git_tree_state,omitempty"`
		GoVersion         string `json:"go_version,omitempty"`
		KubeClientVersion string `json:"kube_client_version"`
	}
)

func (k *kubeVersion3) String() string { return k.Version }
func (k *kubeVersion4) String() string { return k.plain }

// capabilities gives .Capabilities.
func (j *Job) capabilities() any {
	kube, _ := j.kubeVersion()
	// Most jobs so share one list, which a Memory need not compare.
	apis, name := versionSet(append(slices.Clip(j.Version.apiVersions()), j.APIVersions...)), "v"+j.Version.String()
	if !j.Version.has(helm4) {
		return &capabilities3{kubeVersion3{kube.plain, kube.Major, kube.Minor}, apis, buildInfo3{Version: name}}
	}
	return &capabilities4{kube, apis, buildInfo4{Version: name, KubeClientVersion: fmt.Sprintf("v1.%d", j.Version.kubeMinor())}}
}

// kubeVersion reads --kube-version: two or more numbers, and then anything.
func (j *Job) kubeVersion() (kubeVersion4, error) {
	text := cmp.Or(j.KubeVersion, j.Version.KubeVersion())
	rest := strings.TrimPrefix(strings.TrimLeft(text, " \t\r\n"), "v")
	digits := rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789."))]
	digits, _, _ = strings.Cut(digits, "..")
	numbers := strings.Split(strings.TrimSuffix(digits, "."), ".")
	switch {
	case numbers[0] == "":
		return kubeVersion4{}, fmt.Errorf("could not parse %q as version", text)
	case len(numbers) < 2:
		return kubeVersion4{}, fmt.Errorf("illegal version string %q", text)
	case len(numbers[0]) > 1 && numbers[0][0] == '0':
		return kubeVersion4{}, fmt.Errorf("illegal zero-prefixed version component %q in %q", numbers[0], text)
	}
	for i, written := range numbers {
		number, err := strconv.ParseUint(written, 10, 64)
		if err != nil {
			return kubeVersion4{}, fmt.Errorf("illegal non-numeric version component %q in %q: %w", written, text, err)
		}
		numbers[i] = strconv.FormatUint(number, 10)
	}
	plain := "v" + strings.Join(numbers, ".")
	if !j.Version.has(keepsKubeSuffix) {
		text = plain
	}
	return kubeVersion4{"v" + strings.TrimPrefix(text, "v"), plain, numbers[0], numbers[1]}, nil
}

func flagAt(name, text string) source.Span {
	return source.NewFile(name, text, source.Argument).Whole()
}

func checkKubeVersionFlag(job *Job) *Failure {
	if _, err := job.kubeVersion(); err != nil {
		return fail(StageFlag, Invalid, flagAt("--kube-version", job.KubeVersion),
			fmt.Sprintf("invalid kube version '%s': %v", job.KubeVersion, err),
			"%s is not a version of Kubernetes, such as `1.34.0`", code(job.KubeVersion))
	}
	return nil
}

// checkKubeRange holds the version of Kubernetes to the root chart's range. Those of subcharts do not count.
func checkKubeRange(job *Job) *Failure {
	wanted := job.Chart.Metadata.KubeVersion
	kube, _ := job.kubeVersion()
	if wanted == "" || inRange(wanted, kube.plain) {
		return nil
	}
	failure := fail(StageKubeVersion, Invalid, entryAt(job.Chart.ChartFile, "kubeVersion"),
		fmt.Sprintf("chart requires kubeVersion: %s which is incompatible with Kubernetes %s", wanted, kube.Version),
		"the chart needs Kubernetes %s, but it is rendered for %s", code(wanted), code(kube.Version))
	if _, invalid := semver.NewConstraint(wanted); job.KubeVersion == "" && invalid == nil {
		failure.Needs = finding.NeedsKubeVersion
	}
	return failure
}

var releaseNamePattern = sync.OnceValue(func() *regexp.Regexp {
	const label = "[a-z0-9]([-a-z0-9]*[a-z0-9])?"
	return regexp.MustCompile("^" + label + `(\.` + label + ")*$")
})

func checkReleaseName(job *Job) *Failure {
	const longest = 53
	name := job.ReleaseName
	if name == "" || len(name) <= longest && releaseNamePattern().MatchString(name) {
		return nil
	}
	upstream := fmt.Sprintf("%srelease name %q: invalid release name, must match regex %s and the length must not be longer than %d",
		pick(job.Version, "", "release name check failed: "), name, releaseNamePattern(), longest)
	if len(name) > longest {
		return fail(StageFlag, Invalid, flagAt("--name-template", name), upstream,
			"the release name %s has %d characters, and Helm takes at most %d", code(name), len(name), longest)
	}
	return fail(StageFlag, Invalid, flagAt("--name-template", name), upstream,
		"the release name %s may hold only lower-case letters, digits, `-` and `.`, with a letter or a digit at each end", code(name))
}

// builtInAPIs lists, in Helm's order, each group with the versions that its client library knows.
// "<36" marks a version that left the library in 1.36, and ">36" one that came with it.
const builtInAPIs = `admissionregistration.k8s.io v1 v1alpha1 v1beta1
internal.apiserver.k8s.io v1alpha1
apps v1 v1beta1 v1beta2
authentication.k8s.io v1 v1alpha1 v1beta1
authorization.k8s.io v1 v1beta1
autoscaling v1 v2 v2beta1<36 v2beta2<36
batch v1 v1beta1
certificates.k8s.io v1 v1beta1 v1alpha1
coordination.k8s.io v1alpha2>32 v1beta1 v1
discovery.k8s.io v1 v1beta1
events.k8s.io v1 v1beta1
extensions v1beta1
flowcontrol.apiserver.k8s.io v1 v1beta1 v1beta2 v1beta3
lifecycle.k8s.io v1alpha1>37
networking.k8s.io v1 v1alpha1<34 v1beta1
node.k8s.io v1 v1alpha1 v1beta1
policy v1 v1beta1
rbac.authorization.k8s.io v1 v1beta1 v1alpha1
resource.k8s.io v1>34 v1beta2>33 v1beta1>32 v1alpha3
scheduling.k8s.io v1alpha1<36 v1alpha2>36<37 v1alpha3>37 v1beta1 v1
storage.k8s.io v1beta1 v1 v1alpha1
storagemigration.k8s.io v1>37 v1alpha1<35 v1beta1>35
apiextensions.k8s.io v1beta1 v1`

var apisByMinor source.Cache[int, []string]

// apiVersions returns what .Capabilities.APIVersions holds before --api-versions adds to it. It does not depend on
// --kube-version.
func (v *Version) apiVersions() []string {
	return apisByMinor.Get(v.kubeMinor(), 1, func() []string { return apisOfLibrary(strconv.Itoa(v.kubeMinor())) })
}

func apisOfLibrary(minor string) []string {
	apis := []string{"v1"}
	for line := range strings.Lines(builtInAPIs) {
		fields := strings.Fields(line)
		for _, field := range fields[1:] {
			field, left, _ := strings.Cut(field, "<")
			if name, came, _ := strings.Cut(field, ">"); minor >= came && (left == "" || minor < left) {
				apis = append(apis, fields[0]+"/"+name)
			}
		}
	}
	return apis
}
