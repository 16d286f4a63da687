package review

import (
	"maps"
	"slices"

	"leadline/core/internal/deploy"
	"leadline/core/internal/diagnose/manifest"
	"leadline/core/internal/finding"
	"leadline/core/internal/kube"
	"leadline/core/internal/objdiff"
)

// namespaceOf gives the one that a deployment's objects go to if they name none, or "".
func (s *State) namespaceOf(one *deploy.Deployment) string {
	if updater, isKnown := one.Resource.(deploy.Updater); isKnown {
		return updater.DefaultNamespace()
	}
	if one.Resource == nil && one.Target.Kind == "chart" {
		return one.Target.Session(s.Session).Request.Namespace
	}
	return ""
}

func (p *Pair) findRelocated() map[objdiff.Owner]bool {
	namespaces := func(state *State) map[objdiff.Owner][]string {
		all := map[objdiff.Owner][]string{}
		for one := range state.Result.Each() {
			all[one.Owner()] = append(all[one.Owner()], state.namespaceOf(one))
		}
		return all
	}
	relocated, earlier := map[objdiff.Owner]bool{}, namespaces(p.Before)
	for owner, now := range namespaces(p.After) {
		relocated[owner] = earlier[owner] != nil && !slices.Equal(earlier[owner], now)
	}
	return relocated
}

// side gives a state's objects. Those of a relocated deployment get their namespace, so that they show as moved.
func (p *Pair) side(state *State, doubts *finding.List) *deploy.Side {
	side := state.Result.Side(state.Session)
	objects := side.Objects()
	for i, object := range objects {
		one := state.routes[state.alike(object.From)]
		// A resource that is only listed has its own route.
		isGiven := one.Resource == nil || object.Owner.Kind == one.Owner().Kind && object.Owner.Name == one.Owner().Name
		if !p.relocated[one.Owner()] || !isGiven || object.Namespace() != "" || state.namespaceOf(one) == "" {
			continue
		}
		switch isNamespaced, isKnown := state.scopeOf(object, objects); {
		case !isKnown:
			doubts.Skip("Whether "+object.Title()+" moves to another namespace", "no definition at hand says whether its kind has one")
		case isNamespaced:
			metadata, _ := object.Data["metadata"].(map[string]any)
			placed := map[string]any{}
			maps.Copy(placed, metadata)
			objects[i].Data = maps.Clone(object.Data)
			objects[i].Data["metadata"], placed["namespace"] = placed, state.namespaceOf(one)
		}
	}
	return side
}

func (s *State) scopeOf(object objdiff.Object, beside []objdiff.Object) (isNamespaced, isKnown bool) {
	apiVersion, kind := object.Text("apiVersion"), object.Text("kind")
	if cluster := manifest.Cluster(s.Session); kube.TypeOf(apiVersion, kind, cluster) != nil {
		return kube.IsNamespaced(apiVersion, kind, cluster.CRDs), true
	}
	for _, other := range beside {
		if other.Text("kind") == "CustomResourceDefinition" && other.Text("spec", "group") == object.Group() && other.Text("spec", "names", "kind") == kind {
			return other.Text("spec", "scope") == "Namespaced", true
		}
	}
	found, _ := s.Session.FindDefinitions(apiVersion, kind)
	return len(found) > 0 && found[0].Namespaced, len(found) > 0
}
