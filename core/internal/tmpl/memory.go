package tmpl

import "sync"

// Memory keeps what templates printed, with what they read, so that a later run executes only those whose reads have
// changed. One that fails, changes its data, makes a key or reads the real clock is never kept. The runs must have the
// same options, and the dialect's own functions must be pure. The zero Memory is ready, and safe for concurrent use.
type Memory struct {
	mutex sync.Mutex
	// executions have the last used first.
	executions map[use][]*execution
	size       int
	// spoilt is set for good once a run may have changed a value that an execution refers to.
	spoilt bool
}

// use is a template's name, as a file to render or as one that a file includes.
type use struct {
	name     string
	included bool
}

const (
	// A check tries a few changes to the values, which must not push out the run on the values themselves.
	executionsPerTemplate = 4
	maxMemorySize         = 32 << 20
	bytesPerRead          = 128
)

// execution is one run of a template, with all that it added to the Run.
type execution struct {
	template *Template
	// called has what each name stood for, and nil for tpl.
	called map[string]*Template
	data   seen
	maps   int
	wrote  bool

	text  string
	lists []string
	cost  budget
	size  int
}

// find returns an execution that fits, or nil. It also reports whether more can be kept.
func (m *Memory) find(key use, fits func(*execution) bool) (found *execution, isOpen bool) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	kept := m.executions[key]
	for i, e := range kept {
		if fits(e) {
			copy(kept[1:], kept[:i])
			kept[0] = e
			return e, true
		}
	}
	return nil, !m.spoilt
}

func (m *Memory) keep(key use, e *execution) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.spoilt || e.size > maxMemorySize/executionsPerTemplate {
		return
	}
	if m.executions == nil || m.size+e.size > maxMemorySize {
		m.executions, m.size = map[use][]*execution{}, 0
	}
	kept := m.executions[key]
	if len(kept) == executionsPerTemplate {
		m.size -= kept[len(kept)-1].size
		kept = kept[:len(kept)-1]
	}
	m.executions[key], m.size = append([]*execution{e}, kept...), m.size+e.size
}

func (m *Memory) spoil() {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.executions, m.spoilt = nil, true
}
