package prove

import (
	"encoding/json"
	"path"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"leadline/core/internal/source"
)

// comment matches YAML's comments and those of templates.
var comment = source.Pattern(`(?m)(?:^|[ \t])#+[ \t]*(\S.*?)[ \t\r]*$|\{\{-? */\*\s*((?s:.*?))\s*\*/`)

// staysWhatItIs reports whether edits leave each file readable to those who read it now, and keep its comments.
func staysWhatItIs(edits []source.Edit) bool {
	done := map[*source.File]bool{}
	for _, edit := range edits {
		file := edit.At.File
		if done[file] {
			continue
		}
		done[file] = true
		// Few fixes need the edited text, which is dear where one file has hundreds of them.
		after := sync.OnceValue(func() string { text, _ := file.Apply(edits); return text })
		switch {
		case !isPlainText(file) || overlap(file, edits):
			return false
		case path.Ext(file.Name) == ".json" && json.Valid([]byte(file.Text())) && !json.Valid([]byte(after())):
			return false
		}
		if losesComment(file, edits, after) {
			return false
		}
	}
	return true
}

type plainTextKey struct{}

func isPlainText(file *source.File) bool {
	return source.Memo(file, plainTextKey{}, func() bool { return utf8.ValidString(file.Text()) && !file.IsEncrypted() })
}

func overlap(file *source.File, edits []source.Edit) bool {
	for i, one := range edits {
		if one.At.File == file && slices.ContainsFunc(edits[:i], func(other source.Edit) bool {
			return other.At.File == file && other.At.Start < one.At.End && one.At.Start < other.At.End
		}) {
			return true
		}
	}
	return false
}

func losesComment(file *source.File, edits []source.Edit, after func() string) bool {
	for _, edit := range edits {
		if edit.At.File != file {
			continue
		}
		for _, match := range comment().FindAllStringSubmatch(edit.At.Text(), -1) {
			if text := match[1] + match[2]; strings.Count(after(), text) < strings.Count(file.Text(), text) {
				return true
			}
		}
	}
	return false
}
