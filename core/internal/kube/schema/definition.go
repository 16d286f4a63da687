package schema

import (
	"cmp"
	"hash/maphash"
	"regexp"
	"slices"
	"strings"
	"sync"

	"leadline/core/internal/source"
)

// Definition is a CustomResourceDefinition.
type Definition struct {
	Group, Kind string
	Namespaced  bool
	// Digest differs between definitions of one kind that differ, so that verdicts can be kept.
	Digest uint64
	// Versions is worked out on the first call.
	Versions func() []*CustomVersion
}

// CustomVersion is one version of a custom kind.
type CustomVersion struct {
	Name               string
	Served, Deprecated bool
	// OwnStatus is set where status is a subresource, so that the server drops what a manifest says there.
	OwnStatus bool
	// Type is nil where the definition has no schema.
	Type func() *Type
}

// Constraints are what a definition asks of a value, beyond its form.
type Constraints struct {
	Nullable, HasDefault bool
	// IsResource is set for an object that also takes apiVersion, kind and metadata.
	IsResource bool
	// Metadata is what rules see of a resource's metadata: its names, with what the definition asks of them.
	Metadata func() *Type
	// Rules is nil where there are none.
	Rules    *Rules
	Required []string
	Enum     []any
	Format   string
	// Pattern returns nil where there is none, or where it does not compile.
	Pattern func() *regexp.Regexp
	// PatternSize is what it may cost for each byte of a text.
	PatternSize func() int

	Minimum, Maximum, MultipleOf       *float64
	ExclusiveMinimum, ExclusiveMaximum bool
	// Fewest and Most bound the characters of a string, the items of a list or the keys of a map.
	Fewest, Most *float64
	// ListType is "set" where items must differ, or "map" where they must differ in ListKeys.
	ListType string
	ListKeys []string

	AllOf, AnyOf, OneOf []*Type
	Not                 *Type

	Description func() string
	Default     func() any
}

// Rules are the entries of x-kubernetes-validations.
type Rules struct {
	written  *outline
	once     sync.Once
	prepared any
}

// Prepared returns what the first call made of the entries, so that they are compiled once for each definition.
func (r *Rules) Prepared(prepare func(entries []any) any) any {
	r.once.Do(func() {
		entries, _ := r.written.value().([]any)
		r.prepared = prepare(entries)
	})
	return r.prepared
}

// ReadDefinitions returns the definitions in one YAML document, which may be a list of them.
func ReadDefinitions(text string) []*Definition {
	if !strings.Contains(text, "CustomResourceDefinition") {
		return nil
	}
	// Helm prints a file of crds/ below a comment of its own.
	all, digest := definitionsIn(newOutline(text)), maphash.String(seed, strings.TrimSpace(firstBlock(text, true).text))
	for _, definition := range all {
		definition.Digest = digest
	}
	return all
}

var seed = maphash.MakeSeed()

func definitionsIn(document *outline) []*Definition {
	top := document.keyed()
	if kind := top["kind"].text(); strings.HasSuffix(kind, "List") {
		var all []*Definition
		for _, item := range top["items"].items() {
			all = append(all, definitionsIn(item)...)
		}
		return all
	} else if kind != "CustomResourceDefinition" || top["apiVersion"].text() != "apiextensions.k8s.io/v1" {
		return nil
	}
	spec := top["spec"].keyed()
	return []*Definition{{
		Group: spec["group"].text(), Kind: spec["names"].keyed()["kind"].text(), Namespaced: spec["scope"].text() != "Cluster",
		Versions: sync.OnceValue(func() (versions []*CustomVersion) {
			for _, item := range spec["versions"].items() {
				versions = append(versions, readVersion(item.keyed()))
			}
			return versions
		}),
	}}
}

// Define makes a definition of one version's schema, which was decoded from a text. The kind's scope and subresources
// are not known, and are taken to be those that refuse the least.
func Define(apiVersion, kind string, root map[string]any, text string) *Definition {
	group, name, _ := strings.Cut(apiVersion, "/")
	versions := []*CustomVersion{{Name: name, Served: true, OwnStatus: true, Type: sync.OnceValue(func() *Type { return compile(ofData(root), true) })}}
	return &Definition{Group: group, Kind: kind, Namespaced: true, Digest: maphash.String(seed, text), Versions: func() []*CustomVersion { return versions }}
}

func readVersion(version keyed) *CustomVersion {
	return &CustomVersion{
		Name: version["name"].text(), Served: version["served"].isTrue(), Deprecated: version["deprecated"].isTrue(),
		OwnStatus: version["subresources"].keyed()["status"].value() != nil,
		Type: sync.OnceValue(func() *Type {
			if root := version["schema"].keyed()["openAPIV3Schema"]; root != nil {
				return compile(root, true)
			}
			return nil
		}),
	}
}

// Version returns the version that an apiVersion names, or nil.
func (d *Definition) Version(apiVersion string) *CustomVersion {
	for _, version := range d.Versions() {
		if d.Group+"/"+version.Name == apiVersion {
			return version
		}
	}
	return nil
}

