package tmpl

import (
	"slices"
	"sync"
	"unsafe"
)

// Memory keeps what templates printed, with what they read, so that a later run executes only those whose reads have
// changed. One that fails, changes its data, or draws on randomness or the clock is never kept. The runs must have the
// same options, and the dialect's own functions must be pure. The zero Memory is ready, and safe for concurrent use.
type Memory struct {
	mutex sync.Mutex
	// executions are by the template's name, the last used first.
	executions map[string][]*execution
	size       int
	// spoilt is set for good once a run may have changed a value that an execution refers to.
	spoilt bool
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

// recall does what Execute would, if an execution is kept that fits. Otherwise it starts to note the reads.
func (r *Run) recall(name string, template *Template, data any) (text string, found bool) {
	m := r.options.Memory
	m.mutex.Lock()
	defer m.mutex.Unlock()
	kept := m.executions[name]
	for i, e := range kept {
		if e.template != template || !r.affords(e.cost) || !e.fits(r.set, data) {
			continue
		}
		copy(kept[1:], kept[:i])
		kept[0] = e
		for called := range e.called {
			r.callers[called] = append(r.callers[called], name)
		}
		r.lists[name] = e.lists
		r.budget.add(e.cost, 1)
		return e.text, true
	}
	if !m.spoilt {
		r.reads, r.called = &reads{maps: map[unsafe.Pointer]*seenMap{}}, map[string]*Template{}
	}
	return "", false
}

func (b *budget) add(other budget, times int) {
	b.steps += times * other.steps
	b.allocated += times * other.allocated
	b.printed += times * other.printed
	b.slowCalls += times * other.slowCalls
}

// affords reports whether no limit and no surcharge would be met on the way. Inner templates print what they allocate.
func (r *Run) affords(cost budget) bool {
	return r.steps+cost.steps <= r.stepLimit() && r.allocated+cost.allocated <= maxAllocation &&
		r.printed+cost.printed+cost.allocated <= maxOutput && r.slowCalls+cost.slowCalls < surchargeFrom
}

func (e *execution) fits(set *Set, data any) bool {
	now := make(comparison, e.maps)
	if !now.same(e.data, data) || e.wrote && !now.isDistinct() {
		return false
	}
	for name, template := range e.called {
		if member, _ := set.Lookup(name); template != nil && member.Template != template {
			return false
		}
	}
	return true
}

// executeOrRecall is Execute with a Memory.
func (r *Run) executeOrRecall(name string, member Member, data any) Output {
	if text, found := r.recall(name, member.Template, data); found {
		return Output{Text: text}
	}
	s := r.reads
	if s == nil {
		return r.executeFile(name, member, data)
	}
	before, keys, root := r.budget, r.keys.count, s.note(data, 0)
	output := r.executeFile(name, member, data)
	r.reads = nil
	if output.Err != nil || s.lost || r.keys.count != keys || r.slowCalls >= surchargeFrom || s.wrote && !s.isIntact(root, data) {
		return output
	}
	e := &execution{
		template: member.Template, called: r.called, data: root, maps: len(s.maps), wrote: s.wrote,
		text: output.Text, lists: slices.Clip(r.lists[name]), cost: r.budget,
		size: len(output.Text) + len(member.File.Text()) + bytesPerRead*(s.work+len(r.called)),
	}
	e.cost.add(before, -1)
	r.options.Memory.keep(name, e)
	return output
}

func (m *Memory) keep(name string, e *execution) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.spoilt || e.size > maxMemorySize/executionsPerTemplate {
		return
	}
	if m.executions == nil || m.size+e.size > maxMemorySize {
		m.executions, m.size = map[string][]*execution{}, 0
	}
	kept := m.executions[name]
	if len(kept) == executionsPerTemplate {
		m.size -= kept[len(kept)-1].size
		kept = kept[:len(kept)-1]
	}
	m.executions[name], m.size = append([]*execution{e}, kept...), m.size+e.size
}

func (r *Run) noteCall(fn *function, args []any) {
	if m := r.options.Memory; r.reads.call(fn, args) {
		m.mutex.Lock()
		defer m.mutex.Unlock()
		m.executions, m.spoilt, r.reads = nil, true, nil
	}
}

func (r *Run) noteFrame(frame *Frame) {
	// A string's own definitions change what names stand for.
	r.reads.lost = r.reads.lost || frame.set != r.set || frame.Name == tplName && !frame.IsTpl()
	if frame.IsTpl() {
		r.called[frame.Name] = nil
	} else {
		r.called[frame.Name] = frame.Template
	}
}
