package finding

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"sort"
	"strings"

	"leadline/core/internal/source"
)

// Key is the same for the same mistake in another run, whatever lines have moved and however it is worded.
type Key struct {
	Rule, File string
	// Subject is the object and field, or for a template the text of the line.
	Subject string
}

// Key returns the finding's key. Two mistakes can share one, as on two template lines with the same text.
func (f *Finding) Key() Key {
	key := Key{Rule: f.Rule.Name, Subject: f.Subject}
	if cause := f.Cause.Outermost(); !cause.IsZero() {
		key.File, key.Subject = cause.File.Name, strings.TrimSpace(subjectAt(cause)+" "+f.Subject)
	}
	return key
}

func subjectAt(cause source.Span) string {
	if cause.File.IsArchive() {
		return ""
	}
	line := strings.Join(strings.Fields(cause.File.Line(cause.Line()).Text()), " ")
	parsed := cause.File.YAML()
	if parsed.Err != nil {
		return line
	}
	// What a file lacks is put on its first line, which may be blank or a comment.
	if cause.Start == 0 && len(parsed.Documents) > 0 {
		cause.Start = parsed.Documents[0].Span.Start
	}
	at := sort.Search(len(parsed.Documents), func(i int) bool { return parsed.Documents[i].Span.End >= cause.Start })
	if at == len(parsed.Documents) || cause.Start < parsed.Documents[at].Span.Start {
		return line
	}
	document := parsed.Documents[at]
	node := document.Covering(cause.Start)
	subject := textOf(document.Get("kind")) + "/" + textOf(document.At("metadata", "name")) + ":" + stablePath(node)
	if node.Kind == source.Scalar && strings.Contains(node.Text, "\n") {
		subject += " " + line // text within text, such as `values: |`
	}
	return subject
}

// stablePath names an item by its name or its text where it has one, so that a new item above it changes nothing.
func stablePath(node *source.Node) string {
	if node.Parent == nil {
		return ""
	}
	step := fmt.Sprint(node.Path()[len(node.Path())-1])
	if name := textOf(node.Get("name")) + textOf(node); node.Key == nil && name != "" {
		step = name
	}
	return stablePath(node.Parent) + "." + step
}

func textOf(node *source.Node) string {
	if node == nil || node.Kind != source.Scalar {
		return ""
	}
	return node.Text
}

// Fingerprints gives each finding a short name of its own, made from its key with the file renamed.
func Fingerprints(findings []*Finding, rename func(file string) string) []string {
	prints, repeats := make([]string, len(findings)), map[Key]int{}
	for i, found := range findings {
		key := found.Key()
		sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %d", key.Rule, rename(key.File), key.Subject, repeats[key]))
		prints[i] = hex.EncodeToString(sum[:8])
		repeats[key]++
	}
	return prints
}
