package settings

import (
	"slices"
	"strings"
	"unicode"

	"leadline/core/internal/diagnose/chart/evidence"
	"leadline/core/internal/finding"
	"leadline/core/internal/source"
	"leadline/core/internal/tmpl"
	"leadline/core/internal/tmpl/static"
	"leadline/core/internal/yamledit"
)

// respell explains a stray by its own spelling: a slip of the hand, or a path written as one key.
func (f *finder) respell(setting *evidence.Setting) *finding.Finding {
	name, parent := setting.Path.Key(), setting.Merged.Parent()
	if steps, _ := source.ParsePath(name); len(steps) > 1 && f.Uses().At(parent.With(steps...)...).IsRead() {
		found := finding.New(finding.MisplacedKey, keyOf(setting),
			"%s is one key with dots in its name, which nothing reads. In a values file, each part of a path is a level of its own.", code(name))
		f.showRead(found, parent.With(steps...))
		return found.Offer(finding.RestoresOrKeeps(finding.Restores("Write it as nested keys", undotted(setting.Node, steps)))...)
	}
	nearest := finding.Nearest(name, f.KeysAt(parent))
	if nearest == "" {
		return nil
	}
	found := finding.New(
		finding.MisspeltKey,
		keyOf(setting),
		"Nothing reads %s, so it has no effect. Did you mean %s?",
		code(setting.Name()),
		code(nearest),
	)
	f.showRead(found, parent.With(nearest))
	return found.Offer(f.respelt(setting, nearest)...)
}

// respellOrShift decides between a near name in the key's own map, and its very name in a map next to that.
func (f *finder) respellOrShift(setting *evidence.Setting) (*finding.Finding, *move) {
	found := f.respell(setting)
	if found == nil {
		return nil, nil
	}
	shift := f.shiftOf(setting)
	if shift == nil || !slices.Contains(f.KeysAt(shift.to[0]), setting.Path.Key()) {
		return found, nil
	}
	fixes := found.Fixes()
	if len(fixes) == 0 || fixes[0].Intent == finding.Guessing {
		return nil, shift
	}
	to := shift.to[0][len(scopePrefix(setting)):]
	found.Candidates = nil
	found.Message += " The chart also reads " + code(setting.Path.Key()) + " " + levelName(to) + "."
	return found.Offer(fixes[0].GuessIf(true), finding.Guess("Move it "+moveName(to), yamledit.Move([]*source.Node{setting.Node}, to))), nil
}

// respelt returns the fixes that give a setting a near name. It is a guess unless the name is a plain typo, and the
// value has the shape that the other key takes.
func (f *finder) respelt(setting *evidence.Setting, name string) []finding.Fix {
	fix, path := renamed(setting.Node, name), setting.Merged.Parent().With(name)
	if setting.Node == nil && !keyInFlag(setting).IsZero() {
		fix.Edits = keyInFlag(setting).Replace(name)
	}
	if !finding.IsTypo(setting.Path.Key(), name) || !f.hasShape(setting.Node, path) {
		fix.Intent = finding.Guessing
	}
	return finding.RestoresOrKeeps(fix)
}

// hasShape reports whether a node is a map, a list or a scalar as the charts' defaults at a path are.
func (f *finder) hasShape(node *source.Node, path source.Path) bool {
	return node == nil || node.IsEmpty() || !slices.ContainsFunc(f.Uses().Declared(path, node.Span.File), func(declared any) bool {
		shape, kind := finding.ShapeOf(declared), node.Resolved().Kind
		// Charts write an empty default in any shape.
		return tmpl.IsTrue(declared) && ((shape == finding.Map) != (kind == source.Map) || (shape == finding.Sequence) != (kind == source.List))
	})
}

// renamed gives an entry another key, or its content to the entry that has that key already.
func renamed(node *source.Node, name string) finding.Fix {
	fix := finding.Fix{Intent: finding.Restoring, Title: "Rename it to " + code(name)}
	switch {
	case node == nil:
	case node.Parent.Get(name) == nil:
		fix.Edits = yamledit.RenameKey(node, name)
	case node.Kind == source.Map:
		fix.Intent = finding.Guessing // they have both keys, so they may mean two things
		fix.Title, fix.Edits = "Move its keys under "+code(name), yamledit.Move(node.Children, node.Parent.Path().With(name))
	}
	return fix
}

