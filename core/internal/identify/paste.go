package identify

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"
)

// Piece is one file's worth of a pasted text.
type Piece struct {
	Kind       Kind
	Name, Text string
}

// A longer paste is one file. A line is judged by its neighbours, which can take time that grows with the square.
const mostBytes, mostLines = 512 << 10, 10_000

// Paste takes a pasted text apart into files, and the passages that are none.
func Paste(text string) (pieces []Piece, leftOut []Passage) {
	plain := withLineFeeds(strings.TrimPrefix(text, "\ufeff"))
	if len(plain) > mostBytes || strings.Count(plain, "\n") > mostLines {
		kind := Of("", plain)
		return []Piece{{kind, nameFor(kind, plain), plain}}, nil
	}
	var all []*candidate
	for _, passage := range passagesOf(plain) {
		if passage.Role != "" {
			all = append(all, &candidate{Passage: passage})
			continue
		}
		// The outline of a file goes by its lines.
		if spread := new(bytes.Buffer); strings.Count(passage.Text, "\n") == 1 && json.Indent(spread, []byte(passage.Text), "", "  ") == nil {
			passage.Text = spread.String()
		}
		for _, part := range split(commentOutElisions(passage.Text)) {
			passage.Text = part
			all = append(all, &candidate{Passage: passage, documents: documents(part)})
			passage.caption = ""
		}
	}
	// Each file is compared with each other one, and nobody writes a report with more.
	const mostFiles = 100
	r, read := report{alone: len(all) == 1}, setOf(valuesRead(text))
	for _, c := range all {
		if c.Role == "" && len(r.all) == mostFiles {
			c.Role = Fragment
		} else if c.Role == "" {
			c.recognise(read)
			r.all = append(r.all, c)
		}
	}
	for _, c := range r.all {
		c.Role = r.roleOf(c)
	}
	for _, c := range all {
		if c.Role == "" {
			if c.kind == Template && !c.first().isObject() && !defines().MatchString(c.Text) {
				c.Text = withObject(c.Text, c.margin)
			}
			pieces = append(pieces, Piece{c.kind, cmp.Or(c.name, nameFor(c.kind, c.Text)), c.Text})
		} else if last := len(leftOut) - 1; last >= 0 && c.Role == Prose && leftOut[last].Role == Prose {
			leftOut[last].Text += "\n" + strings.TrimSpace(c.Text)
		} else {
			leftOut = append(leftOut, Passage{Role: c.Role, Text: strings.TrimRight(c.Text, "\n")})
		}
	}
	return pieces, leftOut
}

