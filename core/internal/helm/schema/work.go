package schema

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"leadline/core/internal/finding"
	"leadline/core/internal/source"
)

// maxSteps bounds the check of one chart's values. A step is about one subschema on one value.
const maxSteps = 1_000_000

// meter goes where the validator would, and counts. That cannot be stopped once it has started.
type meter struct {
	*Schema
	steps int
	// isOrdered takes keys in their order, so that the limit is always met at the same place.
	isOrdered bool
	// open are the subschemas on the way to the current one, and path is the way to the current value.
	open []*jsonschema.Schema
	path source.Path
	over *Fault
}

// CheckWork returns a fault if checking some values would go past the limit.
func (s *Schema) CheckWork(values map[string]any) *Fault {
	quick := &meter{Schema: s}
	if quick.visit(s.compiled, values); quick.over == nil {
		return nil
	}
	ordered := &meter{Schema: s, isOrdered: true}
	ordered.visit(s.compiled, values)
	return ordered.over
}

func (m *meter) charge(steps int) {
	if m.steps += steps; m.steps <= maxSteps || m.over != nil {
		return
	}
	const mostShown = 5
	subject := "the values"
	if len(m.path) > 0 {
		subject = finding.Code(m.path[:min(len(m.path), mostShown)].String())
	}
	_, pointer, _ := strings.Cut(m.open[len(m.open)-1].Location, "#")
	m.over = m.fault(m.place(pathIn(m.document, pointer)), "",
		"checking %s against this schema takes more than the limit of %d million steps", subject, maxSteps/1_000_000)
	m.over.Limit = true
}

func (m *meter) visit(schema *jsonschema.Schema, value any) {
	if schema == nil || m.over != nil {
		return
	}
	m.open = append(m.open, schema)
	// Each error spells out the whole way to it.
	m.charge(1 + len(m.open)/8 + (len(schema.Enum)+len(schema.Required))/8)
	if admits(schema, value) {
		m.visitParts(schema, value)
	}
	m.open = m.open[:len(m.open)-1]
}

func (m *meter) visitParts(schema *jsonschema.Schema, value any) {
	switch value := value.(type) {
	case map[string]any:
		m.visitEntries(schema, value)
	case []any:
		m.visitItems(schema, value)
	case string:
		m.charge(len(value) / 256)
		m.match(schema.Pattern, value)
	}
	recursive, dynamic := m.anchorsOf(schema)
	for _, parts := range [][]*jsonschema.Schema{{schema.Ref, recursive, dynamic}, schema.AllOf, schema.AnyOf, schema.OneOf} {
		for _, part := range parts {
			m.visit(part, value)
		}
	}
	m.visit(schema.Not, value)
	switch m.visit(schema.If, value); {
	case schema.If == nil || m.over != nil:
	case schema.If.Validate(value) == nil:
		m.visit(schema.Then, value)
	default:
		m.visit(schema.Else, value)
	}
}

// admits reports whether the validator looks past a value's type.
func admits(schema *jsonschema.Schema, value any) bool {
	name := typeOf(value)
	return len(schema.Types) == 0 || name == "number" || slices.Contains(schema.Types, name)
}

// anchorsOf follows each kind of dynamic reference to the outermost anchor.
func (m *meter) anchorsOf(schema *jsonschema.Schema) (recursive, dynamic *jsonschema.Schema) {
	if recursive, dynamic = schema.RecursiveRef, schema.DynamicRef; recursive == nil && dynamic == nil {
		return nil, nil
	}
	for _, outer := range slices.Backward(m.open) {
		if recursive != nil && recursive.RecursiveAnchor && outer.RecursiveAnchor {
			recursive = outer
		}
		if dynamic != nil && dynamic.DynamicAnchor != "" && outer.DynamicAnchor == dynamic.DynamicAnchor {
			dynamic = outer
		}
	}
	return recursive, dynamic
}

// match charges for a pattern, and reports whether that was within the limit.
func (m *meter) match(pattern *regexp.Regexp, text string) bool {
	if pattern != nil {
		expression := pattern.String()
		size := m.patterns.Get(expression, len(expression), func() int { return source.PatternSize(expression) })
		m.charge(1 + size*len(text)/64)
	}
	return m.over == nil
}

// within takes what the library holds as a schema, a boolean or nil.
func (m *meter) within(step, value any, schemas ...any) {
	m.path = append(m.path, step)
	for _, one := range schemas {
		schema, _ := one.(*jsonschema.Schema)
		m.visit(schema, value)
	}
	m.path = m.path[:len(m.path)-1]
}

func (m *meter) visitEntries(schema *jsonschema.Schema, entries map[string]any) {
	m.charge(len(entries)/4 + len(schema.Properties)/32)
	if !m.isOrdered {
		for key := range entries {
			m.visitEntry(schema, entries, key)
		}
		return
	}
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		m.visitEntry(schema, entries, key)
	}
}

func (m *meter) visitEntry(schema *jsonschema.Schema, entries map[string]any, key string) {
	if m.over != nil {
		return
	}
	value, listed := entries[key], schema.Properties[key]
	if schema.PropertyNames != nil {
		m.within(key, key, schema.PropertyNames)
	}
	m.within(key, value, listed)
	if isMatched := len(schema.PatternProperties) > 0 && m.visitPatterns(schema, key, value); listed == nil && !isMatched {
		m.within(key, value, schema.AdditionalProperties, schema.UnevaluatedProperties)
	}
	dependent, _ := schema.Dependencies[key].(*jsonschema.Schema)
	m.visit(dependent, entries)
	m.visit(schema.DependentSchemas[key], entries)
}

func (m *meter) visitPatterns(schema *jsonschema.Schema, key string, value any) (isMatched bool) {
	byText := func(a, b *regexp.Regexp) int { return strings.Compare(a.String(), b.String()) }
	for _, pattern := range slices.SortedFunc(maps.Keys(schema.PatternProperties), byText) {
		if m.match(pattern, key) && pattern.MatchString(key) {
			isMatched = true
			m.within(key, value, schema.PatternProperties[pattern])
		}
	}
	return isMatched
}

func (m *meter) visitItems(schema *jsonschema.Schema, items []any) {
	m.charge(len(items) / 4)
	listed, _ := schema.Items.([]*jsonschema.Schema)
	listed = slices.Concat(listed, schema.PrefixItems)
	for i := 0; i < len(items) && m.over == nil; i++ {
		if i < len(listed) {
			m.within(i, items[i], listed[i], schema.Contains)
		} else {
			m.within(i, items[i], schema.Items, schema.AdditionalItems, schema.Items2020, schema.UnevaluatedItems, schema.Contains)
		}
	}
}
