//go:build !nokustomize

package upgrade

import (
	"slices"
	"strings"

	"leadline/core/internal/source"
)

var word = source.Pattern(`[A-Z]+[a-z0-9]*|[a-z0-9]+`)

// words takes a name apart, so that `httpListenPorts` and `http_listen_port` are the same.
func words(name string) (all []string) {
	for _, one := range word().FindAllString(name, -1) {
		if one = strings.ToLower(one); len(one) > len("tls") {
			one = strings.TrimSuffix(strings.TrimSuffix(one, "s"), "e")
		}
		all = append(all, one)
	}
	return all
}

// overlap is the share of their words that two names have in common. One word may be the start of another.
func overlap(a, b []string) float64 {
	if strings.Join(a, "") == strings.Join(b, "") {
		return 1
	}
	shared := 0
	for _, sides := range [][2][]string{{a, b}, {b, a}} {
		for _, one := range sides[0] {
			if slices.ContainsFunc(sides[1], func(other string) bool {
				return one == other || min(len(one), len(other)) >= len("env") && (strings.HasPrefix(one, other) || strings.HasPrefix(other, one))
			}) {
				shared++
			}
		}
	}
	return float64(shared) / float64(len(a)+len(b))
}

// name holds the words of a path, and those of its last key.
type name struct{ all, last []string }

func nameOfPath(path source.Path) name {
	// Every feature has such a key, so it is the map around it that tells.
	if len(path) > 1 && slices.Contains([]string{"enabled", "enable", "create"}, path.Key()) {
		path = path.Parent()
	}
	return name{words(path.String()), words(path.Key())}
}

// likeness, from 0 to 1, orders the places that are tried. Only a run shows that one is right.
func (n name) likeness(other name) float64 {
	return 0.4*overlap(n.last, other.last) + 0.6*overlap(n.all, other.all)
}

// The degrees of likeness.
const (
	related = 0.3
	alike   = 0.6
)
