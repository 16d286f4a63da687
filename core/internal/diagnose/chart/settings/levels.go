package settings

import (
	"slices"

	"leadline/core/internal/diagnose/chart/evidence"
	"leadline/core/internal/finding"
	"leadline/core/internal/reach"
	"leadline/core/internal/source"
	"leadline/core/internal/yamledit"
)

// placesOf returns the paths at which the chart names a key.
func (f *finder) placesOf(name string) []source.Path {
	const deepest, most = 8, 30_000
	if f.places == nil {
		f.places = map[string][]source.Path{}
		pending := []source.Path{nil}
		for i := 0; i < len(pending) && i < most; i++ {
			for _, key := range f.KeysAt(pending[i]) {
				path := pending[i].With(key)
				if f.places[key] = append(f.places[key], path); len(path) < deepest {
					pending = append(pending, path)
				}
			}
		}
	}
	return f.places[name]
}

// fit counts the scalars and lists of a node that the chart would read, and would not, if the node stood at a path.
func (f *finder) fit(node *source.Node, path source.Path) (read, unread int) {
	cursor := f.Uses().At(path...)
	if node == nil {
		return 1, 0
	}
	entries := node.Entries()
	for _, declared := range f.Uses().Declared(path, node.Span.File) {
		_, wantsMap := declared.(map[string]any)
		if isMap := node.Resolved().Kind == source.Map; declared != nil && !node.IsEmpty() && wantsMap != isMap && !cursor.IsWhole() {
			return 0, max(1, len(entries))
		}
	}
	switch {
	case !cursor.IsRead():
		return 0, max(1, len(entries))
	case len(entries) == 0 || cursor.IsWhole():
		return max(1, len(entries)), 0
	}
	for _, entry := range entries {
		yes, no := f.fit(entry, path.With(entry.Name))
		read, unread = read+yes, unread+no
	}
	return read, unread
}

func (f *finder) fits(node *source.Node, path source.Path) bool {
	read, unread := f.fit(node, path)
	return read > unread
}

func (f *finder) isSubchart(path source.Path) bool {
	return len(path) > 0 && slices.ContainsFunc(f.Uses().Charts, func(chart *reach.Mount) bool { return chart.Prefix.Equal(path) })
}

// farthest is the greatest distance at which another level is taken to be the one that was meant.
const farthest = 4

// distance says how unlikely it is that a key was written in one map when it was meant for another.
func (f *finder) distance(setting *evidence.Setting, to source.Path) int {
	from := setting.Merged.Parent()
	start, end := 0, 0
	for start < min(len(from), len(to)) && from[start] == to[start] {
		start++
	}
	for start+end < min(len(from), len(to)) && from[len(from)-1-end] == to[len(to)-1-end] {
		end++
	}
	dropped, cost := from[start:len(from)-end], 0
	for i := start; i < len(to)-end; i++ {
		if cost += 2; f.isSubchart(to[:i+1]) {
			cost--
		}
	}
	added := len(to) - end - start
	node := setting.Node
	isLast := node == nil || node.Kind == source.Map || node == node.Parent.Children[len(node.Parent.Children)-1]
	switch {
	case len(dropped) == 0:
		return cost
	case added == 0 && (isLast || end > 0 || f.isSubchart(from) || dropped.Key() == "global"):
		return 2 * len(dropped)
	case f.isSubchart(from[:start+1]) && added > 0 && f.isSubchart(to[:start+1]):
		// Two subcharts may well have a key of one name, and that says nothing.
	case added == 1 && len(dropped) == 1 && (cost == 1 || to[start] == "global" || dropped.Key() == "global"):
		if finding.Nearest(dropped.Key(), []string{to[:start+1].Key()}) != "" {
			return 1
		}
		return 1 + cost
	}
	return farthest + 1
}

// destination returns the nearest map in which the chart would read an unknown key, or nil.
func (f *finder) destination(setting *evidence.Setting, subchartsOnly bool) (best source.Path) {
	name, node := setting.Path.Key(), setting.Node
	least := farthest + 1
	for _, place := range f.placesOf(name) {
		holder := append(source.Path{}, place.Parent()...)
		inSubchart := len(holder) > 0 && f.isSubchart(holder[:1]) &&
			len(f.ScopeOf(holder).Prefix) > len(f.ScopeOf(setting.Merged.Parent()).Prefix)
		if taken := f.Setting(place); taken != nil && taken.User && (node == nil || node.Kind != source.Map) {
			continue
		}
		if subchartsOnly && !inSubchart || !holder.HasPrefix(scopePrefix(setting)) || !f.fits(node, place) {
			continue
		}
		// A chart's own dead key is a mistake only where a subchart reads the very same path.
		switch distance := f.distance(setting, holder); {
		case subchartsOnly && (distance > 1 || node != nil && len(node.Children) == 0 && node.Text == ""):
		case distance < least:
			best, least = holder, distance
		case distance == least:
			best = nil
		}
	}
	return best
}

// scopePrefix returns where the top of a setting's file stands in the merged values.
func scopePrefix(setting *evidence.Setting) source.Path {
	return setting.Merged[:len(setting.Merged)-len(setting.Path)]
}

