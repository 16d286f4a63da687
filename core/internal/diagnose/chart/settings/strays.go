package settings

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"leadline/core/internal/diagnose/chart/evidence"
	"leadline/core/internal/finding"
	"leadline/core/internal/reach"
	"leadline/core/internal/source"
	"leadline/core/internal/tmpl/static"
)

// stray is a key that no template names.
type stray struct {
	*evidence.Setting
	// covered is set if a template that can read any key at all may read this one.
	covered bool
	// handedOn is set for a key in a map that is handed on whole, which is spelt almost like one of the chart's.
	handedOn bool
}

// maxUnknownKeys bounds the work on one file, in which each such key is compared with its neighbours.
const maxUnknownKeys = 1000

func (f *finder) strays() {
	if len(f.Uses().Charts) >= reach.MaxMounts {
		f.unchecked.Skip("Keys that nothing reads", fmt.Sprintf("the chart has more than %d subcharts", reach.MaxMounts-1))
		return
	}
	for _, document := range f.documents {
		var found []stray
		f.collect(document, document.Root, nil, f.Uses().At(document.Setting(document.Root, nil).Merged...), &found)
		found = slices.DeleteFunc(found, func(s stray) bool {
			return holdsAnchor(s.Node) && !f.resemblesSubchart(s.Setting) || f.known(s.Node.Key.Span) || s.Node == document.Root.Get("sops") && s.File.IsEncrypted()
		})
		f.explain(f.wholeFile(document, found))
	}
	var found []stray
	for _, flag := range f.Flags() {
		for length := 1; length <= len(flag.Path) && namesKeys(f.Uses().At(flag.Path[:length-1]...), length == 1); length++ {
			if cursor := f.Uses().At(flag.Path[:length]...); !cursor.IsRead() {
				cut := *flag
				cut.Path, cut.Merged = flag.Path[:length], flag.Path[:length]
				found = append(found, stray{Setting: &cut, covered: cursor.IsCovered()})
				break
			}
		}
	}
	f.explain(found)
}

// namesKeys reports whether templates look inside the data here. Where they do not, they take it as one value.
func namesKeys(cursor static.Cursor, isTop bool) bool {
	return !cursor.IsWhole() && (isTop || cursor.TakesAnyKey() || len(cursor.Keys()) > 0)
}

func (f *finder) collect(document evidence.Document, node *source.Node, path source.Path, cursor static.Cursor, found *[]stray) {
	if cursor.IsWhole() {
		f.collectNearMisses(document, node, path, found)
	}
	if len(node.Children) == 0 || !namesKeys(cursor, len(path) == 0) || node.Kind == source.List && !cursor.TakesAnyKey() {
		return
	}
	for index, child := range written(node) {
		var step any = index
		if child.Key != nil {
			step = child.Name
		}
		if inner := cursor.At(step); inner.IsRead() {
			f.collect(document, child, path.With(step), inner, found)
		} else if child.Key != nil {
			*found = append(*found, stray{Setting: document.Setting(child, path.With(step)), covered: inner.IsCovered()})
		}
	}
}

// collectNearMisses looks in a map that counts as handed on whole, which it may be only to be hashed or merged.
func (f *finder) collectNearMisses(document evidence.Document, node *source.Node, path source.Path, found *[]stray) {
	holder := document.Setting(node, path)
	if node.Kind != source.Map || f.IsOwnDefault(holder) {
		return
	}
	keys := f.KeysAt(holder.Merged)
	for _, entry := range written(node) {
		if slices.Contains(keys, entry.Name) {
			f.collectNearMisses(document, entry, path.With(entry.Name), found)
		} else if nearest := finding.Nearest(entry.Name, keys); nearest != "" && node.Get(nearest) == nil {
			*found = append(*found, stray{Setting: document.Setting(entry, path.With(entry.Name)), handedOn: true})
		}
	}
}

// isNearMiss reports whether a key that templates may read all the same is surely meant for the one it resembles.
func (f *finder) isNearMiss(s stray) bool {
	name, parent := s.Path.Key(), s.Merged.Parent()
	nearest := finding.Nearest(name, f.KeysAt(parent))
	switch {
	case nearest == "" || isVariant(name, nearest):
		return false
	case s.covered:
		return true
	case strings.Contains(f.Result.Text(), name):
		return false
	}
	without, mended := f.Without(s.Setting.Setting), f.Edited(renamed(s.Node, nearest).Edits)
	if without == nil || mended == nil || evidence.SameOutput(without, mended) {
		return false
	}
	return evidence.SameOutput(without, f.Result) || slices.Contains(f.Uses().At(parent...).Keys(), nearest)
}

type anchorsKey struct{}

// holdsAnchor reports whether an alias uses an entry, wholly or in part, or whether it is there to be used so. An entry
// that a template has printed is judged where it is written.
func holdsAnchor(entry *source.Node) bool {
	holds := func(key source.Span) bool {
		return source.Memo(key.File, anchorsKey{}, func() map[int]bool { return anchorHolders(key.File) })[key.Start]
	}
	return holds(entry.Key.Span) || holds(entry.Key.Span.Outermost())
}

// anchorHolders gives the offsets of those entries' keys.
func anchorHolders(file *source.File) map[int]bool {
	holders := map[int]bool{}
	for _, document := range file.YAML().Documents {
		for node := range document.All() {
			holder := node.Target
			if node.Key != nil && node.Kind == source.Map && strings.Contains(file.Span(node.Key.Span.End, node.Span.Start).Text(), ": &") {
				holder = node
			}
			for ; holder != nil && holder.Parent != nil; holder = holder.Parent {
				if holder.Key != nil {
					holders[holder.Key.Span.Start] = true
				}
			}
		}
	}
	return holders
}

