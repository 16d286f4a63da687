package deploy

import (
	"reflect"
	"slices"
	"strings"
	"sync"

	"leadline/core/internal/source"
)

// Memory holds the work of a check for the next one of the same request, so that an edit costs only the deployments that
// read the file. It is safe for concurrent use, and a nil one holds nothing.
type Memory struct {
	mutex sync.Mutex
	held  *Loan
	// era counts the changes after which no earlier work holds.
	era int
}

// Loan is that work, in the hands of one check. A nil one is none.
type Loan struct {
	from        *Memory
	era         int
	walk, blank *Walk
	// request and settings are what the work was done for, and kept what it has shared.
	request  Request
	settings *source.File
	kept     *Kept
}

// IsPlainEdit reports whether the work that did not read a file still holds once that has another text. A definition
// bears on deployments that have never read it.
func IsPlainEdit(old *source.File, raw string) bool {
	return old != nil && (old.Raw() == raw || !old.IsArchive() &&
		!strings.Contains(old.Text(), definitionKind) && !strings.Contains(source.NewFile(old.Name, raw, source.Written).Text(), definitionKind))
}

// Forget is for any other change.
func (m *Memory) Forget() {
	if m != nil {
		m.mutex.Lock()
		defer m.mutex.Unlock()
		m.held, m.era = nil, m.era+1
	}
}

// Borrow comes before the files are read. The blank walk serves where there is no work to take over.
func (m *Memory) Borrow(blank *Walk) *Loan {
	if m == nil {
		return nil
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	loan := m.held
	if m.held = nil; loan == nil {
		loan = &Loan{from: m, era: m.era}
	}
	loan.blank = blank
	return loan
}

// Lend gives the work to a session that has been started, if that asks the same.
func (l *Loan) Lend(session *Session) {
	if l == nil {
		return
	}
	settings := session.Setup.File
	if l.walk == nil || l.settings != settings || !reflect.DeepEqual(l.request, session.Request) || l.kept.definitions.hasRendered() {
		l.walk, l.request, l.settings, l.kept = l.blank, session.Request, settings, session.Kept
	}
	// A chart may have been fetched since.
	if session.FindChart != nil {
		l.walk.steps.forget(func(step *Step) bool {
			return step.Partial || step.Failed || slices.ContainsFunc(step.Read.Reading().Noted, (*source.File).IsArchive)
		})
		l.walk.targets.forget(func(*Deployment) bool { return true })
	}
	session.Walked, session.Kept = l.walk, l.kept
}

// Return ends the check's use of it.
func (l *Loan) Return() {
	if l != nil {
		l.from.mutex.Lock()
		defer l.from.mutex.Unlock()
		if l.era == l.from.era {
			l.from.held = l
		}
	}
}
