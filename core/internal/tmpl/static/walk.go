package static

import (
	"slices"
	"strings"

	"leadline/core/internal/tmpl"
)

// walker follows one template with one argument, down every branch.
type walker struct {
	*Analysis
	variables []variable
	output    []string
	// steps are those of the block being followed.
	steps []*Step
}

type variable struct {
	name  string
	shape *shape
}

func (w *walker) statements(statements []*tmpl.Statement, dot *shape) {
	for _, statement := range statements {
		if w.work++; w.work >= mostWork {
			return
		}
		step := w.begin(statement)
		switch statement.Kind {
		case tmpl.Text:
			w.output = concatenate(w.output, []string{statement.Text})
		case tmpl.Print:
			step.Value = w.evaluate(statement.Value, dot)
			step.Value.escape(Printed, false)
			w.output = concatenate(w.output, step.Value.patterns())
		case tmpl.Declare:
			w.evaluate(statement.Value, dot)
		case tmpl.Invoke:
			step.Value = w.include(text(statement.Text), w.evaluate(statement.Value, dot))
			w.output = concatenate(w.output, step.Value.patterns())
		case tmpl.If, tmpl.With, tmpl.Range:
			declared := len(w.variables)
			w.branch(step, dot)
			w.variables = w.variables[:declared]
		}
	}
}

// either follows each of some ways from the same state, and leaves the state that any of them may end in.
func (w *walker) either(ways ...func()) {
	before, printed := w.variables, w.output
	after, output := make([]variable, len(before)), (*shape)(nil)
	w.work += len(before) / 4
	for _, way := range ways {
		w.variables, w.output = slices.Clone(before), printed
		way()
		for i := range after {
			after[i] = variable{before[i].name, union(after[i].shape, w.variables[i].shape)}
		}
		output = union(output, &shape{texts: w.output})
	}
	w.variables, w.output = after, output.texts
}

func (w *walker) branch(step *Step, dot *shape) {
	statement := step.Statement
	tested := w.evaluate(statement.Value, dot)
	step.Value = tested
	otherwise := func() { w.block(&step.Else, statement.Else, dot) }
	if statement.Kind != tmpl.Range {
		tested.mark(Tested)
		inner := dot
		if statement.Kind == tmpl.With {
			inner = tested
		}
		w.either(func() { w.block(&step.Body, statement.Body, inner) }, otherwise)
		return
	}
	tested.mark(Ranged)
	lists, known := tested.lists()
	if !known || len(lists) > 8 {
		// A second pass lets what the body assigns reach the top of the body.
		item := tested.anyField()
		w.either(otherwise, func() {
			if w.iterate(step, item, keysOf(tested)); assigns(statement) {
				w.either(func() {}, func() { w.iterate(step, item, keysOf(tested)) })
			}
			w.output = unknown.texts
		})
		return
	}
	var ways []func()
	for _, items := range lists {
		ways = append(ways, func() {
			for _, item := range items {
				w.iterate(step, item, nil)
			}
			if len(items) == 0 {
				otherwise()
			}
		})
	}
	w.either(ways...)
}

// keysOf returns the keys of a map that a template made.
func keysOf(s *shape) (keys *shape) {
	if s == nil || len(s.uses) > 0 || len(s.texts) > 0 {
		return unknown
	}
	for _, made := range s.objects {
		if made.rest != nil || made.base != nil {
			return unknown
		}
		for name := range made.fields {
			keys = union(keys, text(name))
		}
	}
	return keys
}

func assigns(loop *tmpl.Statement) (found bool) {
	tmpl.Walk(loop.Body, func(statement *tmpl.Statement) {
		found = found || statement.Kind == tmpl.Declare && (statement.Value.Assigns || statement.Value.Variables[0] == "$_")
	})
	return found
}

func (w *walker) iterate(step *Step, item, key *shape) {
	if names := step.Statement.Value.Variables; len(names) > 0 {
		w.variable(names[0]).shape = key
		w.variable(names[len(names)-1]).shape = item
	}
	declared := len(w.variables)
	w.block(&step.Body, step.Statement.Body, item)
	w.variables = w.variables[:declared]
}

func (w *walker) variable(name string) *variable {
	for i, declared := range slices.Backward(w.variables) {
		if declared.name == name {
			return &w.variables[i]
		}
	}
	return &variable{}
}

func (w *walker) evaluate(expr *tmpl.Expr, dot *shape) *shape {
	if w.work++; expr == nil {
		return nil
	}
	switch expr.Op {
	case tmpl.Dot:
		return dot
	case tmpl.Variable:
		return w.variable(expr.Name).shape
	case tmpl.Literal:
		constant, isText := expr.Value.(string)
		if !isText {
			return unknown
		}
		if strings.Contains(constant, "{{") && !slices.Contains(w.literals, constant) {
			w.literals = append(w.literals, constant)
		}
		return text(constant)
	case tmpl.Group:
		result := w.evaluate(expr.Base, dot)
		for _, name := range expr.Variables {
			if !expr.Assigns {
				w.variables = append(w.variables, variable{name: name})
			}
			w.variable(name).shape = result
		}
		return result
	case tmpl.Select:
		return w.selectFields(expr, dot)
	case tmpl.Call:
		operands := expr.Operands()
		args := make([]*shape, len(operands))
		for i, operand := range operands {
			args[i] = w.evaluate(operand, dot)
		}
		return w.record(expr, args, w.call(expr.Name, operands, args))
	}
	return nil
}

func (w *walker) selectFields(expr *tmpl.Expr, dot *shape) *shape {
	current := w.evaluate(expr.Base, dot)
	for i, name := range expr.Fields {
		w.usesFiles = w.usesFiles || name == "Files"
		switch name {
		case "Values", "values", "Value":
			// Misspelt, or under the wrong dot, this is a mistake of its own, and the keys that it means are not unread as well.
			current = union(current.field(name, Read{expr, i}), w.valuesIfLost(current, name))
		case "AsMap":
		case "Table", "PathValue", "YAML":
			current.escape(0, false)
			fallthrough
		default:
			current = current.field(name, Read{expr, i})
		}
	}
	for _, operand := range expr.Operands() {
		w.evaluate(operand, dot).escape(0, false)
	}
	// What no data and no object gave, such as the release's name, is some text.
	return orUnknown(current)
}

func (w *walker) valuesIfLost(holder *shape, name string) *shape {
	found := false
	holder.reach(nil, func(s *shape) {
		found = found || slices.ContainsFunc(s.objects, func(made *object) bool { return made.fields["Values"] != nil })
	})
	if found == (name == "Values") || w.context == nil {
		return nil
	}
	return w.context.fields["Values"]
}

func orUnknown(s *shape) *shape {
	if s == nil {
		return unknown
	}
	return s
}
