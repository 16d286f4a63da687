package flux

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fluxcd/pkg/envsubst/parse"
)

// Limits on the substitution of one Kustomization. The library cannot be stopped, so they are checked before it starts.
const (
	maxGrowth = 8 << 20
	// maxSteps is for trimming, which tries its pattern on each start of a value.
	maxSteps = 200_000_000
)

// Budget counts what the substitutions of one Kustomization may have taken.
type Budget struct {
	growth, steps float64
}

// Spend counts the substitution in a text. A text that the library cannot read costs nothing.
func (b *Budget) Spend(text string, valueOf func(name string) string) error {
	if strings.Count(text, "${") > maxUses {
		return fmt.Errorf("has more than the limit of %d variables", maxUses)
	}
	for _, piece := range pieces(text) {
		if tree, err := parse.Parse(piece); err == nil {
			b.sizeOf(tree.Root, valueOf)
		}
	}
	switch {
	case b.growth > maxGrowth:
		return fmt.Errorf("adds more than the limit of %d MiB", maxGrowth>>20)
	case b.steps > maxSteps:
		return fmt.Errorf("takes more than the limit of %d million steps", maxSteps/1_000_000)
	}
	return nil
}

// IsSpent reports whether a text has gone past a limit for all that follow.
func (b *Budget) IsSpent() bool { return b.growth > maxGrowth || b.steps > maxSteps }

// sizeOf returns the most bytes that a part of a text can come to.
func (b *Budget) sizeOf(node parse.Node, valueOf func(name string) string) (size float64) {
	switch node := node.(type) {
	case *parse.TextNode:
		return float64(len(node.Value))
	case *parse.ListNode:
		for _, part := range node.Nodes {
			size += b.sizeOf(part, valueOf)
		}
	case *parse.FuncNode:
		value, arguments := float64(len(valueOf(node.Param))), 0.0
		for _, argument := range node.Args {
			arguments += b.sizeOf(argument, valueOf)
		}
		switch size = value + arguments; node.Name {
		case "//":
			size += value * arguments
		case "#", "##", "%", "%%":
			if b.steps += value * arguments; slices.ContainsFunc(node.Args, mayHaveStar) {
				b.steps += value * value * arguments / 2
			}
		}
		size = min(size, maxGrowth+1)
		b.growth += size
	}
	return size
}

func mayHaveStar(pattern parse.Node) bool {
	text, isText := pattern.(*parse.TextNode)
	return !isText || strings.Contains(text.Value, "*")
}
