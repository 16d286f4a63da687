package flux_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"leadline/core/internal/flux"
)

func FuzzSubstitution(f *testing.F) {
	for _, seed := range []string{"a: ${a}-${b:=${c}}", "$${a} ${ a }", "${a//x/${a//x/${a}}}", "${a##*x} ${a:1:-9}", "${a\n}"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		done := 0
		for _, use := range flux.Uses(text) {
			require.True(t, use.Start >= done && strings.HasPrefix(text[use.Start:], use.Text))
			require.Contains(t, use.Text, use.Intended())
			done = use.Start + len(use.Text)
		}
		valueOf := func(string) string { return strings.Repeat("x", 300) }
		if new(flux.Budget).Spend(text, valueOf) == nil {
			result, _ := flux.Substitute(text, valueOf)
			require.LessOrEqual(t, len(result), len(text)+8<<20)
		}
	})
}

func TestATextWithManyVariablesIsSubstitutedWhole(t *testing.T) {
	result, err := flux.Substitute(strings.Repeat("$$${a} $${a} ${b:=${a}}\n", 1000), func(name string) string { return map[string]string{"a": "x"}[name] })
	require.NoError(t, err)
	require.Equal(t, strings.Repeat("$x ${a} x\n", 1000), result)
}
