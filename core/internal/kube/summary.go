package kube

import (
	"cmp"

	"leadline/core/internal/kube/object"
	"leadline/core/internal/kube/schema"
	"leadline/core/internal/source"
)

// summary is what the checks across objects need of one. It holds no nodes, so that it can be kept.
type summary struct {
	groupKind
	name, namespace, title string
	namespaced, custom     bool
	// faulty is set where a symptom makes the rest unreliable.
	faulty bool
	// prefix leads to the object within its document.
	prefix source.Path
	timing
	// slips show in the object alone, and the API server lets them pass. They have no nodes yet.
	slips []slip

	// pod leads to a workload's pod, and is nil for any other object.
	pod source.Path
	// labels are those of a workload's pods, or those that a Service selects. ownLabels are a workload's own.
	labels, ownLabels map[string]string
	// offers are the ports of a workload's containers, or of a Service.
	offers []port
	// needs are the ports that a Service names of its pods, or an Ingress of its Services. targets are all of a Service's.
	needs   []need
	targets []port
	// stopped is set for a workload of no replicas.
	stopped bool

	// uses are the objects that a workload's pods cannot start without.
	uses []use
	// keys are those of a Secret or a ConfigMap. It is open if something else may add to them.
	keys []string
	open bool
	// gives is what the object brings about: a controller's Secret, a definition's kind, or an account's rights.
	gives []reference
	// writes are the objects of the core group that a role may change. One with no name stands for all of its kind.
	writes []reference
}

// reference names an object in the namespace of the one that holds it, or of the whole cluster.
type reference struct{ kind, name string }

type slip struct {
	Symptom
	related []source.Path
}

// port has a name, a number or both.
type port struct {
	name   string
	number float64
}

type need struct {
	port
	service string
	path    source.Path
}

func summarize(o *object.Object, prefix source.Path, namespaced bool) *summary {
	metadata := o.Root.Get("metadata")
	s := &summary{
		groupKind: groupKind{o.Group(), o.Kind}, name: o.Name, namespace: metadata.Get("namespace").Text(), title: o.Title(),
		namespaced: namespaced, custom: schema.Lookup(o.APIVersion, o.Kind) == nil, prefix: prefix, faulty: len(o.Symptoms) > 0,
	}
	s.readTiming(o.Root.Node())
	s.readSupplies(o.Root)
	spec := o.Root.Get("spec")
	switch s.groupKind {
	case serviceKind:
		s.readService(spec)
	case ingressKind:
		s.readBackend(spec.Get("defaultBackend"))
		for _, rule := range spec.Get("rules").Children() {
			for _, path := range rule.Get("http", "paths").Children() {
				s.readBackend(path.Get("backend"))
			}
		}
	case groupKind{"", "Pod"}:
		s.readPod(o.Root)
	default:
		for _, template := range []*object.Value{spec.Get("template"), spec.Get("jobTemplate", "spec", "template")} {
			if template.Type.Name == "core/v1.PodTemplateSpec" {
				s.readPod(template)
				s.ownLabels, s.stopped = texts(metadata.Get("labels")), spec.Get("replicas").IsPresent() && spec.Get("replicas").Number() == 0
			}
		}
	}
	return s
}

var (
	serviceKind = groupKind{"", "Service"}
	ingressKind = groupKind{"networking.k8s.io", "Ingress"}
)

func texts(entries *object.Value) map[string]string {
	all := map[string]string{}
	for _, entry := range entries.Children() {
		all[entry.Key()] = entry.Text()
	}
	return all
}

func (s *summary) readPod(pod *object.Value) {
	s.pod, s.labels = pod.Path(), texts(pod.Get("metadata", "labels"))
	spec := pod.Get("spec")
	s.use("ServiceAccount", spec.Get("serviceAccountName"), nil)
	s.use("PriorityClass", spec.Get("priorityClassName"), nil)
	mounts := map[string][]*object.Value{}
	for _, list := range []string{"containers", "initContainers"} {
		for _, container := range spec.Get(list).Children() {
			for _, offered := range container.Get("ports").Children() {
				s.offers = append(s.offers, port{offered.Get("name").Text(), offered.Get("containerPort").Number()})
			}
			s.readEnvironment(container)
			for _, mount := range container.Get("volumeMounts").Children() {
				name := mount.Get("name").Text()
				mounts[name] = append(mounts[name], mount)
			}
		}
	}
	for _, volume := range spec.Get("volumes").Children() {
		s.readVolume(volume, mounts[volume.Get("name").Text()])
	}
}

func (s *summary) readService(spec *object.Value) {
	if spec.Get("type").Text() == "ExternalName" {
		return
	}
	s.labels = texts(spec.Get("selector"))
	for _, offered := range spec.Get("ports").Children() {
		s.offers = append(s.offers, port{offered.Get("name").Text(), offered.Get("port").Number()})
		s.targets = append(s.targets, port{offered.Get("targetPort").Text(), cmp.Or(offered.Get("targetPort").Number(), offered.Get("port").Number())})
		// A number needs no declaration in the pod; a name does.
		if target := offered.Get("targetPort"); target.Text() != "" {
			s.needs = append(s.needs, need{port: port{name: target.Text()}, path: target.Path()})
		}
	}
}

func (s *summary) readBackend(backend *object.Value) {
	service := backend.Get("service")
	name, number := service.Get("port", "name"), service.Get("port", "number")
	wanted := need{port{name.Text(), number.Number()}, service.Get("name").Text(), name.Path()}
	if wanted.name == "" {
		wanted.path = number.Path()
	}
	// To AWS's load balancer controller, this name means that an annotation says what to do.
	if wanted.service != "" && wanted.name != "use-annotation" {
		s.needs = append(s.needs, wanted)
	}
}

// textAt reads a string also of a kind whose definition is not at hand.
func textAt(node *source.Node, path ...any) string {
	if node = node.At(path...).Resolved(); node != nil && node.Kind == source.Scalar {
		return node.Text
	}
	return ""
}