func pronoun(count int) string {
	if count == 1 {
		return "it"
	}
	return "them"
}

func (f *finder) readerOf(path source.Path) string {
	for length := len(path); length > 0; length-- {
		if f.isSubchart(path[:length]) {
			return "The subchart " + code(path[:length].Key())
		}
	}
	return "The chart"
}

func levelName(path source.Path) string {
	if len(path) == 0 {
		return "at the top level"
	}
	return "under " + code(path.String())
}

func moveName(path source.Path) string {
	if len(path) == 0 {
		return "to the top level"
	}
	return levelName(path)
}

// unwrap explains a stray map by what it holds: the values of a subchart under another name, or keys that belong
// one level up.
func (f *finder) unwrap(setting *evidence.Setting, subchartsOnly bool) *finding.Finding {
	node, parent := setting.Node, setting.Merged.Parent()
	if node == nil || node.Kind != source.Map || len(node.Children) == 0 {
		return nil
	}
	name, best, most, isItsName := setting.Path.Key(), "", 0, false
	for _, chart := range f.Uses().Charts {
		if len(chart.Prefix) == 0 || !chart.Prefix.Parent().Equal(parent) {
			continue
		}
		read, unread := f.fit(node, chart.Prefix)
		switch key := chart.Prefix.Key(); {
		case chart.Chart.Metadata.Name == name || read > 0 && finding.Nearest(name, []string{key}) != "":
			read = 1 << 20
		case unread > 0 || read < 2 || subchartsOnly || len(f.placesOf(name)) > 0:
			continue
		}
		if read > most {
			best, most = chart.Prefix.Key(), read
			isItsName = chart.Chart.Metadata.Name == name || finding.IsTypo(name, best)
		} else if read == most {
			best = ""
		}
	}
	if best != "" {
		found := finding.New(
			finding.MisplacedKey,
			keyOf(setting),
			"Nothing reads %s. The subchart that has these settings takes its values from %s.",
			code(setting.Name()),
			code(best),
		)
		if scope := f.ScopeOf(parent.With(best)); scope.Name == best && scope.Parent != nil {
			found.Then(evidence.DependencyOf(scope), "the subchart gets its name here")
		}
		fix := renamed(node, best)
		if !isItsName {
			fix.Intent = finding.Guessing
		}
		return found.Offer(finding.RestoresOrKeeps(fix)...)
	}
	read, unread := f.fit(node, parent)
	isChartName := name == f.ScopeOf(parent).Chart.Metadata.Name
	if subchartsOnly || read <= 3*unread || !isChartName && len(f.placesOf(name)) > 0 || !isChartName && len(parent) > 0 && read < 2 {
		return nil
	}
	inFile := setting.Path.Parent()
	found := finding.New(finding.MisplacedKey, keyOf(setting), "Nothing reads %s. %s reads the keys that it holds one level up, %s.",
		code(setting.Name()), f.readerOf(parent), levelName(inFile))
	f.showRead(found, parent.With(node.Children[0].Name))
	fix := finding.Restores("Move its keys "+moveName(inFile), yamledit.Move(node.Children, inFile))
	// It may be a section for another chart, or for one that wraps this one and shares the file.
	isShared := slices.ContainsFunc(node.Parent.Children, func(other *source.Node) bool {
		return other.Name != "global" && f.Uses().At(parent.With(other.Name)...).IsRead()
	})
	return found.Offer(fix.GuessIf(!isChartName || isShared))
}

// wholeFile recognises the values of a subchart, given unchanged to the chart that wraps it, where one of their own
// keys has the subchart's name and so seems to be in place. It returns the strays that this does not explain.
func (f *finder) wholeFile(document evidence.Document, strays []stray) []stray {
	top := document.Setting(document.Root, nil).Merged
	for _, namesake := range written(document.Root) {
		prefix := top.With(namesake.Name)
		if !f.isSubchart(prefix) || f.IsForAbsent(prefix) {
			continue
		}
		_, misfits := f.fit(namesake, prefix)
		if _, nestedMisfits := f.fit(namesake, prefix.With(namesake.Name)); nestedMisfits >= misfits {
			continue
		}
		entries := slices.DeleteFunc(written(document.Root), func(entry *source.Node) bool {
			return entry != namesake &&
				(f.Uses().At(top.With(entry.Name)...).IsRead() && entry.Name != "global" || !f.fits(entry, prefix.With(entry.Name)))
		})
		edits := yamledit.Nest(entries, namesake.Name)
		if len(entries) < 2 || edits == nil {
			continue
		}
		found := finding.New(
			finding.MisplacedKey,
			entries[0].Key.Span,
			"These values were written for the subchart %s, and sit one level too high: "+
				"the chart that wraps it hands on only what is under %[1]s. Nest them all under that key.",
			code(namesake.Name),
		)
		all := entries[0].Entry().Through(entries[len(entries)-1].Span)
		f.add(found.Offer(finding.Restores("Nest the values under "+code(namesake.Name), edits)), all)
		return slices.DeleteFunc(strays, func(s stray) bool { return all.Contains(s.Node.Span) })
	}
	return strays
}
