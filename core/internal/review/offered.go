package review

import (
	"encoding/json"
	"slices"
	"strings"

	"leadline/core/internal/deploy"
	"leadline/core/internal/source"
)

// filesUse matches a use of a chart's .Files, with the start of the name that it asks for, where that is written out.
var filesUse = source.Pattern(`[."]Files\b(?:\.\w+ +(?:\( *printf +)?"([^"*?\[{%]*))?`)

// askedFor gives the other files in a chart's folder that its templates could ask for. Helm loads them all, and among
// them are often the values files of every environment.
func askedFor(one *deploy.Deployment, reading source.Reading) []*source.File {
	if len(reading.Offered) == 0 {
		return nil
	}
	var starts []string
	if one.Resource != nil {
		spec, _ := json.Marshal(one.Resource.Root().Get("spec").Value) // decoded data always encodes
		starts = startsIn(string(spec))
	}
	var asked []*source.File
	// What is asked for may be given to tpl, and ask for more.
	for left, next := slices.Clone(reading.Offered), slices.Concat(reading.Files, reading.Noted); len(next) > 0; asked = append(asked, next...) {
		for _, file := range next {
			starts = append(starts, startsOf(file)...)
		}
		next = nil
		left = slices.DeleteFunc(left, func(file *source.File) bool {
			isAsked := slices.ContainsFunc(starts, func(start string) bool { return strings.Contains("/"+file.Name, "/"+start) })
			if isAsked {
				next = append(next, file)
			}
			return isAsked
		})
	}
	return asked
}

type startsKey struct{}

func startsOf(file *source.File) []string {
	return source.Memo(file, startsKey{}, func() (starts []string) {
		if !file.IsArchive() {
			return startsIn(file.Text())
		}
		for _, member := range file.Unpack().Members {
			if !strings.HasSuffix(member.Path, ".md") {
				starts = append(starts, startsOf(member.File)...)
			}
		}
		return starts
	})
}

func startsIn(text string) (starts []string) {
	if !strings.Contains(text, "Files") {
		return nil
	}
	for _, match := range filesUse().FindAllStringSubmatch(text, -1) {
		starts = append(starts, match[1])
	}
	return starts
}