func withLineFeeds(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// candidate is a passage that may be a file.
type candidate struct {
	Passage
	documents []document
	kind      Kind
	// name is the one that the text gives it, if any.
	name string
	// isRead is set for values of which a pasted template reads some.
	isRead bool
}

func (c *candidate) first() document { return append(slices.Clip(c.documents), document{})[0] }

func (c *candidate) recognise(read map[string]bool) {
	first := c.first()
	c.kind = kindOf(c.documents)
	own := valuesRead(c.Text)
	c.isRead = !first.isObject() && slices.ContainsFunc(slices.Collect(maps.Keys(first.top)), func(key string) bool {
		return read[key] && !slices.Contains(own, key)
	})
	if c.isRead && !first.statement && (c.kind == Template || c.kind == Kustomization && !first.has("apiVersion", "kind")) {
		c.kind = Values
	}
	if whole, isSpec := withHead(c.Text); isSpec && !c.isRead && kindOfName(fileNameIn(c.caption, "")) != Values {
		c.Text, c.documents = whole, documents(whole)
		c.kind = kindOf(c.documents)
	}
	if c.kind.IsArgo() && containsAny(c.Text, "# ...\n", "# [...]\n", "# …\n") {
		c.Text = withRequired(c.Text)
	}
	for line := range strings.Lines(c.Text) {
		if c.name = pathComment(line); c.name != "" || !strings.HasPrefix(line, "---") {
			break
		}
	}
	if strings.HasPrefix(c.Text, "//") && c.name != "" {
		_, c.Text, _ = strings.Cut(c.Text, "\n")
	}
	if strings.Contains(c.Text, "# Source: ") && c.kind != Template {
		c.name = ""
	}
	// A sentence may name other files too, and a line that is only a name may be wrong about the kind.
	c.name = cmp.Or(c.name, fileNameIn(c.caption, c.kind))
	if name := fileNameIn(c.caption, ""); c.name == "" && !c.isRead && (!first.isObject() || kindOfName(name) == Chart) && len(strings.Fields(c.caption)) <= 6 {
		c.name = name
	}
	c.name = cmp.Or(c.name, onlyName(c.heading))
	switch said := kindOfName(c.name); {
	case c.name == "" && c.fenced && dataNameIn(c.caption) != "" && c.kind == Values && !c.isRead:
		c.kind, c.name = Data, dataNameIn(c.caption)
	case jsonPatch().MatchString(c.Text):
		c.kind = Data
	case said == Chart || said == Kustomization:
		c.kind, c.name = said, path.Join(path.Dir(c.name), nameFor(said, ""))
	case said != "" && (said != Values || !first.isObject()):
		c.kind = said
	case c.kind == Values && c.name != "":
		c.kind = Of(c.name, c.Text)
	}
}

var jsonPatch = pattern(`^(?:#.*\n)*(?:- op:|\[\s*\{\s*"op")`)

// report is all the code of a paste.
type report struct {
	all []*candidate
	// alone is set if the paste is one file and nothing else.
	alone bool
}

var (
	saysOutput = pattern(`(?i)\b(?:outputs?|results?|resulting|render(?:s|ed)|generate[sd]|produce[sd]|prints|yields|gives|expect(?:ed)?|actual|i get|got|logs?|status)\b`)
	saysInput  = pattern(`(?i)\b(?:values|my|our|input|using|config\w*)\b`)
)

func (r report) has(test func(*candidate) bool) bool {
	return slices.ContainsFunc(r.all, func(c *candidate) bool { return c.Role == "" && test(c) })
}

// roleOf says why code is no file of the person's, or gives nothing if it is one.
func (r report) roleOf(c *candidate) Role {
	first := c.first()
	other := func(test func(*candidate) bool) bool {
		return r.has(func(o *candidate) bool { return o != c && test(o) })
	}
	switch {
	case c.kind == Data:
		if other(func(o *candidate) bool { return o.kind == Kustomization || o.kind == Template }) {
			return ""
		}
		return Fragment
	case len(c.documents) == 0 && c.name == "":
		return map[bool]Role{true: Fragment, false: Prose}[c.fenced]
	case other(func(o *candidate) bool { return o.Text == c.Text && cmp.Or(c.name, o.name) == o.name }):
		return Fragment
	case r.alone || c.name != "" && !c.foreign:
		return ""
	case r.isOutput(c):
		return Output
	case c.isRead || first.isObject() || c.kind != Values && c.kind != Template || onlyDefines(c.Text):
		return ""
	case c.kind == Template:
		if other(func(o *candidate) bool { return o.first().isObject() && o.kind != Manifests }) {
			return Fragment
		}
		return ""
	case !c.fenced && strings.Count(c.Text, "\n") == 1 && !saysInput().MatchString(c.caption) || !hasLowerCaseKey(first):
		return map[bool]Role{true: Output, false: Prose}[c.fenced]
	case first.isFragment() && !strings.Contains(strings.ToLower(c.caption), "values"),
		other(func(o *candidate) bool {
			return o.kind != Values && strings.Contains(squeezed(o.Text), squeezed(c.Text))
		}):
		return Fragment
	}
	return ""
}

// isOutput finds what a tool printed from the other files. Checking it too would report each mistake twice, once at a
// line that nobody wrote.
func (r report) isOutput(c *candidate) bool {
	isHeading := strings.IndexAny(c.heading, "#*") == 0 && len(strings.Fields(c.heading)) <= 4 && len(strings.Fields(c.caption)) > 0
	said := c.foreign || saysOutput().MatchString(c.caption) && !saysInput().MatchString(c.caption) ||
		isHeading && saysOutput().MatchString(c.heading) && !saysInput().MatchString(c.caption)
	object := c.first().top["kind"]
	switch c.kind {
	case Values:
		return said && !c.isRead
	case Manifests, Application:
		return r.has(func(o *candidate) bool {
			prints := o.kind == Template || o.kind == Kustomization || o.kind == ApplicationSet || o.kind == Application && c.kind == Manifests
			if c.kind == Application {
				prints = o.kind == ApplicationSet || o.kind == Template && strings.Contains(o.Text, "kind: Application")
			}
			return prints && (said || containsAny(c.Text, "# Source: ", "ownerReferences:") || o.kind == Template && o.first().top["kind"] == object)
		})
	}
	return false
}

// hasLowerCaseKey tells values from what "kubectl describe" and "helm status" print.
func hasLowerCaseKey(d document) bool {
	for key := range d.top {
		if unicode.IsLower(rune(key[0])) && !strings.Contains(key, " ") {
			return true
		}
	}
	return false
}

func squeezed(text string) string { return " " + strings.Join(strings.Fields(text), " ") + " " }
