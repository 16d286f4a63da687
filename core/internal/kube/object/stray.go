package object

import (
	"cmp"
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
	if len(o.strays) == 0 {
		return
	}
	o.strayKeys = map[string]bool{}
	var last *Symptom
	var lastHint hint
	for _, stray := range o.strays[:min(len(o.strays), mostSymptoms)] {
		hint := stray.hint()
		o.strayKeys[stray.Key()] = true
		if hint.home != nil {
			hint.home.hasStrays = true
			hint.home.Get(stray.Key()).Doubt()
		}
		together := hint.home != nil || hint.rename == "" && stray.parent.isMostlyUnknown()
		if together && last != nil && last.Node.Parent == stray.node.Parent && hint.advice == lastHint.advice {
			last.Related = append(last.Related, stray.node)
		} else {
			last, lastHint = stray.reportStray(hint), hint
		}
		names := []string{last.Node.Name}
		for _, neighbour := range last.Related {
			names = append(names, neighbour.Name)
		}
		advice := hint.advice
		if len(names) > 1 {
			advice = strings.Replace(advice, " It belongs ", " They belong ", 1)
		}
		last.Message = fmt.Sprintf("In %s, %s has no field %s.%s", o.Title(), stray.parent.Label(), Codes(names, "or"), advice)
	}
	for _, stray := range o.strays {
		stray.doubtful = true
	}
}

// isMostlyUnknown reports whether a map seems to be written for another type altogether.
func (v *Value) isMostlyUnknown() bool {
	known := 0
	for _, child := range v.children {
		if child.node != nil && v.Type.Field(child.Key()) != nil {
			known++
		}
	}
	return 2*known < len(v.node.Resolved().Children)
}

func (v *Value) reportStray(hint hint) *Symptom {
	o := v.object
	symptom := v.Note(UnknownField, "")
	symptom.Upstream = o.undecodable(fmt.Sprintf("strict decoding error: unknown field %q", v.Path()))
	symptom.Rename = hint.rename
	if hint.home != nil {
		symptom.MoveTo = append(source.Path{}, slices.Concat(o.prefix, hint.home.Path())...)
	}
	// A version that is newer than the schemas may well have it.
	if _, newest := schema.Known(); o.Version > newest && v.parent.Type.Custom == nil && hint.rename == "" && hint.home == nil {
		symptom.Severity = finding.Warning
	}
	return symptom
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
		if home := cmp.Or(v.mapAbove(), v.home()); home != nil {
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
	return as.Form != schema.Object || as.IsOpen() || len(node.Children) == 0 ||
		slices.ContainsFunc(node.Children, func(entry *source.Node) bool { return as.Field(entry.Name) != nil })
}

// mapAbove returns the map of free keys, such as labels, whose entry this would be if it were indented further.
func (v *Value) mapAbove() *Value {
	siblings := v.parent.children
	for _, above := range slices.Backward(siblings[:slices.Index(siblings, v)]) {
		if v.parent.Type.Field(above.Key()) == nil {
			continue
		}
		// After a map that has entries, a plain word is as likely to be meant as a field.
		hasNoHome := v.node.Kind == source.Scalar && v.Key() != "enabled" && v.home() == nil
		likely := !above.present || strings.ContainsAny(v.Key(), "./") || hasNoHome
		if above.Type.Form == schema.Map && likely && Fits(v.node, above.Type.Element()) && !above.Writes(v.Key()) {
			return above
		}
		break
	}
	return nil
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
		// From inside a list, its other items are not in question.
		if except == nil && len(at.children) > 0 {
			s.visit(s.likelyItem(at), nil, cost)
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
		case child.Type.Form != schema.Object || field.Name == "status":
		case child.node != nil:
			s.consider(child, cost+1)
		default:
			s.consider(child, cost+1+unwrittenCost)
		}
	}
}

// likelyItem returns the last item of a list that the field stands just below, and else the first, which is the main one.
func (s *search) likelyItem(list *Value) *Value {
	if list.parent == s.stray.parent && list.node.Span.Start < s.stray.node.Span.Start {
		return list.children[len(list.children)-1]
	}
	return list.children[0]
}

func (s *search) consider(at *Value, cost int) {
	field := at.Type.Field(s.stray.Key())
	if field == nil || cost > s.least || at.child(field.Name).present || !suits(s.stray.node, field.Type()) {
		return
	}
	s.best, s.least, s.tied = at, cost, cost == s.least
}
