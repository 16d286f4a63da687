package mask

import (
	"strings"
	"unicode/utf8"
)

// stretch is a range of bytes.
type stretch struct{ start, end int }

// entry is a key or a list item in an outline.
type entry struct {
	key string
	// start is that of its first line. One within brackets has none.
	start int
	// depth orders entries by indentation. A dash counts half a column more than a key, under which it may stand level.
	depth    int
	parent   *entry
	children []*entry
	values   []stretch
	// block is the whole text of a block scalar, whose lines are outlined too: they often hold more YAML.
	block   stretch
	isBlock bool
	anchor  string
}

// outliner reads the nesting of YAML, JSON or a template from indentation alone. Unlike a parser it never gives up,
// since the files that findings quote are the broken ones.
type outliner struct {
	text    string
	root    *entry
	current *entry
	// lineStart is that of the line that is being read.
	lineStart int
}

func outline(text string) *entry {
	o := &outliner{text: text, root: &entry{depth: -2}}
	o.startDocument()
	at, commentEnd := 0, 0 // of a template's comment, which may go on for lines
	for line := range strings.Lines(text) {
		if at >= commentEnd {
			o.line(at, at+len(strings.TrimRight(line, " \t\r\n")))
			rest, opens := strings.CutPrefix(strings.TrimLeft(line, " "), "{{")
			if opens && strings.HasPrefix(strings.TrimLeft(rest, "- "), "/*") {
				commentEnd = at + strings.Index(text[at:], "*/") + 1
			}
		}
		at += len(line)
	}
	return o.root
}

func (e *entry) add(key string, depth int) *entry {
	child := &entry{key: key, depth: depth, parent: e}
	e.children = append(e.children, child)
	return child
}

func (o *outliner) startDocument() {
	o.current = o.root.add("", -1)
	o.current.start = o.lineStart
}

// blanks includes what gets pasted in place of a space.
const blanks = " \t\u00a0\u200b\ufeff"

func (o *outliner) skipBlanks(at, end int) int {
	for at < end && o.text[at] == ' ' {
		at++
	}
	if at == end || o.text[at] != '\t' && o.text[at] < utf8.RuneSelf {
		return at
	}
	return end - len(strings.TrimLeft(o.text[at:end], blanks))
}

func isSeparatorLine(line string) bool { return line == "---" || strings.HasPrefix(line, "--- ") }

func (o *outliner) line(start, end int) {
	if o.lineStart = start; isSeparatorLine(o.text[start:end]) {
		o.startDocument()
		return
	}
	at := o.skipBlanks(start, end)
	// Neither a comment nor a line of nothing but actions ends what it stands in.
	silent := at == end || o.text[at] == '#' || !isAlnum(o.text[at]) && len(outsideActions(o.text, stretch{at, end})) == 0
	for above := o.current; above != nil; above = above.parent {
		if above.isBlock && at < end && 2*(at-start) > above.depth {
			if above.block.end == 0 {
				above.block.start = at
			}
			above.block.end = end
		}
	}
	if silent {
		return
	}
	for ; at < end && o.text[at] == '-' && (at+1 == end || o.skipBlanks(at+1, end) > at+1); at = o.skipBlanks(at+1, end) {
		o.open("", 2*(at-start)+1)
	}
	if key, after, found := o.key(at, end); found {
		o.open(key, 2*(at-start))
		at = o.skipBlanks(after, end)
	} else {
		// A value on a line of its own belongs to what is indented less, or to a key level with it that has none yet.
		if o.close(2*(at-start) + 1); len(o.current.values) > 0 {
			o.close(2 * (at - start))
		}
	}
	o.value(o.current, at, end)
}

// deepest bounds the outline's nesting, and so the recursion over it. Deeper entries become siblings.
const deepest = 200

func (o *outliner) close(depth int) {
	for o.current.depth >= depth {
		o.current = o.current.parent
	}
}

func (o *outliner) open(key string, depth int) {
	depth = min(depth, 4*deepest)
	o.close(depth)
	o.current = o.current.add(key, depth)
	o.current.start = o.lineStart
}

