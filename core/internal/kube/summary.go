package kube

import (
	"leadline/core/internal/kube/object"
	"leadline/core/internal/source"
)

// summary is what the checks across objects need of one. It holds no nodes, so that it can be kept.
type summary struct {
	groupKind
	name, namespace, title string
	namespaced, hook       bool
	// faulty is set where a symptom makes the rest unreliable.
	faulty bool
	// prefix leads to the object within its document.
	prefix source.Path

	// labels are those of a workload's pods, or those that a Service selects.
	labels map[string]string
	// offers are the ports of a workload's containers, or of a Service.
	offers []port
	// needs are the ports that a Service names of its pods, or an Ingress of its Services.
	needs []need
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
	annotations := metadata.Get("annotations")
	s := &summary{
		groupKind: groupKind{o.Group(), o.Kind}, name: o.Name, namespace: metadata.Get("namespace").Text(), title: o.Title(),
		namespaced: namespaced, prefix: prefix, faulty: len(o.Symptoms) > 0,
		hook: annotations.Get("helm.sh/hook").IsPresent() || annotations.Get("argocd.argoproj.io/hook").IsPresent(),
	}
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
	s.labels = texts(pod.Get("metadata", "labels"))
	for _, list := range []string{"containers", "initContainers"} {
		for _, container := range pod.Get("spec", list).Children() {
			for _, offered := range container.Get("ports").Children() {
				s.offers = append(s.offers, port{offered.Get("name").Text(), offered.Get("containerPort").Number()})
			}
		}
	}
}

func (s *summary) readService(spec *object.Value) {
	if spec.Get("type").Text() == "ExternalName" {
		return
	}
	s.labels = texts(spec.Get("selector"))
	for _, offered := range spec.Get("ports").Children() {
		s.offers = append(s.offers, port{offered.Get("name").Text(), offered.Get("port").Number()})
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
