package project

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"leadline/core/internal/parallel"
	"leadline/core/internal/source"
)

// targets lists what is deployed by itself, as far as the index shows, in order of name.
func (x *Index) targets() (targets []Target, spare []string) {
	add := func(name string, kind Kind, phase Phase) {
		if phase == Leaves && kind != File && x.givesResources(name) {
			phase = Printers
		}
		targets = append(targets, Target{Name: name, Kind: kind, Phase: phase, Found: true})
	}
	skip := func(name, why string) {
		targets = append(targets, Target{Name: name, Kind: File, Phase: Leaves, Found: true, Unreadable: why})
	}
	for name, err := range x.unreadable {
		skip(name, "the folder cannot be read: "+reason(err))
	}
	x.readAhead()
	for _, name := range x.documents {
		switch found, why := x.classify(name); {
		case why != "":
			skip(name, why)
		case found == isPatch:
			spare = append(spare, name)
		case found == isResources:
			add(name, File, Written)
		case found == isObjects:
			add(name, File, Leaves)
		}
	}
	for _, dir := range x.kustomizations {
		if !x.taken[dir] && x.isWholeKustomization(dir) {
			add(dir, Kustomization, Leaves)
		}
	}
	for _, name := range x.charts {
		if !x.taken[name] && x.isWholeChart(name) {
			add(name, Chart, Leaves)
		}
	}
	for _, file := range x.looseValues()[""] {
		if len(leaves(file)) > fewSettings && !x.hasValues {
			skip(file.Name, "it sets the keys of several charts, and nothing says which it is for; list it under `targets` in the settings")
		}
	}
	targets = x.withEnvironments(targets)
	slices.SortStableFunc(targets, func(a, b Target) int { return strings.Compare(a.Name, b.Name) })
	return targets, spare
}

// readAhead unpacks the archives and parses the resources on all cores. The files keep that work.
func (x *Index) readAhead() {
	parallel.Map(slices.Concat(x.charts, x.documents), func(name string) bool {
		if x.taken[name] || x.owners[name] {
			return false
		}
		file, err := x.files.File(name)
		return err == nil && (file.IsArchive() && file.Unpack().Err == nil || x.resources.Holds(file.AsYAML()))
	})
}

// content is what a file of YAML or JSON holds.
type content uint8

const (
	isOther content = iota
	isPatch
	isResources
	isObjects
)

// classify says what a file that nothing takes in holds, or why it cannot be checked.
func (x *Index) classify(name string) (_ content, why string) {
	file, err := x.files.File(name)
	if x.taken[name] || errors.Is(err, fs.ErrNotExist) {
		return isOther, ""
	} else if err != nil {
		return isOther, "the file cannot be read: " + reason(err)
	}
	file = file.AsYAML()
	holds := x.resources.Holds(file)
	if why := nearMiss(file, x.owners[path.Dir(name)]); !holds && (why != "" || !isManifest(file)) {
		return isOther, why
	}
	switch mentions := x.resources.Mentions(file.Text()); {
	case x.isSpare(file, holds || mentions):
		return isPatch, ""
	case holds || mentions && file.YAML().Err != nil:
		return isResources, ""
	case file.IsEncrypted():
		return isOther, "SOPS has encrypted it"
	case !x.holdsObjects(file):
		return isOther, "it has braces and is not valid YAML, so it may be another tool's template; name it to check it, or exclude it"
	}
	return isObjects, ""
}

// has reports whether the search came by a file, a chart or a kustomization.
func (x *Index) has(name string) bool {
	return x.owners[name] || x.unreadable[name] != nil || slices.Contains(x.documents, name) || slices.Contains(x.charts, name)
}

func reason(err error) string {
	if failure, isOfPath := errors.AsType[*fs.PathError](err); isOfPath {
		err = failure.Err
	}
	return err.Error()
}

// withEnvironments adds a target for each environment of a chart, and says what speaks against each.
func (x *Index) withEnvironments(targets []Target) (all []Target) {
	var printed strings.Builder
	patterns := x.patternFolders()
	for _, target := range targets {
		if target.Kind == Chart && target.Phase == Printers {
			printed.WriteString(x.templatesOf(target.Name))
		}
	}
	for _, target := range targets {
		if inner, _ := source.Relative(x.top, target.Name); target.Kind == Chart && inner != "." && holdsPath(printed.String(), inner) {
			target.Doubt = MaybeOtherwise
		}
		if target.Unreadable == "" && slices.ContainsFunc(patterns, func(dir string) bool { return strings.HasPrefix(target.Name+"/", dir+"/") }) {
			target.Doubt = IsStarter
			all = append(all, target)
			continue
		}
		all = append(all, x.uses(target)...)
	}
	return all
}

