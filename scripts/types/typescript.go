package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/invopop/jsonschema"

	"leadline/core"
)

// npmNames has the types that the npm package knows by another name than Go.
var npmNames = map[reflect.Type]string{
	reflect.TypeFor[core.ChartRef](): "ChartReference",
	reflect.TypeFor[core.Object]():   "RenderedObject",
}

// typeScript declares every struct that the engine's methods take or give.
func typeScript(reflector jsonschema.Reflector) ([]byte, error) {
	p := printer{words: map[string][]any{}}
	named := map[string]reflect.Type{}
	reflector.Namer = func(t reflect.Type) string {
		name := cmp.Or(npmNames[t], t.Name())
		if other, taken := named[name]; taken && other != t && t.Kind() == reflect.Struct {
			p.err = errors.Join(p.err, fmt.Errorf("%s and %s have one name: give one of them another in npmNames", t, other))
		}
		named[name] = t
		return name
	}
	definitions := jsonschema.Definitions{}
	for _, t := range boundaryTypes() {
		maps.Copy(definitions, reflector.ReflectFromType(t).Definitions)
	}

	fmt.Fprintf(&p, "// %s\n", generated)
	for _, name := range slices.Sorted(maps.Keys(definitions)) {
		p.declare(name, definitions[name])
	}
	for _, name := range slices.Sorted(maps.Keys(p.words)) {
		if len(p.words[name]) == 0 {
			p.err = errors.Join(p.err, fmt.Errorf("no field with the title %s lists its words", name))
		}
		fmt.Fprintf(&p, "\nexport type %s = %s;\n", name, union(p.words[name]))
	}
	return []byte(p.String()), p.err
}

func boundaryTypes() []reflect.Type {
	types := append(slices.Collect(reflect.TypeOf(core.Identify).Outs()), reflect.TypeFor[core.Base]())
	for method := range reflect.TypeFor[*core.Engine]().Methods() {
		types = append(types, slices.Collect(method.Type.Ins())[1:]...) // without the receiver
		types = slices.AppendSeq(types, method.Type.Outs())
	}
	return slices.DeleteFunc(types, func(t reflect.Type) bool { return t == reflect.TypeFor[error]() })
}

type printer struct {
	strings.Builder
	words map[string][]any // by title
	err   error
}

func (p *printer) declare(name string, schema *jsonschema.Schema) {
	p.WriteString("\n")
	p.comment("", schema.Description)
	if schema.Properties == nil {
		fmt.Fprintf(p, "export type %s = %s;\n", name, p.typeOf(schema))
		return
	}
	fmt.Fprintf(p, "export interface %s {\n", name)
	for key, property := range schema.Properties.FromOldest() {
		p.comment("  ", property.Description)
		if !slices.Contains(schema.Required, key) {
			key += "?"
		}
		fmt.Fprintf(p, "  %s: %s;\n", key, p.typeOf(property))
	}
	p.WriteString("}\n")
}

func (p *printer) comment(indent, text string) {
	if text != "" {
		fmt.Fprintf(p, "%s/** %s */\n", indent, strings.ReplaceAll(text, "*/", `*\/`))
	}
}

func (p *printer) typeOf(schema *jsonschema.Schema) string {
	switch {
	case schema.Ref != "":
		return strings.TrimPrefix(schema.Ref, "#/$defs/")
	case schema.ContentEncoding == "base64":
		return "Uint8Array" // index.ts decodes it
	case schema.Type == "array":
		item := p.typeOf(schema.Items)
		if strings.Contains(item, "|") {
			item = "(" + item + ")"
		}
		return item + "[]"
	case schema.Type == "object":
		value := *cmp.Or(schema.AdditionalProperties, jsonschema.TrueSchema)
		value.Title = schema.Title
		return "Record<string, " + p.typeOf(&value) + ">"
	case schema.Title != "":
		// Examples stand for a set that later versions may add to.
		p.words[schema.Title] = slices.Concat(p.words[schema.Title], schema.Enum, schema.Examples)
		return schema.Title
	case schema.Enum != nil:
		return union(schema.Enum)
	case schema.Type == "integer":
		return "number"
	default:
		return cmp.Or(schema.Type, "unknown")
	}
}

func union(words []any) string {
	var quoted []string
	for _, word := range words {
		if text := fmt.Sprintf("%q", word); !slices.Contains(quoted, text) {
			quoted = append(quoted, text)
		}
	}
	return strings.Join(quoted, " | ")
}
