//go:build !nokustomize

package reach

import (
	"slices"
	"strings"

	"leadline/core/internal/source"
	"leadline/core/internal/tmpl"
	"leadline/core/internal/tmpl/static"
)

// hole stands in a line for what an action prints.
const hole = "\x00"

// What a line has past these is left out.
const (
	mostHoles   = 64
	longestLine = 4096
)

// page reads the text of a template as YAML, line by line, as if each branch were taken.
type page struct {
	tracer *tracer
	placed *[]flow
	// open are the keys and items that the next line may stand in.
	open  []level
	kinds []string
	// line is not ended yet, and holes holds what is printed in it.
	line      string
	holes     []*static.Step
	onNewLine bool
	// others are the branches that were not continued. Their last lines end with the same text.
	others []*page
}

type level struct {
	step   field
	column int
	// name is that of an item. takesItems is set for a key with no value on its line, and isText for a block scalar.
	name               string
	takesItems, isText bool
	// isFilled is set once something stands under a key, and isScalar if that is on the key's own line.
	isFilled, isScalar bool
	onNewLine          bool
}

// take notes what follows the key or the dash on its line.
func (l *level) take(value string) {
	l.isText = blockHeader().MatchString(value)
	l.isScalar = value != "" && !l.isText && !strings.ContainsAny(value[:1], hole+"#&")
}

// layOut says where the data that some steps print stands in their text.
func layOut(t *tracer, steps []*static.Step) (placed []flow) {
	p := &page{tracer: t, placed: &placed}
	p.steps(steps)
	p.write("\n")
	return placed
}

func (p *page) steps(steps []*static.Step) {
	for _, step := range steps {
		switch step.Statement.Kind {
		case tmpl.Text:
			p.write(step.Statement.Text)
		case tmpl.Print, tmpl.Invoke:
			p.print(step)
		case tmpl.If, tmpl.With, tmpl.Range:
			if len(step.Else) == 0 {
				p.steps(step.Body)
			} else {
				p.either(step)
			}
		}
	}
}

func (p *page) either(step *static.Step) {
	const mostOthers = 16
	other := *p
	other.open, other.holes, other.others = slices.Clone(p.open), slices.Clone(p.holes), nil
	p.steps(step.Body)
	other.steps(step.Else)
	for _, kind := range other.kinds {
		if !slices.Contains(p.kinds, kind) {
			p.kinds = append(slices.Clip(p.kinds), kind)
		}
	}
	if len(p.others) > mostOthers {
		other.write("\n")
		return
	}
	p.others, other.others = slices.Concat(p.others, other.others, []*page{&other}), nil
}

func (p *page) write(text string) {
	for {
		head, rest, ends := strings.Cut(text, "\n")
		for _, each := range append(p.others, p) {
			if len(each.line) < longestLine {
				each.line += strings.ReplaceAll(head, hole, "")
			}
			if ends {
				each.endLine()
			}
		}
		if !ends {
			return
		}
		text, p.others = rest, nil
	}
}

func (p *page) print(step *static.Step) {
	flows := p.tracer.flows(step.Value)
	if _, startsLine := indentation(step.Statement.Value); startsLine || slices.ContainsFunc(flows, func(f flow) bool { return f.onNewLine }) {
		p.write("\n")
	}
	for _, each := range append(p.others, p) {
		if len(each.holes) < mostHoles && len(each.line) < longestLine {
			each.line, each.holes = each.line+hole, append(each.holes, step)
		}
	}
}

var (
	keyOfLine   = source.Pattern(`^("[^"]*"|'[^']*'|[^\s"'#{\[][^#]*?) *:(?: +|$)`)
	blockHeader = source.Pattern(`^[|>][-+0-9]*$`)
)

func (p *page) endLine() {
	line, holes := strings.TrimRight(p.line, " \t\r"), p.holes
	defer func() { p.line, p.holes, p.onNewLine = "", nil, true }()
	rest := strings.TrimLeft(line, " ")
	column := len(line) - len(rest)
	switch {
	case rest == "" || rest[0] == '#':
		return
	case strings.HasPrefix(line, "---"):
		p.open, p.kinds = nil, nil
		return
	case strings.Trim(rest, hole+" ") == "":
		p.placeBlocks(holes, column)
		return
	}
	if strings.HasPrefix(rest, hole) {
		width, _ := indentation(holes[0].Statement.Value)
		line, column = strings.Repeat(" ", width)+line, column+width
	}
	isItem := false
	for ; rest == "-" || strings.HasPrefix(rest, "- "); isItem = true {
		if p.open = p.within(column, true); len(p.open) > 0 {
			p.open[len(p.open)-1].isFilled = true
		}
		p.open = append(p.open, level{step: itemStep, column: column, onNewLine: p.onNewLine})
		rest = strings.TrimLeft(rest[1:], " ")
		column = len(line) - len(rest)
	}
	p.open = p.within(column, false)
	if match := keyOfLine().FindStringSubmatch(rest); match != nil && !(p.isInText() && strings.ContainsAny(match[1], ` "'`)) {
		inKey := strings.Count(match[1], hole)
		p.placeScalars(holes[:inKey], match[1], true)
		holes, rest = holes[inKey:], rest[len(match[0]):]
		p.enter(strings.Trim(match[1], `"'`), rest, column, holes)
	} else if isItem {
		p.open[len(p.open)-1].take(rest)
	}
	rest, _, _ = strings.Cut(rest, " #")
	p.placeScalars(holes[:strings.Count(rest, hole)], strings.TrimSpace(rest), false)
}

