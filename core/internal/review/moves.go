package review

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"leadline/core/internal/deploy"
	"leadline/core/internal/finding"
	"leadline/core/internal/objdiff"
)

// renamed is the least likeness of a folder to its earlier self. As for git, it is half.
const renamed = 0.5

// wording is the set of words in some files.
type wording map[string]bool

func (w wording) add(mark, text string) wording {
	for word := range strings.FieldsFuncSeq(text, func(char rune) bool { return !unicode.IsLetter(char) && !unicode.IsDigit(char) }) {
		w[mark+word] = true
	}
	return w
}

func (w wording) likeness(other wording) float64 {
	shared := 0
	for word := range w {
		if other[word] {
			shared++
		}
	}
	return float64(2*shared) / float64(max(1, len(w)+len(other)))
}

// wordingOf reads those of some files that the other state lacks.
func (s *State) wordingOf(names []string, other *State) wording {
	words := wording{}
	for _, name := range names {
		if file := s.file(name); file != nil && !file.IsArchive() && other.file(name) == nil {
			words.add("", file.Text())
		}
	}
	return words
}

// stray is a deployment whose route only one state has.
type stray struct {
	*deploy.Deployment
	words wording
	// marks are what it keeps when it moves: a resource its name, and any other its objects.
	marks []string
}

func (s *State) strays(other *State) (all []*stray) {
	for one := range s.Result.Each() {
		if other.routes[s.alike(one.Route)] != nil || !one.Target.IsDeployed() {
			continue
		}
		made := &stray{Deployment: one, words: s.wordingOf(s.inputsOf(one).files, other).add("/", one.Route)}
		if one.Resource != nil {
			made.words, made.marks = made.words.add("", one.Document().Text()), []string{one.Owner().Kind + " " + one.Owner().Name}
		} else {
			for _, object := range s.Session.Decode(one.Documents, objdiff.Owner{}) {
				made.marks = append(made.marks, one.Target.Kind+" "+object.Namespace()+" "+object.Title())
			}
		}
		all = append(all, made)
	}
	return all
}

// findMoves pairs the deployments that have come with those that have gone, the most alike first, since environments
// often have the same objects. A file may be split into several.
func (p *Pair) findMoves() map[string]*deploy.Deployment {
	type move struct {
		from, to *stray
		likeness float64
	}
	gone := map[string][]*stray{}
	for _, one := range p.Before.strays(p.After) {
		for _, mark := range one.marks {
			gone[mark] = append(gone[mark], one)
		}
	}
	if len(gone) == 0 {
		return nil
	}
	var possible []move
	for _, to := range p.After.strays(p.Before) {
		met := map[*stray]bool{}
		for _, mark := range to.marks {
			for _, from := range gone[mark] {
				if !met[from] {
					met[from], possible = true, append(possible, move{from, to, from.words.likeness(to.words)})
				}
			}
		}
	}
	slices.SortStableFunc(possible, func(a, b move) int { return cmp.Compare(b.likeness, a.likeness) })
	moves, taken := map[string]*deploy.Deployment{}, map[*stray]bool{}
	for _, one := range possible {
		if moves[one.to.Route] == nil && !taken[one.from] && (one.likeness >= renamed || !isFolder(one.to.Deployment)) {
			moves[one.to.Route], taken[one.from] = one.from.Deployment, one.from.Owner().Kind != "file"
		}
	}
	return moves
}

func isFolder(one *deploy.Deployment) bool { return one.Resource == nil && one.Target.Kind != "file" }

// tellOfMove says what the refused updates of a renamed folder rest on, since no file names its cluster.
func (p *Pair) tellOfMove(route string, findings []*finding.Finding) []*finding.Finding {
	earlier := cmp.Or(p.moves[route], p.Before.routes[route])
	for _, found := range findings {
		if found.Change != nil && earlier != nil && earlier.Route != route && isFolder(earlier) {
			found.Message += " This holds if " + finding.Code(route) + " goes to the cluster that " + finding.Code(earlier.Route) + " went to."
		}
	}
	return findings
}

// followRenames gives the earlier request the names that its targets had then.
func followRenames(before, after *deploy.Session) {
	old, now, request := &State{Session: before}, &State{Session: after}, &before.Request
	for _, target := range slices.Clone(request.Targets) {
		if exists(before, target) {
			continue
		}
		if was := old.earlierName(now, target); was != "" {
			for _, names := range []*[]string{&request.Targets, &request.ValueFiles} {
				*names = slices.Clone(*names)
				for i, name := range *names {
					(*names)[i] = replaceStart(name, target, was)
				}
			}
		}
	}
}

// earlierName gives the folder or file that the later state lacks, and that is most like one which only it has, or "".
func (s *State) earlierName(later *State, target string) (best string) {
	isFile, asked := later.Session.Files.IsFile(target), s.Session.Request.Targets
	gone := map[string][]string{}
	for _, name := range s.below(s.Session.Home()) {
		for at := s.local(name); at != path.Dir(at) && !exists(later.Session, at); at = path.Dir(at) {
			if (at == s.local(name)) == isFile && !slices.Contains(asked, at) {
				gone[at] = append(gone[at], name)
			}
		}
	}
	own, most := []string{later.nameOf(target)}, renamed
	if !isFile {
		own = later.below(target)
	}
	// The paths within a folder tell it from one above or below it.
	wordsAt := func(state, other *State, top string, names []string) wording {
		words := state.wordingOf(names, other).add("/", top)
		for _, name := range names {
			words["//"+strings.TrimPrefix(state.local(name), top)] = true
		}
		return words
	}
	words := wordsAt(later, s, target, own)
	for _, name := range slices.Sorted(maps.Keys(gone)) {
		if likeness := wordsAt(s, later, name, gone[name]).likeness(words); likeness >= most {
			best, most = name, likeness
		}
	}
	return best
}
