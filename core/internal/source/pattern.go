package source

import (
	"regexp"
	"sync"
)

// Pattern compiles a regular expression at its first use, so that start-up does no work.
func Pattern(text string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(text) })
}
