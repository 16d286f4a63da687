//go:build !nokustomize

package explore

import (
	"maps"
	"slices"

	"leadline/core/internal/source"
	"leadline/core/internal/tmpl"
	"leadline/core/internal/tmpl/static"
)

// goal is something to see a template do: take a branch, or print some sample of a value.
type goal struct {
	branch
	sample string
}

// probe is a world that may meet a goal. Known are the signs of the world that it was made from.
type probe struct {
	template string
	goal     goal
	// change names the last setting, which is what the goal needs.
	change string
	world  world
	known  []sign
}

// probes gives the worlds that differ from a run's in one setting, for the goals that are still open.
func (r *runner) probes(made *run, isOpen func(goal) bool) (found []probe) {
	const mostInstances = 2
	add := func(wanted goal, settings ...setting) {
		for _, one := range settings {
			if changed, possible := made.world.with(one); possible {
				found = append(found, probe{r.template, wanted, name([]setting{one}), changed, made.signs})
			}
		}
	}
	if made.Result.Run == nil {
		return nil
	}
	met := map[goal]int{}
	for _, guard := range made.Result.Run.Guards() {
		wanted := goal{branch: branch{guard.Site.Statement, !guard.InElse}}
		if r.reached[wanted.branch] || met[wanted] == mostInstances || !isOpen(wanted) {
			continue
		}
		// Few users take a default away for the sake of an else that is not there.
		solutions := slices.DeleteFunc(r.solve(made.world, guard.Value, truth(guard.InElse)), func(one setting) bool {
			return (one.basis == emptied || one.basis == unlikely) && !wanted.isWritten()
		})
		if add(wanted, solutions...); len(solutions) > 0 {
			met[wanted]++
		}
	}
	r.sampleProbes(made, func(wanted goal, settings func() []setting) {
		if met[wanted]++; met[wanted] == 1 && isOpen(wanted) {
			add(wanted, settings()...)
		}
	})
	if alone := made.world.alone(); alone != nil {
		wanted := goal{sample: "alone " + alone[len(alone)-1].path.String()}
		found = append(found, probe{r.template, wanted, wanted.sample, alone, made.signs})
	}
	return found
}

func (r *runner) sampleProbes(made *run, add func(goal, func() []setting)) {
	for _, read := range made.reads() {
		path, _ := read.Place()
		add(goal{sample: path.String()}, func() []setting {
			if _, isText := read.Value.(string); (read.Value == nil || isText) && made.world.holding(path) < 0 {
				if quoted := remember(r.sampler, "awkward", path, func() []setting { return r.awkward(path, nil) }); quoted != nil && r.isOffered(path, made.world) {
					return quoted
				}
			}
			return r.filled(read, made.world)
		})
		if entries, _ := read.Value.(map[string]any); len(entries) > 0 && read.Site.Statement.Kind == tmpl.Range && made.world.holding(path) < 0 {
			add(goal{sample: "quoted " + path.String()}, func() []setting { return r.awkward(path.With(words[0]), path) })
		}
	}
	for _, one := range made.world {
		if one.isSample() {
			add(goal{sample: "quoted " + one.path.String()}, func() []setting { return r.awkwardLeaf(one) })
		}
	}
}

// alone gives the world without the other maps and lists that it took to reach its last one, which may be lost without
// them. It is nil if there are none.
func (w world) alone() world {
	isFilled := func(one setting) bool { return one.isSample() && shapeOf(one.value) != scalar }
	if len(w) == 0 || !isFilled(w[len(w)-1]) {
		return nil
	}
	last, rest := w[len(w)-1], w
	for _, one := range w {
		if isFilled(one) && !last.path.HasPrefix(one.path) {
			rest = rest.without(one.path)
		}
	}
	if len(rest) == len(w) || len(rest) == 0 {
		return nil
	}
	return rest
}

// filled gives a sample for a map or a list that is printed with no branch of its own, and is empty or of one entry.
func (r *runner) filled(read *tmpl.Trace, in world) []setting {
	path, _ := read.Place()
	entries, _ := read.Value.(map[string]any)
	items, _ := read.Value.([]any)
	isSparse := !tmpl.IsTrue(read.Value) || (len(entries) == 1 || len(items) == 1) && in.holding(path) < 0
	isPrinted := func() bool { return r.At(path...).Is(static.Encoded | static.Spliced) }
	if !isSparse || read.Value == false || !remember(r.sampler, "printed", path, isPrinted) || !r.isOffered(path, in) {
		return nil
	}
	if len(entries)+len(items) == 1 {
		return r.second(path, read.Value)
	}
	return r.solve(in, read, truth(true))
}

// second adds an entry or an item to the only one. It repeats nothing of that, which may be the person's secret.
func (r *runner) second(path source.Path, only any) []setting {
	made := r.collection(r.clues(r.At(path...)), shapeOf(only), 0, 0, 0)
	if made.isGuess {
		return nil
	}
	if items, isList := made.value.([]any); isList {
		return []setting{{path: path.With(1), value: items[1], basis: invented}}
	}
	entries := made.value.(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if _, isTaken := only.(map[string]any)[key]; !isTaken {
			return []setting{{path: path.With(key), value: entries[key], basis: invented}}
		}
	}
	return nil
}
