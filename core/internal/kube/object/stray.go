package object

import (
	"fmt"
	"slices"
	"strings"

	"leadline/core/internal/finding"
	"leadline/core/internal/kube/schema"
	"leadline/core/internal/source"
)

// reportStrays reports the unknown fields, each with what was probably meant. Neighbours that belong in the same
// other place are one slip of indentation, and so one symptom.
func (o *Object) reportStrays() {
	var moved *Symptom
	for _, stray := range o.strays[:min(len(o.strays), mostSymptoms)] {
		hint := stray.hint()
		if hint.home != nil {
			hint.home.hasStrays = true
			hint.home.Get(stray.Key()).Doubt()
			if moved != nil && moved.Node.Parent == stray.node.Parent && moved.MoveTo.Equal(slices.Concat(o.prefix, hint.home.Path())) {
				moved.Related = append(moved.Related, stray.node)
				continue
			}
		}
		where := stray.parent.Label()
		symptom := stray.Note(UnknownField, "")
		symptom.Message = fmt.Sprintf("In %s, %s has no field %s.%s", o.Title(), where, finding.Code(stray.Key()), hint.advice)
		symptom.Upstream = o.undecodable(fmt.Sprintf("strict decoding error: unknown field %q", stray.Path()))
		symptom.Rename = hint.rename
		if hint.home != nil {
			symptom.MoveTo, moved = append(source.Path{}, slices.Concat(o.prefix, hint.home.Path())...), symptom
		}
		// A version that is newer than the schemas may well have it.
		if _, newest := schema.Known(); o.Version > newest && stray.parent.Type.Custom == nil && hint.advice == "" {
			symptom.Severity = finding.Warning
		}
	}
	for _, stray := range o.strays {
		stray.doubtful = true
	}
}

type hint struct {
	advice string
	rename string
	home   *Value
}

func (v *Value) hint() hint {
	key, within := v.Key(), v.parent.Type
	if field := within.InOtherVersion(key); field != nil {
		if field.Since > v.object.Version {
			return hint{advice: fmt.Sprintf(" It arrives in Kubernetes %s, and this is %s.", field.Since, v.object.Version)}
		}
		return hint{advice: fmt.Sprintf(" It was removed in Kubernetes %s.", field.Until+1)}
	}
	var free, akin []string
	for _, field := range within.Fields() {
		if v.parent.child(field.Name).present {
			continue
		}
		free = append(free, field.Name)
		if sharesEnding(key, field.Name) && suits(v.node, field.Type()) {
			akin = append(akin, field.Name)
		}
	}
	nearest := finding.Nearest(key, free)
	if nearest == "" || !Fits(v.node, within.Field(nearest).Type()) {
		if home := v.home(); home != nil {
			return hint{advice: " It belongs in " + home.Label() + ".", home: home}
		}
	}
	if nearest == "" && len(akin) == 1 {
		nearest = akin[0]
	}
	if nearest != "" {
		return hint{advice: " Did you mean " + finding.Code(nearest) + "?", rename: nearest}
	}
	if len(free) > 0 && len(within.Fields()) <= 6 {
		var names []string
		for _, field := range within.Fields() {
			names = append(names, field.Name)
		}
		return hint{advice: " It takes " + Codes(names, "and") + "."}
	}
	return hint{}
}

// sharesEnding reports whether one name is the other with words in front, as with strategy and updateStrategy.
func sharesEnding(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	return len(a) > 2 && strings.HasSuffix(b, strings.ToUpper(a[:1])+a[1:])
}

// suits reports whether a node could be meant as a type: it fits, and so do the keys or the first item in it.
func suits(node *source.Node, as *schema.Type) bool {
	if node = node.Resolved(); !Fits(node, as) {
		return false
	}
	if as.Form == schema.List && len(node.Children) > 0 {
		return Fits(node.Children[0], as.Element())
	}
	return as.Form != schema.Object || as.Open || len(node.Children) == 0 ||
		slices.ContainsFunc(node.Children, func(entry *source.Node) bool { return as.Field(entry.Name) != nil })
}

// The cost of a place for a misplaced field is the number of maps on the way there, and more if it is not written yet.
const (
	unwrittenCost = 2
	farthest      = 6
)

type search struct {
	stray *Value
	best  *Value
	least int
	tied  bool
}

// home returns the one nearest map of the object that takes this field and lacks it, or nil.
func (v *Value) home() *Value {
	s := search{stray: v, least: farthest + 1}
	var from *Value
	for at, cost := v.parent, 0; at != nil; at, from = at.parent, at {
		s.visit(at, from, cost)
		if at.Type.Form != schema.List {
			cost++
		}
	}
	if s.tied {
		return nil
	}
	return s.best
}

func (s *search) visit(at, except *Value, cost int) {
	if cost > s.least || at.Key() == "status" {
		return
	}
	if at.Type.Form == schema.List {
		// Of several items, the first is the usual one. From inside a list, its other items are not in question.
		if except == nil && len(at.children) > 0 {
			s.visit(at.children[0], nil, cost)
		}
		return
	}
	s.consider(at, cost)
	for _, field := range at.Type.Fields() {
		switch child := at.child(field.Name); {
		case child == except:
		case child.present && field.Name == "initContainers":
			s.visit(child, nil, cost+2)
		case child.present:
			s.visit(child, nil, cost+1)
		case child.Type.Form == schema.Object && field.Name != "status":
			s.consider(child, cost+1+unwrittenCost)
		}
	}
}

func (s *search) consider(at *Value, cost int) {
	field := at.Type.Field(s.stray.Key())
	if field == nil || cost > s.least || at.child(field.Name).present || !suits(s.stray.node, field.Type()) {
		return
	}
	s.best, s.least, s.tied = at, cost, cost == s.least
}
