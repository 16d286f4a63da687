package identify

import (
	"io/fs"
	"path"
	"slices"
	"strings"
)

// Piece is one file's worth of a pasted text.
type Piece struct {
	Kind       Kind
	Name, Text string
}

// Paste takes a pasted text apart into files, and finds the helm command in it, if there is one.
func Paste(text string) ([]Piece, Command) {
	text = withLineFeeds(strings.TrimPrefix(text, "\ufeff"))
	blocks, prose := fences(text)
	command := commandIn(prose)
	var pieces []Piece
	for _, block := range blocks {
		body := dedent(block.body)
		all := documents(body)
		if found := commandIn(body); found != nil && !slices.ContainsFunc(all, document.isObject) {
			command = found
		} else if len(all) > 0 {
			pieces = append(pieces, split(block.name, body, all)...)
		}
	}
	return pieces, command
}

func withLineFeeds(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

type block struct{ name, body string }

// fences gives the code blocks of Markdown and the text around them. Any other text is one block.
func fences(text string) (blocks []block, prose string) {
	var outside, body strings.Builder
	var fence, name, previous string
	for line := range strings.Lines(text) {
		content := strings.TrimSpace(line)
		info := strings.TrimLeft(content, "`~")
		marks := content[:len(content)-len(info)]
		switch {
		case fence != "" && info == "" && strings.HasPrefix(marks, fence):
			blocks, fence = append(blocks, block{name, body.String()}), ""
			body.Reset()
		case fence != "":
			body.WriteString(line)
		case len(marks) >= 3 && !strings.Contains(info, "`"):
			if len(blocks) == 0 && opensBlockScalar(outside.String(), line) {
				return []block{{body: text}}, ""
			}
			fence, name, previous = marks, fileNameIn(previous+" "+info), ""
		default:
			outside.WriteString(line)
			if content != "" {
				previous = content
			}
		}
	}
	if fence != "" {
		blocks = append(blocks, block{name, body.String()})
	}
	if len(blocks) == 0 {
		return []block{{body: text}}, ""
	}
	return blocks, outside.String()
}

// opensBlockScalar reports whether a fence is only text within YAML, such as a README in a ConfigMap.
func opensBlockScalar(before, fence string) bool {
	for line := range strings.Lines(before) {
		if key, value := entry(strings.TrimSpace(line)); key != "" && value != "" && strings.Trim(value, "|>+-") == "" {
			return fence[0] == ' '
		}
	}
	return false
}

// fileNameIn gives the last word of a line that names a YAML file or a template.
func fileNameIn(line string) string {
	words := strings.FieldsFunc(line, func(char rune) bool { return strings.ContainsRune(" \t`*\"':,=()#", char) })
	for _, word := range slices.Backward(words) {
		if word = strings.TrimPrefix(strings.TrimRight(word, "."), "./"); isConfig(word) && fs.ValidPath(word) && !strings.Contains(word, "!") {
			return word
		}
	}
	return ""
}

func isConfig(name string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json", ".tpl"}, path.Ext(name))
}

// dedent takes off the indentation that all lines share. It keeps the lines' numbers.
func dedent(text string) string {
	margin, first := "", true
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) == "" {
			continue
		}
		if first {
			margin, first = line[:len(line)-len(strings.TrimLeft(line, " \t"))], false
		}
		for !strings.HasPrefix(line, margin) {
			margin = margin[:len(margin)-1]
		}
	}
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(strings.TrimPrefix(line, margin))
	}
	return strings.TrimRight(out.String(), " \t\n") + "\n"
}

// split gives cluster Secrets and argocd-cm files of their own where they were pasted together with Applications.
func split(name, text string, all []document) []Piece {
	if comment, _, _ := strings.Cut(text, "\n"); name == "" && strings.HasPrefix(comment, "#") && len(strings.Fields(comment)) == 2 {
		name = fileNameIn(comment)
	}
	kind := Of(name, text)
	var settings []Piece
	for _, setting := range []Kind{Clusters, ArgoCDConfig} {
		others := slices.DeleteFunc(slices.Clone(all), func(d document) bool { return d.kind() == setting })
		if kind.IsArgo() && len(others) < len(all) {
			own := slices.DeleteFunc(all, func(d document) bool { return d.kind() != setting })
			settings = append(settings, Piece{setting, nameFor(setting, own), join(own)})
			all, text = others, join(others)
		}
	}
	if name == "" {
		name = nameFor(kind, all)
	} else if kind == Template {
		name = path.Base(name)
	}
	return append([]Piece{{kind, name, text}}, settings...)
}

func join(all []document) string {
	texts := make([]string, len(all))
	for i, d := range all {
		texts[i] = d.text
	}
	return strings.Join(texts, "---\n")
}

func nameFor(kind Kind, all []document) string {
	switch object := strings.ToLower(all[0].top["kind"]); {
	case kind == Chart:
		return "Chart.yaml"
	case kind == Schema:
		return "values.schema.json"
	case kind == Manifests && object == "kustomization":
		// Flux has an object of this kind, and the file's name must not make it Kustomize's.
		return "kustomization-manifest.yaml"
	case kind == Template && onlyDefines(all):
		return "_helpers.tpl"
	case (kind == Template || kind == Manifests) && len(all) == 1 && object != "" && strings.Trim(object, "abcdefghijklmnopqrstuvwxyz") == "":
		return object + ".yaml"
	}
	return string(kind) + ".yaml"
}

// onlyDefines reports whether a template prints nothing outside its named templates.
func onlyDefines(all []document) bool {
	depth, defines := 0, false
	for rest := join(all); ; {
		text, after, found := strings.Cut(rest, "{{")
		if text = strings.TrimSpace(text); depth == 0 && text != "" && text[0] != '#' {
			return false
		}
		if !found {
			return defines
		}
		var action string
		action, rest, _ = strings.Cut(after, "}}")
		switch word, _, _ := strings.Cut(strings.Trim(action, "- \n"), " "); {
		case word == "end":
			depth--
		case word == "define":
			depth, defines = depth+1, true
		case depth == 0 && !strings.HasPrefix(word, "/*"):
			return false
		case slices.Contains([]string{"if", "range", "with", "block"}, word):
			depth++
		}
	}
}
