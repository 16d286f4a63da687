//go:build !nokustomize

package explore

import (
	"slices"

	"leadline/core/internal/diagnose/chart"
	"leadline/core/internal/kube/schema"
	"leadline/core/internal/reach"
	"leadline/core/internal/tmpl"
	"leadline/core/internal/tmpl/static"
)

// shape is the first thing to know of a value that is empty by default.
type shape uint8

const (
	scalar shape = iota
	table
	list
)

func shapeOf(data any) shape {
	switch data.(type) {
	case map[string]any:
		return table
	case []any:
		return list
	}
	return scalar
}

func shapeOfType(of *schema.Type) shape {
	switch of.Form {
	case schema.Object, schema.Map:
		return table
	case schema.List:
		return list
	}
	return scalar
}

// clues is all that a chart tells of one value.
type clues struct {
	*reach.Value
	declared
	// key is the last on its path, and keys are those that templates name in it.
	key      string
	keys     []string
	standard any
	examples []any
	// field is the type of where it lands, and named that of the field that it is named after. Either may be nil.
	field, named *schema.Type
	// isObject is set if it is a whole document, and isPart if it goes into a longer string.
	isObject, isPart bool
}

func (s *sampler) clues(value *reach.Value) clues {
	c := clues{Value: value, declared: s.schema.at(value.Path)}
	for above := value.Path; c.key == "" && len(above) > 0; above = above.Parent() {
		c.key = above.Key()
	}
	c.keys = slices.DeleteFunc(value.Keys(), func(key string) bool { return chart.IsContextKey(key) })
	c.standard, _ = value.Default()
	c.examples = slices.DeleteFunc(slices.Concat(value.Examples(), c.declared.examples()), func(example any) bool { return !tmpl.IsTrue(example) })
	_, isItem := value.Path[len(value.Path)-1].(int)
	if !isItem {
		c.named = typeByName(c.key)
	}
	for _, landing := range value.Landings() {
		c.isObject = c.isObject || landing.Form == reach.Whole && len(landing.Field) == 0
		c.isPart = c.isPart || landing.Form == reach.Part && !landing.Encoded && landing.Type != nil && holderOf(landing) != "data"
		if landing.Form != reach.Whole || c.field != nil || len(landing.Field) == 0 {
			continue
		}
		if key, isKey := landing.Field[len(landing.Field)-1].(string); landing.Type != nil && landing.Type.Form != schema.Any {
			c.field = landing.Type
		} else if isKey && c.named == nil && !isItem {
			c.named = typeByName(key)
		}
	}
	return c
}

// The functions that take only one shape as their subject.
var (
	ofTables = []string{"keys", "values", "hasKey", "merge", "mergeOverwrite", "mustMerge", "mustMergeOverwrite", "omit", "pick", "unset"}
	ofLists  = []string{"join", "first", "last", "concat", "uniq", "sortAlpha", "compact", "without", "rest"}
)

// shapes weighs the clues, since any one of them may be wrong: a list's default is often {}. It returns the shapes
// that most speaks for.
func (c clues) shapes() (best []shape) {
	var votes [3]int
	vote := func(holds bool, weight int, shapes ...shape) {
		for _, one := range shapes {
			if holds {
				votes[one] += weight
			}
		}
	}
	isTyped, isHandedOn := c.Is(static.Typed), c.Is(static.Encoded)
	isText := c.Is(static.Printed) && !isHandedOn && !c.Is(static.Ranged) && !c.IsGivenTo(ofLists...) && len(c.keys) == 0
	vote(c.standard != nil, 1, shapeOf(c.standard))
	vote(tmpl.IsTrue(c.standard) || c.standard == false || c.standard == 0.0, 4, shapeOf(c.standard))
	vote(len(c.examples) > 0, 2, shapeOf(append(slices.Clip(c.examples), nil)[0]))
	vote(len(c.keys) > 0 || c.IsGivenTo(ofTables...) && !isTyped, 3, table)
	vote(c.IsGivenTo(ofLists...) && !isTyped, 2, list)
	vote(c.Is(static.Ranged), 3, table, list)
	vote(isHandedOn && c.standard == nil, 1, table, list, scalar)
	vote(c.isObject, 1, table)
	vote(c.isPart, 1, scalar)
	vote(isText, 2, scalar)
	vote(isText && c.Is(static.Spliced), 2, scalar)
	for _, read := range c.Readings() {
		if read.By == reach.Range {
			vote(true, 1, map[bool]shape{true: table, false: list}[namesKey(read.Statement)])
			break
		}
	}
	for _, known := range []*schema.Type{c.field, c.named} {
		if known != nil {
			vote(true, 1, shapeOfType(known))
		}
	}
	for one, example := range []any{"", map[string]any{}, []any{}} {
		vote(len(c.types()) > 0 && !c.admits(example) && (one != 0 || !c.admits(true) && !c.admits(1.0)), -10, shape(one))
	}
	most := slices.Max(votes[:])
	if most == votes[scalar] && (most <= 0 || !isHandedOn || isTyped) {
		best = []shape{scalar}
	}
	for _, one := range []shape{table, list, scalar} {
		if votes[one] == most && (most > 0 || best == nil) && !slices.Contains(best, one) {
			best = append(best, one)
		}
	}
	return best
}

// namesKey reports whether a range prints its first variable, which for a list would be only a number.
func namesKey(loop *tmpl.Statement) (named bool) {
	if variables := loop.Value.Variables; len(variables) == 2 {
		tmpl.Walk(loop.Body, func(statement *tmpl.Statement) {
			statement.Value.Walk(func(expr *tmpl.Expr) {
				named = named || statement.Kind == tmpl.Print && expr.Op == tmpl.Variable && expr.Name == variables[0]
			})
		})
	}
	return named
}

// typeOf gives the type that the value has in some shape, or nil.
func (c clues) typeOf(wanted shape) *schema.Type {
	for _, known := range []*schema.Type{c.field, c.named} {
		if known != nil && shapeOfType(known) == wanted {
			return known
		}
	}
	return nil
}
