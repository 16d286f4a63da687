package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"leadline/core"
)

// How much of the branches that were not reached is listed.
const (
	mostUnreachedFiles = 8
	mostUnreachedLines = 10
)

func (p *Printer) trigger(text string) {
	if text == "" {
		return
	}
	p.line()
	p.line("  ", p.paint(bold, "With these values:"))
	for line := range strings.Lines(text) {
		p.gutter("", Harmless(strings.TrimRight(line, "\n")))
	}
}

func (p *Printer) branches(branches *core.Branches) {
	if branches == nil {
		return
	}
	text := fmt.Sprintf("%d of %s reached.", branches.Reached, count(branches.Total, "branch", "branches"))
	if len(branches.Unreached) == 0 {
		p.line(text)
		return
	}
	p.line(text, " These did not run:")
	var files []string
	lines, last := map[string][]string{}, core.Range{}
	for _, branch := range branches.Unreached {
		if branch.File != last.File {
			files = append(files, branch.File)
		} else if branch.EndLine <= last.EndLine {
			continue // it lies in the one before
		}
		lines[branch.File], last = append(lines[branch.File], strconv.Itoa(branch.Line)), branch
	}
	for i, file := range files {
		if i == mostUnreachedFiles {
			p.sentence("  - ", 4, "    ", "and those of "+count(len(files)-i, "more file", "more files")+", which `-o json` lists")
			break
		}
		own := lines[file]
		if more := len(own) - mostUnreachedLines; more > 0 {
			own = append(own[:mostUnreachedLines], fmt.Sprintf("and %d more", more))
		}
		p.sentence("  - ", 4, "    ", file+":"+strings.Join(own, ", "))
	}
}

func fixCommand(findings []core.Finding) string {
	if slices.ContainsFunc(findings, func(found core.Finding) bool { return found.Trigger != "" && found.Fix != nil }) {
		return "`leadline fix --all-branches`"
	}
	return "`leadline fix`"
}
