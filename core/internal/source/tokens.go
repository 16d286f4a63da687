package source

import (
	"strconv"
	"strings"
	"sync"

	"leadline/core/internal/source/quick"
)

var tokenBuffers = sync.Pool{New: func() any { return new([]quick.Token) }}

// withTokens calls use with the tokens of a text, if package quick takes it. They are valid only during the call.
func withTokens(text string, use func([]quick.Token) bool) bool {
	if tooMany(text) {
		return false
	}
	buffer := tokenBuffers.Get().(*[]quick.Token)
	tokens, ok := quick.Scan(text, *buffer)
	ok = ok && use(tokens)
	clear(tokens)
	*buffer = tokens[:0]
	tokenBuffers.Put(buffer)
	return ok
}

// IsPlainYAML reports whether each document of a text is everyday YAML, which is valid and within the limits. It is
// much quicker than parsing. A text for which it reports false may well be valid too.
func IsPlainYAML(text string) bool {
	for document := range strings.SplitSeq(text, "\n---\n") {
		if !withTokens(document, func([]quick.Token) bool { return true }) {
			return false
		}
	}
	return true
}

// DecodeKeys is Decode for a reader of only some keys at the top of a document: the others may be left out. All of
// the text is still held to the rules.
func DecodeKeys(text string, wanted func(key string) bool) (value any, err error) {
	decoded := withTokens(text, func(tokens []quick.Token) (ok bool) {
		if ok = true; len(tokens) > 0 {
			value = dataOf(tokens, 0, wanted, &ok)
		}
		return ok
	})
	if decoded {
		return value, nil
	}
	return decodeFully(text)
}

// dataOf builds the value that starts at a token. It clears ok at a key that is not a string.
func dataOf(tokens []quick.Token, at int32, wanted func(string) bool, ok *bool) any {
	token := &tokens[at]
	switch {
	case token.Form == quick.Plain:
		return PlainValue(token.Text)
	case token.IsScalar():
		return token.Text
	case token.IsMap():
		entries := make(map[string]any, token.Count)
		for at++; at < token.Next; at = tokens[at+1].Next {
			key := &tokens[at]
			if _, isText := plainMeaning(key.Text); key.Form == quick.Plain && !isText {
				*ok = false
			}
			if wanted == nil || wanted(key.Text) {
				entries[key.Text] = dataOf(tokens, at+1, nil, ok)
			}
		}
		return entries
	}
	items := make([]any, 0, token.Count)
	for at++; at < token.Next; at = tokens[at].Next {
		items = append(items, dataOf(tokens, at, nil, ok))
	}
	return items
}

// PlainValue returns what text means when it is written as a scalar with no quotes.
func PlainValue(text string) any {
	if value, isText := plainMeaning(text); !isText {
		return value
	}
	return text
}

func plainMeaning(text string) (value any, isText bool) {
	switch text {
	case "", "~", "null", "Null", "NULL":
		return nil, false
	case "y", "Y", "yes", "Yes", "YES", "true", "True", "TRUE", "on", "On", "ON":
		return true, false
	case "n", "N", "no", "No", "NO", "false", "False", "FALSE", "off", "Off", "OFF":
		return false, false
	}
	if first := text[0]; first > '9' || first < '+' || strings.Trim(text, "0123456789abcdefABCDEFoOxX+-._") != "" ||
		!strings.ContainsAny(text, "0123456789") || strings.Count(text, ".") > 1 {
		return nil, true
	}
	if number, err := strconv.Atoi(text); err == nil && (text == "0" || text[0] > '0') {
		return float64(number), false
	}
	// In a list, dashes cannot be taken for the start of a document.
	list, _ := decodeFully("[" + text + "]")
	value, _ = Path{0}.In(list)
	_, isNumber := value.(float64)
	return value, !isNumber
}

// largeMap is the size past which looking for each key in turn would take too long.
const largeMap = 64

// nodesOf builds the nodes of all tokens at once. The tokens' offsets count from the start of part.
func nodesOf(tokens []quick.Token, part Span) *Node {
	shapes := [...]struct {
		Kind
		Style
	}{
		quick.SingleQuoted: {Scalar, SingleQuoted}, quick.DoubleQuoted: {Scalar, DoubleQuoted},
		quick.Literal: {Scalar, Literal}, quick.Folded: {Scalar, Folded},
		quick.BlockMap: {Map, Plain}, quick.FlowMap: {Map, Flow}, quick.BlockList: {List, Plain}, quick.FlowList: {List, Flow},
	}
	nodes, members := make([]Node, len(tokens)), 0
	for i := range tokens {
		token, node := &tokens[i], &nodes[i]
		node.Kind, node.Style, node.Text = shapes[token.Form].Kind, shapes[token.Form].Style, token.Text
		node.Span = Span{File: part.File, Start: part.Start + int(token.Start), End: part.Start + int(token.End)}
		members += int(token.Count)
	}
	children := make([]*Node, members)
	for i := range tokens {
		token, node := &tokens[i], &nodes[i]
		if token.Count > 0 {
			node.Children, children = children[:0:token.Count], children[token.Count:]
		}
		for at := int32(i) + 1; at < token.Next; at = tokens[at].Next {
			if node.Kind == Map {
				at++
				nodes[at].Key, nodes[at].Name = &nodes[at-1], nameOf(&nodes[at-1])
			}
			nodes[at].Parent = node
			node.Children = append(node.Children, &nodes[at])
		}
		if node.Kind == Map && token.Count > largeMap {
			node.index = make(map[string]*Node, token.Count)
			for _, child := range node.Children {
				node.index[child.Name] = child
			}
		}
	}
	return &nodes[0]
}

// nameOf gives what a key means: "true" for an unquoted yes.
func nameOf(key *Node) string {
	if key = key.Resolved(); key.Kind == Scalar && key.Style == Plain && !key.Tagged {
		switch meaning, _ := plainMeaning(key.Text); meaning := meaning.(type) {
		case bool:
			return strconv.FormatBool(meaning)
		case float64:
			return FormatNumber(meaning)
		}
	}
	return key.Text
}
