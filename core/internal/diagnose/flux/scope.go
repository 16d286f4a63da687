//go:build !nokustomize

package flux

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"sync"

	"leadline/core/internal/deploy"
	"leadline/core/internal/finding"
	"leadline/core/internal/flux"
	"leadline/core/internal/source"
)

// scope is a resource in its cluster, as it is opened.
type scope struct {
	*resource
	session *deploy.Session
	cluster *cluster
	version flux.Version
	// filling is set while the cluster is not complete, when nothing can be called missing.
	filling bool
	// refusals keep the resource from being rendered, and remarks do not.
	refusals, remarks finding.List
	// partial is set if something that goes into it is not known.
	partial bool
	// lacksOptional is set if an optional ConfigMap or Secret is taken to be absent.
	lacksOptional bool
	// fields are the mistakes in its own fields.
	fields func() finding.List
}

func newScope(session *deploy.Session, r *resource, c *cluster) *scope {
	s := &scope{resource: r, session: session, cluster: c, version: c.fleet.versionFor(session, c.folder)}
	s.fields = sync.OnceValue(s.checkFields)
	return s
}

// versionFor is the request's Flux, or else the one that the nearest manifests install.
func (s *shelf) versionFor(session *deploy.Session, folder string) flux.Version {
	if asked := flux.VersionOf(session.Request.FluxVersion); asked != flux.Assumed {
		return asked
	}
	var shown []flux.Version
	for _, name := range nearest(slices.Collect(maps.Keys(s.versions)), folder, func(name string) string { return name }) {
		shown = append(shown, s.versions[name])
	}
	if len(shown) == 0 {
		return flux.Assumed
	}
	return slices.Min(shown)
}

func (s *scope) plan() deploy.Plan {
	switch {
	case !s.spec().Exists():
		return deploy.Plan{Renderer: stopped{s}}
	case s.id().kind == flux.Kustomization:
		return s.openKustomization()
	}
	return s.openRelease()
}

// isAdrift reports whether the resource may be applied otherwise than we see it.
func (s *scope) isAdrift() bool { return s.cluster.adrift || s.isRemote() }

func (s *scope) isRefused() bool {
	fields := s.fields()
	return fields.HasErrors()
}

// unknown records something that keeps the resource from being rendered, and is no mistake.
func (s *scope) unknown(what, why string, needs finding.Need) {
	s.refusals.Unchecked = append(s.refusals.Unchecked, finding.Unchecked{What: what, Why: why, Needs: needs})
}

// children returns the resources among some objects that this one deploys.
func (s *scope) children(objects []*object) (children []*resource) {
	for _, one := range objects {
		if !one.deploys() {
			continue
		}
		if child := s.child(&resource{Field: one.root(), node: one.text()}); child != nil {
			children = append(children, child)
		}
	}
	return children
}

// child returns nil for a resource that applies itself, as bootstrap's does.
func (s *scope) child(r *resource) *resource {
	if !s.spec("kubeConfig").Exists() && slices.ContainsFunc(s.lineage(), func(above *resource) bool { return above.id().fits(r.id()) }) {
		return nil
	}
	return s.cluster.adopt(r, s.resource)
}

// adopting returns the Adopt of the resource's outcome.
func (s *scope) adopting(beside func() []*object) func(deploy.Resource) deploy.Resource {
	return func(given deploy.Resource) deploy.Resource {
		r, isOwn := given.(*resource)
		if !isOwn {
			return given
		}
		if r = s.child(r); r == nil {
			return nil
		}
		r.beside = slices.Concat(s.beside, beside())
		return r
	}
}

// stopped is the renderer of a resource that gives nothing.
type stopped struct{ *scope }

func (s stopped) Render() deploy.Rendering {
	return deploy.Rendering{Outcome: s.finish(deploy.Outcome{}, false)}
}

func (s stopped) Diagnose(deploy.Observe) deploy.Outcome { return s.finish(deploy.Outcome{}, true) }

func (s stopped) Values() deploy.Values { return deploy.Values{List: s.Render().List} }

// finish adds what is wrong with the resource itself to what its tool gave. A check has more to say than a rendering.
func (s *scope) finish(outcome deploy.Outcome, checks bool) deploy.Outcome {
	// All else may only follow from a field that is wrong.
	if s.isRefused() && (checks || !s.isAdrift()) {
		outcome = deploy.Outcome{List: s.fields(), Failed: true}
	} else {
		outcome.Join(deploy.Refused(s.refusals).Outcome())
		outcome.Partial = outcome.Partial || s.partial
		if outcome.Merge(finding.List{Unchecked: s.remarks.Unchecked}); checks {
			outcome.Merge(s.fields())
			outcome.Add(s.remarks.Findings...)
			outcome.Merge(s.dependencies())
		}
	}
	outcome.List = outcome.Clone()
	for _, found := range outcome.Findings {
		if cause := found.Cause; cause.IsZero() || cause.File.Role == source.Argument {
			found.Cause = cmp.Or(s.spec("releaseName").Node(), s.Get("metadata", "name").Node(), s.node).Headline()
		}
		// Each proof builds all clusters again, which a note is not worth.
		if found.Severity == finding.Info {
			found.Candidates = nil
		}
		if checks && s.cluster.adrift && !s.cluster.unplaced && found.Severity != finding.Info {
			found.Excuse(finding.Info, "Nothing here is known to deploy this.")
		}
	}
	return outcome
}

// isOwn reports whether a patch is written in the resource itself, and not patched in by a parent that gives it to many.
func (s *scope) isOwn(patch source.Field) bool {
	own := s.id()
	return s.parent == nil || slices.ContainsFunc(s.cluster.fleet.written, func(one *object) bool {
		return one.kind == own.kind && one.name == own.name && slices.ContainsFunc(one.get(patch.Path.Parent()...).Items(), func(written source.Field) bool {
			return reflect.DeepEqual(written.Get("target").Value, patch.Get("target").Value)
		})
	})
}
