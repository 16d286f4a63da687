package chart

import (
	"slices"
	"strings"

	"leadline/core/internal/diagnose/chart/evidence"
	"leadline/core/internal/diagnose/manifest"
	"leadline/core/internal/finding"
	"leadline/core/internal/kube"
	"leadline/core/internal/kube/object"
	"leadline/core/internal/source"
	"leadline/core/internal/tmpl"
	"leadline/core/internal/yamledit"
)

// traceRefusal follows what the API server would refuse.
func (q *inquiry) traceRefusal(s *symptom, refusal *kube.Symptom, note string) *lead {
	node := refusal.Node
	aboutKey := refusal.Kind == object.UnknownField || refusal.Kind == object.InvalidKey || refusal.Kind == object.DuplicateKey
	pieces := q.piecesOf(node, aboutKey)
	l := q.leadFrom(s, pieces, note)
	if node.IsEmpty() && len(pieces) > 0 {
		pieces = append(pieces, q.testedAfter(pieces[0])...)
	}
	l.rule, l.effect, l.named = refusal.Rule, refusal.Message, []source.Path{refusal.Path}
	l.fixes = func() []finding.Fix { return q.literalFixes(refusal) }
	if refusal.Kind == object.UnexpandedVariable && len(refusal.Related) > 0 {
		l.fixes = func() []finding.Fix { return q.defineFirst(refusal) }
	}
	l.theories = func() []finding.Candidate { return q.refusalTheories(refusal, pieces) }

	like := suspect{}
	if refusal.Kind == object.WrongType {
		like.wants = refusal.Want
	}
	q.suspectPieces(l, pieces, like)
	if handed := q.handedOn(node, aboutKey); handed != nil {
		l.suspects = slices.Insert(slices.DeleteFunc(l.suspects, func(other suspect) bool { return other.At == handed.At }), 0, *handed)
		l.suspects[0].wants = like.wants
		l.suspects[0].describe = func() *finding.Finding { return q.describeHandedOn(refusal, l.suspects[0], l) }
	} else if aboutKey {
		// `tpl (toYaml .)` hands the keys on, though it changes what they hold.
		for i, found := range l.suspects {
			if found.Node != nil && found.Node.Key != nil && found.Node.Name == node.Name {
				l.suspects[i].describe = func() *finding.Finding { return q.describeHandedOn(refusal, found, l) }
			}
		}
	}
	if refusal.Kind == object.WrongType && l.place.Editable() && len(l.suspects) > 0 && q.isPlacedByTemplate(l.suspects[0]) {
		l.context, l.suspects = l.suspects[:1], nil
	}
	for _, related := range refusal.Related {
		others := q.piecesOf(related, refusal.Kind == object.DuplicateKey)
		own := slices.Clone(l.suspects)
		if handed := q.handedOn(related, refusal.Kind == object.DuplicateKey); handed != nil && refusal.Kind != object.UnexpandedVariable {
			handed.verbatim = false
			handed.describe = func() *finding.Finding { return q.describeMerge(handed.Setting, node, l) }
			l.suspects = append(l.suspects, *handed)
		}
		q.suspectPieces(l, others, suspect{})
		if refusal.Kind.HasTarget() && refusal.Kind != object.UnmatchedPort && l.place.Editable() {
			q.clearShared(l, own, others)
		}
		for _, piece := range others {
			l.way = append(l.way, evidence.Way(piece)...)
		}
		if len(others) > 0 && len(l.trail) > 0 && q.placeOf(others[0]) != l.place {
			l.trail = slices.Insert(l.trail, len(l.trail)-1, finding.Step{At: q.placeOf(others[0]), Note: manifest.RelatedNote(refusal)})
		}
	}
	return l
}

// clearShared takes out the suspects that go into both sides of a mismatch, since no value of theirs makes the two agree.
func (q *inquiry) clearShared(l *lead, own []suspect, others []tmpl.Piece) {
	other := &lead{}
	q.suspectPieces(other, others, suspect{})
	l.suspects = slices.DeleteFunc(l.suspects, func(one suspect) bool {
		isSame := func(another suspect) bool { return another.At == one.At }
		return slices.ContainsFunc(own, isSame) && slices.ContainsFunc(other.suspects, isSame)
	})
}

// blameCapabilities recognises an API version that a template chose because helm template knows no cluster.
func (q *inquiry) blameCapabilities(s *symptom, l *lead) *diagnosis {
	if s.refusal == nil || !slices.Contains([]object.Kind{object.RemovedAPI, object.UnknownAPI, object.DisabledAPI}, s.refusal.Kind) {
		return nil
	}
	if q.connected == nil {
		cluster := manifest.Cluster(q.Session)
		if version, err := kube.ParseVersion(q.Result.Job.KubeVersion); err == nil {
			cluster.Version = version
		}
		q.connected = q.try(q.WithAPIVersions(kube.APIVersions(cluster.Version, cluster.CRDs)))
	}
	if !cures(q.connected, s) {
		return nil
	}
	s.severity, s.upstream = finding.Info, ""
	l.effect += " The template chooses it only because `helm template` does not know the cluster's APIs, " +
		"as `helm install` and Argo CD do."
	l.trail, l.fixes = l.trail[:max(0, len(l.trail)-1)], nil
	blamed := q.blameTemplate(s, l)
	blamed.Needs = finding.NeedsAPIVersions
	return blamed
}

