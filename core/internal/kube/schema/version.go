package schema

import (
	"fmt"
	"strconv"
	"strings"
)

// Version is a minor version of Kubernetes 1.
type Version int

// ParseVersion reads "1.33", "v1.33.2" or "v1.30.2-gke.1".
func ParseVersion(text string) (Version, error) {
	rest, isOne := strings.CutPrefix(strings.TrimPrefix(text, "v"), "1.")
	minor, err := strconv.Atoi(rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789"))])
	if !isOne || err != nil {
		return 0, fmt.Errorf("%q is not a Kubernetes version, such as 1.33", text)
	}
	return Version(minor), nil
}

func (v Version) String() string { return "1." + strconv.Itoa(int(v)) }

// Known returns the oldest and the newest version whose fields are known.
func Known() (oldest, newest Version) { return builtIn().oldest, builtIn().newest }

// NearestKnown returns the version whose fields stand for this one's.
func (v Version) NearestKnown() Version {
	oldest, newest := Known()
	return max(oldest, min(v, newest))
}

func (v Version) within(since, until Version) bool { return v >= since && (until == 0 || v <= until) }

// parseRange reads "27-", "-28" or "25-28". An open end is zero.
func parseRange(text string) (since, until Version) {
	first, last, _ := strings.Cut(text, "-")
	return number(first), number(last)
}

func number(text string) Version {
	if text == "" {
		return 0
	}
	minor, _ := strconv.Atoi(text)
	return Version(minor)
}
