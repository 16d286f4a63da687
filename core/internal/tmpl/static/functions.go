package static

import (
	"slices"
	"strings"

	"leadline/core/internal/tmpl"
)

// call returns what a function may give. One that is not known here reads all that it is given.
func (w *walker) call(name string, operands []*tmpl.Expr, args []*shape) *shape {
	if plain, must := strings.CutPrefix(name, "must"); must {
		name = strings.ToLower(plain[:1]) + plain[1:]
	}
	if len(args) == 0 && name != "dict" && name != "list" {
		return unknown
	}
	last := len(args) - 1
	switch name {
	case "include":
		args[0].escape(Printed, false)
		return orUnknown(w.include(args[0], args[last]))
	case "tpl":
		args[0].escape(Printed|Spliced, false)
		w.tpl(args[last])
		return unknown
	case "not", "empty", "len", "all", "any":
		unionOf(args).mark(Tested)
		return unknown
	case "kindIs", "kindOf", "typeIs", "typeIsLike", "typeOf":
		args[last].mark(Typed)
		return unknown
	case "default", "coalesce", "and", "or":
		return unionOf(args)
	case "required":
		return args[last]
	case "ternary":
		args[last].mark(Tested)
		return unionOf(args[:last])
	case "toYaml", "toYamlPretty", "toJson", "toRawJson", "toPrettyJson", "toToml":
		args[0].escape(Encoded, false)
		return unknown
	}
	if result := mapFunction(name, operands, args); result != nil {
		return result
	}
	if result := listFunction(name, args); result != nil {
		return result
	}
	how := Printed
	switch name {
	case "join", "has", "eq", "ne", "deepEqual":
		how = 0
	case "indent", "nindent", "trim", "fromYaml", "fromYamlArray", "b64enc":
		how |= Spliced
	}
	unionOf(args).escape(how, false)
	return textFunction(name, args)
}

func unionOf(shapes []*shape) (all *shape) {
	for _, s := range shapes {
		all = union(all, s)
	}
	return all
}

// lookUp returns what a key may find, whether it is known or computed.
func lookUp(from, key *shape, written *tmpl.Expr) (found *shape) {
	// Helpers take their arguments as a list, often with the chart's context among them.
	if lists, known := from.lists(); known && written.Op == tmpl.Literal {
		if index, isIndex := written.Value.(int); isIndex {
			for _, items := range lists {
				if index >= 0 && index < len(items) {
					found = union(found, items[index])
				}
			}
			return orUnknown(found)
		}
	}
	names, known := key.constants()
	if !known {
		key.escape(Printed, false)
		return orUnknown(from.anyField())
	}
	read := Read{}
	if written.Op == tmpl.Literal {
		read = Read{Expr: written, Field: -1}
	}
	for _, name := range names {
		found = union(found, from.field(name, read))
	}
	return orUnknown(found)
}

func mapFunction(name string, operands []*tmpl.Expr, args []*shape) *shape {
	last := len(args) - 1
	switch name {
	case "index", "get", "hasKey":
		found := args[0]
		for i := 1; i <= last; i++ {
			found = lookUp(found, args[i], operands[i])
		}
		if name == "hasKey" {
			return unknown
		}
		return orUnknown(found)
	case "dig":
		found := args[last]
		for i := range last - 1 {
			found = lookUp(found, args[i], operands[i])
		}
		return orUnknown(union(found, args[max(0, last-1)]))
	case "pluck":
		return (&object{isList: true, rest: lookUp(unionOf(args[1:]), args[0], operands[0])}).shape()
	case "keys":
		unionOf(args).anyField()
		return (&object{isList: true, rest: orUnknown(keysOf(unionOf(args)))}).shape()
	case "values":
		return (&object{isList: true, rest: orUnknown(args[0].anyField())}).shape()
	case "dict":
		made := (&object{}).shape()
		for i := 0; i < last; i += 2 {
			store(made, args[i], args[i+1])
		}
		return made
	case "pick":
		made := (&object{}).shape()
		for i := 1; i <= last; i++ {
			store(made, args[i], lookUp(args[0], args[i], operands[i]))
		}
		return made
	case "deepCopy", "omit":
		return (&object{base: orUnknown(args[0])}).shape()
	case "unset":
		return orUnknown(args[0])
	case "set":
		store(args[0], args[min(1, last)], args[last])
		return orUnknown(args[0])
	case "merge", "mergeOverwrite":
		return merge(args[0], unionOf(args[1:]))
	}
	return nil
}

