package argo

import (
	"errors"
	"strings"

	"leadline/core/internal/source"
)

// Decode returns what a document, or a part of one that uses no anchor from outside it, means.
func Decode(node *source.Node) (any, *source.Error) {
	data, err := source.Decode(standalone(node))
	if err == nil {
		return data, nil
	}
	if limit, isLimit := errors.AsType[*source.Error](err); isLimit {
		if placed := source.Excess(node.Span); placed != nil {
			return nil, placed
		}
		return nil, &source.Error{At: node.Headline(), Message: limit.Message, Limit: true}
	}
	line, complaint := source.YAMLProblem(err)
	at := node.Span.File.Line(node.Span.Line() + max(line, 1) - 1).Trimmed()
	return nil, &source.Error{At: at, Message: complaint}
}

// standalone returns a node's text at its own indentation, with the line breaks that a last block scalar owns.
func standalone(node *source.Node) string {
	text := node.Span.File.Text()
	end := len(text) - len(strings.TrimLeft(text[node.Span.End:], " \t\r\n"))
	if lastBreak := strings.LastIndexByte(text[node.Span.End:end], '\n'); lastBreak >= 0 {
		end = node.Span.End + lastBreak + 1
	}
	indent := node.Span.Start - strings.LastIndexAny(text[:node.Span.Start], "\r\n") - 1
	return strings.Repeat(" ", indent) + text[node.Span.Start:end]
}
