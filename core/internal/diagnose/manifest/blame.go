package manifest

import (
	"fmt"
	"slices"
	"strings"

	"leadline/core/internal/diagnose/reshape"
	"leadline/core/internal/diagnose/syntax"
	"leadline/core/internal/finding"
	"leadline/core/internal/kube"
	"leadline/core/internal/kube/object"
	"leadline/core/internal/source"
	"leadline/core/internal/yamledit"
)

// Blame returns the finding, with candidate fixes, for a symptom in a document that the person wrote.
func Blame(symptom *kube.Symptom) *finding.Finding {
	found := &finding.Finding{
		Rule: symptom.Rule, Severity: symptom.Severity, Message: symptom.Message, Upstream: symptom.Upstream, Needs: symptom.Needs,
		Cause: Place(symptom), Subject: subject(symptom), Candidates: func() []finding.Fix { return candidates(symptom) },
	}
	if target := symptom.Node.Target; target != nil {
		found.Then(target.Headline(), "what the alias stands for")
	}
	for _, related := range symptom.Related {
		found.Then(related.Headline(), "%s", RelatedNote(symptom))
	}
	return found
}

// Place returns the span to mark for a symptom.
func Place(symptom *kube.Symptom) source.Span {
	node := symptom.Node
	aboutKey := slices.Contains([]object.Kind{object.UnknownField, object.InvalidKey, object.DuplicateKey}, symptom.Kind)
	switch {
	case node.Key != nil && (aboutKey || !isWritten(symptom)):
		return node.Key.Span
	case node.Key == nil && node.Kind == source.Map && node.Style != source.Flow && len(node.Children) > 0:
		return node.Children[0].Headline()
	}
	return node.Headline()
}

// RelatedNote says what a symptom's related nodes are, for a trail.
func RelatedNote(symptom *kube.Symptom) string {
	if symptom.Kind.HasTarget() {
		return "the target"
	}
	switch symptom.Kind {
	case object.UnknownField, object.InvalidKey:
		return "the same goes for this one"
	case object.DuplicateKey, object.DuplicateObject:
		return "the first"
	case object.UnexpandedVariable:
		return "defined here"
	case object.Missing:
		return "the setting that requires it"
	}
	return "the other setting"
}

// isWritten reports whether the symptom's node is its field, and not one above it.
func isWritten(symptom *kube.Symptom) bool {
	return rootOf(symptom.Node).At(symptom.Path...) == symptom.Node
}

func rootOf(node *source.Node) *source.Node {
	for node.Parent != nil {
		node = node.Parent
	}
	return node
}

// subject tells apart the fields that one map lacks, and a key from its value.
func subject(symptom *kube.Symptom) string {
	switch {
	case symptom.Kind == object.InvalidKey:
		return "key"
	case !isWritten(symptom):
		_, rest := rootOf(symptom.Node).Nearest(symptom.Path)
		return rest.String()
	}
	return ""
}

func candidates(symptom *kube.Symptom) []finding.Fix {
	switch symptom.Kind {
	case object.UnknownField:
		return forUnknownField(symptom)
	case object.InvalidKey:
		if symptom.MoveTo != nil {
			return []finding.Fix{move(symptom)}
		}
		return []finding.Fix{rename(symptom)}
	case object.UnmatchedSelector:
		return append(forValue(symptom), rename(symptom))
	case object.UnexpandedVariable:
		if len(symptom.Related) > 0 {
			return []finding.Fix{finding.Restores("Define it first", yamledit.MoveAbove(symptom.Related[0].Parent, symptom.Node.Parent))}
		}
		return forValue(symptom)
	case object.DuplicateKey:
		return forRepeatedKey(symptom)
	case object.WrongType:
		return forWrongType(symptom)
	default:
		return forValue(symptom)
	}
}

func rename(symptom *kube.Symptom) finding.Fix {
	if symptom.Rename == "" || symptom.MoveTo != nil {
		return finding.Fix{}
	}
	return finding.Restores("Rename it to "+finding.Code(symptom.Rename), yamledit.RenameKey(symptom.Node, symptom.Rename)).
		GuessIf(!symptom.Certain)
}

