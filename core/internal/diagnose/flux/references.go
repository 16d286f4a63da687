//go:build !nokustomize

package flux

import (
	"cmp"
	"slices"
	"strings"

	"leadline/core/internal/finding"
	"leadline/core/internal/flux"
	"leadline/core/internal/source"
	"leadline/core/internal/yamledit"
)

// refers returns what a reference names. The kind is for one that has none of its own.
func (r *resource) refers(reference source.Field, kind string) id {
	return id{
		cmp.Or(kind, reference.Get("kind").String()), cmp.Or(reference.Get("namespace").String(), r.id().namespace), reference.Get("name").String(),
	}
}

func among(objects []*object, wanted id) *object {
	for _, one := range slices.Backward(objects) {
		if one.fits(wanted) || one.unsure && one.kind == wanted.kind && one.name == wanted.name {
			return one
		}
	}
	return nil
}

// own returns an object that the cluster deploys. For an ExternalArtifact that may be the generator that makes it.
func (c *cluster) own(wanted id) *object {
	found := cmp.Or(among(c.byName[wanted.name], wanted), among(c.earlier[wanted.name], wanted))
	if found != nil || wanted.kind != flux.ExternalArtifact {
		return found
	}
	for _, one := range c.objects {
		if one.fits(id{flux.ArtifactGenerator, wanted.namespace, one.name}) && artifactOf(one, wanted.name).Exists() {
			return one
		}
	}
	return nil
}

// isAssumed holds for the source that bootstrap or an operator makes, which the Kustomizations at the top come from.
func (c *cluster) isAssumed(wanted id) bool {
	if wanted.kind == flux.ExternalArtifact || c.own(wanted) != nil {
		return false
	}
	if wanted.name == "flux-system" && cmp.Or(wanted.namespace, wanted.name) == wanted.name && isSource(wanted.kind) && !c.whole {
		return true
	}
	return slices.ContainsFunc(c.units, func(u *unit) bool { return u.parent == nil && u.refers(u.spec("sourceRef"), "").fits(wanted) })
}

func isSource(kind string) bool {
	return kind == flux.GitRepository || kind == flux.OCIRepository || kind == "Bucket"
}

// neighbours lists the clusters whose objects may be this one's too.
func (c *cluster) neighbours() []*cluster {
	return slices.DeleteFunc(slices.Clone(c.fleet.clusters), func(other *cluster) bool {
		return other == c || c.whole || !c.adrift && !c.isWithin(other) && !other.isWithin(c)
	})
}

// find returns the object that a reference names: one that is deployed, or else one that is written and that no
// Kustomization takes in, which somebody then applies by hand. It reports false if several may be meant.
func (s *scope) find(wanted id) (found *object, isSure bool) {
	if found = cmp.Or(among(s.beside, wanted), s.cluster.own(wanted)); found != nil {
		return found, true
	}
	var candidates []*object
	all := s.cluster.fleet
	for _, one := range all.written {
		if one.fits(wanted) && !s.cluster.inputs[one.file] && !all.takes(one.file) {
			candidates = append(candidates, one)
		}
	}
	if candidates = nearest(candidates, s.cluster.folder, func(one *object) string { return one.file }); len(candidates) == 0 {
		for _, other := range s.cluster.neighbours() {
			if one := other.own(wanted); one != nil {
				candidates = append(candidates, one)
			}
		}
	}
	if len(candidates) == 0 {
		return nil, true
	}
	return candidates[0], len(candidates) == 1
}

// known lists the objects among which one that is missing was probably meant.
func (s *scope) known(kind string) []*object {
	objects := slices.Concat(s.beside, s.cluster.objects)
	if !s.cluster.whole && !s.cluster.deep {
		// Sources often have a folder of their own, which is no other cluster's.
		mayLieApart := isSource(kind) || kind == flux.HelmRepository
		for _, one := range s.cluster.fleet.written {
			holds := func(c *cluster) bool {
				return source.IsWithin(c.folder, one.file)
			}
			if one.kind == kind && (holds(s.cluster) || mayLieApart && !slices.ContainsFunc(s.cluster.fleet.clusters, holds)) {
				objects = append(objects, one)
			}
		}
	}
	return slices.DeleteFunc(objects, func(one *object) bool { return one.kind != kind })
}

