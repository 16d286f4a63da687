//go:build nokustomize

package helm

import "errors"

// Few charts use TOML, so a workspace that does is one for the other build. These run only if that could not be loaded.
func addTOML(funcs map[string]any, version *Version) {
	absent := func(any) (string, error) {
		return "", errors.New("the part of leadline that knows TOML could not be loaded")
	}
	funcs["toToml"], funcs["fromToml"] = absent, absent
	if version.has(hasMustToTOML) {
		funcs["mustToToml"] = absent
	}
}
