package report

import (
	"fmt"
	"strings"

	"leadline/core"
)

// mostAlike is how many unchecked things are named for one reason.
const mostAlike = 10

// Unchecked lists what could not be checked. Things with the same reason share it.
func (p *Printer) Unchecked(unchecked []core.Unchecked) {
	if len(unchecked) == 0 {
		return
	}
	p.line(p.paint(bold, "Not checked:"))
	reasons, things := byReason(unchecked)
	for _, why := range reasons {
		for i, what := range things[why] {
			if more := len(things[why]) - i; i == mostAlike && more > 1 {
				p.sentence("  - ", 4, "    ", fmt.Sprintf("and %d more, which `-o json` lists", more))
				break
			}
			p.sentence("  - ", 4, "    ", what)
		}
		// A reason may end in a sample file, whose lines must stay lines.
		prose, sample, _ := strings.Cut(strings.TrimRight(why, "\n"), "\n")
		p.sentence("    "+p.paint(faint, "↳")+" ", 6, "      ", prose)
		for text := range strings.Lines(sample) {
			p.gutter("", Harmless(strings.TrimRight(text, "\r\n")))
		}
	}
	p.line()
}

func byReason(unchecked []core.Unchecked) (reasons []string, things map[string][]string) {
	things = map[string][]string{}
	for _, entry := range unchecked {
		why := reason(entry)
		if things[why] == nil {
			reasons = append(reasons, why)
		}
		things[why] = append(things[why], entry.What)
	}
	return reasons, things
}
