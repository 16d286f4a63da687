//go:build !nokustomize

package flux

import (
	"slices"

	"leadline/core/internal/deploy"
	"leadline/core/internal/finding"
	"leadline/core/internal/flux"
	"leadline/core/internal/kustomize"
	"leadline/core/internal/source"
)

// Controller is Flux. Its resources are Kustomizations and HelmReleases.
type Controller struct{}

// Controllers returns Flux.
func Controllers() deploy.Controllers { return deploy.Controllers{Controller{}} }

// Kinds implements deploy.Controller.
func (Controller) Kinds() []string { return []string{flux.Kustomization, flux.HelmRelease} }

// Essentials implements deploy.Controller. The last is the end of both `sourceRef` and `chartRef`.
func (Controller) Essentials() []string { return []string{"interval", "Ref"} }

// MayHold implements deploy.Controller.
func (Controller) MayHold(text string) bool { return flux.MayHold(text) }

// Handles implements deploy.Controller.
func (Controller) Handles(object *source.Node) bool {
	return flux.Deploys(kustomize.Text(object, "apiVersion"), kustomize.Text(object, "kind"))
}

type resourceKey struct{ node *source.Node }

// Read implements deploy.Controller.
func (Controller) Read(node *source.Node, origin source.Origin) (deploy.Resource, *source.Error) {
	data, err := node.Decode()
	if err != nil {
		return nil, err
	}
	read := &resource{Field: source.Field{Value: data, Origin: origin}, node: node}
	if _, isSame := origin.(source.NodeOrigin); isSame {
		return source.Memo(node.Span.File, resourceKey{node}, func() *resource { return read }), nil
	}
	return read, nil
}

// Validate implements deploy.Controller.
func (Controller) Validate(request deploy.Request) error {
	_, err := flux.ParseVersion(request.FluxVersion)
	return err
}

// Review implements deploy.Controller. Each resource knows its cluster, and so finds such mistakes itself.
func (Controller) Review(*deploy.Session, [][]*deploy.Deployment) []*finding.Finding { return nil }

// resource is a Kustomization or a HelmRelease. It is not changed once it is made.
type resource struct {
	source.Field
	// node is its text as the controller gets it.
	node *source.Node
	// home is the top of its repository, and cluster the name of its cluster there. Both are "" until it is adopted.
	home, cluster string
	// parent deploys it, and is nil for one that something outside Flux applies.
	parent *resource
	// beside are the objects that a chart prints with it, which no cluster lists.
	beside []*object
}

func (r *resource) Root() source.Field { return r.Field }

func (r *resource) Recipe() (paths []source.Path) {
	for _, key := range []string{
		"path", "sourceRef", "postBuild", "patches", "images", "components", "chart", "chartRef", "values", "valuesFrom", "postRenderers",
	} {
		paths = append(paths, source.Path{"spec", key})
	}
	return paths
}

func (r *resource) Plan(session *deploy.Session) deploy.Plan {
	return r.open(session).plan()
}

// Names lists all that the resource and those below it take in, which is known without a chart being rendered.
func (r *resource) Names(session *deploy.Session, _ string) (names []string, below []deploy.Resource) {
	s := r.open(session)
	plan := s.plan()
	if built, isBuilt := plan.Renderer.(*build); isBuilt {
		for _, child := range s.children(objectsOf(built.objects())) {
			below = append(below, child)
		}
	}
	return plan.Inputs, below
}

// open finds the resource's cluster. One that was met by itself is taken as that cluster has it.
func (r *resource) open(session *deploy.Session) *scope {
	if r.home != "" && r.home != session.Home() {
		session = session.ForOthers(r.home)
	}
	all := fleetOf(session)
	if known := all.named(r.cluster); known != nil {
		return newScope(session, r, known)
	}
	deployed, clusters := all.deployedAs(r)
	if len(deployed) == 0 {
		return newScope(session, r, all.around(r))
	}
	s := newScope(session, deployed[0], clusters[0])
	if len(deployed) > 1 {
		s.remarks.Skip(r.title()+" in "+finding.Count(len(deployed)-1, "other cluster"),
			"it is taken as "+code(session.FromHome(clusters[0].name))+" deploys it; check the whole repository for all")
	}
	return s
}

func (r *resource) id() id { return idOf(r.Map()) }

func (r *resource) title() string { return r.id().title() }

func (r *resource) spec(path ...any) source.Field { return r.Get("spec").Get(path...) }

// lineage lists the resource and those above it, from the bottom up.
func (r *resource) lineage() (all []*resource) {
	for ; r != nil; r = r.parent {
		all = append(all, r)
	}
	return all
}

// isRemote reports whether the resource lives in another cluster than the Kustomization at the top.
func (r *resource) isRemote() bool {
	return slices.ContainsFunc(r.lineage()[1:], func(above *resource) bool { return above.spec("kubeConfig").Exists() })
}

var code = finding.Code