func store(target, key, value *shape) {
	if target == nil {
		value.escape(0, false)
		return
	}
	names, known := key.constants()
	key.escape(Printed, false)
	for _, made := range target.objects {
		made.changes++
		if !known {
			made.rest = union(made.rest, value)
			continue
		}
		if made.fields == nil {
			made.fields = map[string]*shape{}
		}
		for _, name := range names {
			made.fields[name] = union(made.fields[name], orUnknown(value))
		}
	}
	for _, use := range target.uses {
		if !known {
			value.flowTo(use.anyKey(), 0)
			continue
		}
		for _, name := range names {
			value.flowTo(use.key(name), 0)
		}
	}
	// A map that was read from text cannot be followed.
	if len(target.texts) > 0 {
		value.escape(0, true)
	}
}

func merge(target, sources *shape) *shape {
	if target == nil {
		return orUnknown(sources)
	}
	for _, made := range target.objects {
		made.changes++
		made.base = union(made.base, sources)
	}
	for _, use := range target.uses {
		sources.flowTo(use, 0)
	}
	if len(target.texts) > 0 {
		sources.escape(0, true)
	}
	return union(target, sources)
}

func listOf(items []*shape) *shape { return (&object{isList: true, order: items}).shape() }

func listFunction(name string, args []*shape) (result *shape) {
	switch name {
	case "list", "tuple":
		return listOf(args)
	case "first", "last", "reverse":
		lists, known := args[0].lists()
		if !known && name == "reverse" {
			return orUnknown(args[0])
		} else if !known {
			return orUnknown(args[0].anyField())
		}
		for _, items := range lists {
			reversed := slices.Clone(items)
			slices.Reverse(reversed)
			switch {
			case name == "reverse":
				result = union(result, listOf(reversed))
			case len(items) > 0 && name == "first":
				result = union(result, items[0])
			case len(items) > 0:
				result = union(result, reversed[0])
			}
		}
		return orUnknown(result)
	case "append", "push", "prepend":
		return (&object{isList: true, rest: orUnknown(union(args[0].anyField(), args[len(args)-1]))}).shape()
	case "concat":
		return (&object{isList: true, rest: orUnknown(unionOf(args).anyField())}).shape()
	case "rest", "initial", "compact", "uniq", "without", "slice":
		return (&object{isList: true, rest: orUnknown(args[0].anyField())}).shape()
	}
	return nil
}

// textFunction keeps track of the strings from which templates build names and paths.
func textFunction(name string, args []*shape) (result *shape) {
	first, firstKnown := args[0].constants()
	subjects, subjectsKnown := args[len(args)-1].constants()
	switch {
	case name == "toString":
		return &shape{texts: args[0].patterns()}
	case name == "print":
		texts := []string{""}
		for _, arg := range args {
			texts = concatenate(texts, arg.patterns())
		}
		return &shape{texts: texts}
	case name == "printf" && firstKnown && len(first) == 1:
		return formatted(first[0], args[1:])
	case name == "trim" && subjectsKnown:
		for _, subject := range subjects {
			result = union(result, text(strings.TrimSpace(subject)))
		}
	case (name == "splitList" || name == "split") && firstKnown && len(first) == 1 && subjectsKnown:
		for _, subject := range subjects {
			var parts []*shape
			for part := range strings.SplitSeq(subject, first[0]) {
				parts = append(parts, text(part))
			}
			result = union(result, listOf(parts))
		}
	}
	return orUnknown(result)
}

func formatted(format string, args []*shape) *shape {
	parts := strings.Split(format, "%")
	texts := parts[:1]
	for i, part := range parts[1:] {
		if i >= len(args) || !strings.HasPrefix(part, "s") && !strings.HasPrefix(part, "v") {
			return &shape{texts: concatenate(texts, unknown.texts)}
		}
		texts = concatenate(concatenate(texts, args[i].patterns()), []string{part[1:]})
	}
	return &shape{texts: texts}
}
