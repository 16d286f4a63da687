package template

import (
	"slices"
	"strings"

	"leadline/core/internal/source"
	"leadline/core/internal/tmpl"
)

// Mismatch is an if whose condition and whose body are not about the same values.
type Mismatch struct {
	If *tmpl.Statement
	// Tested are the operands of the condition, and Printed is what the body prints and the condition does not test.
	Tested  []*tmpl.Expr
	Printed *tmpl.Expr
	// Unprinted is the operand that the body does not print, or nil.
	Unprinted *tmpl.Expr
}

type mismatchesKey struct{}

// Mismatches lists those of a file. Only a run can show whether one loses a value.
func (e *Explainer) Mismatches(template *source.File) []Mismatch {
	return source.Memo(template, mismatchesKey{}, func() (all []Mismatch) {
		tmpl.Walk(e.Library.Parse(template).Top.Body(), func(statement *tmpl.Statement) {
			if statement.Kind != tmpl.If {
				return
			}
			tested := []*tmpl.Expr{statement.Value.Bare()}
			if tested[0].Op == tmpl.Call && tested[0].Name == "or" {
				tested = tested[0].Operands()
			}
			if !slices.ContainsFunc(tested, func(operand *tmpl.Expr) bool { return ValuesPath(operand) == nil }) {
				all = append(all, mismatches(statement, tested)...)
			}
		})
		return all
	})
}

// ValuesPath returns the keys of `.Values.a.b` or `$.Values.a.b`, and nil for any other expression.
func ValuesPath(expr *tmpl.Expr) (path source.Path) {
	if expr = expr.Bare(); expr.Op == tmpl.Select && expr.Fields[0] == "Values" && (expr.Base.Op == tmpl.Dot || expr.Base.Name == "$") {
		for _, key := range expr.Fields[1:] {
			path = append(path, key)
		}
	}
	return path
}

func valuesIn(statements ...*tmpl.Statement) (reads []*tmpl.Expr) {
	tmpl.Walk(statements, func(statement *tmpl.Statement) {
		statement.Value.Walk(func(expr *tmpl.Expr) {
			if expr.Op == tmpl.Select && ValuesPath(expr) != nil {
				reads = append(reads, expr)
			}
		})
	})
	return reads
}

func isAmong(read *tmpl.Expr, others []*tmpl.Expr) bool {
	return slices.ContainsFunc(others, func(other *tmpl.Expr) bool {
		return ValuesPath(other).HasPrefix(ValuesPath(read)) || ValuesPath(read).HasPrefix(ValuesPath(other))
	})
}

func mismatches(branch *tmpl.Statement, tested []*tmpl.Expr) (all []Mismatch) {
	reads := valuesIn(branch.Body...)
	unprinted := slices.DeleteFunc(slices.Clone(tested), func(operand *tmpl.Expr) bool { return isAmong(operand, reads) })
	if len(unprinted) > 1 || len(reads) == 0 {
		return nil
	}
	found := Mismatch{If: branch, Tested: tested}
	if len(unprinted) == 1 {
		found.Unprinted = unprinted[0].Bare()
	}
	if len(tested) == 1 && found.Unprinted != nil {
		if found.Printed = reads[0]; len(reads) == 1 && isMeant(found) {
			all = append(all, found)
		}
		return all
	}
	// Blocks that follow each other at one depth, with no key between them, fill the same map or list.
	var untested []*tmpl.Expr
	depth, hasTested := -1, false
	for _, part := range append(slices.Clip(branch.Body), nil) {
		own, width := blockOf(part)
		if part != nil && part.Kind == tmpl.Text && strings.TrimSpace(part.Text) == "" {
			continue
		}
		if own == nil || width != depth {
			for _, found.Printed = range untested {
				if hasTested {
					all = append(all, found)
				}
			}
			untested, depth, hasTested = nil, width, false
		}
		if own != nil && isAmong(own, tested) {
			hasTested = true
		} else if own != nil {
			untested = append(untested, own)
		}
	}
	return all
}

// blockOf returns the one value that a statement prints as YAML, perhaps under a test of that value, with its depth.
func blockOf(statement *tmpl.Statement) (value *tmpl.Expr, depth int) {
	if statement == nil {
		return nil, -1
	}
	reads, isBlock := valuesIn(statement), true
	tmpl.Walk([]*tmpl.Statement{statement}, func(inner *tmpl.Statement) {
		call, width := IndentCall(inner)
		switch {
		case call != nil && strings.Contains(inner.Span().Text(), "toYaml"):
			depth = width
		case inner.Kind == tmpl.Print || strings.TrimSpace(inner.Text) != "":
			isBlock = false
		}
	})
	if !isBlock || depth == 0 || len(reads) == 0 || slices.ContainsFunc(reads, func(read *tmpl.Expr) bool { return !isAmong(read, reads[:1]) }) {
		return nil, -1
	}
	return reads[0], depth
}

// isMeant reports whether a body that prints one value is about the one that is tested: its field has that name, or the
// printed value has, under another parent.
func isMeant(found Mismatch) bool {
	tested, printed := ValuesPath(found.Unprinted).Key(), ValuesPath(found.Printed).Key()
	lines := strings.Fields(found.If.Branch(false).Text())
	field := slices.IndexFunc(lines, func(word string) bool { return strings.HasSuffix(word, ":") })
	return tested == printed || field >= 0 && lines[field] == tested+":"
}