// missing explains a reference that names nothing. It returns nil if something unseen may well make the object.
func (s *scope) missing(reference source.Field, wanted id) *finding.Finding {
	found := s.whyMissing(reference, wanted)
	if found != nil {
		found.Cause = reference.Get("name").At() // only now, since it takes builds of the parent
		// One line may name another object in each cluster.
		found.Subject = wanted.namespace + "/" + wanted.name
	}
	return found
}

func (s *scope) whyMissing(reference source.Field, wanted id) *finding.Finding {
	isData := wanted.kind == "ConfigMap" || wanted.kind == "Secret"
	if s.filling || s.isAdrift() || flux.IsUnknown(wanted.name+wanted.namespace) || s.cluster.fleet.mayGive(wanted) || isData && s.mayBeMade(wanted) {
		return nil
	}
	name := reference.Get("name")
	found := finding.New(finding.MissingReference, source.Span{}, "There is no %s in the namespace %s, so Flux waits for it for ever.",
		wanted.title(), code(cmp.Or(wanted.namespace, "of "+s.id().name)))
	var names []string
	for _, one := range s.known(wanted.kind) {
		switch hash, isLonger := strings.CutPrefix(one.name, wanted.name+"-"); {
		case one.name == wanted.name && !isData:
			found.Message += " It is in " + code(one.namespace) + ": say so with `namespace`."
			return found.Then(one.place(), "the one in %s", code(one.namespace)).
				Offer(finding.Restores("Set `namespace` to "+code(one.namespace), setNamespace(reference, one.namespace)))
		case one.name == wanted.name && wanted.kind == "ConfigMap" && !hasAnnotations(one):
			found.Message += " It is in " + code(one.namespace) + ", and Flux looks only in the " + s.id().kind + "'s own."
			return found.Then(one.place(), "the one in %s", code(one.namespace))
		case isData && isLonger && isHash().MatchString(hash) && one.namespace == wanted.namespace:
			found.Message = "The generator adds a hash to the name of " + wanted.title() + ", and Kustomize does not know that this field refers to it. " +
				"Set `disableNameSuffixHash: true` in the generator's `options`, or add a `nameReference` under `configurations`."
			return found.Then(one.place(), "generated as %s", code(one.name))
		case one.name != wanted.name && one.fits(id{wanted.kind, wanted.namespace, one.name}) && !slices.Contains(names, one.name):
			names = append(names, one.name)
		}
	}
	meant := finding.Nearest(wanted.name, names)
	isTypo := meant != "" && finding.IsTypo(wanted.name, meant)
	// Secrets and settings are often made by hand, and a few files may be only a part of their cluster.
	isCovered := s.cluster.whole || s.cluster.deep || s.parent != nil || wanted.kind == flux.ExternalArtifact && len(s.known(flux.ArtifactGenerator)) > 0
	if !isTypo && (isData || !isCovered) {
		return nil
	}
	if found.Message += finding.Suggest(meant); meant != "" {
		found.Offer(finding.Respelling(wanted.name, meant, "Change it to "+code(meant), yamledit.SetString(name, meant)).
			GuessIf(!s.isReferredTo(id{wanted.kind, wanted.namespace, meant})))
	}
	if isData || !isTypo && (!s.cluster.whole || s.cluster.partial) {
		found.Excuse(finding.Warning, "Only something outside these files could make it.")
	}
	return found
}

// isReferredTo reports whether a resource names an object. If none does, a slip may as well be in that object's name.
func (s *scope) isReferredTo(wanted id) bool {
	return slices.ContainsFunc(s.cluster.units, func(u *unit) bool {
		references := slices.Concat(u.spec("dependsOn").Items(), u.spec("valuesFrom").Items(), u.spec("postBuild", "substituteFrom").Items(),
			[]source.Field{u.spec("sourceRef"), u.spec("chartRef"), u.spec("chart", "spec", "sourceRef")})
		return slices.ContainsFunc(references, func(reference source.Field) bool {
			return u.refers(reference, cmp.Or(reference.Get("kind").String(), u.id().kind)).fits(wanted)
		})
	})
}

var isHash = source.Pattern(`^[2456789bcdfghkmt]{10}$`)

// hasAnnotations allows for an operator that copies an object into other namespaces when it is told so.
func hasAnnotations(one *object) bool { return len(one.get("metadata", "annotations").Map()) > 0 }

func (s *scope) mayBeMade(wanted id) bool {
	return slices.ContainsFunc(slices.Concat(s.beside, s.cluster.objects), func(one *object) bool { return one.mayMake(wanted) })
}

