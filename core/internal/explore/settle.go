//go:build !nokustomize

package explore

import (
	"slices"

	"leadline/core/internal/diagnose/chart"
	"leadline/core/internal/source"
	"leadline/core/internal/tmpl"
)

// A user who switches a feature on also sets what it needs, and knows what shape each value has. So before a sign counts,
// the world is mended in each way that such a user might.

const (
	mostMends        = 10
	mostAlternatives = 6
)

// settle runs a world, and returns the run of the nearest one that the chart accepts and that has the fewest new signs.
func (r *runner) settle(in world, known []sign) *run {
	made := r.supplied(in)
	if len(made.beyond(known)) == 0 || !r.cutAt.IsZero() {
		return made
	}
	if filled, possible := made.world.with(r.gaps(made)...); possible {
		if other := r.supplied(filled); !isDemand(other.stop) {
			made = other
		}
	}
	tried := 0
	for i, one := range slices.Backward(made.world) {
		for _, choice := range one.others {
			if tried++; tried > mostAlternatives || len(made.beyond(known)) == 0 {
				return made
			}
			if other := r.supplied(made.world.replacing(i, choice.value)); !isDemand(other.stop) && isBetter(other.beyond(known), made.beyond(known)) {
				return other
			}
		}
	}
	return made
}

// isBetter reports whether another value has no signs, or at least some that are not in vain.
func isBetter(signs, before []sign) bool {
	isVain := func(one sign) bool { return one.isVain }
	return len(signs) == 0 || slices.ContainsFunc(before, isVain) && !slices.ContainsFunc(signs, isVain)
}

// supplied runs a world, and adds what the templates stop for lack of.
func (r *runner) supplied(in world) *run {
	made := r.run(in)
	for range mostMends {
		if made.stop == nil {
			break
		}
		wanting := r.wanting(made)
		if len(wanting) == 0 {
			break
		}
		mended, _ := made.world.with(wanting[0])
		made = r.run(mended)
	}
	return made
}

func (r *runner) wanting(made *run) (found []setting) {
	stop := made.stop
	switch {
	case isDemand(stop) && stop.Name == "required" && !isConstant(stop.Operands[1]):
		return r.solve(made.world, stop.Operands[1].Trace, truth(true))
	case isDemand(stop):
		for guard := stop.Site.Guard; guard != nil && len(found) == 0; guard = guard.Site.Guard {
			found = r.solve(made.world, guard.Value, truth(guard.InElse))
		}
		return found
	}
	for _, operand := range stop.Operands {
		if path, isData := operand.Trace.Path(); isData && !tmpl.IsTrue(operand.Value) && r.isOffered(path, made.world) {
			found = append(found, r.solve(made.world, operand.Trace.Origin(), truth(true))...)
		}
	}
	return found
}

// isConstant knows `required "why" ""`, which is an older way to write fail.
func isConstant(operand tmpl.Operand) bool {
	return operand.Expr.Op == tmpl.Literal || operand.Expr.Op == tmpl.Nil
}

// isOffered reports whether a user could know of a path: it is set, the chart declares it or shows it in a comment, or it lies in
// a map or a list whose content is up to them.
func (s *study) isOffered(path source.Path, in world) bool {
	if len(path) == 0 || slices.ContainsFunc(path, chart.IsContextKey) {
		return false
	}
	value := s.At(path...)
	if _, isSet := path.In(s.given.Result.Values); isSet || value.Declaration() != nil || len(value.Examples()) > 0 || s.schema.at(path).own != nil || in.holding(path) >= 0 {
		return true
	}
	for above := path.Parent(); len(above) > 0; above = above.Parent() {
		if standard, isSet := s.At(above...).Default(); isSet {
			return !tmpl.IsTrue(standard) || slices.ContainsFunc(path, func(step any) bool { _, isIndex := step.(int); return isIndex })
		}
	}
	return false
}

// gaps fills each value that a run printed, and that was not set.
func (r *runner) gaps(made *run) (found []setting) {
	for _, read := range made.reads() {
		path, _ := read.Place()
		statement := read.Site.Statement
		if read.Value != nil && read.Value != "" || statement.Kind != tmpl.Print && statement.Kind != tmpl.Declare ||
			calls(statement, "default") || !r.isOffered(path, made.world) {
			continue
		}
		for _, one := range r.solve(made.world, read, truth(true)) {
			if !slices.ContainsFunc(found, func(other setting) bool { return one.path.HasPrefix(other.path) || other.path.HasPrefix(one.path) }) {
				found = append(found, one)
			}
		}
	}
	return found
}

func calls(statement *tmpl.Statement, function string) (found bool) {
	statement.Value.Walk(func(expr *tmpl.Expr) { found = found || expr.Op == tmpl.Call && expr.Name == function })
	return found
}