func forUnknownField(symptom *kube.Symptom) []finding.Fix {
	node := symptom.Node
	fixes := []finding.Fix{rename(symptom)}
	if isSunken(symptom) {
		fixes = append(fixes, finding.Restores("Line it up with "+finding.Code(node.Parent.Name), yamledit.LineUpWithHolder(node)))
	}
	if symptom.MoveTo != nil {
		fixes = append(fixes, move(symptom))
	}
	if symptom.Rename == "" && len(symptom.Type.Fields()) > 0 {
		fixes = append(fixes, reshape.NamedItems(node.Parent, reshape.ForType(symptom.Type)))
	}
	// A field that says nothing, or only that its map applies, as a chart's switch does.
	if node.Kind != source.Alias && len(node.Children) == 0 && node.Value() == nil || node.Name == "enabled" && node.Value() == true {
		fixes = append(fixes, finding.Guess("Remove "+finding.Code(node.Name), yamledit.Remove(node)))
	}
	return fixes
}

func move(symptom *kube.Symptom) finding.Fix {
	node, what, place := symptom.Node, "it", "the top level"
	if len(symptom.Related) > 0 {
		what = "them"
	}
	if len(symptom.MoveTo) > 0 {
		place = finding.Code(symptom.MoveTo.String())
	}
	edits := yamledit.Move(append([]*source.Node{node}, symptom.Related...), symptom.MoveTo)
	if symptom.Rename != "" && edits != nil {
		place = finding.Code(symptom.Meant(node).String())
		// The key is in the text that moves, unless the move is one of indentation alone.
		if carried := slices.IndexFunc(edits, func(edit source.Edit) bool { return strings.Contains(edit.Text, node.Name+":") }); carried >= 0 {
			edits[carried].Text = strings.Replace(edits[carried].Text, node.Name+":", symptom.Rename+":", 1)
		} else {
			edits = append(edits, yamledit.RenameKey(node, symptom.Rename)...)
		}
	}
	return finding.Restores("Move "+what+" to "+place, edits).GuessIf(!symptom.Certain)
}

// isSunken reports whether a field belongs one level up, and is empty because it is as deep as the keys after it.
func isSunken(symptom *kube.Symptom) bool {
	node, holder := symptom.Node, symptom.Node.Parent
	return symptom.Kind == object.UnknownField && node.IsEmpty() && holder.Key != nil && holder.Style != source.Flow &&
		node != holder.Children[len(holder.Children)-1] && symptom.MoveTo != nil && symptom.MoveTo.Equal(holder.Path().Parent())
}

func forRepeatedKey(symptom *kube.Symptom) []finding.Fix {
	second := symptom.Node
	kinds := 0
	for _, entry := range second.Parent.Children {
		if entry.Name == "kind" {
			kinds++
		}
	}
	if key := second.Key.Span; second.Parent.Parent == nil && kinds > 1 {
		return []finding.Fix{finding.Restores("Put `---` between the objects", []source.Edit{key.File.Insert(key.Start-key.Indent(), "---\n")})}
	}
	return syntax.RepeatedKey(symptom.Related[0], second).Fixes()
}

func forWrongType(symptom *kube.Symptom) []finding.Fix {
	if symptom.Type == nil {
		return nil
	}
	want := reshape.ForType(symptom.Type)
	want.TakesYAML = len(symptom.Path) == 2 && (symptom.Path[0] == "data" || symptom.Path[0] == "stringData")
	return append([]finding.Fix{rename(symptom)}, reshape.Fixes(symptom.Node, want)...)
}

func forValue(symptom *kube.Symptom) []finding.Fix {
	written := fmt.Sprint(symptom.Replace)
	switch value := symptom.Replace.(type) {
	case nil:
		return nil
	case string:
		written = source.QuoteIfNeeded(value)
	case float64:
		written = source.FormatNumber(value)
	}
	if isWritten(symptom) {
		return []finding.Fix{finding.Restores("Change it to "+finding.Code(written), yamledit.SetValue(symptom.Node, written)).
			GuessIf(!symptom.Certain)}
	}
	edits := yamledit.Add(rootOf(symptom.Node), symptom.Path, written)
	return []finding.Fix{finding.Restores("Add "+finding.Code(symptom.Path.Key()+": "+written), edits).GuessIf(!symptom.Certain)}
}