// key reads a key and its colon.
func (o *outliner) key(at, end int) (key string, after int, found bool) {
	rest := o.text[at:end]
	if rest == "" || rest[0] == '[' || rest[0] == '{' && !strings.HasPrefix(rest, "{{") {
		return "", 0, false
	}
	if closed := quoteEnd(rest); closed > 0 {
		colon := o.skipBlanks(at+closed, end)
		return rest[1 : closed-1], colon + 1, colon < end && o.text[colon] == ':'
	}
	// The colon or the space after it may be what is missing: "password:x", "password = x", "password x".
	if cut := strings.IndexAny(rest, ": =\t"); cut > 0 && !strings.HasPrefix(rest[cut:], "://") && !strings.ContainsAny(rest[:cut], "(<>/") &&
		(rest[:cut] == "value" || isTelling(rest[:cut])) {
		value := strings.TrimLeft(rest[cut+1:], ":="+blanks)
		isOneWord := !strings.Contains(value, " ") && !strings.HasSuffix(value, ".") || strings.HasPrefix(value, "{{")
		if secret, _ := judge(rest[:cut], ""); (secret || rest[:cut] == "value") && (rest[cut] == ':' || isOneWord) {
			return rest[:cut], end - len(value), true
		}
	}
	for i := range len(rest) {
		if rest[i] == ':' && (i+1 == len(rest) || o.skipBlanks(at+i+1, end) > at+i+1) {
			return strings.TrimSpace(rest[:i]), at + i + 1, true
		}
	}
	return "", 0, false
}

// quoteEnd returns the length of the quoted scalar at the start of text, or 0 if none is there or it is not closed.
func quoteEnd(text string) int {
	if text == "" || text[0] != '"' && text[0] != '\'' {
		return 0
	}
	for at := 1; at < len(text); at++ {
		switch {
		case text[0] == '"' && text[at] == '\\', text[0] == '\'' && strings.HasPrefix(text[at:], "''"):
			at++
		case text[at] == text[0]:
			return at + 1
		}
	}
	return 0
}

// value reads what follows a key or a dash on its line.
func (o *outliner) value(owner *entry, at, end int) {
	for at < end && (o.text[at] == '&' || o.text[at] == '!') {
		property, rest, _ := strings.Cut(o.text[at:end], " ")
		if rest == "" && !strings.HasPrefix(property, "!!") && !strings.Contains(o.text, "*"+property[1:]) {
			break // a password that starts with & or !
		}
		if property[0] == '&' {
			owner.anchor = property[1:]
		}
		at = o.skipBlanks(at+len(property), end)
	}
	rest := o.text[at:end]
	header, _, _ := strings.Cut(rest, " ")
	switch {
	case rest == "" || strings.HasPrefix(rest, "# "):
	case (rest[0] == '|' || rest[0] == '>') && strings.Trim(header[1:], "+-123456789") == "":
		owner.isBlock = true
	case rest[0] == '[' || rest[0] == '{' && !strings.HasPrefix(rest, "{{"):
		o.flow(owner, at, end)
	default:
		closed := quoteEnd(rest)
		// With no space after it, # is more likely part of a password than the start of a comment.
		if comment := strings.Index(rest[closed:], " # "); comment >= 0 {
			rest = strings.TrimRight(rest[:closed+comment], " ")
		}
		if closed > 0 && rest[closed:] == "," {
			rest = rest[:closed]
		}
		if strings.Trim(rest, "}], ") != "" {
			owner.values = append(owner.values, stretch{at, at + len(rest)})
		}
	}
}

// flow reads one line's worth of {a: b, c: [d]}. Lines after it nest by their indentation.
func (o *outliner) flow(owner *entry, at, end int) {
	var outer []*entry
	inside, target := owner, owner
	for at = o.skipBlanks(at, end); at < end; at = o.skipBlanks(at, end) {
		switch char := o.text[at]; {
		case char == '[' || char == '{' && !strings.HasPrefix(o.text[at:end], "{{"):
			outer = append(outer, inside)
			if len(outer) < deepest {
				inside = target.add("", 0)
			}
			target, at = inside, at+1
		case char == ']' || char == '}':
			if last := len(outer) - 1; last >= 0 {
				inside, outer = outer[last], outer[:last]
			}
			target, at = inside, at+1
		case char == ',':
			target, at = inside, at+1
		case strings.HasPrefix(o.text[at:end], "# "):
			return
		default:
			size, isKey := flowScalar(o.text[at:end])
			if isKey && target == inside {
				target = inside.add(strings.Trim(o.text[at:at+size], `"': `), 0)
			} else {
				target.values = append(target.values, stretch{at, at + len(strings.TrimRight(o.text[at:at+size], " "))})
			}
			at += size
		}
	}
}

