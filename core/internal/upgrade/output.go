//go:build !nokustomize

package upgrade

import (
	"slices"
	"strings"

	"leadline/core/internal/helm"
	"leadline/core/internal/kube"
	"leadline/core/internal/objdiff"
	"leadline/core/internal/source"
)

// output is a run of a chart, in a form in which two versions can be compared.
type output struct {
	objects   []*object
	failures  []*helm.Failure
	documents []kube.Document
	// faults is made by version.faults.
	faults *int
}

// object has a part for each container, by name, and one with no name for all the rest, which comes first.
type object struct {
	kube.Item
	id, family string
	parts      []*part
}

// part holds facts. Objects and containers are what charts rename, so no fact has their names in its field.
type part struct {
	object *object
	name   string
	data   any
	// facts tells of each whether its value is a string, and fields holds every field that has a fact in or below it.
	facts     map[fact]bool
	fields    map[string]bool
	resembles map[*part]float64
}

// fact is a scalar of an object. Its field names an item by its name or its flag, and never by its index.
type fact struct{ field, value string }

// exists is the fact that every part has.
var exists fact

func (p *part) has(one fact) bool {
	if p == nil {
		return false
	}
	_, found := p.facts[one]
	return found
}

func (p *part) hasField(field string) bool { return p != nil && p.fields[field] }

func (o *output) parts() (all []*part) {
	for _, one := range o.objects {
		all = append(all, one.parts...)
	}
	return all
}

// changesTo compares two runs of one version, for a person to read.
func (o *output) changesTo(after *output) []objdiff.Change {
	list := func(side *output) (objects []objdiff.Object) {
		for _, one := range side.objects {
			objects = append(objects, objdiff.Object{Item: one.Item})
		}
		return objects
	}
	changes := objdiff.Compare(list(o), list(after))
	for i, change := range changes {
		changes[i].Fields = slices.DeleteFunc(change.Fields, func(field objdiff.Field) bool {
			_, is := field.Values(nil, change.After.Data)
			return isChecksum(field.Label, textOf(is))
		})
	}
	return slices.DeleteFunc(changes, func(change objdiff.Change) bool { return change.Kind == objdiff.Changed && len(change.Fields) == 0 })
}

// isChecksum knows the annotations that only follow from another object.
func isChecksum(field, value string) bool {
	return strings.Contains(field, ".annotations") && checksum().MatchString(value)
}

func newObject(item kube.Item) *object {
	made := &object{Item: item, id: item.Title() + " " + item.Text("metadata", "namespace"), family: family(item.Text("kind"))}
	data := expand("", normalised(item.Data))
	made.parts = []*part{{object: made, data: data}}
	made.takeContainers(data)
	for _, one := range made.parts {
		one.facts, one.fields, one.resembles = map[fact]bool{exists: true}, map[string]bool{}, map[*part]float64{}
		one.read("", one.data)
	}
	return made
}

// takeContainers moves each container from the data to a part of its own.
func (o *object) takeContainers(data any) {
	entries := entriesOf(data)
	for _, key := range keysOf(data) {
		containers := itemsOf(entries[key])
		if key != "containers" && key != "initContainers" || slices.ContainsFunc(containers, func(item any) bool { return nameOf(item) == "" }) {
			o.takeContainers(entries[key])
			continue
		}
		for _, container := range containers {
			o.parts = append(o.parts, &part{object: o, name: key + "/" + nameOf(container), data: container})
		}
		// The list stays in the data as well, since a chart may take whole containers from its values.
		entries[key] = containerList(containers)
	}
}

// containerList is a list whose facts are in other parts.
type containerList []any

func nameOf(item any) string {
	name, _ := entriesOf(item)["name"].(string)
	return name
}

var (
	checksum   = source.Pattern(`^[0-9a-f]{40,}$`)
	assignment = source.Pattern(`^(-*[\w./-]+)\s*=\s*(.*)$`)
)

func (p *part) read(field string, data any) {
	if data == nil {
		return
	}
	switch data := data.(type) {
	case containerList:
		return
	case text:
		p.read(field, data.data)
	case table:
		for key, value := range data {
			p.read(field+"."+key, value)
		}
		// An empty map says something only in an item, as `emptyDir: {}` does.
		if len(data) == 0 && strings.Contains(field, "[") {
			p.facts[fact{field, "{}"}] = false
		}
	case []any:
		p.readItems(field, data)
	default:
		p.readScalar(field, data)
	}
	p.fields[field] = true
}

func (p *part) readScalar(field string, scalar any) {
	value, isString := scalar.(string)
	switch {
	case isChecksum(field, value):
		return
	case strings.HasSuffix(field, ".image.name"):
		value = shortName(value)
	default:
		value = strings.TrimSpace(textOf(scalar))
	}
	p.facts[fact{field, value}] = isString
}

// shortName leaves out the registry that goes without saying, unless what follows would then be taken for one.
func shortName(image string) string {
	rest := strings.TrimPrefix(image, "docker.io/")
	if first, _, hasMore := strings.Cut(rest, "/"); rest != image && hasMore && (strings.ContainsAny(first, ".:") || first == "localhost") {
		return image
	}
	return strings.TrimPrefix(rest, "library/")
}

func (p *part) readItems(field string, items []any) {
	for i := 0; i < len(items); i++ {
		word, _ := items[i].(string)
		parts := assignment().FindStringSubmatch(word)
		switch isFlag := strings.HasPrefix(word, "-") && !strings.Contains(word, " "); {
		case nameOf(items[i]) != "":
			p.read(field+"["+nameOf(items[i])+"]", items[i])
		case parts != nil:
			p.read(field+"["+parts[1]+"]", parts[2])
		case isFlag && i+1 < len(items) && !strings.HasPrefix(textOf(items[i+1]), "-"):
			i++
			p.read(field+"["+word+"]", items[i])
		case isFlag:
			p.read(field+"["+word+"]", "true")
		default:
			p.read(field+"[]", items[i])
		}
	}
}
