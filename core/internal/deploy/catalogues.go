//go:build !nokustomize

package deploy

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"leadline/core/internal/finding"
	"leadline/core/internal/kube"
	"leadline/core/internal/kube/catalogue"
	"leadline/core/internal/source"
)

// inCatalogues returns the first schema of a kind in the request's locations, or else what stood in the way.
func (s *Session) inCatalogues(apiVersion, kind string) (_ []kube.Found, why string) {
	release := strings.TrimPrefix(s.Request.KubeVersion, "v")
	if strings.Count(release, ".") == 1 {
		release += ".0"
	}
	for _, location := range s.Request.SchemaLocations {
		for _, name := range catalogue.Names(location, apiVersion, kind, release) {
			file, obstacle := s.readSchema(location, name)
			if why = cmp.Or(why, obstacle); file == nil {
				continue
			}
			place := finding.Code(s.FromHome(file.Name))
			read := catalogue.Read(file, apiVersion, kind)
			if read.Definition == nil {
				why = place + " is not a JSON Schema."
				continue
			}
			found := kube.Found{Definition: read.Definition, Place: "the schema " + place}
			if len(read.Ignored) > 0 {
				found.Gap = place + " uses " + finding.Join(finding.Codes(read.Ignored), "and") + ", which leadline does not follow."
			}
			return []kube.Found{found}, ""
		}
	}
	if len(s.Request.SchemaLocations) > 0 {
		why = cmp.Or(why, "No schema location has it.")
	}
	return nil, why
}

func (s *Session) readSchema(location, name string) (_ *source.File, obstacle string) {
	if catalogue.IsURL(location) {
		download, _ := s.Kept.definitions.downloads.LoadOrStore(name, sync.OnceValues(func() (*source.File, error) { return s.Files.Download(name) }))
		file, err := download.(func() (*source.File, error))()
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil, "A schema location on the network is read only with `--fetch`."
		case err != nil:
			return nil, "Its schema could not be fetched. " + finding.Sentence(err.Error())
		}
		return file, ""
	}
	if !slices.Contains(s.Setup.Flags.SchemaLocations, location) {
		var err error
		if name, err = s.Files.Confine(s.Home(), name); err != nil {
			return nil, "Its schema lies outside the repository, where settings cannot lead."
		}
	}
	file, _ := s.Files.File(name) // a catalogue need not have every kind
	return file, ""
}
