package template

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"leadline/core/internal/finding"
	"leadline/core/internal/source"
	"leadline/core/internal/tmpl"
)

// The causes in this file are those of a template that parses, and stops when it runs. They take a traced error.

// wanted names the Go types that functions take.
var wanted = map[string]finding.Shape{
	"string": finding.String, "bool": finding.Boolean, "int": "a whole number", "float64": finding.Number,
	"map[string]interface {}": finding.Map, "[]interface {}": finding.Sequence,
}

// plainWords replaces Go's names of types in what text/template says.
var plainWords = strings.NewReplacer(
	"map[string]interface {}", "a map", "map[string]string", "a map of strings", "[]interface {}", "a list", "interface {}", "a value",
	"[]string", "a list", "float64", "a number", "int64", "a whole number", "untyped nil", "a value that is not set",
	"is not a method but has arguments", "is a value, and cannot take the arguments that follow it", "error calling ", "",
	"runtime error: ", "", "reflect: call of reflect.Value.Type on zero Value", "the value is not set",
)

// Stop says in whole sentences why a run stopped, and gives the fix of that very place if there is one.
func (e *Explainer) Stop(err *tmpl.Error) (effect string, fix finding.Fix) {
	var first, last tmpl.Operand
	if len(err.Operands) > 0 {
		first, last = err.Operands[0], err.Operands[len(err.Operands)-1]
	}
	name, is := finding.Code(err.Name), "is "+string(finding.ShapeOf(first.Value))
	if first.Value == nil {
		is = "is not set"
	}
	switch {
	case err.Kind == tmpl.NoTemplate:
		return e.unknownTemplate(err)
	case err.Kind == tmpl.NilAccess || err.Kind == tmpl.NoField:
		index := max(0, slices.Index(err.Site.Expr.Fields, err.Name))
		holder := finding.Code(strings.TrimSuffix(err.Site.Expr.Head().Through(err.Site.Expr.FieldSpan(index)).Text(), "."+err.Name))
		if path, isData := first.Trace.Path(); isData && len(path) > 0 {
			holder = NameOf(first)
		} else if holder == "``" {
			holder = "the dot"
		}
		if err.Kind == tmpl.NilAccess {
			fix = e.tolerant(err.Site, index)
		}
		effect = fmt.Sprintf("The template asks for %s of %s, which %s.", name, holder, is)
	case err.Kind == tmpl.NotIterable:
		effect = "`range` cannot go through " + NameOf(first) + ", which " + is + "."
	case err.Kind == tmpl.WrongType:
		effect = fmt.Sprintf("%s needs %s, and %s %s.", name, cmp.Or(wanted[err.Want], "another kind of value"), NameOf(first), is)
	case IsComparison(err):
		effect = fmt.Sprintf("%s cannot compare %s with %s.", name, describe(first), describe(last))
	case err.Name == "index" && len(err.Operands) == 2 && finding.ShapeOf(first.Value) == finding.Sequence && isWhole(last):
		count := finding.Count(reflect.ValueOf(first.Value).Len(), "item")
		effect = fmt.Sprintf("%s has %s, counted from 0, so there is no item %v.", NameOf(first), count, last.Value)
	case err.Name == "index" && len(err.Operands) > 1 && first.Value == nil:
		effect = "`index` cannot look into " + NameOf(first) + ", which is not set."
	case err.Name == "slice" && finding.ShapeOf(first.Value) == finding.String:
		effect = "Here `slice` is Sprig's, which takes only lists. For a part of a string use `substr` or `trunc`."
	default:
		effect = "The template stops: " + plainWords.Replace(err.Message) + "."
	}
	return effect, fix
}

// IsComparison reports whether it is `eq` or one of its kind that failed on its operands.
func IsComparison(err *tmpl.Error) bool {
	return len(err.Operands) > 1 && slices.Contains([]string{"eq", "ne", "lt", "le", "gt", "ge"}, err.Name)
}

func describe(operand tmpl.Operand) string {
	if operand.Expr.Op == tmpl.Literal {
		return finding.Code(operand.Expr.Span().Text())
	}
	if _, isFloat := operand.Value.(float64); isFloat {
		return NameOf(operand) + " (a decimal, as all numbers from YAML are)"
	}
	return NameOf(operand) + " (" + string(finding.ShapeOf(operand.Value)) + ")"
}

// tolerant puts a missing map in parentheses, where the action is ready for a value that is not set.
func (e *Explainer) tolerant(site tmpl.Site, index int) finding.Fix {
	ready := site.Statement.Kind != tmpl.Print
	site.Statement.Value.Walk(func(expr *tmpl.Expr) { ready = ready || expr.Name == "default" || expr.Name == "coalesce" })
	if !ready || index == 0 {
		return finding.Fix{}
	}
	head := site.Expr.Head()
	text := head.Through(site.Expr.FieldSpan(index - 1)).Text()
	for _, field := range site.Expr.Fields[index:] {
		text = "(" + text + ")." + field
	}
	return e.At(site, nil, head, "", finding.Restores("Write "+finding.Code(text)+", which allows for that", head.Replace(text))).Fix
}