func undotted(node *source.Node, steps source.Path) []source.Edit {
	var keys []string
	for i := range steps {
		keys = append(keys, steps[:i+1].Key())
	}
	switch last := len(keys) - 1; {
	case node == nil || slices.Contains(keys, ""):
		return nil
	case node.Parent.Get(keys[0]) == nil:
		if nest := yamledit.Nest([]*source.Node{node}, keys[:last]...); nest != nil {
			return append(nest, yamledit.RenameKey(node, keys[last])...)
		}
	case !strings.Contains(node.Entry().Text(), "\n"):
		if added := yamledit.Add(node.Parent, steps, node.Span.Text()); added != nil {
			return yamledit.WithRemoval(added, yamledit.Remove(node))
		}
	}
	return nil
}

// showRead adds to the trail a place where the chart reads or declares a path.
func (f *finder) showRead(found *finding.Finding, path source.Path) {
	if read, exists := firstWritten(f.Uses().At(path...).Reads()); exists {
		found.Then(read.Span(), "the chart reads %s here", code(path.String()))
	} else if declared := f.Setting(path); declared != nil && !declared.User {
		found.Then(declared.At, "the chart declares %s here", code(path.String()))
	}
}

// firstWritten passes over the reads in strings that tpl runs, whose place is not known without a trace.
func firstWritten(reads []static.Read) (static.Read, bool) {
	for _, read := range reads {
		if read.Expr.Template.File.Role != source.Argument {
			return read, true
		}
	}
	return static.Read{}, false
}

// hint names keys that are like a stray. One that shares most of its name, and its shape, is worth trying.
func (f *finder) hint(found *finding.Finding, setting *evidence.Setting) {
	const telling, shortest = 7, 4
	stem := func(key string) string { return strings.TrimSuffix(strings.ToLower(key), "s") }
	name, parent := stem(setting.Path.Key()), setting.Merged.Parent()
	similar := slices.DeleteFunc(f.KeysAt(parent), func(key string) bool {
		other := stem(key)
		return min(len(name), len(other)) < shortest || !strings.Contains(name, other) && !strings.Contains(other, name)
	})
	if len(similar) == 1 && min(len(name), len(stem(similar[0]))) >= telling && f.fits(setting.Node, parent.With(similar[0])) {
		fix := renamed(setting.Node, similar[0])
		found.Offer(finding.Guess(fix.Title, fix.Edits))
	}
	if len(similar) == 0 {
		for _, place := range f.placesOf(setting.Path.Key()) {
			similar = append(similar, place.String())
		}
	}
	if len(similar) == 0 || len(similar) > 4 {
		found.Message += " Remove it, or look for the chart's name for this setting in its `values.yaml`."
		return
	}
	for i, key := range similar {
		similar[i] = code(key)
	}
	found.Message += " The chart does read " + finding.Join(similar, "and") + "."
}

// misreadAs returns the key, set nowhere, that a template reads in place of a setting's. The chart must declare the
// setting's own key, or else it is the setting that is misspelt.
func (f *finder) misreadAs(setting *evidence.Setting) string {
	parent := setting.Merged.Parent()
	if f.IsOwnDefault(setting) && setting.Scope.Parent != nil {
		return ""
	}
	nearest := finding.Nearest(setting.Path.Key(), f.unsetKeys(parent))
	read, exists := firstWritten(f.Uses().At(parent.With(nearest)...).Reads())
	if !exists || len(f.Uses().Declared(parent.With(nearest), nil)) > 0 {
		return ""
	}
	// A key may also be declared in a comment, or show in the field that the template's line fills.
	documented := read.Span().File.Line(read.Span().Line()).Text()
	if file := f.ScopeOf(setting.Merged).Chart.ValuesFile; file != nil {
		documented += file.Text()
	}
	vouched := strings.Contains(documented, " "+setting.Path.Key()+":") && !strings.Contains(documented, nearest+":")
	if len(f.Uses().Declared(setting.Merged, nil)) == 0 && (!vouched || !read.Span().Editable()) {
		return ""
	}
	return nearest
}

