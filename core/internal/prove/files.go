package prove

import (
	"encoding/json"
	"path"
	"strings"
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
		before := file.Text()
		after, err := file.Apply(edits)
		switch {
		case err != nil || !utf8.ValidString(before) || file.IsEncrypted():
			return false
		case path.Ext(file.Name) == ".json" && json.Valid([]byte(before)) && !json.Valid([]byte(after)):
			return false
		}
		if losesComment(file, edits, after) {
			return false
		}
	}
	return true
}

func losesComment(file *source.File, edits []source.Edit, after string) bool {
	for _, edit := range edits {
		if edit.At.File != file {
			continue
		}
		for _, match := range comment().FindAllStringSubmatch(edit.At.Text(), -1) {
			if text := match[1] + match[2]; strings.Count(after, text) < strings.Count(file.Text(), text) {
				return true
			}
		}
	}
	return false
}
