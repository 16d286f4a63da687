package deploy

import (
	"slices"
	"sync"

	"leadline/core/internal/source"
)

// memo keeps work with the files that it read. An edit changes files but adds or removes none, so work that read none
// of the changed ones still holds.
type memo[T interface{ reusable() bool }] struct {
	mutex sync.Mutex
	past  map[string][]memory[T]
}

type memory[T any] struct {
	subject any
	result  T
	read    *source.Workspace
}

// get returns the work on a subject. Of all subjects with one name it keeps only a few, since each edit makes new ones.
func (m *memo[T]) get(session *Session, name string, subject any, work func(*Session) T) T {
	m.mutex.Lock()
	past := m.past[name]
	m.mutex.Unlock()
	for _, then := range past {
		if then.subject == subject && session.Files.Matches(then.read) {
			return then.result
		}
	}
	own := *session
	own.Files = session.Files.Watched()
	result := work(&own)
	if !result.reusable() {
		return result
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.past == nil {
		m.past = map[string][]memory[T]{}
	}
	m.past[name] = remember(past, memory[T]{subject, result, own.Files})
	return result
}

// Kept is work that all deployments of a request share.
type Kept struct {
	mutex sync.Mutex
	past  map[string][]memory[any]
	// definitions has a lock of its own, since the work of Keep may ask for one.
	definitions definitions
	// secrets has a Secret for each key.
	secrets sync.Map
}

// Keep does the work of a name once for each state of the files that it reads. The work must not call Keep.
func Keep[T any](session *Session, name string, work func(*Session) T) T {
	kept := session.Kept
	if kept == nil {
		return work(session)
	}
	kept.mutex.Lock()
	defer kept.mutex.Unlock()
	for _, then := range kept.past[name] {
		if session.Files.Shares(then.read) {
			return then.result.(T)
		}
	}
	own := *session
	own.Files = session.Files.Unwatched().Watched()
	result := work(&own)
	session.Files.Shares(own.Files)
	if kept.past == nil {
		kept.past = map[string][]memory[any]{}
	}
	kept.past[name] = remember(kept.past[name], memory[any]{result: result, read: own.Files})
	return result
}

// remember keeps only a few. The first stays, since every fix that is turned down leads back to it.
func remember[T any](past []memory[T], latest memory[T]) []memory[T] {
	if len(past) > 2 {
		past = []memory[T]{past[0], past[len(past)-1]}
	}
	return append(slices.Clip(past), latest)
}

func (m *memo[T]) forget(isStale func(T) bool) {
	for name, past := range m.past {
		m.past[name] = slices.DeleteFunc(slices.Clone(past), func(then memory[T]) bool { return isStale(then.result) })
	}
}
