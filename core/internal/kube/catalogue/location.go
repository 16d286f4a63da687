// Package catalogue reads the JSON Schemas that kubeconform's users keep for custom kinds.
package catalogue

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"leadline/core/internal/finding"
	"leadline/core/internal/source"
)

// Default is kubeconform's catalogue of the built-in kinds, which leadline knows by itself.
const Default = "default"

// inFolder is where kubeconform looks within a location that does not end in json.
const inFolder = "/{{.NormalizedKubernetesVersion}}-standalone{{.StrictSuffix}}/{{.ResourceKind}}{{.KindSuffix}}.json"

var (
	variables = []string{"Group", "ResourceKind", "ResourceAPIVersion", "KindSuffix", "NormalizedKubernetesVersion", "StrictSuffix"}
	action    = source.Pattern(`\{\{-?\s*\.(\w+)\s*-?\}\}`)
	plainName = source.Pattern(`^[a-z0-9]+([.-]+[a-z0-9]+)*$`)
)

// IsURL reports whether a location is on the network.
func IsURL(location string) bool { return strings.Contains(location, "://") }

// IsPath reports whether a location is among the files.
func IsPath(location string) bool { return location != Default && !IsURL(location) }

// Folder returns the folder in which all files of a location lie.
func Folder(location string) string {
	fixed, _, _ := strings.Cut(template(location), "{{")
	return path.Dir(fixed)
}

func template(location string) string {
	if strings.HasSuffix(location, "json") {
		return location
	}
	return strings.TrimSuffix(location, "/") + inFolder
}

// Validate refuses a location that has anything between braces but a variable, or that cannot be fetched.
func Validate(location string) error {
	rest := action().ReplaceAllStringFunc(location, func(written string) string {
		if slices.Contains(variables, action().FindStringSubmatch(written)[1]) {
			return ""
		}
		return written
	})
	switch _, unknown, hasUnknown := strings.Cut(rest, "{{"); {
	case location == "":
		return errors.New("a schema location is empty")
	case hasUnknown:
		unknown, _, _ = strings.Cut(unknown, "}}")
		return fmt.Errorf("a schema location has %s, but takes only the variables %s",
			finding.Code("{{"+unknown+"}}"), finding.Join(finding.Codes(variables), "and"))
	case IsURL(location) && !strings.HasPrefix(location, "https://"):
		return errors.New("a schema location on the network must start with `https://`")
	}
	return nil
}

// Names lists where a location may have a kind's schema: for the given version of Kubernetes, such as "1.34.0", before
// kubeconform's default, and strict before lenient.
func Names(location, apiVersion, kind, kubeVersion string) (names []string) {
	group, version, _ := strings.Cut(apiVersion, "/")
	kind = strings.ToLower(kind)
	// These come from a manifest, and must not lead out of the location.
	if location == Default || slices.ContainsFunc([]string{group, version, kind}, func(name string) bool { return !plainName().MatchString(name) }) {
		return nil
	}
	short, _, _ := strings.Cut(group, ".")
	releases := []string{"master"}
	if plainName().MatchString(kubeVersion) {
		releases = []string{"v" + kubeVersion, "master"}
	}
	for _, release := range releases {
		for _, strict := range []string{"-strict", ""} {
			values := []string{group, kind, version, "-" + short + "-" + version, release, strict}
			name := action().ReplaceAllStringFunc(template(location), func(written string) string {
				return values[slices.Index(variables, action().FindStringSubmatch(written)[1])]
			})
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}