func (p *page) isInText() bool {
	return slices.ContainsFunc(p.open, func(outer level) bool { return outer.isText })
}

// indentation gives the width by which a call indents, or 0 if that is computed, and whether it starts a line.
func indentation(call *tmpl.Expr) (width int, startsLine bool) {
	if call = call.Bare(); call == nil || call.Op != tmpl.Call || call.Name != "indent" && call.Name != "nindent" || len(call.Args) == 0 {
		return 0, false
	}
	width, _ = call.Args[0].Bare().Value.(int)
	return min(max(0, width), widestIndent), call.Name == "nindent"
}

// usualTexts returns the known strings that a shape may be, and the defaults of the values.
func (t *tracer) usualTexts(shape *static.Shape) []string {
	texts := shape.Texts()
	for _, path := range t.pathsOf(shape) {
		standard, _ := t.At(path...).Default()
		if text, _ := standard.(string); text != "" && !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	return texts
}

// within returns the levels that hold what starts in a column. A list may stand in the column of its key.
func (p *page) within(column int, mayBeItem bool) []level {
	open := p.open
	for len(open) > 0 {
		if last := open[len(open)-1]; last.column < column || last.column == column && mayBeItem && last.takesItems {
			break
		}
		open = open[:len(open)-1]
	}
	return slices.Clip(open)
}

func (p *page) enter(key, value string, column int, holes []*static.Step) {
	made := level{step: keyStep(key), column: column, takesItems: value == "", onNewLine: p.onNewLine}
	made.take(value)
	value = strings.Trim(value, `"'`)
	last := len(p.open) - 1
	switch {
	case strings.Contains(key, hole):
		made.step = anyKeyStep
	case key == "kind" && last < 0 && value == hole:
		p.kinds = p.tracer.usualTexts(holes[0].Value)
	case key == "kind" && last < 0 && !strings.Contains(value, hole):
		p.kinds = []string{value}
	case key == "name" && last >= 0 && p.open[last].step == itemStep && !strings.Contains(value, hole):
		p.open[last].name = value
	}
	// A key that holds a map takes no items after that.
	if last >= 0 {
		p.open[last].takesItems, p.open[last].isFilled = false, true
	}
	p.open = append(p.open, made)
}

// placeBlocks places what is printed on a line of its own.
func (p *page) placeBlocks(holes []*static.Step, margin int) {
	for _, step := range holes {
		for _, f := range p.tracer.flows(step.Value) {
			if !f.onNewLine {
				f.column += margin
			}
			if f.onNewLine = f.onNewLine || p.onNewLine; len(holes) > 1 && f.field == "" && !f.encoded && f.column == margin {
				f.form = Part
			}
			p.place(f, step, p.meantFor(f))
		}
	}
	if last := len(p.open) - 1; last >= 0 {
		p.open[last].isFilled = true
	}
}

// meantFor returns the levels that hold a block. Where its indent cannot be right, they are those that the lines
// above it call for: a key that has nothing yet, and none that has a scalar.
func (p *page) meantFor(f flow) []level {
	if last := len(p.open) - 1; last >= 0 && p.open[last].takesItems && !p.open[last].isFilled && f.column > 0 {
		return p.open
	}
	open := p.within(f.column, f.field == "" || strings.HasPrefix(string(f.field), string(itemStep)))
	if last := len(open) - 1; last >= 0 && open[last].isScalar && (f.encoded || f.field != "") {
		return open[:last]
	}
	return open
}

// placeScalars places what is printed in a key, or after one.
func (p *page) placeScalars(holes []*static.Step, text string, isKey bool) {
	bare := strings.Trim(text, `"'`)
	before := strings.Split(bare, hole)
	for i, step := range holes {
		for _, f := range p.tracer.flows(step.Value) {
			if bare != hole || isKey {
				f.flatten()
				f.label = strings.TrimSpace(strings.Join(before[:i+1], "…") + f.label)
			}
			if f.quoted, f.onNewLine = f.quoted || bare != text, p.onNewLine; isKey {
				f.form = Key
			}
			p.place(f, step, p.open)
		}
	}
}

func (p *page) place(f flow, step *static.Step, open []level) {
	if f.step == nil {
		f.step = step
	}
	name := ""
	for _, outer := range slices.Backward(open) {
		if outer.isText {
			f.flatten()
		}
		if name == "" && f.label == "" {
			name = outer.name
		}
		f.field, f.column, f.onNewLine, f.kinds = outer.step+f.field, outer.column, outer.onNewLine, nil
	}
	if f.label == "" {
		f.label = name
	}
	if f.kinds == nil {
		f.kinds = p.kinds
	}
	if p.tracer.work++; p.tracer.work <= mostTracing {
		*p.placed = append(*p.placed, f)
	}
}