// unsetKeys lists the keys of a map that the chart reads, and nothing sets.
func (f *finder) unsetKeys(parent source.Path) []string {
	unset, known := f.unset[parent.String()]
	if !known {
		unset = slices.DeleteFunc(f.Uses().At(parent...).Keys(), func(key string) bool {
			_, isSet := parent.With(key).In(f.Result.Values)
			return isSet
		})
		f.unset[parent.String()] = unset
	}
	return unset
}

func (f *finder) isMisread(setting *evidence.Setting) bool { return f.misreadAs(setting) != "" }

func (f *finder) misspeltReads() {
	settings := f.Flags()
	for _, document := range slices.Backward(f.documents) {
		if document.Scope != nil && document.Scope.Parent != nil {
			continue
		}
		eachEntry(document, func(document evidence.Document, node *source.Node) {
			if node.Key != nil {
				settings = append(settings, document.Setting(node, node.Path()))
			}
		})
	}
	for _, setting := range settings {
		if misspelt := f.misreadAs(setting); misspelt != "" {
			f.misspeltRead(setting, misspelt)
		}
	}
}

func (f *finder) misspeltRead(setting *evidence.Setting, misspelt string) {
	name, path := setting.Path.Key(), setting.Merged.Parent().With(misspelt)
	reads := f.Uses().At(path...).Reads()
	read, _ := firstWritten(reads)
	own := f.IsOwnDefault(setting)
	// Where the right key is read too, the other may well be a second option, or an older name.
	if f.Uses().At(setting.Merged...).IsRead() {
		renamedOnce := strings.EqualFold(name, misspelt) && !f.Uses().At(path...).Is(static.Printed|static.Encoded)
		if isVariant(name, misspelt) || renamedOnce || !read.Span().Editable() || f.readBeside(reads, setting.Merged) ||
			!own && !f.wasRead(path) {
			return
		}
	}
	if !read.Span().Editable() {
		if !own {
			found := finding.New(finding.MisspeltRead, keyOf(setting), "%s has no effect: the chart declares it, but its template reads %s.",
				code(setting.Name()), code(misspelt))
			f.add(found.Then(read.Span(), "the misspelt read").Offer(f.respelt(setting, misspelt)...))
		}
		return
	}
	found := finding.New(
		finding.MisspeltRead,
		read.Span(),
		"This reads %s, which is set nowhere. Did you mean %s?",
		code(path.String()),
		code(name),
	)
	if found.Then(setting.At, "sets %s", code(setting.Name())); own {
		found.Severity = finding.Info
	}
	fix := finding.Respelling(misspelt, name, "Read "+code(name)+" instead", nil)
	// In `level: {{ .Values.level }}` the field speaks for the read, and the key `levle` may be the typo.
	fix = fix.GuessIf(strings.Contains(" "+read.Span().File.Line(read.Span().Line()).Text(), " "+misspelt+":"))
	for _, read := range reads {
		if read.Span().Editable() {
			fix.Edits = append(fix.Edits, source.Edit{At: read.Span(), Text: strings.Replace(read.Span().Text(), misspelt, name, 1)})
		}
	}
	if !slices.ContainsFunc(f.slips, func(slip Slip) bool { return slip.Cause == found.Cause }) {
		f.add(found.Offer(finding.RestoresOrKeeps(fix)...))
	}
}

// isVariant reports whether two keys differ only as a singular and a plural do, or in their numbers.
func isVariant(a, b string) bool {
	stem := func(key string) string {
		return strings.TrimSuffix(strings.Join(strings.FieldsFunc(key, unicode.IsDigit), ""), "s")
	}
	return stem(a) == stem(b)
}

// readBeside reports whether one line reads both keys, as a fallback does.
func (f *finder) readBeside(reads []static.Read, path source.Path) bool {
	return slices.ContainsFunc(f.Uses().At(path...).Reads(), func(right static.Read) bool {
		return slices.ContainsFunc(reads, func(wrong static.Read) bool {
			return tmpl.ActionAt(wrong.Span().File, wrong.Span().Start).Contains(right.Span())
		})
	})
}

// wasRead reports whether the run itself asked for a path.
func (f *finder) wasRead(path source.Path) bool {
	return slices.ContainsFunc(f.Traced().Run.Reads(), func(read *tmpl.Trace) bool {
		asked, _ := read.Path()
		return asked.Equal(path)
	})
}
