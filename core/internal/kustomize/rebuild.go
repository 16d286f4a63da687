package kustomize

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"leadline/core/internal/source"
)

// The library's time grows with the square of the objects, and a proof or a keystroke changes only a few of them. So a
// large build that differs from an earlier one only within resources and patches is made from that one's output. The changed
// documents are built with those that they name, as they were and as they are. Where the former is not just what the
// earlier build printed, or anything else is in doubt, the library builds it all.

// manyDocuments make that worth its while.
const manyDocuments = 24

// isSelfContained reports whether a step uses nothing of one object for another but its identity, and renames no single one.
func (s *Step) isSelfContained() bool {
	return s.IsPatch() && s.keepsIdentities() || slices.Contains([]string{
		Resources, Components, ConfigMaps, Secrets, GeneratorOptions, Namespace, NamePrefix, NameSuffix, Labels, CommonLabels,
		CommonAnnotations, Replicas, Images, sortOptions,
	}, s.Field)
}

func (s *Step) renames() bool { return s.Field == NamePrefix || s.Field == NameSuffix }

// document is a part of a file of resources, a patch for one name, or with no text a generator.
type document struct {
	// order is that of its step.
	order int
	// name is empty if it has none, as a list has.
	name, text string
	isPatch    bool
}

// earlier is a build that the library has made.
type earlier struct {
	documents []document
	printed   []string
	// swaps holds the answers of swapsFor, since a proof has each fix in several of its runs.
	swaps source.Cache[string, map[int]string]
}

// earliers holds the first build of each set of steps.
type earliers = source.Cache[[sha256.Size]byte, *atomic.Pointer[earlier]]

// rebuild is a stage that may be made from an earlier build.
type rebuild struct {
	*Build
	stage
	steps     map[int]*Step
	documents []document
	// apart holds the patches that are among the documents.
	apart map[*Step]bool
	first *atomic.Pointer[earlier]
}

// rebuildOf returns nil for a stage that only the library can build.
func (b *Build) rebuildOf(s stage) *rebuild {
	if s.only != nil || s.probe != nil || s.exposed {
		return nil
	}
	r, digest, size := &rebuild{Build: b, stage: s, steps: map[int]*Step{}, apart: map[*Step]bool{}}, sha256.New(), 0
	fmt.Fprintln(digest, s.root.Dir, s.tagged, b.unsorted, b.options.Unrestricted)
	steps := slices.DeleteFunc(s.root.All(), func(step *Step) bool { return step.dropped || step.order > s.through })
	keepsNames := !slices.ContainsFunc(steps, (*Step).renames)
	for _, step := range steps {
		if !step.isSelfContained() {
			return nil
		}
		r.steps[step.order] = step
		words, names := b.wordsOf(step), []string(nil)
		if step.IsPatch() && keepsNames {
			names = step.namedObjects()
		}
		switch generator, isGenerator := step.Generator(); {
		case isGenerator:
			r.documents = append(r.documents, document{order: step.order, name: generator.Name})
		case step.Field == Resources && step.Text != nil:
			r.documents, size = append(r.documents, b.documentsOf(step)...), size+len(step.Text.Raw())
		case len(names) == 1:
			entry, _ := json.Marshal(step.withPatch("", "")) // what was decoded always encodes
			r.documents, words = append(r.documents, document{step.order, names[0], step.Text.Raw(), true}), fmt.Sprint(string(entry), names, len(step.Paths))
			r.apart[step] = true
		}
		fmt.Fprintf(digest, "%d %s %q %d %q", step.order, step.Field, step.Layer.Dir, len(r.documents), words)
	}
	if len(r.documents) < manyDocuments {
		return nil
	}
	r.first = source.Kept[earliers](b.workspace).Get([sha256.Size]byte(digest.Sum(nil)), 2*size, func() *atomic.Pointer[earlier] {
		return new(atomic.Pointer[earlier])
	})
	return r
}

// documentsOf cuts a step's text before each separator, and loses none of it.
func (b *Build) documentsOf(step *Step) (documents []document) {
	for rest := step.Text.Raw(); rest != ""; {
		end := len(rest)
		if next := strings.Index(rest, "\n---"); next >= 0 {
			end = next + 1
		}
		data, _ := b.workspace.Decode(rest[:end]) // what does not decode has no name
		written, _ := source.Path{"metadata", "name"}.In(data)
		name, _ := written.(string)
		if _, isList := (source.Path{"items"}).In(data); isList {
			name = ""
		}
		documents, rest = append(documents, document{order: step.order, name: name, text: rest[:end]}), rest[end:]
	}
	return documents
}

// wordsOf gives a step's entry and, unless they are resources, the files that it names.
func (b *Build) wordsOf(step *Step) string {
	words, _ := json.Marshal([]any{step.Key, step.Entry}) // what was decoded always encodes
	for _, named := range step.Paths {
		if file := b.files[b.virtual(named.Name)]; file != nil && step.Field != Resources {
			words = fmt.Appendf(words, " %d %s", len(file.Raw()), file.Raw())
		}
	}
	return string(words)
}

