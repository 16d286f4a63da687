//go:build !nokustomize

package explore

import (
	"fmt"
	"slices"

	"leadline/core/internal/diagnose/chart"
	"leadline/core/internal/diagnose/chart/evidence"
	"leadline/core/internal/finding"
	"leadline/core/internal/helm"
	"leadline/core/internal/kube/object"
	"leadline/core/internal/source"
	"leadline/core/internal/tmpl"
)

// sign is a symptom that a template may be at fault for. One that only shows a value to be wrong or wanting is none.
type sign struct {
	// key is the same for the same symptom under other values.
	key  string
	rule *finding.Rule
	// isOurs is set if a value that we made up has a part in it. It then counts only if an edit of a template ends it.
	isOurs bool
	// isVain is set if it can be nothing but our mistake, which is worth mending only to see further.
	isVain bool
	// isUnseen is set if no run shows it, and only a whole diagnosis does.
	isUnseen bool
}

// reading turns the symptoms of a traced run into signs.
type reading struct {
	*evidence.Case
	world world
}

func (r reading) sign(symptom chart.Symptom) (sign, bool) {
	switch failure := symptom.Failure; {
	case symptom.Slip != nil:
		return sign{key: "slip " + symptom.Slip.Cause.String(), rule: symptom.Slip.Rule}, true
	case symptom.Refusal != nil:
		return r.refusal(symptom)
	case failure == nil:
		pieces := r.Pieces(symptom.At)
		return sign{key: "raw " + printerOf(pieces), rule: finding.RawOutput, isOurs: true}, slices.ContainsFunc(pieces, isUnformatted)
	case failure.Stage == helm.StageYAML && failure.Document != nil:
		return r.broken(failure.At), true
	case failure.Stage == helm.StageExecute && !isDemand(failure.Output.Err) && failure.Reason != helm.OverLimit:
		return r.stop(failure.Output.Err), true
	}
	return sign{}, false
}

func isUnformatted(piece tmpl.Piece) bool {
	_, isText := piece.Value.Text()
	return piece.Value != nil && !isText || slices.ContainsFunc(piece.Calls, func(call *tmpl.Trace) bool { return call.Function == "printf" })
}

// isDemand reports whether a template stopped by design.
func isDemand(err *tmpl.Error) bool {
	return err != nil && err.Kind == tmpl.CallFailed && (err.Name == "required" || err.Name == "fail")
}

func (r reading) stop(err *tmpl.Error) sign {
	found := sign{key: "stop " + err.Span().String(), rule: finding.TemplateError}
	if err.Kind == tmpl.Misuse || chart.IsContextKey(err.Name) {
		return found
	}
	for _, operand := range err.Operands {
		if path, _ := operand.Trace.Path(); slices.ContainsFunc(path, chart.IsContextKey) {
			return found
		}
		found.isVain = found.isVain || r.madeUp(operand.Trace)
	}
	// An example that tpl runs may be meant for another program. A guess can spoil what no trace follows, such as a merged file.
	isLost := slices.ContainsFunc(err.Operands, func(operand tmpl.Operand) bool {
		_, isData := operand.Trace.Path()
		return !isData && operand.Expr.Op != tmpl.Literal
	})
	found.isVain = found.isVain || err.Site.Frame.IsTpl() && r.madeUp(err.Site.Frame.Source) || isLost && r.hasSamples()
	return found
}

func (r reading) refusal(symptom chart.Symptom) (sign, bool) {
	refusal, node := symptom.Refusal, symptom.Refusal.Node
	own := r.Pieces(node.Span.File.Line(node.Entry().Line()).Trimmed())
	if node.Kind == source.Scalar {
		own = r.Pieces(node.Entry())
	}
	found := sign{key: fmt.Sprint("kube ", refusal.Kind, printerOf(own)), rule: refusal.Rule, isOurs: r.hasOurs(own)}
	switch refusal.Kind {
	case object.UnknownField:
		// A trace does not follow a key through every merge, so one that is no template's text is known by its name.
		isText := !slices.ContainsFunc(r.Pieces(node.Key.Span), func(piece tmpl.Piece) bool { return !piece.IsText() })
		found.isOurs = !isText && (r.hasOurs(r.Pieces(node.Key.Span)) || r.world.writes(node.Name, invented))
		found.isVain = !isText && r.world.writes(node.Name, guessed)
		return found, true
	case object.WrongType:
		found.isOurs = r.hasOurs(r.Pieces(node.Entry())) || len(r.world) > 0 && node.IsEmpty()
		found.isVain = node.Kind != source.Scalar && r.isGuessed(r.Pieces(node.Entry()))
		return found, true
	case object.DuplicateKey:
		return found, r.haveOneOrigin(node, refusal.Related[0]) && !r.areAlternatives(node, refusal.Related[0])
	case object.UnknownAPI, object.InvalidValue, object.InvalidKey, object.Dangling:
		// The text of a template is wrong whatever the values are. A list of ours may hold what it refers to.
		if version := node.Parent.Get("apiVersion"); refusal.Kind == object.UnknownAPI && version != nil {
			own = append(own, r.Pieces(version.Span)...)
		}
		isLiteral := node.Kind == source.Scalar && !node.IsEmpty() && !slices.ContainsFunc(own, func(piece tmpl.Piece) bool { return !piece.IsText() })
		return found, isLiteral && refusal.Needs == "" && len(refusal.Related) == 0
	}
	return found, false
}

