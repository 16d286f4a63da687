package tmpl

import (
	"strings"
	"text/template/parse"
)

// lowering turns a parse tree into statements, doing once what would otherwise be done on each run.
type lowering struct{ template *Template }

func (l lowering) statements(list *parse.ListNode, parent *Statement, inElse bool) []*Statement {
	if list == nil {
		return nil
	}
	storage := make([]Statement, len(list.Nodes))
	statements := make([]*Statement, len(list.Nodes))
	for i, node := range list.Nodes {
		statement := &storage[i]
		*statement = Statement{Parent: parent, InElse: inElse, Template: l.template, node: node}
		statements[i] = statement
		switch node := node.(type) {
		case *parse.TextNode:
			statement.Text = l.template.File.Text()[node.Pos:][:len(node.Text)]
		case *parse.ActionNode:
			statement.Kind, statement.Value = Print, l.pipeline(node.Pipe)
			if len(node.Pipe.Decl) > 0 {
				statement.Kind = Declare
			}
		case *parse.IfNode:
			l.branch(statement, If, &node.BranchNode)
		case *parse.WithNode:
			l.branch(statement, With, &node.BranchNode)
		case *parse.RangeNode:
			l.branch(statement, Range, &node.BranchNode)
		case *parse.TemplateNode:
			statement.Kind, statement.Text, statement.Value = Invoke, node.Name, l.pipeline(node.Pipe)
		case *parse.BreakNode:
			statement.Kind = Break
		case *parse.ContinueNode:
			statement.Kind = Continue
		}
	}
	return statements
}

func (l lowering) branch(statement *Statement, kind StatementKind, node *parse.BranchNode) {
	statement.Kind, statement.Value = kind, l.pipeline(node.Pipe)
	statement.Body = l.statements(node.List, statement, false)
	statement.Else = l.statements(node.ElseList, statement, true)
}

func (l lowering) pipeline(pipe *parse.PipeNode) *Expr {
	if pipe == nil {
		return nil
	}
	group := &Expr{Op: Group, Assigns: pipe.IsAssign, Template: l.template, node: pipe}
	for _, variable := range pipe.Decl {
		group.Variables = append(group.Variables, variable.Ident[0])
	}
	for _, command := range pipe.Cmds {
		stage := l.operand(command.Args[0])
		stage.Input = group.Base
		if stage.Op == Call {
			stage.command = command
		}
		for _, arg := range command.Args[1:] {
			stage.Args = append(stage.Args, l.operand(arg))
		}
		group.Base = stage
	}
	return group
}

func (l lowering) operand(node parse.Node) *Expr {
	if pipe, isPipe := node.(*parse.PipeNode); isPipe {
		return l.pipeline(pipe)
	}
	expr := &Expr{Template: l.template, node: node, command: node}
	switch node := node.(type) {
	case *parse.BoolNode:
		expr.Value = node.True
	case *parse.StringNode:
		expr.Value = node.Text
	case *parse.NumberNode:
		expr.Value = untypedNumber(node)
	case *parse.NilNode:
		expr.Op = Nil
	case *parse.DotNode:
		expr.Op = Dot
	case *parse.IdentifierNode:
		expr.Op, expr.Name, expr.function = Call, node.Ident, l.template.library.function(node.Ident)
	case *parse.FieldNode:
		expr.Op, expr.Fields = Select, node.Ident
		expr.Base = &Expr{Op: Dot, Template: l.template, node: node}
	case *parse.VariableNode:
		expr.Op, expr.Name = Variable, node.Ident[0]
		if len(node.Ident) > 1 {
			expr.Op, expr.Name, expr.Fields = Select, "", node.Ident[1:]
			expr.Base = &Expr{Op: Variable, Name: node.Ident[0], Template: l.template, node: node}
		}
	case *parse.ChainNode:
		expr.Op, expr.Base, expr.Fields = Select, l.operand(node.Node), node.Field
	}
	return expr
}

// untypedNumber gives a number the type that its spelling suggests. It is nil for one that fits no int.
func untypedNumber(number *parse.NumberNode) any {
	isHex := strings.HasPrefix(strings.ToLower(number.Text), "0x")
	looksFloat := strings.ContainsAny(number.Text, "pP") || !isHex && strings.ContainsAny(number.Text, ".eE")
	switch {
	case number.IsComplex:
		return number.Complex128
	case number.IsFloat && looksFloat && number.Text[0] != '\'':
		return number.Float64
	case number.IsInt:
		return int(number.Int64)
	}
	return nil
}
