//go:build !nokustomize

package explore

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"leadline/core/internal/diagnose/chart"
	"leadline/core/internal/source"
	"leadline/core/internal/tmpl"
)

// wish is what a value should be for a condition to turn out the other way.
type wish struct {
	holds func(value any) bool
	// constants are those that the value has been compared with on the way.
	constants []any
	// anyShape is set where a template asks for its type, and isVersion where it asks how old it is.
	anyShape, isVersion bool
}

func truth(wanted bool) wish {
	return wish{holds: func(value any) bool { return tmpl.IsTrue(value) == wanted }}
}

// solver follows a traced value back to the data, and proposes settings there. Only a run shows whether one works.
type solver struct {
	*sampler
	world  world
	visits int
	found  []setting
}

const (
	mostVisits    = 300
	mostSolutions = 4
)

// solve gives settings of which each may grant a wish, or bring it one step nearer.
func (s *sampler) solve(in world, value *tmpl.Trace, wanted wish) []setting {
	solving := solver{sampler: s, world: in}
	solving.follow(value, wanted)
	return solving.found
}

func (s *solver) follow(value *tmpl.Trace, wanted wish) {
	if s.visits++; value == nil || s.visits > mostVisits || len(s.found) >= mostSolutions {
		return
	}
	switch paths := places(value, 0); {
	case value.Function != "":
		s.call(value, wanted)
	case len(paths) > 0:
		for _, path := range paths {
			s.set(path, value.Value, wanted)
		}
	case len(value.Guards())+len(value.Segments()) > 0:
		s.text(value, wanted)
	case value.Site.Guard != nil && value.Site.Statement.Kind == tmpl.Declare && value.Site.Statement.Value.Assigns:
		s.flip(value.Site.Guard)
	}
}

func (s *solver) flip(guard *tmpl.Guard) { s.follow(guard.Value, truth(guard.InElse)) }

// places lists the paths of the values at which a value is, or would be if it were set.
func places(value *tmpl.Trace, depth int) (paths []source.Path) {
	const deepest = 12
	if value == nil || depth > deepest {
		return nil
	}
	if path, isData := value.Place(); isData {
		return []source.Path{path}
	}
	if holder, step := value.Holder(); holder != nil {
		for _, path := range places(holder, depth+1) {
			paths = append(paths, path.With(step))
		}
		return paths
	}
	switch strings.TrimPrefix(strings.ToLower(value.Function), "must") {
	case "default", "coalesce", "deepcopy", "merge", "mergeoverwrite", "omit", "pick", "required", "or", "dig", "unset",
		"fromyaml", "toyaml", "fromjson", "tojson", "asmap":
		for _, arg := range slices.Backward(value.Args) {
			paths = append(paths, places(arg, depth+1)...)
		}
	}
	for _, segment := range value.Segments() {
		paths = append(paths, places(segment.Value, depth+1)...)
	}
	return paths
}

func (s *solver) set(path source.Path, now any, wanted wish) {
	if len(path) == 0 || slices.ContainsFunc(path, chart.IsContextKey) {
		return
	}
	declared := s.schema.at(path)
	fitting := func(samples []sample) []sample {
		return slices.DeleteFunc(slices.Clone(samples), func(one sample) bool {
			return isSame(one.value, now) || !declared.admits(one.value) || !wanted.holds(one.value)
		})
	}
	likely := fitting(s.likely(path))
	if len(likely) == 0 && wanted.anyShape {
		likely = fitting(s.possible(path))
	}
	// A word that the chart knows comes before one of ours.
	var named []any
	if own := slices.Concat(declared.choices(), asData(s.At(path...).Compared())); len(wanted.constants) > 0 && !wanted.anyShape && (len(own) > 0 || len(likely) == 0 || tmpl.IsTrue(now)) {
		named = slices.Concat(wanted.constants, own)
	}
	isFit := func(value any) bool { return len(fitting([]sample{{value: value}})) > 0 }
	word := slices.IndexFunc(named, func(value any) bool {
		return (tmpl.IsTrue(value) || value == 0.0) && isOfType(value, now) && isFit(value)
	})
	switch empty := emptyLike(now); {
	case word >= 0 && wanted.isVersion:
		s.propose(setting{path: path, value: named[word], basis: unlikely})
	case word >= 0:
		s.propose(setting{path: path, value: named[word], basis: chosen})
	case len(likely) > 0:
		s.propose(setting{path: path, value: likely[0].value, others: likely[1:], basis: likely[0].basis()})
	case empty == false && isFit(empty):
		s.propose(setting{path: path, value: empty, basis: chosen})
	case empty != nil && isFit(empty):
		s.propose(setting{path: path, value: empty, basis: emptied})
	case isFit(nil):
		s.propose(setting{path: path, basis: unlikely})
	}
}

func (s sample) basis() basis {
	switch {
	case s.value == true:
		return chosen
	case s.isGuess:
		return guessed
	}
	return invented
}

func (s *solver) propose(found setting) {
	_, possible := s.world.with(found)
	if possible && !slices.ContainsFunc(s.found, func(other setting) bool { return other.path.Equal(found.path) }) {
		s.found = append(s.found, found)
	}
}

