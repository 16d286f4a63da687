package application

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"leadline/core/internal/argo"
	"leadline/core/internal/argo/application"
	"leadline/core/internal/diagnose"
	"leadline/core/internal/diagnose/appset"
	"leadline/core/internal/diagnose/syntax"
	"leadline/core/internal/finding"
	"leadline/core/internal/source"
)

// Limits on an app of apps whose charts make ever new Applications.
const (
	maxDepth        = 16
	maxApplications = 10_000
)

// Survey opens the targets of one request that have to do with Argo CD. It checks each Application once, however many
// ways lead to it, and remembers which files they took in. It is safe for concurrent use.
type Survey struct {
	session *diagnose.Session
	config  application.Config
	// badConfig is set if the request's argocd-cm cannot be used.
	badConfig *finding.Finding

	mutex    sync.Mutex
	outcomes map[identity]func() outcome
	used     map[string]bool
}

// NewSurvey starts a survey.
func NewSurvey(session *diagnose.Session) *Survey {
	s := &Survey{session: session, outcomes: map[identity]func() outcome{}, used: map[string]bool{}}
	if file, err := session.Files.File(session.Request.ArgoCDConfig); err == nil {
		var found bool
		if s.config, found = application.ReadConfig(file); !found {
			if s.badConfig = syntax.Explain(file); s.badConfig == nil {
				s.badConfig = finding.New(finding.BadInput, file.Line(1), "This file does not hold the ConfigMap `argocd-cm`.")
			}
		}
	}
	return s
}

// Used reports whether an Application or a kustomization that has been checked takes in a file or a folder.
func (s *Survey) Used(name string) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.used[name]
}

func (s *Survey) use(names []string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, name := range names {
		s.used[name] = true
	}
}

// identity tells one Application from all others, and not from itself when a cycle comes round to it again.
type identity [sha256.Size]byte

func identify(object *argo.Object) identity {
	var place source.Span
	rendered := object.Origin
	if traced, isTraced := rendered.(origin); isTraced {
		rendered = traced.rendered
	}
	if written, isWritten := rendered.(argo.Written); isWritten {
		place = written.Root.Span
	}
	data, _ := json.Marshal(object.Data) // decoded data always encodes
	if !place.IsZero() {
		data = fmt.Appendf(data, "%s %d", place.File.Name, place.Start)
	}
	return sha256.Sum256(data)
}

// outcomeOf returns findings that are the caller's to change.
func (s *Survey) outcomeOf(app *argo.Object, id identity) outcome {
	s.mutex.Lock()
	if s.outcomes[id] == nil {
		s.outcomes[id] = sync.OnceValue(func() outcome {
			checked := start(s.session, s.config, app).check()
			s.use(checked.inputs)
			return checked
		})
	}
	work := s.outcomes[id]
	s.mutex.Unlock()

	checked := work()
	checked.Findings, checked.Unchecked = slices.Clone(checked.Findings), slices.Clone(checked.Unchecked)
	for i, found := range checked.Findings {
		own := *found
		own.Trail = slices.Clip(own.Trail)
		checked.Findings[i] = &own
	}
	return checked
}

// descent is one walk down from a target through Applications that make Applications.
type descent struct {
	*Survey
	mutex   sync.Mutex
	seen    map[identity]bool
	stopped bool
}

func (s *Survey) descend() *descent { return &descent{Survey: s, seen: map[identity]bool{}} }

// enter reports whether an object is to be followed. An Application that manages itself is met twice, and is no mistake.
func (d *descent) enter(object *argo.Object, depth int, list *finding.List) (identity, bool) {
	id := identify(object)
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.seen[id] || d.stopped {
		return id, false
	}
	d.seen[id] = true
	switch at := object.Get("metadata", "name"); {
	case depth > maxDepth:
		list.Add(finding.New(finding.Limit, at.At(),
			"Applications make further Applications past the limit of %d levels. Does this one make itself under a new name?", maxDepth))
	case depth > 1 && len(d.seen) > maxApplications:
		list.Add(finding.New(finding.Limit, at.At(), "There are more Applications here than the limit of %d.", maxApplications))
	default:
		return id, true
	}
	d.stopped = true
	return id, false
}

// check follows an Application or an ApplicationSet that is written, or that a tool gave.
func (d *descent) check(object *argo.Object, depth int) diagnose.Result {
	var result diagnose.Result
	id, isNew := d.enter(object, depth, &result.List)
	if !isNew {
		return result
	}
	if object.Kind() == argo.KindApplicationSet {
		return appset.Open(d.session, object, func(app *argo.Object) diagnose.Result { return d.check(app, depth+1) }).Check()
	}
	if !object.Generated {
		result.List, result.Applications = appset.Inspect(object), []*argo.Object{object}
	}
	if meant := object.AsMeant(); !meant.Refused() {
		checked := d.outcomeOf(meant, id)
		result.Join(checked.Result)
		result.Join(d.checkAll(checked.children, depth+1))
	}
	return result
}

func (d *descent) checkAll(objects []*argo.Object, depth int) diagnose.Result {
	var all diagnose.Result
	all.Join(diagnose.InParallel(objects, func(object *argo.Object) diagnose.Result { return d.check(object, depth) })...)
	return all
}
