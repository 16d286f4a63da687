package review

import (
	"encoding/json"
	"fmt"
	"slices"

	"leadline/core/internal/objdiff"
)

// Image is the Kind of a Shared whose field says which image runs.
const Image objdiff.Kind = "image"

// Shared is what some objects all undergo: each is added, each is removed, or the same fields of each change alike.
type Shared struct {
	Kind objdiff.Kind
	// Objects count in Changes.
	Objects []int
	// Parts are those of the first object.
	Parts []Caused
}

// Caused is a part, with the lines behind it and behind those that are alike.
type Caused struct {
	Part
	Causes []Cause
}

// signature is the same for parts that a reader need see only once.
func (d *Difference) signature(part Part) string {
	change := d.Changes[part.Change]
	if part.Field == Whole {
		return fmt.Sprintf("%s %q %q", change.Kind, change.Object().Text("kind"), change.Object().Name())
	}
	field := change.Fields[part.Field]
	was, is := field.Values(change.Before.Data, change.After.Data)
	values, _ := json.Marshal([]any{field.Label, field.Kind(), was, is}) // decoded data always encodes
	return string(values)
}

func (d *Difference) kindOf(part Part) objdiff.Kind {
	change := d.Changes[part.Change]
	if d.isOfBase && part.Field != Whole && change.Fields[part.Field].Before != nil && slices.Contains(change.Fields[part.Field].After, any("image")) {
		return Image
	}
	return change.Kind
}

// Shared gives each change once: what is removed, against a base the images, and then the rest in the order of its objects.
func (d *Difference) Shared() []Shared {
	var signatures []string
	alike := map[string][]Part{}
	for _, part := range d.parts() {
		signature := d.signature(part)
		if alike[signature] == nil {
			signatures = append(signatures, signature)
		}
		alike[signature] = append(alike[signature], part)
	}
	var all []Shared
	index := map[string]int{}
	for _, signature := range signatures {
		one := Shared{Kind: d.kindOf(alike[signature][0])}
		first, met := Caused{Part: alike[signature][0]}, map[Cause]bool{}
		for _, part := range alike[signature] {
			one.Objects = append(one.Objects, part.Change)
			if cause, known := d.causes[part]; known && !met[cause] {
				met[cause], first.Causes = true, append(first.Causes, cause)
			}
		}
		key := fmt.Sprint(one.Kind, one.Objects)
		if _, exists := index[key]; !exists {
			index[key], all = len(all), append(all, one)
		}
		all[index[key]].Parts = append(all[index[key]].Parts, first)
	}
	urgency := map[objdiff.Kind]int{objdiff.Removed: 2, Image: 1}
	slices.SortStableFunc(all, func(a, b Shared) int { return urgency[b.Kind] - urgency[a.Kind] })
	return all
}
