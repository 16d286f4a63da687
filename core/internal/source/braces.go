package source

import (
	"fmt"
	"strings"
)

// maxAlternatives bounds a glob, since doublestar tries each in turn.
const maxAlternatives = 1000

// CheckBraces refuses a glob that would take too long to match.
func CheckBraces(glob string) error {
	count := 1.0
	for _, group := range strings.Split(glob, "{")[1:] {
		count *= float64(1 + strings.Count(group, ","))
	}
	if count > maxAlternatives {
		return fmt.Errorf("the braces of a glob multiply past the limit of %d alternatives", maxAlternatives)
	}
	return nil
}
