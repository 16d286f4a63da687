package finding

import "strings"

// Nearest returns the one name that word is most likely a misspelling of. It returns "" if none is close, and on a
// tie, since a hint may become an edit.
func Nearest(word string, names []string) string {
	folded := fold(word)
	best, least, tied := "", 2*allowedEdits(folded)+2, false
	for _, name := range names {
		if name == word || name == best {
			continue
		}
		// Case and separators cost less than any other edit.
		cost := 1
		if other := fold(name); other != folded {
			cost = 2 * editDistance(folded, other, least/2)
		}
		if cost < least {
			best, least, tied = name, cost, false
		} else if cost == least {
			tied = true
		}
	}
	if tied {
		return ""
	}
	return best
}

func fold(word string) string {
	return strings.Map(func(char rune) rune {
		if char == '_' || char == '-' {
			return -1
		}
		return char
	}, strings.ToLower(word))
}

func allowedEdits(word string) int {
	switch {
	case len(word) < 3:
		return 0
	case len(word) < 8:
		return 1
	}
	return 2
}

// editDistance counts insertions, deletions, replacements and swaps of neighbours. It gives up above most.
func editDistance(a, b string, most int) int {
	if len(a)-len(b) > most || len(b)-len(a) > most || len(a) > 256 {
		return most + 1
	}
	before, previous, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := 1; i <= len(a); i++ {
		before, previous, row = previous, row, before
		row[0] = i
		for j := 1; j <= len(b); j++ {
			replace := previous[j-1]
			if a[i-1] != b[j-1] {
				replace++
			}
			row[j] = min(replace, previous[j]+1, row[j-1]+1)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], before[j-2]+1)
			}
		}
	}
	return row[len(b)]
}
