package mask

import (
	"path"
	"slices"
	"strings"

	"leadline/core/internal/finding"
	"leadline/core/internal/parallel"
	"leadline/core/internal/source"
)

// Inputs are where the secrets of a request come from.
type Inputs struct {
	Files *source.Workspace
	// Baseline names a file that holds no settings, and may be huge.
	Baseline string
	// The flags of helm template.
	ValueFiles, Set, SetString, SetJSON, SetFile, SetLiteral []string
	// Copied visits the values that a controller has taken out of Secrets, each with the word that it is a part of.
	Copied func(visit func(key, value, word string))
}

// For returns a Masker that knows the secrets of a request. It reads them only once there is something to show.
func For(inputs ...Inputs) *Masker {
	m := New()
	for _, one := range inputs {
		m.later(func() { m.learnInputs(one) })
	}
	return m
}

func (m *Masker) learnInputs(in Inputs) {
	if in.Copied != nil {
		in.Copied(m.known.learnCopy)
	}
	loaded := slices.DeleteFunc(in.Files.Loaded(), func(file *source.File) bool { return file.Name == in.Baseline })
	for _, found := range parallel.Map(withMembers(loaded), destinationsOf) {
		m.destined.add(found)
	}
	settings := slices.DeleteFunc(loaded, func(file *source.File) bool {
		return !holdsSettings(file.Name) && !slices.Contains(in.ValueFiles, file.Name)
	})
	parallel.Map(slices.DeleteFunc(slices.Clone(settings), (*source.File).IsArchive), surveyOf)
	for _, file := range settings {
		m.Learn(file)
		m.known.values.noteGenerators(in.Files, file)
	}
	// One text, because a variable's name and its value may come in separate flags.
	m.Learn(source.NewFile("--set", strings.Join(slices.Concat(in.Set, in.SetString, in.SetJSON), "\n"), source.Argument))
	for _, flag := range in.SetLiteral {
		key, text, _ := strings.Cut(flag, "=")
		m.LearnSetting(key, text)
	}
	for assignment := range strings.SplitSeq(strings.Join(in.SetFile, ","), ",") {
		if key, name, assigns := strings.Cut(assignment, "="); assigns {
			if file, err := in.Files.File(name); err == nil {
				m.LearnSetting(key, file.Text())
			}
		}
	}
}

// holdsSettings passes over what is large and holds no secrets. A file that a finding quotes is read all the same.
func holdsSettings(name string) bool {
	folders := strings.Split(path.Dir(name), "/")
	return slices.Contains([]string{".yaml", ".yml", ".json", ".env", ""}, path.Ext(name)) && path.Base(name) != "values.schema.json" &&
		!slices.ContainsFunc(folders, func(folder string) bool { return folder == "templates" || folder == "crds" || folder == ".git" })
}

// LearnFindings reads every file that findings quote. Call it before any of them is shown.
func (m *Masker) LearnFindings(findings []*finding.Finding) {
	if m == nil {
		return
	}
	for _, found := range findings {
		m.Learn(found.Cause.File, found.Cause.Outermost().File)
		m.LearnSteps(found.Trail)
		trail := make([]source.Span, len(found.Trail))
		for i, step := range found.Trail {
			trail[i] = step.At.Outermost()
		}
		m.learnTrail(found.Cause.Outermost(), trail)
	}
}

// LearnSteps reads the files of a trail.
func (m *Masker) LearnSteps(steps []finding.Step) {
	for _, step := range steps {
		m.Learn(step.At.File, step.At.Outermost().File)
	}
}

// LearnEdits reads files as they are before and after edits, which may be what puts a value under its key.
func (m *Masker) LearnEdits(edits []source.Edit) {
	if m == nil {
		return
	}
	done := map[*source.File]bool{}
	for _, edit := range edits {
		if file := edit.At.File; !done[file] {
			done[file] = true
			_, after := Edited(file, edits)
			m.Learn(file, after.File)
		}
	}
}

// Arguments masks a message that may quote the arguments of a command.
func Arguments(message string, arguments []string) string {
	m := New()
	// The shell splits a password at a space, and the rest is taken for a target.
	settings := slices.DeleteFunc(slices.Clone(arguments), func(argument string) bool {
		return !strings.Contains(argument, "=") && (!looksChosen(argument) || looksLikeName(argument))
	})
	m.Learn(source.NewFile("--set", strings.Join(settings, "\n"), source.Argument), source.NewFile("", strings.Join(arguments, " "), source.Argument))
	return m.Sentence(message)
}