// haveOneOrigin reports whether two keys are both the template's own, or both the same key of the values.
func (r reading) haveOneOrigin(a, b *source.Node) bool {
	origin := func(node *source.Node) string {
		for _, piece := range r.Pieces(node.Key.Span) {
			if !piece.IsText() {
				path, _ := piece.Value.Path()
				return "value " + path.String()
			}
		}
		return "text"
	}
	return a.Key != nil && b.Key != nil && origin(a) == origin(b) && origin(a) != "value "
}

// areAlternatives reports whether two settings each fill a field that can hold only one of them, which is for the user to
// choose. The entries of lists, labels and annotations add up.
func (r reading) areAlternatives(a, b *source.Node) bool {
	if a.Kind == source.List || a.Name == "labels" || a.Name == "annotations" {
		return false
	}
	guards := func(node *source.Node) (all []*tmpl.Guard) {
		for _, piece := range r.Pieces(node.Key.Span) {
			for guard := piece.Printer().Guard; guard != nil && piece.IsText(); guard = guard.Site.Guard {
				all = append(all, guard)
			}
		}
		return all
	}
	isChosen := func(own, others []*tmpl.Guard) bool {
		return slices.ContainsFunc(own, func(guard *tmpl.Guard) bool {
			return !slices.Contains(others, guard) && slices.ContainsFunc(guard.Value.Sources(), func(data *tmpl.Trace) bool {
				path, _ := data.Path()
				return r.world.holding(path) >= 0 || r.world.invents(path)
			})
		})
	}
	return isChosen(guards(a), guards(b)) && isChosen(guards(b), guards(a))
}

// broken looks at the line above too, since a parser may give up late.
func (r reading) broken(at source.Span) sign {
	near := r.Pieces(at.File.Line(max(1, at.Line()-1)).Through(at.File.Line(at.Line())))
	// Text that is spliced in has to be YAML of the right kind, which a guess need not be.
	texts := slices.DeleteFunc(slices.Clone(r.world), func(one setting) bool { return one.basis != guessed || shapeOf(one.value) != scalar })
	return sign{key: "yaml " + printerOf(r.Pieces(at)), rule: finding.BrokenOutput, isOurs: r.hasOurs(near), isVain: reading{r.Case, texts}.hasOurs(near)}
}

func (r reading) hasOurs(pieces []tmpl.Piece) bool {
	return slices.ContainsFunc(pieces, func(piece tmpl.Piece) bool { return r.madeUp(piece.Value) })
}

func (r reading) hasSamples() bool { return slices.ContainsFunc(r.world, setting.isSample) }

func (r reading) isGuessed(pieces []tmpl.Piece) bool {
	guesses := slices.DeleteFunc(slices.Clone(r.world), func(one setting) bool { return one.basis != guessed })
	return reading{r.Case, guesses}.hasOurs(pieces)
}

func (r reading) madeUp(value *tmpl.Trace) bool {
	return slices.ContainsFunc(value.Sources(), func(data *tmpl.Trace) bool {
		path, _ := data.Path()
		return r.world.invents(path)
	})
}

// printerOf names the statements that printed the first of some pieces, and for a template's own text the line.
func printerOf(pieces []tmpl.Piece) (name string) {
	if len(pieces) == 0 {
		return ""
	}
	for _, site := range pieces[0].Sites {
		if at := site.Statement.Span(); site.Statement.Kind != tmpl.Text {
			name += fmt.Sprint(at.File.Name, at.Start, " ")
		} else if !pieces[0].Literal.IsZero() {
			name += fmt.Sprint(at.File.Name, ":", pieces[0].Literal.Line())
		}
	}
	return name
}