// patternFolders lists those in which a good part of the manifests are another tool's templates. Their other files are
// patterns too, with paths that hold only once they are copied.
func (x *Index) patternFolders() (folders []string) {
	const fewest, share = 3, 5
	all, templates := map[string]int{}, map[string]int{}
	for _, name := range x.documents {
		file, err := x.files.File(name)
		isTemplate := err == nil && isScaffolding(file)
		for dir := path.Dir(name); dir != x.top && dir != path.Dir(dir); dir = path.Dir(dir) {
			if all[dir]++; isTemplate {
				templates[dir]++
			}
		}
	}
	// A folder above one that holds them all says nothing of its other parts.
	above := map[string]bool{}
	for dir, count := range templates {
		above[path.Dir(dir)] = above[path.Dir(dir)] || templates[path.Dir(dir)] == count
	}
	for dir, count := range templates {
		if count >= fewest && count*share >= all[dir] && !above[dir] {
			folders = append(folders, dir)
		}
	}
	return folders
}

// uses gives a chart with each of its environments, and then by itself.
func (x *Index) uses(target Target) (all []Target) {
	if target.Kind != Chart || x.hasValues {
		return []Target{target}
	}
	if strings.Contains(x.templatesOf(target.Name), starterName) || x.chartFile(target.Name, "Chart.yaml").Get("name").Value() == starterName {
		target.Doubt = IsStarter
		return []Target{target}
	}
	environments := x.environments(target.Name)
	for _, environment := range environments {
		one := target
		one.Environment = environment
		all = append(all, one)
	}
	// Where the defaults of an app of apps are whole, they may be its first environment.
	if len(all) > 0 && target.Phase == Printers && !x.hasBlanks(target.Name, environments) {
		target.Doubt = MaybeOtherwise
	} else if len(all) > 0 {
		target.Doubt = HasEnvironments
	}
	return append(all, target)
}

// starterName is what `helm create --starter` replaces with the name of the new chart.
const starterName = "<CHARTNAME>"

// holdsPath reports whether a text sets a `path` to a folder.
func holdsPath(text, dir string) bool {
	for _, quote := range []string{"", `"`, "'"} {
		if written := "path: " + quote + dir + quote; strings.Contains(text, written+"\n") || strings.Contains(text, written+"\r") {
			return true
		}
	}
	return false
}

// holdsObjects takes braces in a resource for a mistake, and in other manifests for another tool's template.
func (x *Index) holdsObjects(file *source.File) bool {
	return isManifest(file) && (x.resources.Mentions(file.Text()) || !isScaffolding(file))
}

// isSpare reports whether a file that nothing takes in is likely a patch, and so no whole object. A resource is often
// applied by hand from beside its kustomization, so one counts only if it lacks what a whole one has.
func (x *Index) isSpare(file *source.File, isResource bool) bool {
	dir := path.Dir(file.Name)
	isBelow := slices.Contains(x.kustomizations, path.Dir(dir))
	switch completeness := x.resources.Completeness(file.Text()); {
	case x.switchedOff[file.Name]:
		return true
	case slices.Contains(x.kustomizations, dir):
		return !isResource
	case isResource && completeness == 1:
		return false
	case x.patches[dir] || isResource && isBelow && completeness == 0:
		return true
	}
	// A patch has the name of the object that it is for.
	title := func(document *source.Node) [2]string {
		return [2]string{fmt.Sprint(document.Get("kind").Value()), fmt.Sprint(document.At("metadata", "name").Value())}
	}
	own := file.YAML().First()
	return own != nil && isBelow && x.reaches(path.Dir(dir), func(name string) bool {
		if _, err := x.files.Confine(x.top, name); err != nil {
			return false
		}
		other, err := x.files.File(name)
		return err == nil && isData(name) && slices.ContainsFunc(other.YAML().Documents, func(document *source.Node) bool { return title(document) == title(own) })
	}, map[string]bool{})
}

// isWholeKustomization leaves out components and templates. Mere braces may be a mistake, so they make no template.
func (x *Index) isWholeKustomization(dir string) bool {
	file := kustomizationIn(x.files, dir)
	isPattern := isScaffolding(file) && (strings.Contains(file.Text(), "{%") || strings.Contains(dir, "{{"))
	return !isPattern && file.YAML().First().Get("kind").Value() != "Component"
}

// isWholeChart leaves out libraries, and archives of something else.
func (x *Index) isWholeChart(name string) bool {
	if archive, err := x.files.File(name); err == nil {
		return slices.ContainsFunc(archive.Unpack().Members, isChartFile)
	}
	return rootOf(x.files, name, "Chart.yaml").Get("type").Value() != "library"
}
