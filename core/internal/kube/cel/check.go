//go:build !nokustomize

package cel

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/interpreter"

	"leadline/core/internal/finding"
	"leadline/core/internal/kube/cel/library"
	"leadline/core/internal/kube/object"
	"leadline/core/internal/kube/schema"
)

// IsLinked reports whether this build runs rules.
const IsLinked = true

// examination is the run of all rules on one object.
type examination struct {
	builder
	object    *object.Object
	root      *node
	ownStatus bool
	unchecked finding.List

	evaluations, reads int
	// cost is what the server would count, and searched what the search for causes has taken besides.
	cost, searched uint64
	stopped        bool

	effort   float64
	admitted map[*rule]bool
	text     int
}

// Check runs the rules on an object that has been held to its schema, and adds to its symptoms. It returns
// the rules that could not be run, and how much of the limit on one object the others took.
func Check(o *object.Object, version *schema.CustomVersion) (_ []finding.Unchecked, share float64) {
	if !o.HasRules && o.Stored == nil || o.IsTooLarge() {
		return nil, 0
	}
	e := &examination{object: o, ownStatus: version.OwnStatus, admitted: map[*rule]bool{}}
	e.root = e.tree(e.data(o.Root.Node()), o.Root)
	if o.Stored["apiVersion"] == o.APIVersion {
		e.root.pair(e.tree(o.Stored, nil))
	}
	if !e.isFull() {
		e.ratchet()
		e.visit(e.root)
	}
	if e.isFull() || e.isSpent() {
		e.unchecked.Skip("the CEL rules of "+o.Title(), "They take more than the limit on the work for one object.")
	}
	return e.unchecked.Unchecked, min(1, max(e.effort/mostEffort, float64(e.reads)/mostReads))
}

func (e *examination) tree(data any, field *object.Value) *node {
	root := &node{as: e.object.Root.Type, data: data, field: field}
	e.fill(root)
	root.children = slices.DeleteFunc(root.children, func(child *node) bool { return e.ownStatus && child.step == "status" })
	return root
}

// visit takes the innermost values first, since their rules say best what is wrong.
func (e *examination) visit(n *node) {
	if n.data == nil || n.field.IsDoubtful() {
		return
	}
	for _, child := range n.children {
		e.visit(child)
	}
	for _, one := range rulesOf(n.as) {
		if e.admit(one); e.stopped || e.isSpent() {
			return
		}
		e.apply(one, n)
	}
}

// outcome is the end of one evaluation.
type outcome struct {
	*reader
	value ref.Val
	err   error
	cost  uint64
}

func (e *examination) newReader() *reader {
	e.evaluations++
	return &reader{examination: e, id: e.evaluations, missed: map[gap]bool{}}
}

func (e *examination) evaluate(expression *program, one *rule, self *node) outcome {
	result := outcome{reader: e.newReader()}
	result.price = expression.price
	variables := map[string]any{"self": result.NativeToValue(self), readerName: result.reader}
	switch {
	case !expression.usesOldSelf:
	case self.earlier == nil && one.isOptional:
		variables["oldSelf"] = types.OptionalNone
	case one.isOptional:
		variables["oldSelf"] = types.OptionalOf(result.NativeToValue(self.earlier))
	case self.earlier != nil:
		variables["oldSelf"] = result.NativeToValue(self.earlier)
	}
	value, details, err := expression.Eval(variables)
	if result.value, result.err = value, err; details != nil && details.ActualCost() != nil {
		result.cost = *details.ActualCost()
	}
	e.effort += float64(perEvaluation + result.cost)
	return result
}

func (e *examination) apply(one *rule, self *node) {
	test, err := one.test()
	if err != nil {
		e.skip(one, "leadline cannot compile it: "+err.Error()+".")
		return
	}
	if test.usesOldSelf && e.object.Stored != nil && e.root.earlier == nil {
		e.skip(one, "It compares with the stored object, which has another version.")
		return
	}
	if test.usesOldSelf && self.earlier == nil && !one.isOptional {
		return
	}
	result := e.evaluate(test, one, self)
	e.cost += result.cost
	_, isCancelled := errors.AsType[interpreter.EvalCancelledError](result.err)
	switch {
	case isCancelled || e.cost > library.ObjectLimit:
		e.stopped = true
		note(self.field, object.InvalidValue, "is too large for the rules of its definition: %s takes the server past its limit on their cost.", finding.Code(one.oneLine()))
	case e.isSpent():
	case slices.ContainsFunc(result.read, func(n *node) bool { return n.isBlamed }), result.isInDoubt():
		// What the rule read has a symptom already, or else is not known.
		if result.value != types.True && len(e.object.Symptoms) == 0 {
			e.skip(one, "It reads a value that the files do not show.")
		}
	case result.err == nil && result.value.Type() != types.BoolType:
		e.skip(one, "It gives neither `true` nor `false`.")
	case result.value != types.True:
		e.report(one, test, self, result)
	}
}

func (e *examination) skip(one *rule, why string) {
	e.unchecked.Skip(fmt.Sprintf("the rule %s of %s (%s)", finding.Code(one.oneLine()), e.object.Kind, e.object.APIVersion), why)
}

func (r *rule) oneLine() string { return strings.Join(strings.Fields(r.text), " ") }

func (r *reader) isInDoubt() bool {
	for missed := range r.missed {
		switch holder := missed.holder; {
		case holder.parent == nil && missed.key == "status" && r.ownStatus:
			// A new object has no status, and a stored one has what its controller wrote.
			if r.root.earlier != nil {
				return true
			}
		case holder.parent == r.root && holder.step == "metadata" && missed.key == "name": // the server makes one up
			return true
		case holder.field != nil && holder.field.Get(missed.key).IsDoubtful():
			return true
		}
	}
	return slices.ContainsFunc(r.read, func(n *node) bool { return n.field != nil && n.field.IsDoubtful() })
}