// flowScalar returns the length of the scalar at the start of text, with its colon if it is a key.
func flowScalar(text string) (size int, isKey bool) {
	if size = quoteEnd(text); size > 0 {
		if rest := strings.TrimLeft(text[size:], " "); strings.HasPrefix(rest, ":") {
			return len(text) - len(rest) + 1, true
		}
		return size, false
	}
	for ; size < len(text); size++ {
		switch rest := text[size:]; {
		case strings.HasPrefix(rest, "{{"):
			size += actionEnd(rest) - 1
		case size > 0 && strings.IndexByte(",]}", rest[0]) >= 0:
			return size, false
		case rest == ":" || strings.HasPrefix(rest, ": "):
			return size + 1, true
		}
	}
	return size, false
}

// actionEnd returns the length of the template action at the start of text. One that is not closed takes the line.
// It returns 1 where the braces look more like a part of a password.
func actionEnd(text string) int {
	// One pass for both ends, since a line may hold thousands of actions and a text thousands of lines.
	end := len("{{")
	for end < len(text) && text[end] != '\n' && !strings.HasPrefix(text[end:], "}}") {
		end++
	}
	inside, closed := text[len("{{"):end], strings.HasPrefix(text[end:], "}}")
	switch {
	case looksChosen(strings.Trim(inside, ` "'`)) && !strings.ContainsAny(inside, "._"):
		return 1
	case closed:
		return len(inside) + len("{{}}")
	case inside != "" && strings.IndexByte(" -./", inside[0]) >= 0:
		return end
	}
	return 1
}

// outsideActions returns the parts of a stretch that are neither template actions nor white space at a line's ends.
func outsideActions(text string, whole stretch) []stretch {
	var parts []stretch
	start := whole.start
	finish := func(end int) {
		part := strings.TrimLeft(text[start:end], " \t\r")
		if trimmed := strings.TrimRight(part, " \t\r"); trimmed != "" {
			parts = append(parts, stretch{end - len(part), end - len(part) + len(trimmed)})
		}
	}
	for at := whole.start; at < whole.end; at++ {
		if text[at] == '\n' {
			finish(at)
			start = at + 1
		} else if strings.HasPrefix(text[at:whole.end], "{{") {
			if size := actionEnd(text[at:whole.end]); size > 1 {
				finish(at)
				at += size - 1
				start = at + 1
			}
		}
	}
	finish(whole.end)
	return parts
}

// outlineFlags reads the text of --set and its kin: a.b=1,c[0].d={x,y},e={"f":2}. Line breaks separate flags.
func outlineFlags(text string) *entry {
	o := &outliner{text: text, root: &entry{}}
	type step struct {
		parent *entry
		key    string
	}
	known, last := map[step]*entry{}, o.root
	for at := 0; at < len(text); {
		end := assignmentEnd(text, at)
		path, value, assigns := strings.Cut(text[at:end], "=")
		if !assigns || path == "" || strings.ContainsAny(path, `!"#$%&'*+;<>?@^`) {
			// A comma in a password ends it, and the rest is taken for a key.
			value = text[at:end]
		} else {
			last = o.root
			path = strings.NewReplacer(`\.`, "_", "[", ".[").Replace(path[strings.LastIndexByte(path, ' ')+1:])
			for _, key := range strings.SplitN(path, ".", deepest) {
				if known[step{last, key}] == nil {
					known[step{last, key}] = last.add(strings.TrimLeft(key, "[0123456789]"), 0)
				}
				last = known[step{last, key}]
			}
		}
		if strings.HasPrefix(value, "{") || strings.HasPrefix(value, "[") {
			o.flow(last, end-len(value), end)
		} else if value != "" {
			last.values = append(last.values, stretch{end - len(value), end})
		}
		at = end + 1
	}
	return o.root
}

func assignmentEnd(text string, at int) int {
	for depth := 0; at < len(text); at++ {
		switch text[at] {
		case '\\':
			at++
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		case '\n':
			return at
		case ',':
			if depth <= 0 {
				return at
			}
		}
	}
	return len(text)
}
