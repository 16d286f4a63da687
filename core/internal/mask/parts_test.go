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
	for name, test := range map[string]struct {
		text, old, now, shown string
		isWhole               bool
	}{
		"a kind":                  {text: "kind: Secrte\ndata:\n  a: lantern\n", old: "Secrte", now: "Secret", shown: "  a: *******\n"},
		"a separator that is cut": {text: "kind: Secret\n---\ndata:\n  a: lantern\n", old: "---\ndata", now: "data", shown: "  a: *******\n"},
		"a separator at the end":  {text: "kind: Secret\n---\ndata:\n  a: lantern\n", old: "Secret\n---\n", now: "Secret\n", shown: "  a: *******\n"},
		"an alias":                {text: "a: &own lantern\n---\nword: *own\n", old: "word", now: "password", shown: "a: &own *******\n", isWhole: true},
	} {
		t.Run(name, func(t *testing.T) {
			file := source.NewFile("all.yaml", other+"---\n"+other+"---\n"+test.text+"---\n"+other+"---\n"+other, source.Written)
			start := strings.LastIndex(file.Text(), test.old)
			edits := file.Span(start, start+len(test.old)).Replace(test.now)
			before, after := mask.Edited(file, edits)

			whole, _ := file.Apply(edits)
			assert.Equal(t, whole, file.Text()[:before.Start]+after.Text()+file.Text()[before.End:])
			assert.Equal(t, test.isWhole, before == file.Whole())
			assert.Contains(t, mask.New().Excerpt(after.Whole()), test.shown)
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
