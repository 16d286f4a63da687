//go:build !nokustomize

package deploy

import (
	"iter"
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
func definitionsOf(all []*Deployment, asked map[groupKind]bool) iter.Seq2[*Deployment, *schema.Definition] {
	kept, read := map[promise]bool{}, map[string][]*schema.Definition{}
	isDue := func(one *Deployment) bool {
		return one.withheld != nil && slices.ContainsFunc(one.promises(asked), func(made promise) bool { return !kept[made] })
	}
	render := func(one *Deployment) (documents []string) {
		if isDue(one) {
			new(*one).guarded(func() { documents = one.withheld() })
		}
		return documents
	}
	return func(yield func(*Deployment, *schema.Definition) bool) {
		for batch := range slices.Chunk(all, runtime.GOMAXPROCS(0)) {
			for i, documents := range parallel.Map(batch, render) {
				one := batch[i]
				// Asked again, so that the size of a batch has no say.
				if !isDue(one) {
					documents = one.Documents
				}
				for _, known := range definitionsAmong(documents, read) {
					kind := groupKind{known.Group, known.Kind}
					if !asked[kind] {
						continue
					}
					if one.withheld != nil {
						for _, made := range one.promises(map[groupKind]bool{kind: true}) {
							kept[made] = true
						}
					}
					if !yield(one, known) {
						return
					}
				}
			}
		}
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

func (s *Step) promises(asked map[groupKind]bool) (all []promise) {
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