// keep notes what the library has printed.
func (r *rebuild) keep(output string) {
	if r != nil {
		r.first.CompareAndSwap(nil, &earlier{documents: r.documents, printed: printedIn(output)})
	}
}

const separator = "\n---\n"

func printedIn(output string) []string {
	return strings.Split(strings.TrimSuffix(output, "\n"), separator)
}

// output gives what the library would print, if that can be had without a whole build.
func (r *rebuild) output() (text string, isKnown bool) {
	if r == nil || r.first.Load() == nil {
		return "", false
	}
	first := r.first.Load()
	var changed []int
	names := map[string]int{}
	for i, now := range r.documents {
		if now != first.documents[i] {
			changed = append(changed, i)
			names[now.name]++
		}
	}
	// Two changes to one object may hide each other.
	if slices.ContainsFunc(changed, func(i int) bool { return r.documents[i].isPatch && names[r.documents[i].name]+names[""] > 1 }) {
		return "", false
	}
	always := r.surroundings(nil, first)
	if len(always.used) > len(r.documents)/4 {
		return "", false
	}
	printed := slices.Clone(first.printed)
	// What every build needs must not outweigh the changed documents.
	for group := range slices.Chunk(changed, 1+len(always.used)/2) {
		var key []byte
		for _, i := range group {
			key = fmt.Appendf(key, "%d %d %s", i, len(r.documents[i].text), r.documents[i].text)
		}
		swaps := first.swaps.Get(string(key), 8*len(key), func() map[int]string { return r.swapsFor(group, first) })
		for at, now := range swaps {
			if printed[at] != first.printed[at] {
				return "", false
			}
			printed[at] = now
		}
		if swaps == nil {
			return "", false
		}
	}
	return strings.Join(printed, separator) + "\n", true
}

// swapsFor gives what some changed documents make of the printed ones, by their places. It is nil in doubt.
func (r *rebuild) swapsFor(group []int, first *earlier) map[int]string {
	around := r.surroundings(group, first)
	if len(around.used) > len(r.documents)/2 {
		return nil
	}
	was, is := around.build(nil), around.build(group)
	if was == nil || is == nil || !slices.EqualFunc(was.YAML().Documents, is.YAML().Documents, isSameObject) {
		return nil
	}
	swaps, now := map[int]string{}, printedIn(is.Text())
	for i, then := range printedIn(was.Text()) {
		if then == now[i] {
			continue
		}
		at := slices.Index(first.printed, then)
		if at < 0 {
			return nil
		}
		swaps[at] = now[i]
	}
	return swaps
}

func isSameObject(a, b *source.Node) bool { return identify(a) == identify(b) }

// surroundings is what it takes to build some documents: their layers, and all that those or they name.
type surroundings struct {
	*rebuild
	earlier []document
	used    map[int]bool
	entered map[*Layer]bool
}

func (r *rebuild) surroundings(group []int, first *earlier) *surroundings {
	s := &surroundings{r, first.documents, map[int]bool{}, map[*Layer]bool{}}
	s.enter(r.root)
	for _, i := range group {
		s.use(i)
		s.mention(first.documents[i].text + r.documents[i].text + r.documents[i].name)
	}
	return s
}

func (s *surroundings) use(i int) {
	if s.used[i] {
		return
	}
	one := s.earlier[i]
	s.used[i] = true
	if s.enter(s.steps[one.order].Layer); one.isPatch {
		s.mention(one.name + one.text)
	}
}

func (s *surroundings) mention(text string) {
	for i, one := range s.earlier {
		if strings.Contains(text, one.name) {
			s.use(i)
		}
	}
}

func (s *surroundings) enter(layer *Layer) {
	if s.entered[layer] {
		return
	}
	if s.entered[layer] = true; layer != s.root {
		s.enter(layer.Via.Layer)
	}
	var words strings.Builder
	for _, step := range layer.Steps {
		switch {
		case step.Field == Resources || s.apart[step] || s.steps[step.order] == nil:
		case step.Inner != nil:
			s.enter(step.Inner)
		default:
			words.WriteString(s.wordsOf(step))
		}
	}
	if words.Len() > 0 {
		s.mention(words.String())
	}
}

// build gives the output with the documents as they were, but for some that are as they are. It is nil after a failure.
func (s *surroundings) build(changed []int) *source.File {
	texts := map[int]string{}
	for _, i := range slices.Sorted(maps.Keys(s.used)) {
		one := s.earlier[i]
		if slices.Contains(changed, i) {
			one = s.documents[i]
		}
		texts[one.order] += one.text
	}
	part := s.stage
	part.only = &excerpt{steps: map[*Layer][]*Step{}, texts: map[*Step]*source.File{}}
	for layer := range s.entered {
		for _, step := range layer.Steps {
			if texts[step.order] != "" {
				part.only.texts[step] = source.NewFile(step.Text.Name, texts[step.order], source.Rendered)
			} else if step.Field == Resources && !s.entered[step.Inner] || s.apart[step] {
				continue
			}
			part.only.steps[layer] = append(part.only.steps[layer], step)
		}
	}
	return s.run(part).output
}
