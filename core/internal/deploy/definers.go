//go:build !nokustomize

package deploy

import (
	"maps"
	"runtime"
	"slices"
	"strings"

	"leadline/core/internal/kube/schema"
	"leadline/core/internal/parallel"
	"leadline/core/internal/source"
)

// promise is a kind that a chart's file looks as if it defines.
type promise struct {
	file *source.File
	kind groupKind
}

// definitionsOf gives the definitions of some kinds that deployments render, in order. Of those that were spared, it
// renders only as many as it takes to see each promise kept, since hundreds may have the same chart.
func definitionsOf(all []*Deployment, asked map[groupKind]bool) (found []definer) {
	kept, read := keptPromises{}, map[string][]*schema.Definition{}
	render := func(one *Deployment) (documents []string) {
		if kept.awaits(one, asked) {
			new(*one).guarded(func() { documents = one.withheld() })
		}
		return documents
	}
	for batch := range slices.Chunk(all, runtime.GOMAXPROCS(0)) {
		for i, documents := range parallel.Map(batch, render) {
			one := batch[i]
			// Asked again, so that the size of a batch has no say.
			if !kept.awaits(one, asked) {
				documents = one.Documents
			}
			for _, known := range definitionsAmong(documents, read) {
				if kind := (groupKind{known.Group, known.Kind}); asked[kind] {
					kept.add(one, kind)
					found = append(found, definer{one, known})
				}
			}
		}
	}
	return found
}

type definer struct {
	by    *Deployment
	known *schema.Definition
}

type keptPromises map[promise]bool

func (k keptPromises) awaits(one *Deployment, asked map[groupKind]bool) bool {
	return slices.ContainsFunc(one.promises(asked), func(made promise) bool { return !k[made] })
}

func (k keptPromises) add(one *Deployment, kind groupKind) {
	for _, made := range one.promises(map[groupKind]bool{kind: true}) {
		k[made] = true
	}
}

func definitionsAmong(documents []string, read map[string][]*schema.Definition) (all []*schema.Definition) {
	for _, document := range documents {
		if !strings.Contains(document, definitionKind) {
			continue
		}
		if _, isRead := read[document]; !isRead {
			read[document] = schema.ReadDefinitions(document)
		}
		all = append(all, read[document]...)
	}
	return all
}

// promises gives none for a step that has been rendered.
func (s *Step) promises(asked map[groupKind]bool) (all []promise) {
	if s.withheld == nil {
		return nil
	}
	reading := s.Read.Reading()
	for _, file := range slices.Concat(reading.Files, reading.Offered, reading.Noted) {
		named := kindsDefinedIn(file)
		for kind := range asked {
			if named[kind.kind] || named[anyKind] {
				all = append(all, promise{file, kind})
			}
		}
	}
	return all
}

// anyKind stands for the kind of a definition that is made up as it is rendered.
const anyKind = "{{"

type definedKey struct{}

// kindsDefinedIn gives the kinds that a file names, if it may give a definition that a search of the repository does not find.
func kindsDefinedIn(file *source.File) map[string]bool {
	return source.Memo(file, definedKey{}, func() map[string]bool {
		kinds := map[string]bool{}
		if file.IsArchive() {
			for _, member := range file.Unpack().Members {
				maps.Copy(kinds, kindsDefinedIn(member.File))
			}
		} else if mayRenderDefinition(file) {
			for _, match := range kindOrAction().FindAllStringSubmatch(file.Text(), -1) {
				kinds[match[1]] = true
			}
		}
		return kinds
	})
}

var kindOrAction = source.Pattern(`kind\\?["']?: *\\?["']?(\w+|\{\{)`)

func mayRenderDefinition(file *source.File) bool {
	return (file.Role != source.Written || isTemplate(file)) &&
		(strings.Contains(file.Text(), "openAPIV3Schema") || strings.Contains(file.Text(), "kind: "+definitionKind))
}

func isTemplate(file *source.File) bool {
	return strings.Contains("/"+file.Name, "/templates/") && strings.Contains(file.Text(), "{{")
}