// isOfType reports whether a constant could stand where a value does now.
func isOfType(constant, now any) bool {
	return now == nil && shapeOf(constant) == scalar || fmt.Sprintf("%T", constant) == fmt.Sprintf("%T", now)
}

func emptyLike(value any) any {
	switch value.(type) {
	case bool:
		return false
	case string:
		return ""
	case float64:
		return 0.0
	case []any:
		return []any{}
	}
	return nil
}

// asData gives the values that constants suggest: a number as YAML has it, with its neighbours, and a list's items.
func asData(constants []any) (values []any) {
	for _, constant := range constants {
		switch constant := constant.(type) {
		case int:
			values = append(values, asData([]any{float64(constant)})...)
		case int64:
			values = append(values, asData([]any{float64(constant)})...)
		case float64:
			values = append(values, constant, constant+1, max(0, constant-1))
		case bool:
			values = append(values, constant, !constant)
		case string:
			if values = append(values, constant); constant == "true" || constant == "false" {
				values = append(values, true, false)
			}
		case []any:
			values = append(values, asData(constant)...)
		}
	}
	return values
}

// call wishes of each argument in turn that the function gives what is wanted.
func (s *solver) call(call *tmpl.Trace, wanted wish) {
	switch name := strings.TrimPrefix(strings.ToLower(call.Function), "must"); name {
	case "haskey":
		s.key(call, wanted)
		return
	case "dig", "deepcopy", "merge", "mergeoverwrite", "fromyaml", "fromyamlarray", "fromjson", "toyaml", "tojson":
		for _, arg := range slices.Backward(call.Args) {
			s.follow(arg, wanted)
		}
		return
	case "kindis", "kindof", "typeis", "typeislike", "typeof":
		wanted.anyShape = true
	case "semvercompare":
		wanted.constants, wanted.isVersion = versionsAround(fmt.Sprint(call.Args[0].Data())), true
	}
	// A string of the values is no constant: it may be a secret, which a trigger would then repeat.
	args, constants := make([]any, len(call.Args)), make([]any, len(call.Args))
	for i, arg := range call.Args {
		args[i] = arg.Data()
		if _, isText := args[i].(string); !isText && shapeOf(args[i]) == scalar || len(arg.Sources()) == 0 {
			constants[i] = args[i]
		}
	}
	for i, arg := range call.Args {
		inner := wanted
		switch _, isTest := call.Value.(bool); {
		case call.Function == "has" && i == 1 && constants[0] != nil:
			inner.constants = []any{[]any{constants[0]}}
		case slices.Contains([]string{"and", "or", "default", "coalesce", "ternary", "semverCompare"}, call.Function):
		case isTest || call.Function == "regexFind":
			inner.constants = asData(slices.Delete(slices.Clone(constants), i, i+1))
		}
		inner.holds = func(value any) bool {
			result, possible := call.Redo(slices.Replace(slices.Clone(args), i, i+1, value))
			return possible && wanted.holds(result)
		}
		s.follow(arg, inner)
	}
}

var versionPattern = source.Pattern(`(v?\d+)\.(\d+)`)

// versionsAround gives versions just before and after the one in a constraint, and far from it.
func versionsAround(constraint string) (versions []any) {
	if parts := versionPattern().FindStringSubmatch(constraint); parts != nil {
		minor, _ := strconv.Atoi(parts[2])
		versions = []any{fmt.Sprintf("%s.%d.0", parts[1], max(0, minor-1)), fmt.Sprintf("%s.%d.0", parts[1], minor), fmt.Sprintf("%s.%d.0", parts[1], minor+1)}
	}
	return append(versions, "0.1.0", "99.0.0")
}

func (s *solver) key(hasKey *tmpl.Trace, wanted wish) {
	for _, path := range places(hasKey.Args[0], 0) {
		path = path.With(hasKey.Args[1].Data())
		if hasKey.Value == true {
			s.propose(setting{path: path, basis: unlikely})
		} else if wanted.holds(true) {
			s.set(path, nil, truth(true))
		}
	}
}

// text follows what an included template printed: to each value in it, and to the branches that it took, the last first.
func (s *solver) text(printed *tmpl.Trace, wanted wish) {
	whole, _ := printed.Text()
	start := 0
	for _, segment := range printed.Segments() {
		before, after := whole[:start], whole[segment.End:]
		inner := wanted
		inner.holds = func(value any) bool { return value != nil && wanted.holds(before+fmt.Sprint(value)+after) }
		s.follow(segment.Value, inner)
		start = segment.End
	}
	// No branch makes a helper with text of its own print nothing.
	if slices.ContainsFunc(printed.Segments(), isSteady) && wanted.holds("") {
		return
	}
	for _, guard := range slices.Backward(printed.Guards()) {
		s.flip(guard)
	}
}

// isSteady reports whether a statement prints some text on every way through its template.
func isSteady(segment tmpl.Segment) bool {
	statement := segment.Site.Statement
	return statement.Parent == nil && statement.Kind == tmpl.Text && strings.TrimSpace(statement.Text) != ""
}
