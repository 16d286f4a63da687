//go:build !nokustomize

package cel

import (
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/types"

	"leadline/core/internal/source"
)

// Effort is in the server's units of cost, and also counts what those leave out.
const (
	// mostEffort is for one object, and leaves room to meet the server's own limit first.
	mostEffort    = 15_000_000
	perEvaluation = 20
	// bytesPerUnit is for a byte that is copied, or that goes through one state of a pattern.
	bytesPerUnit = 16
	// mostText bounds the rules that are compiled for one object, each counting for leastText more than it has.
	mostText, leastText = 512 << 10, 128
)

// textPrice is what an expression may spend on a text that it reads. The server prices a pattern by its length, and
// a replacement only once it is made.
type textPrice struct {
	perByte, perPair float64
	// fixed holds the literals that perByte stands for.
	fixed map[int64]bool
}

func priceOfText(checked *ast.AST) (price textPrice) {
	// A pattern that comes from the object may have so many states for each of its bytes.
	const statesPerByte = 100
	price.fixed = map[int64]bool{}
	for _, found := range ast.MatchDescendants(ast.NavigateAST(checked), ast.KindMatcher(ast.CallKind)) {
		call := found.AsCall()
		args := call.Args()
		switch name := call.FunctionName(); {
		case len(args) == 0:
		case name == "matches":
			price.add(args[len(args)-1], source.PatternSize, statesPerByte)
		case name == "find", name == "findAll":
			price.add(args[0], source.PatternSize, statesPerByte)
			// Each search may read to the end.
			if name == "findAll" {
				price.perPair++
			}
		case name == "replace", name == "join":
			price.add(args[min(1, len(args)-1)], func(text string) int { return len(text) }, 1)
		case name == "indexOf", name == "lastIndexOf":
			price.add(args[0], func(text string) int { return len(text) }, 1)
		}
	}
	return price
}

func (p *textPrice) add(argument ast.Expr, size func(string) int, otherwise float64) {
	if text, isFixed := argument.AsLiteral().(types.String); isFixed {
		p.perByte += float64(size(string(text)))
		p.fixed[argument.ID()] = true
	} else {
		p.perPair += otherwise
	}
}

// chargeFor is called before an evaluation gets a text.
func (r *reader) chargeFor(text string) {
	r.longest = max(r.longest, len(text))
	r.effort += float64(len(text)) * (r.price.perByte + r.price.perPair*float64(r.longest)) / bytesPerUnit
}

// admit counts a rule's text the first time that the object needs it.
func (e *examination) admit(one *rule) {
	if !e.admitted[one] {
		e.admitted[one] = true
		e.text += leastText + len(one.text)
	}
}

func (e *examination) isSpent() bool {
	return e.reads > mostReads || e.effort > mostEffort || e.text > mostText
}