// explain reports strays. Those that nothing explains are reported only once a run shows that they do nothing.
func (f *finder) explain(strays []stray) {
	if len(strays) > maxUnknownKeys {
		f.unchecked.Skip(fmt.Sprintf("%s that the chart does not name, from %s on", finding.Count(len(strays)-maxUnknownKeys, "more key"), strays[maxUnknownKeys].At),
			fmt.Sprintf("at most %d such keys of one file are looked into", maxUnknownKeys))
		strays = strays[:maxUnknownKeys]
	}
	var unexplained []*evidence.Setting
	var moves []*move
	for _, s := range strays {
		if f.known(s.At) || f.IsForAbsent(s.Merged) || f.isMisread(s.Setting) || s.handedOn && !f.isNearMiss(s) {
			continue
		}
		var found *finding.Finding
		var destination *move
		declared := len(f.Uses().Declared(s.Merged, s.File)) > 0
		own := f.IsOwnDefault(s.Setting)
		if !declared && (!own || f.resemblesSubchart(s.Setting)) {
			found, destination = f.respellOrShift(s.Setting)
		}
		if found == nil && destination == nil && !declared {
			found = f.unwrap(s.Setting, own)
		}
		// An Application hands the same globals to all its charts.
		isGlobalFlag := s.Node == nil && s.Merged[0] == "global"
		if found == nil && destination == nil && !isGlobalFlag && (!declared || !f.equalsDefault(s.Setting)) {
			destination = f.moveOf(s.Setting, own || declared)
		}
		switch explained := found != nil || destination != nil; {
		case s.covered && (!explained || !f.isNearMiss(s) && f.changesOutput(true, s.Setting)):
		case found != nil:
			f.add(found, entryOf(s.Setting))
		case destination != nil:
			moves = append(moves, destination)
		default:
			unexplained = append(unexplained, s.Setting)
		}
	}
	f.reportMoves(moves, unexplained)
	f.reportUnread(unexplained)
}

// resemblesSubchart reports whether a chart's own default is spelt almost like the key of one of its subcharts.
func (f *finder) resemblesSubchart(setting *evidence.Setting) bool {
	key, parent := setting.Path.Key(), setting.Merged.Parent()
	// The map's other keys may be thousands, so they come last.
	return slices.ContainsFunc(f.Uses().Charts, func(mount *reach.Mount) bool {
		near := finding.Nearest(key, []string{mount.Prefix.Key()})
		return near != "" && mount.Prefix.Equal(parent.With(near)) && finding.Nearest(key, f.KeysAt(parent)) == near
	})
}

func entryOf(setting *evidence.Setting) source.Span {
	if setting.Node == nil {
		return setting.At
	}
	return setting.Node.Entry()
}

func keyOf(setting *evidence.Setting) source.Span {
	switch {
	case setting.Node == nil:
		return cmp.Or(keyInFlag(setting), setting.At)
	case setting.Node.Key == nil:
		return setting.At
	}
	return setting.Node.Key.Span
}

// keyInFlag returns the last key of a flag's path where it is written, or zero if it is written with escapes.
func keyInFlag(setting *evidence.Setting) (at source.Span) {
	name, _, _ := strings.Cut(setting.At.Text(), "=")
	end := 0
	for _, step := range setting.Path {
		if key, isKey := step.(string); isKey {
			start := strings.Index(name[end:], key)
			if start < 0 || key == "" {
				return source.Span{}
			}
			end += start + len(key)
			at = setting.At.File.Span(setting.At.Start+end-len(key), setting.At.Start+end)
		}
	}
	return at
}

func (f *finder) equalsDefault(setting *evidence.Setting) bool {
	merged, _ := setting.Merged.In(f.Result.Values)
	return slices.ContainsFunc(
		f.Uses().Declared(setting.Merged, setting.File),
		func(value any) bool { return reflect.DeepEqual(value, merged) },
	)
}

func (f *finder) reportUnread(settings []*evidence.Setting) {
	overrides := slices.DeleteFunc(slices.Clone(settings), f.IsOwnDefault)
	someMatter := len(overrides) > 0 && f.changesOutput(true, overrides...)
	for _, setting := range settings {
		found := finding.New(finding.UnreadKey, keyOf(setting), "Nothing in the chart reads %s, so it has no effect.", code(setting.Name()))
		switch declared := f.Default(setting); {
		case f.IsOwnDefault(setting):
			if setting.Scope.Parent != nil {
				continue // a subchart's dead keys are its author's concern
			}
		case someMatter && (len(overrides) == 1 || f.changesOutput(true, setting)):
			continue
		case f.dependencyHint(found, setting):
		case declared != nil:
			found.Then(declared.At, "the chart declares it, but no template uses it")
			if f.equalsDefault(setting) {
				found.Severity = finding.Info
			}
		case !f.commaHint(found, setting):
			f.hint(found, setting)
		}
		// One set of globals often serves many charts. Without all subcharts, no run can bear the finding out.
		if !setting.User || setting.Merged[0] == "global" || f.IsPartial() {
			found.Severity = finding.Info
		}
		found.Habit = f.habitOf(setting)
		f.add(found, entryOf(setting))
	}
}

// habitOf names a key of one of the person's own charts; see finding.Finding.Habit.
func (f *finder) habitOf(setting *evidence.Setting) string {
	if chart := f.ScopeOf(setting.Merged).Chart.ChartFile; chart.Editable() {
		return chart.Name + " " + setting.Merged.String()
	}
	return ""
}
