package main

import (
	"go/ast"
	"reflect"
	"strings"
)

// ownEncodings are the types that do not read JSON as their Go declaration suggests.
var ownEncodings = map[string]string{
	"api/resource.Quantity":    "quantity",
	"util/intstr.IntOrString":  "int-or-string",
	"pkg/types.UID":            "string",
	"pkg/types.NodeName":       "string",
	"pkg/runtime.RawExtension": "any",
	"meta/v1.Time":             "time",
	"meta/v1.MicroTime":        "time",
	"meta/v1.Duration":         "string",
	"meta/v1.FieldsV1":         "any",

	"apiextensions/v1.JSON":                         "any",
	"apiextensions/v1.JSONSchemaPropsOrArray":       "apiextensions/v1.JSONSchemaProps",
	"apiextensions/v1.JSONSchemaPropsOrBool":        "any",
	"apiextensions/v1.JSONSchemaPropsOrStringArray": "any",
}

type field struct{ name, shape, description string }

// fields lists a struct's JSON fields, with those of inlined structs.
func (r *release) fields(declared *declaration) []field {
	structure, isStruct := declared.spec.Type.(*ast.StructType)
	if !isStruct {
		return r.fields(r.types[r.nameOf(declared, declared.spec.Type)])
	}
	var fields []field
	for _, member := range structure.Fields.List {
		var tag string
		if member.Tag != nil {
			tag = reflect.StructTag(strings.Trim(member.Tag.Value, "`")).Get("json")
		}
		name, _, _ := strings.Cut(tag, ",")
		switch {
		case name == "" && len(member.Names) == 0:
			fields = append(fields, r.fields(r.types[r.nameOf(declared, member.Type)])...)
		case name != "" && name != "-":
			fields = append(fields, field{name, r.shape(declared, member.Type), prose(member.Doc)})
		}
	}
	return fields
}

func (r *release) nameOf(within *declaration, expression ast.Expr) string {
	switch expression := expression.(type) {
	case *ast.SelectorExpr:
		return within.imports[expression.X.(*ast.Ident).Name] + "." + expression.Sel.Name
	case *ast.StarExpr:
		return r.nameOf(within, expression.X)
	}
	return within.pkg + "." + expression.(*ast.Ident).Name
}

// shape writes a Go type in the notation of kubernetes.txt.
func (r *release) shape(within *declaration, expression ast.Expr) string {
	switch expression := expression.(type) {
	case *ast.StarExpr:
		return "*" + r.shape(within, expression.X)
	case *ast.MapType:
		return "{}" + strings.TrimPrefix(r.shape(within, expression.Value), "*")
	case *ast.ArrayType:
		if item := r.shape(within, expression.Elt); item != "byte" {
			return "[]" + strings.TrimPrefix(item, "*")
		}
		return "bytes"
	}
	name := r.nameOf(within, expression)
	declared := r.types[name]
	switch {
	case ownEncodings[name] != "":
		return ownEncodings[name]
	case declared == nil:
		return expression.(*ast.Ident).Name
	case r.isEnum(name):
		return name
	}
	if _, isStruct := declared.spec.Type.(*ast.StructType); isStruct {
		return name
	}
	return r.shape(declared, declared.spec.Type)
}

func (r *release) isEnum(name string) bool {
	return strings.Contains(r.types[name].markers, "+enum") && len(r.values[name]) > 0
}

// prose returns a comment without its tags and its notes to implementers.
func prose(comment *ast.CommentGroup) string {
	text, _, _ := strings.Cut(comment.Text(), "\n---")
	var kept []string
	for line := range strings.Lines(text) {
		if !strings.HasPrefix(line, "+") && !strings.HasPrefix(line, "TODO") {
			kept = append(kept, line)
		}
	}
	var paragraphs []string
	for paragraph := range strings.SplitSeq(strings.Join(kept, ""), "\n\n") {
		paragraphs = append(paragraphs, strings.Join(strings.Fields(paragraph), " "))
	}
	return strings.TrimSpace(strings.Join(paragraphs, "\n\n"))
}