// WithoutSchemas returns a definition's text with each openAPIV3Schema that is written as a block left empty.
func WithoutSchemas(text string) string {
	var kept strings.Builder
	skipPast := -1
	for line := range strings.Lines(text) {
		content := strings.TrimLeft(line, " ")
		indent := len(line) - len(content)
		if skipPast >= 0 && (indent > skipPast || strings.TrimSpace(content) == "" || content[0] == '#') {
			continue
		}
		if skipPast = -1; strings.TrimSpace(content) == "openAPIV3Schema:" {
			skipPast, line = indent, line[:indent]+"openAPIV3Schema: {}\n"
		}
		kept.WriteString(line)
	}
	return kept.String()
}

var customForms = map[string]Form{
	"object": Object, "array": List, "string": String, "boolean": Bool, "integer": Int64, "number": Number,
}

func compileLater(schema *outline) func() *Type {
	return sync.OnceValue(func() *Type { return compile(schema, false) })
}

func compile(schema *outline, isRoot bool) *Type {
	words := schema.keyed()
	compiled := &Type{Form: customForms[words["type"].text()], Custom: readConstraints(words)}
	if compiled.Custom.IsResource = isRoot || words["x-kubernetes-embedded-resource"].isTrue(); compiled.Custom.IsResource {
		compiled.Custom.Metadata = sync.OnceValue(func() *Type { return compileMetadata(words["properties"].keyed()["metadata"].keyed()) })
	}
	open := words["x-kubernetes-preserve-unknown-fields"].isTrue()
	switch additional := words["additionalProperties"]; {
	case words["x-kubernetes-int-or-string"].isTrue():
		compiled.Form = IntOrString
	case words["items"] != nil:
		compiled.element = compileLater(words["items"])
	case len(additional.entries()) > 0 && compiled.Form == Object:
		compiled.Form, compiled.element = Map, compileLater(additional)
	case additional != nil && additional.value() != any(false):
		open = true
	}
	compiled.setFields(func(all *members) {
		if compiled.Custom.IsResource {
			all.present = resourceFields()
		}
		given, properties := all.present, words["properties"].entries()
		for _, property := range properties {
			if !slices.ContainsFunc(given, func(field *Field) bool { return field.Name == property.key }) {
				all.present = append(all.present, &Field{Name: property.key, Pointer: true, Type: compileLater(property.value)})
			}
		}
		all.open, all.damaged = open, len(properties) == 0 && words["properties"] != nil && words["properties"].value() == nil
	})
	return compiled
}

func compileMetadata(words keyed) *Type {
	metadata := &Type{Form: Object, Custom: readConstraints(words)}
	metadata.setFields(func(all *members) {
		for _, name := range []string{"name", "generateName"} {
			written := cmp.Or(words["properties"].keyed()[name], ofData(map[string]any{"type": "string"}))
			all.present = append(all.present, &Field{Name: name, Type: compileLater(written)})
		}
	})
	return metadata
}

func resourceFields() []*Field {
	all := builtIn()
	return []*Field{
		{Name: "apiVersion", Type: all.later("string", all.newest)},
		{Name: "kind", Type: all.later("string", all.newest)},
		{Name: "metadata", Type: all.later("meta/v1.ObjectMeta", all.newest)},
	}
}

func readConstraints(words keyed) *Constraints {
	constraints := &Constraints{
		Nullable: words["nullable"].isTrue(), HasDefault: words["default"] != nil,
		Required: words["required"].texts(), Format: words["format"].text(),
		Minimum: words["minimum"].number(), Maximum: words["maximum"].number(), MultipleOf: words["multipleOf"].number(),
		ExclusiveMinimum: words["exclusiveMinimum"].isTrue(), ExclusiveMaximum: words["exclusiveMaximum"].isTrue(),
		ListType: words["x-kubernetes-list-type"].text(), ListKeys: words["x-kubernetes-list-map-keys"].texts(),
		AllOf: compileEach(words["allOf"]), AnyOf: compileEach(words["anyOf"]), OneOf: compileEach(words["oneOf"]),
		Description: words["description"].text, Default: words["default"].value,
		Pattern: sync.OnceValue(func() *regexp.Regexp {
			if words["pattern"] == nil {
				return nil
			}
			pattern, _ := regexp.Compile(words["pattern"].text())
			return pattern
		}),
		PatternSize: sync.OnceValue(func() int { return source.PatternSize(words["pattern"].text()) }),
	}
	if written := words["x-kubernetes-validations"]; written != nil {
		constraints.Rules = &Rules{written: written}
	}
	constraints.Enum, _ = words["enum"].value().([]any)
	for _, unit := range []string{"Length", "Items", "Properties"} {
		if bound := words["min"+unit].number(); bound != nil {
			constraints.Fewest = bound
		}
		if bound := words["max"+unit].number(); bound != nil {
			constraints.Most = bound
		}
	}
	if words["not"] != nil {
		constraints.Not = compile(words["not"], false)
	}
	return constraints
}

func compileEach(list *outline) []*Type {
	var types []*Type
	for _, item := range list.items() {
		types = append(types, compile(item, false))
	}
	return types
}
