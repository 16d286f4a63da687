package appset_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"leadline/core/internal/argo/appset"
)

func FuzzTags(f *testing.F) {
	for _, seed := range []string{"{{a}}-{{ b.c }}", "{{{a}}}", "{{}} {{", "{{\n}}"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		tags, unclosed := appset.Tags(text)
		done := 0
		for _, tag := range tags {
			require.NotContains(t, text[done:tag.Start], "{{")
			require.Equal(t, "{{}}", text[tag.Start:tag.Start+2]+text[tag.End-2:tag.End])
			require.Contains(t, text[tag.Start:tag.End], tag.Name)
			done = tag.End
		}
		if unclosed >= 0 {
			require.NotContains(t, text[unclosed+2:], "}}")
		}
	})
}
