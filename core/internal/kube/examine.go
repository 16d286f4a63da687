package kube

import (
	"fmt"
	"slices"
	"strings"

	"leadline/core/internal/finding"
	"leadline/core/internal/kube/cel"
	"leadline/core/internal/kube/object"
	"leadline/core/internal/kube/rules"
	"leadline/core/internal/kube/schema"
	"leadline/core/internal/source"
)

// largeDefinition is the size past which a definition's own schemas are not checked. Those are generated, and parsing
// them would take longer than all the rest of a check.
const largeDefinition = 32 << 10

// examination is the reading of one document.
type examination struct {
	*inspection
	verdict
	symptoms []*Symptom
	document Document
	// text is the document, or its outline.
	text        source.Span
	skipSchemas bool
	// asUpdate is set where objects are held against those that are stored.
	asUpdate bool
}

func (r *inspection) examine(document Document, asUpdate bool) (*verdict, []*Symptom) {
	at := document.At
	large := len(at.Text()) > largeDefinition && strings.Contains(at.Text(), "\nkind: CustomResourceDefinition")
	fresh := examination{inspection: r, document: document, skipSchemas: large, asUpdate: asUpdate}
	if large {
		outline := source.NewFile("", schema.WithoutSchemas(at.Text()), source.Rendered)
		if quick, _ := fresh.read(outline.Whole()); !quick.faulty && len(quick.objects) > 0 {
			return quick, nil
		}
	}
	return fresh.read(at)
}

// read works on a copy of the examination.
func (e examination) read(at source.Span) (*verdict, []*Symptom) {
	e.text = at
	parsed := source.ParseYAML(at)
	if parsed.Err != nil {
		e.skip("a document that is not YAML", parsed.Err.Message)
	} else if root := parsed.First(); root != nil && (root.Kind != source.Scalar || root.Value() != nil) {
		e.visit(root, nil)
	}
	kept := e.verdict
	kept.faulty, kept.answers = len(e.symptoms) > 0, e.inspection.answers(e.asked)
	return &kept, e.symptoms
}

func (e *examination) skip(what, why string) {
	e.unchecked = append(e.unchecked, finding.Unchecked{What: what, Why: why})
}

func (e *examination) visit(root *source.Node, prefix source.Path) {
	o := object.New(root, prefix, e.options.Version)
	o.VersionAssumed = e.options.Assumed
	items := root.Get("items")
	if len(prefix) == 0 && (o.Kind == "List" || strings.HasSuffix(o.Kind, "List") && items != nil && o.Name == "") {
		for i, item := range items.Items() {
			if item.Get("kind") != nil || o.Kind == "List" {
				e.visit(item, source.Path{"items", i})
			}
		}
		return
	}
	if namesItsKind(o) {
		namespaced := e.check(o)
		e.objects = append(e.objects, summarize(o, prefix, namespaced))
		e.checkUpdate(o, prefix)
	}
	if o.IsTooLarge() {
		e.skip("parts of "+o.Title(), "It is too large to check in full.")
	}
	if o.HasMore {
		e.skip("the rest of "+o.Title(), "It has too many mistakes to list. Fix these, and check again.")
	}
	if o.HasCEL {
		e.skip("whether the CEL expressions of "+kindName(o)+" compile", "Only an API server judges that.")
	}
	e.symptoms = append(e.symptoms, o.Symptoms...)
}

func kindName(o *object.Object) string { return fmt.Sprintf("%s (%s)", o.Kind, o.APIVersion) }

func namesItsKind(o *object.Object) bool {
	if node := o.Root.Node().Resolved(); node.Kind != source.Map {
		symptom := o.Root.Note(object.WrongType, "")
		symptom.Message = "This document is not a Kubernetes object, which is a map with `apiVersion` and `kind`."
		symptom.Want, symptom.Upstream = []string{"object"}, "error validating data: invalid object to validate"
		return false
	}
	for _, field := range [][2]string{{"apiVersion", o.APIVersion}, {"kind", o.Kind}} {
		if key := field[0]; field[1] == "" {
			reportUnnamed(o, key)
			return false
		}
	}
	return true
}

func reportUnnamed(o *object.Object, key string) {
	symptom := o.Root.Get(key).Note(object.Missing, object.Required)
	symptom.Upstream = "error validating data: " + key + " not set"
	for _, entry := range o.Root.Node().Entries() {
		if finding.Nearest(entry.Name, []string{key}) != "" {
			symptom.Kind, symptom.Rule = object.UnknownField, object.UnknownField.Rule()
			symptom.Node, symptom.Path, symptom.Rename, symptom.Certain = entry, entry.Path(), key, finding.IsTypo(entry.Name, key)
			symptom.Message += " Is " + finding.Code(entry.Name) + " meant to be it?"
			return
		}
	}
	if current := currentVersion(o); key == "apiVersion" && current != "" {
		advise(o, symptom, current)
	}
}

// check holds an object to its kind, and reports whether that kind is namespaced.
func (e *examination) check(o *object.Object) bool {
	if kind := schema.Lookup(o.APIVersion, o.Kind); kind != nil {
		e.recall(o, kind.Namespaced)
		e.checkBuiltIn(o, kind)
		return kind.Namespaced
	}
	wanted := customKind{o.APIVersion, o.Kind}
	e.asked = append(e.asked, wanted)
	if known := e.definitionOf(wanted); known != nil {
		e.checkCustom(o, known)
		return known.Namespaced
	}
	found, why := e.find(wanted)
	if cel.IsLinked && len(found) > 0 { // the first wasm finds none
		return e.checkFound(o, found)
	}
	if !reportUnknownAPI(o) {
		e.unchecked = append(e.unchecked, finding.Unchecked{
			What: kindName(o), Why: strings.TrimSpace("No CustomResourceDefinition for it is at hand. " + why), Needs: finding.NeedsCRDs,
			Undefined: finding.Type{APIVersion: o.APIVersion, Kind: o.Kind},
		})
	}
	return true
}

func (e *examination) recall(o *object.Object, namespaced bool) {
	if e.asUpdate {
		namespace, _ := o.Root.Node().At("metadata", "namespace").Resolved().Value().(string)
		o.Stored = e.stored(Identity{o.Group(), o.Kind, namespace, o.Name}, namespaced, e.document)
	}
}

func (e *examination) checkBuiltIn(o *object.Object, kind *schema.Kind) {
	if !reportLifecycle(o, kind) {
		return
	}
	fields := kind.Type(o.Version)
	if fields == nil {
		e.skip(kindName(o), "Its fields are known only for newer versions of Kubernetes.")
		return
	}
	o.Decode(fields)
	if e.skipSchemas {
		o.Symptoms = slices.DeleteFunc(o.Symptoms, func(symptom *Symptom) bool { return slices.Contains(symptom.Path, "openAPIV3Schema") })
		for _, version := range o.Root.Get("spec", "versions").Children() {
			version.Get("schema", "openAPIV3Schema").Doubt()
		}
	}
	o.ReportRepeats()
	rules.CheckBuiltIn(o, kind.Namespaced)
}
