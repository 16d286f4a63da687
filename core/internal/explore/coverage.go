//go:build !nokustomize

package explore

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"leadline/core/internal/finding"
	"leadline/core/internal/helm"
	"leadline/core/internal/source"
	"leadline/core/internal/tmpl"
)

// branch is one way through an if, a with or a range. The else need not be written.
type branch struct {
	statement *tmpl.Statement
	inElse    bool
}

func taken(guard *tmpl.Guard) branch { return branch{guard.Site.Statement, guard.InElse} }

// isWritten leaves out an else that is not there, and one that only goes on to the next test.
func (b branch) isWritten() bool {
	otherwise := b.statement.Else
	if !b.inElse || len(otherwise) != 1 {
		return !b.inElse || len(otherwise) > 0
	}
	return otherwise[0].Kind == tmpl.Text || !strings.HasPrefix(tmpl.Inside(otherwise[0].Span()).Text(), "else")
}

// coverage says which branches of a chart's own templates have run. A definition that nothing calls has none.
type coverage struct {
	set       *tmpl.Set
	own       map[*source.File]bool
	templates map[*tmpl.Template]bool
	// reached holds all written branches of those templates.
	reached map[branch]bool
	count   int
}

func newCoverage(given *helm.Result) *coverage {
	c := &coverage{set: given.Set, own: map[*source.File]bool{}, templates: map[*tmpl.Template]bool{}, reached: map[branch]bool{}}
	for _, file := range given.Job.Chart.Templates {
		c.own[file.File] = true
	}
	for _, output := range given.Outputs {
		c.include(output.Name)
	}
	return c
}

func (c *coverage) include(name string) {
	if member, found := c.set.Lookup(name); found {
		c.add(member.Template)
	}
}

// add takes in a template, and those that it calls by name.
func (c *coverage) add(template *tmpl.Template) {
	if c.templates[template] || !c.own[template.File] {
		return
	}
	c.templates[template] = true
	tmpl.Walk(template.Body(), func(statement *tmpl.Statement) {
		switch statement.Kind {
		case tmpl.Invoke:
			c.include(statement.Text)
		case tmpl.If, tmpl.With, tmpl.Range:
			if c.reached[branch{statement, false}] = false; (branch{statement, true}).isWritten() {
				c.reached[branch{statement, true}] = false
			}
		}
		statement.Value.Walk(func(call *tmpl.Expr) {
			if call.Op == tmpl.Call && call.Name == "include" && len(call.Args) > 0 {
				name, _ := call.Args[0].Value.(string)
				c.include(name)
			}
		})
	})
}

func (c *coverage) reach(one branch) {
	c.add(one.statement.Template)
	if reached, counts := c.reached[one]; counts && !reached {
		c.reached[one] = true
		c.count++
	}
}

// A search makes a few runs for each branch and each template, and every run grows with their number.
const (
	mostInFile    = 750
	mostBranches  = 10_000
	mostTemplates = 1000
)

// tooMany says why a search would not end in good time, or returns "".
func (c *coverage) tooMany() string {
	inFile := map[*source.File]int{}
	for one := range c.reached {
		inFile[one.statement.Template.File]++
	}
	var crowded []string
	for file, count := range inFile {
		if count > mostInFile {
			crowded = append(crowded, file.Name)
		}
	}
	switch {
	case crowded != nil:
		return fmt.Sprintf("%s has more than the limit of %d in one file", finding.Code(slices.Min(crowded)), mostInFile)
	case len(c.reached) > mostBranches:
		return fmt.Sprintf("there are more than the limit of %d", mostBranches)
	case len(c.own) > mostTemplates:
		return fmt.Sprintf("it has more than the limit of %d templates", mostTemplates)
	}
	return ""
}

func (c *coverage) unreached() (spans []source.Span) {
	for one, reached := range c.reached {
		if !reached {
			spans = append(spans, one.statement.Branch(one.inElse))
		}
	}
	slices.SortFunc(spans, func(a, b source.Span) int { return cmp.Or(strings.Compare(a.File.Name, b.File.Name), a.Start-b.Start) })
	return spans
}
