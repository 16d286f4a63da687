package tmpl_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"leadline/core/internal/tmpl"
)

func FuzzAgainstTextTemplate(f *testing.F) {
	fresh := func(seed uint64) *generator {
		return &generator{Rand: rand.New(rand.NewPCG(seed, 1)), variables: []string{"$"}}
	}
	for seed := range uint64(40) {
		f.Add(fresh(seed).block(2)+`{{ define "inner" }}{{ .a }}{{ end }}`, seed)
	}
	unrepeatable := regexp.MustCompile(`rand|now|ago|[dD]ate|duration|uuid|shuffle|gen[A-Z]|crypt|passwd|%p`)
	f.Fuzz(func(t *testing.T, text string, seed uint64) {
		if unrepeatable.MatchString(text) {
			t.Skip()
		}
		_, got := evaluate(text, tmpl.Options{MissingKey: tmpl.MissingZero, Trace: seed%2 == 0}, fresh(seed).context())
		if got.Err != nil && got.Err.Kind == tmpl.Limit {
			t.Skip() // text/template would not end
		}
		want, err := reference(text, "zero", fresh(seed).context())
		switch {
		case strings.Contains(want+fmt.Sprint(err), "0x"):
			t.Skip() // addresses differ
		case err != nil:
			require.NotNil(t, got.Err, "want %v", err)
			require.Equal(t, err.Error(), got.Err.Error())
			require.False(t, got.Err.Span().IsZero())
		default:
			require.Nil(t, got.Err)
			require.Equal(t, want, got.Text)
		}
	})
}