// piecesOf returns where a rendered node comes from: its key, or its scalar, or how its block begins.
func (q *inquiry) piecesOf(node *source.Node, keyOnly bool) []tmpl.Piece {
	file := node.Span.File
	switch {
	case node.Key != nil && keyOnly:
		return q.Pieces(node.Key.Span)
	case node.IsEmpty():
		// What printed nothing stands somewhere between the colon and the next key.
		rest := strings.TrimLeft(file.Text()[node.Span.Start:], " \r\n")
		pieces := q.Pieces(file.Span(node.Entry().Start, len(file.Text())-len(rest)))
		return pieces
	case node.Kind == source.Scalar || node.Style == source.Flow:
		return q.Pieces(node.Span)
	}
	first := q.Pieces(node.Span.Through(file.Line(node.Span.Line())))
	if node.Key == nil {
		return first
	}
	// A block that the template spells out is about its key, and one that an action prints is about that action.
	if len(first) > 0 && first[0].IsText() && len(first[0].Sites) == 1 {
		first = nil
	}
	return append(q.Pieces(node.Key.Span), first...)
}

// isPlacedByTemplate reports whether a map or a list is all that an action prints, and has the shape that the chart
// asks for. If it does not suit its field, the template has put it there.
func (q *inquiry) isPlacedByTemplate(s suspect) bool {
	if s.piece == nil || finding.ShapeOf(q.ValueOf(s.Setting)).IsScalar() {
		return false
	}
	whole, isData := s.piece.Encoded.Path()
	misfit, _ := q.misfit(s)
	return isData && whole.Equal(s.Merged) && misfit == nil && (q.IsOwnDefault(s.Setting) || q.Default(s.Setting) != nil)
}

// testedAfter returns, as pieces, what the branches right after a key's text have tested and found empty.
func (q *inquiry) testedAfter(key tmpl.Piece) (pieces []tmpl.Piece) {
	site := key.Printer()
	for _, read := range q.Traced().Run.Reads() {
		if read.Site.Frame != site.Frame || read.Site.Guard != site.Guard || tmpl.IsTrue(read.Value) || read.Site.Statement.Kind == tmpl.Print {
			continue
		}
		if action := read.Site.Statement.Span(); !key.Literal.IsZero() && action.Line() == key.Literal.Line()+1 {
			pieces = append(pieces, tmpl.Piece{Sites: append(slices.Clip(key.Sites[:len(key.Sites)-1]), read.Site), Value: read})
		}
	}
	return pieces
}

// handedOn returns the person's setting that a rendered node is an unchanged copy of, or nil.
func (q *inquiry) handedOn(node *source.Node, withKey bool) *suspect {
	// An entry that toYaml printed has its key from the data. Else the value alone may be the data.
	spans := []source.Span{node.Entry(), node.Span}
	if withKey {
		spans = spans[:1]
	}
	for _, span := range slices.Compact(spans) {
		pieces := q.Pieces(span)
		if len(pieces) != 1 || pieces[0].Value == nil {
			continue
		}
		piece := pieces[0]
		setting := q.SettingOf(piece.Value)
		if !setting.IsMine() {
			return nil
		}
		found := &suspect{Setting: setting, piece: &piece, verbatim: true}
		text, isString := piece.Value.Value.(string)
		switch {
		case isString && strings.Contains(strings.TrimSpace(text), "\n") && node.Text != text:
			found.at = evidence.Within(setting, piece, "").Trimmed()
			found.at = found.at.Through(found.at.File.Line(found.at.Line()))
		case node.Kind == source.List && finding.ShapeOf(piece.Value.Value) != finding.Sequence && setting.Parent() != nil:
			found.Setting = setting.Parent() // the piece is the only item
		case node.Kind == source.Map && span == node.Span && len(node.Children) == 1 &&
			setting.Merged.Key() == node.Children[0].Name && setting.Parent() != nil:
			found.Setting = setting.Parent() // the piece is the only entry
		}
		return found
	}
	return nil
}