func (e *Explainer) unknownTemplate(err *tmpl.Error) (effect string, fix finding.Fix) {
	effect, names := "No template is named "+finding.Code(err.Name)+".", err.Site.Frame.Set().Names()
	nearest := finding.Nearest(err.Name, names)
	// A chart that was renamed or copied has the same helpers under another prefix.
	if _, helper, prefixed := strings.Cut(err.Name, "."); nearest == "" && prefixed {
		alike := slices.DeleteFunc(names, func(name string) bool { _, other, _ := strings.Cut(name, "."); return other != helper })
		if len(alike) == 1 {
			nearest = alike[0]
		}
	}
	action := err.Site.Statement.Span()
	at := strings.Index(action.Text(), strconv.Quote(err.Name))
	if at < 0 || nearest == "" {
		return effect, fix
	}
	edits := action.File.Span(action.Start+at+1, action.Start+at+1+len(err.Name)).Replace(nearest)
	fix = finding.Respelling(err.Name, nearest, "Change it to "+finding.Code(nearest), edits)
	return effect + finding.Suggest(nearest), e.At(err.Site, nil, action, "", fix).Fix
}

// Misuse proposes mistakes of notation for an action that parses, but gives a function or a value the wrong arguments.
func (e *Explainer) Misuse(err *tmpl.Error) (candidates []finding.Candidate) {
	site, expr := err.Site, err.Site.Expr
	if expr == nil || err.Kind.IsSyntax() {
		return nil
	}
	propose := func(at source.Span, message string, fix finding.Fix) {
		candidates = append(candidates, e.At(site, finding.TemplateError, at, message, fix))
	}
	if found := (finding.Candidate{At: site.Statement.Span()}); e.foreignNotation(&found) {
		propose(found.At, found.Message, found.Fix)
	}
	switch at := expr.Span(); {
	case expr.Op == tmpl.Select && len(expr.Args) > 0 && expr.Args[0].Op == tmpl.Call:
		function := expr.Args[0].Head()
		propose(function, "A `|` is missing before "+finding.Code(function.Text())+".", finding.Restores("Add the `|`", function.Replace("| "+function.Text())))
	case err.Kind == tmpl.Misuse && expr.Op == tmpl.Call && len(expr.Args) > 1 && expr.Args[len(expr.Args)-1].Span().Text() == "$":
		// It is left over from a `tpl` or an `include`.
		spare := at.File.Span(expr.Args[len(expr.Args)-2].Span().End, at.End)
		propose(at, finding.Code(expr.Name)+" takes no context, so the `$` is one argument too many.", finding.Restores("Remove the `$`", spare.Replace("")))
	case (expr.Name == "include" || expr.Name == "tpl") && len(expr.Operands()) == 1 && expr.Input == nil:
		top := Top(site.Statement)
		propose(at, finding.Code(expr.Name)+" needs a second argument, which is what the template sees as its dot.",
			finding.Restores("Pass "+finding.Code(top), []source.Edit{at.File.Insert(at.End, " "+top)}))
	}
	return candidates
}

// Conversion proposes converting an operand that a function cannot take. Unless the operand's type is known to be
// meant, that is only for a whole number that YAML has made a decimal.
func (e *Explainer) Conversion(err *tmpl.Error, operand tmpl.Operand, meant bool) []finding.Candidate {
	comparesWith := func(is func(tmpl.Operand) bool) bool {
		return IsComparison(err) && !is(operand) && slices.ContainsFunc(err.Operands, is)
	}
	isConstant := func(shape finding.Shape) func(tmpl.Operand) bool {
		return func(other tmpl.Operand) bool {
			return other.Expr.Op == tmpl.Literal && finding.ShapeOf(other.Value) == shape
		}
	}
	number, isFloat := operand.Value.(float64)
	text, isText := operand.Value.(string)
	wantsWhole := err.Want == "int" || comparesWith(isWhole)
	function, sure := "toString", !isRounded(operand.Value)
	switch {
	case operand.Expr.Op == tmpl.Literal || operand.Value == nil:
		return nil
	case isFloat && wantsWhole:
		function, sure = "int", number == math.Trunc(number)
	case !meant:
		return nil
	case isText && wantsWhole:
		function, sure = "int", wholePattern().MatchString(text)
	case err.Want == "string" && finding.ShapeOf(operand.Value).IsCollection():
		function, sure = "toYaml", slices.Contains([]string{"indent", "nindent", "tpl", "sha256sum"}, err.Name)
	case err.Want != "string" && !comparesWith(isConstant(finding.String)) && !comparesWith(isConstant(finding.Boolean)):
		return nil
	}
	edits := Apply(function, CallOf(err.Site.Statement, operand.Expr), operand.Expr)
	// `eq .a true` is compared as text, which suits a string and a boolean alike.
	if other := slices.IndexFunc(err.Operands, isConstant(finding.Boolean)); other >= 0 {
		constant := err.Operands[other].Expr.Span()
		edits, sure = append(edits, constant.Replace(e.Quote(constant.Text()))...), text == "true" || text == "false"
	}
	effect, _ := e.Stop(err)
	fix := finding.Restores("Apply "+finding.Code(function), edits).GuessIf(!sure)
	return []finding.Candidate{e.At(err.Site, finding.TemplateError, operand.Expr.Span(), effect+" Convert it with "+finding.Code(function)+".", fix)}
}

// CallOf returns the call in a statement that is given an operand, or nil.
func CallOf(statement *tmpl.Statement, operand *tmpl.Expr) (call *tmpl.Expr) {
	statement.Value.Walk(func(expr *tmpl.Expr) {
		if slices.Contains(expr.Operands(), operand) {
			call = expr
		}
	})
	return call
}

func isWhole(operand tmpl.Operand) bool { return reflect.ValueOf(operand.Value).CanInt() }

// isRounded reports whether a value is a number that prints as `1e+06`.
func isRounded(value any) bool {
	_, isFloat := value.(float64)
	return isFloat && strings.Contains(fmt.Sprint(value), "e")
}