// data finds a ConfigMap or a Secret. If it returns nil, that is absent as far as Flux cares, or else unknown.
func (s *scope) data(reference source.Field) (found *object, isUnknown bool) {
	wanted := s.refers(reference, "")
	found, isSure := s.find(wanted)
	switch {
	case found != nil && isSure:
		return found, false
	case found != nil:
	case reference.Get("optional").Bool():
		if !s.mayBeMade(wanted) && !s.cluster.fleet.mayGive(wanted) {
			s.remarks.Skip("The optional "+wanted.title(), "it is not in the files, and is taken to be absent")
			s.lacksOptional = true
			return nil, false
		}
	default:
		if mistake := s.missing(reference, wanted); mistake != nil && mistake.Severity == finding.Error {
			s.refusals.Add(mistake)
			return nil, true
		} else if mistake != nil {
			s.remarks.Add(mistake)
		}
	}
	s.partial = true
	s.remarks.Skip("What "+wanted.title()+" holds", "it is not in the files; an operator may make it, or somebody by hand")
	return nil, true
}

// ownVariables finds a required ConfigMap or Secret that only the Kustomization itself applies. Whoever applies one at
// the top by hand may well apply those with it.
func (s *scope) ownVariables(reference source.Field) *finding.Finding {
	wanted := s.refers(reference, "")
	given := slices.DeleteFunc(slices.Clone(s.cluster.byName[wanted.name]), func(one *object) bool { return !one.fits(wanted) })
	if s.parent == nil || reference.Get("optional").Bool() || len(given) == 0 ||
		slices.ContainsFunc(given, func(one *object) bool { return one.appliedBy != s.id() }) || s.mayBeMade(wanted) {
		return nil
	}
	found := finding.New(finding.DependencyCycle, reference.Get("name").At(),
		"%s needs %s before it applies anything, and nothing else applies that. On a new cluster it waits for ever. "+
			"Let another Kustomization apply it.", s.title(), wanted.title()).Then(given[0].place(), "what it applies itself")
	found.Severity, found.Subject = finding.Warning, wanted.name
	return found
}

// dependencies checks what the resource waits for.
func (s *scope) dependencies() (list finding.List) {
	own := s.id()
	for _, reference := range s.spec("postBuild", "substituteFrom").Items() {
		list.Add(s.ownVariables(reference))
	}
	const mostCycles = 3
	seen, cycles := map[id]bool{}, 0
	for _, reference := range s.spec("dependsOn").Items() {
		wanted := s.refers(reference, own.kind)
		if found, _ := s.find(wanted); found != nil {
			if cycles == mostCycles {
				continue
			}
			if cycle := s.cycle(reference, wanted, seen); cycle != nil {
				list.Add(cycle)
				cycles++
			}
		} else if mistake := s.missing(reference, wanted); mistake != nil {
			list.Add(mistake)
		} else {
			list.Skip("Whether "+wanted.title()+" exists", "`dependsOn` names it, and it is not among the files")
		}
	}
	return list
}

// cycle reports a way from a dependency back to the resource. The member with the first name does, and no other.
// No way leads through what an earlier search has seen, since there may be one for each pair of resources.
func (s *scope) cycle(reference source.Field, first id, seen map[id]bool) *finding.Finding {
	own := s.id()
	var back func(from id) []source.Field
	back = func(from id) []source.Field {
		if from == own {
			return []source.Field{}
		}
		if seen[from] || cmp.Or(strings.Compare(from.name, own.name), strings.Compare(from.namespace, own.namespace)) < 0 {
			return nil
		}
		seen[from] = true
		one := s.cluster.own(from)
		if one == nil || one.unsure {
			return nil
		}
		for i, next := range one.waitsFor() {
			if rest := back(next); rest != nil {
				return append([]source.Field{one.get("spec", "dependsOn", i)}, rest...)
			}
		}
		return nil
	}
	way := back(first)
	if way == nil {
		return nil
	}
	found := finding.New(finding.DependencyCycle, reference.Get("name").At(), "%s waits for %s", s.title(), code(first.name))
	found.Subject = first.name
	for _, next := range way {
		found.Message += ", which waits for " + code(next.Get("name").String())
		found.Then(next.Get("name").At(), "waits for %s", code(next.Get("name").String()))
	}
	found.Message += ". Flux applies none of them."
	return found
}