// describeHandedOn treats a setting that reaches the manifest unchanged as the manifest itself.
func (q *inquiry) describeHandedOn(refusal *kube.Symptom, handed suspect, l *lead) *finding.Finding {
	if len(refusal.Related) > 0 && refusal.Kind == object.Conflict {
		if merged := q.describeMerge(handed.Setting, refusal.Related[0], l); merged != nil {
			return merged
		}
	}
	node := handed.Node
	if misfit, _ := q.misfit(handed); node == nil || misfit != nil || !handed.at.IsZero() || refusal.Kind == object.DuplicateKey {
		return nil
	}
	// A template that prints a string bare may have made a number or a list of it.
	if node.Resolved().Kind != refusal.Node.Kind || finding.ShapeOf(node.Value()) != finding.ShapeOf(refusal.Node.Value()) {
		return nil
	}
	same := *refusal
	same.Node, same.Related = node, nil
	// The field that was meant seems taken where only the chart's default has it.
	if refusal.Kind == object.UnknownField && refusal.MoveTo == nil && node.Parent.Get(refusal.Rename) == nil && refusal.Node.Parent.Get(refusal.Rename) != nil {
		standard := q.Setting(handed.Merged.Parent().With(refusal.Rename))
		same.Certain = standard != nil && !standard.User && finding.IsTypo(node.Name, refusal.Rename)
	}
	rendered, written := refusal.Node.Path(), node.Path()
	same.Path = written.With(refusal.Path[min(len(rendered), len(refusal.Path)):]...)
	// A move stays within what was handed on if it goes up no further than the two paths agree.
	if same.MoveTo = nil; refusal.MoveTo != nil {
		shared := 0
		for shared < min(len(rendered), len(refusal.MoveTo)) && rendered[shared] == refusal.MoveTo[shared] {
			shared++
		}
		if up := len(rendered) - shared; up <= len(written) {
			same.MoveTo = written[:len(written)-up].With(refusal.MoveTo[shared:]...)
		}
	}
	if refusal.Kind == object.UnexpandedVariable && len(refusal.Related) > 0 {
		laterVariable(&same, refusal.Related[0].Text)
	}
	found := manifest.Blame(&same)
	if refusal.Kind == object.WrongType {
		found.Offer(q.reshape(handed.Setting, shapesOf(refusal.Want))...)
	}
	return found
}

// describeMerge explains a conflict between a setting and a default in the same map. It returns nil for any other.
func (q *inquiry) describeMerge(setting *evidence.Setting, other *source.Node, l *lead) *finding.Finding {
	kept := setting.Merged.Parent().With(other.Name)
	standard := q.Setting(kept)
	if standard == nil || standard.File == setting.File || other.Key == nil || other.Name == setting.Merged.Key() {
		return nil
	}
	// The later of the two is the one that the person means.
	if q.Strength(standard) > q.Strength(setting) {
		setting, standard = standard, setting
	}
	name := standard.Merged.Key()
	found := finding.New(finding.ValuesMerge,
		setting.At,
		"%s is merged with %s from %s, because Helm merges maps. Set %s to `null` to drop it. %s",
		finding.Code(setting.Name()),
		finding.Code(name),
		finding.Code(standard.File.Name),
		finding.Code(name),
		l.effect,
	)
	found.Then(standard.At, "this stays in the map")
	if setting.Node != nil {
		fix := finding.Restores("Add "+finding.Code(name+": null"), yamledit.Add(setting.Node.Parent, source.Path{name}, "null"))
		if standard.User {
			fix.Intent = finding.Guessing // they wrote both
		}
		found.Offer(fix)
	}
	return found
}

func (q *inquiry) refusalTheories(refusal *kube.Symptom, pieces []tmpl.Piece) (theories []finding.Candidate) {
	node := refusal.Node
	line := node.Span.File.Line(node.Entry().Line())
	if refusal.Kind == object.DuplicateKey && node.Parent.Parent == nil {
		theories = append(q.templates().Chomping(line.File.Line(line.Line()-1), true), q.separatorTheories(node)...)
	}
	for _, piece := range pieces {
		if refusal.Kind == object.WrongType || refusal.Kind == object.InvalidValue {
			theories = slices.Concat(theories, q.templates().Encoding(piece, line), q.base64Theories(piece, refusal))
		}
		if refusal.Kind == object.WrongType && node.Kind == source.Scalar {
			theories = append(theories, q.typeTheories(piece, refusal)...)
		}
	}
	if refusal.Kind == object.WrongType && node.Style == source.Flow && node.Span.Line() == line.Line() &&
		slices.Contains(refusal.Want, "string") {
		theories = append(theories, q.templates().Quoting(line)...)
	}
	if refusal.Kind == object.WrongType && node.Kind != source.Scalar && node.Style != source.Flow {
		theories = append(theories, q.blockTheories(refusal, pieces)...)
	}
	theories = slices.Concat(theories, q.templates().Emptiness(pieces), q.templates().Edges(pieces))
	switch refusal.Kind {
	case object.UnknownField, object.WrongType, object.Missing, object.DuplicateKey:
		lines := []source.Span{line}
		if node.Kind == source.Scalar && node.Span.Line() > line.Line() {
			lines = append(lines, line.File.Line(node.Span.Line()))
		}
		// A key that has lost its block is followed by that block.
		for number := line.Line() + 1; node.IsEmpty() && len(lines) < 2 && number <= line.File.Lines(); number++ {
			if next := line.File.Line(number); strings.TrimSpace(next.Text()) != "" {
				lines = append(lines, next)
			}
		}
		if theories = append(theories, q.templates().Layout(lines, false)...); refusal.Severity == finding.Error {
			theories = append(theories, q.templates().MisalignedKey(lines[len(lines)-1])...)
		}
	}
	return theories
}
