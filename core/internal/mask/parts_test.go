package mask_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"leadline/core/internal/mask"
	"leadline/core/internal/source"
)

func TestAnEditedDocumentIsMaskedAsItsWholeFileIs(t *testing.T) {
	const other = "apiVersion: v1\nkind: ConfigMap\ndata:\n  level: info\n"
	others, keys := strings.Repeat(other+"---\n", 20), strings.Repeat("b: c\n", 20)
	for name, test := range map[string]struct {
		text, old, now, shown string
	}{
		"a kind":                  {text: "kind: Secrte\ndata:\n  a: lantern\n", old: "Secrte", now: "Secret", shown: "  a: *******\n"},
		"a separator that is cut": {text: "kind: Secret\n---\ndata:\n  a: lantern\n", old: "---\ndata", now: "data", shown: "  a: *******\n"},
		"a separator at the end":  {text: "kind: Secret\n---\ndata:\n  a: lantern\n", old: "Secret\n---\n", now: "Secret\n", shown: "  a: *******\n"},
		"an alias":                {text: "a: &own lantern\n---\nword: *own\n", old: "word", now: "password", shown: "a: &own *******\n"},
		"an anchor":               {text: "a: &own lanterm\n" + strings.Repeat("---\nb: c\n", 9) + "password: *own\n", old: "term", now: "tern", shown: "a: &own *******\n"},
		"a kind after many keys":  {text: "data:\n  d: lantern\n" + keys + "kind: Secret\n" + keys, old: "  d:", now: "  a:", shown: "  a: *******\n"},
		"a key far above":         {text: "password:\n" + strings.Repeat("- other\n", 20) + "- lanterm\n", old: "term", now: "tern", shown: "- *******\n"},
	} {
		t.Run(name, func(t *testing.T) {
			file := source.NewFile("all.yaml", others+test.text+"---\n"+others, source.Written)
			start := strings.LastIndex(file.Text(), test.old)
			edits := file.Span(start, start+len(test.old)).Replace(test.now)
			before, after := mask.Edited(file, edits)

			whole, _ := file.Apply(edits)
			assert.Equal(t, whole, file.Text()[:before.Start]+after.Text()+file.Text()[before.End:])
			assert.Less(t, after.File.Lines(), 40)
			assert.Contains(t, mask.New().Excerpt(after.File.Whole()), test.shown)
		})
	}
}

func TestOutputsThatShareTheirDataKeepTheirOwnSecrets(t *testing.T) {
	const data = "data:\n  entry: lantern4you\n"
	masker := mask.New()
	masker.LearnOutput("kind: ConfigMap\nmetadata:\n  name: one\n" + data)
	assert.Equal(t, "got lantern4you", masker.Sentence("got lantern4you"))

	masker.LearnOutput("kind: ConfigMap\nmetadata:\n  annotations:\n    password: harbour7\n" + data)
	masker.LearnOutput("kind: Secret\nmetadata:\n  name: one\n" + data)
	masker.LearnOutput("kind: Pod\nmetadata:\n  name: &own anchor4chain\nspec:\n  password: *own\n")
	assert.Equal(t, "got ********, ******** and ********", masker.Sentence("got lantern4you, harbour7 and anchor4chain"))
}
