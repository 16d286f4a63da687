package tmpl

import (
	"maps"
	"slices"
	"unsafe"
)

// executeOrRecall is Execute with a Memory.
func (r *Run) executeOrRecall(name string, member Member, data any) Output {
	r.rendered = name
	e, isOpen := r.recall(use{name, false}, member, data)
	if e != nil {
		r.lists[name] = e.lists
		return Output{Text: e.text}
	}
	if !isOpen {
		return r.executeFile(name, member, data)
	}
	noted := r.startNoting(data)
	output := r.executeFile(name, member, data)
	// A replayed draw is the same for each run of its file.
	if output.Err == nil && r.isRepeatable(noted, data) && (!noted.drew || r.options.Replay != nil) {
		r.keep(use{name, false}, member, noted, output.Text)
	}
	r.reads = nil
	return output
}

// canRecall reports whether an include is one that a file makes with its own context. Those are the large ones, such as
// a ConfigMap's file for its checksum. They stay the same when the file must run again.
func (r *Run) canRecall(data any) bool {
	known, _ := r.reads.find(data)
	return r.depth == 0 && known != nil && known.index == 0 && !r.reads.lost
}

// enterOrRecall is enter with a Memory. What the inner template reads counts as read by the file too.
func (r *Run) enterOrRecall(frame *Frame, dot value) value {
	outer, key := r.reads, use{frame.Name, true}
	if e, _ := r.recall(key, frame.Member, dot.data); e != nil {
		outer.adopt(e.data, dot.data, make([]bool, e.maps))
		outer.wrote = outer.wrote || e.wrote
		maps.Copy(outer.called, e.called)
		return value{data: e.text}
	}
	inner := r.startNoting(dot.data)
	text := r.enter(frame, dot, false)
	if r.reads == nil {
		return text
	}
	if !r.isRepeatable(inner, dot.data) {
		outer.lost = true
	} else if outer.adopt(inner.root, dot.data, make([]bool, len(inner.maps))); !inner.drew && len(r.lists[r.rendered]) == 0 {
		r.keep(key, frame.Member, inner, text.data.(string))
	}
	outer.wrote, outer.drew = outer.wrote || inner.wrote, outer.drew || inner.drew
	maps.Copy(outer.called, inner.called)
	r.reads = outer
	return text
}

// recall finds an execution that fits, and adds its cost and its calls to the run.
func (r *Run) recall(key use, member Member, data any) (e *execution, isOpen bool) {
	e, isOpen = r.options.Memory.find(key, func(e *execution) bool {
		return e.template == member.Template && r.affords(e.cost) && e.fits(r.set, data)
	})
	if e != nil {
		for called := range e.called {
			r.noteCaller(called)
		}
		r.budget.add(e.cost, 1)
	}
	return e, isOpen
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
		r.printed+len(r.output)+cost.printed+cost.allocated <= maxOutput && r.slowCalls+cost.slowCalls < surchargeFrom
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

// noting is the reads of a template that has started, and where the run stood then.
type noting struct {
	*reads
	root   seen
	before budget
	keys   int
}

func (r *Run) startNoting(data any) noting {
	r.reads = &reads{maps: map[unsafe.Pointer]*seenMap{}, called: map[string]*Template{}}
	return noting{r.reads, r.reads.note(data, 0), r.budget, r.keys.count}
}

// isRepeatable reports whether the reads hold all that a template's output and cost rest on, and it has left no mark.
func (r *Run) isRepeatable(noted noting, data any) bool {
	return !noted.lost && r.keys.count == noted.keys && r.slowCalls < surchargeFrom && (!noted.wrote || noted.isIntact(noted.root, data))
}

func (r *Run) keep(key use, member Member, noted noting, text string) {
	e := &execution{
		template: member.Template, called: noted.called, data: noted.root, maps: len(noted.maps), wrote: noted.wrote,
		text: text, lists: slices.Clip(r.lists[r.rendered]), cost: r.budget,
		size: len(text) + len(member.File.Text()) + bytesPerRead*(noted.work+len(noted.called)),
	}
	e.cost.add(noted.before, -1)
	r.options.Memory.keep(key, e)
}

func (r *Run) noteCall(fn *function, args []any) {
	if r.reads.call(fn, args) {
		r.options.Memory.spoil()
		r.reads = nil
	}
}

func (r *Run) noteFrame(frame *Frame) {
	// A string's own definitions change what names stand for.
	r.reads.lost = r.reads.lost || frame.set != r.set || frame.Name == tplName && !frame.IsTpl()
	if frame.IsTpl() {
		r.reads.called[frame.Name] = nil
	} else {
		r.reads.called[frame.Name] = frame.Template
	}
}
