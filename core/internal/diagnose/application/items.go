package application

import (
	"strings"

	"leadline/core/internal/argo"
	"leadline/core/internal/diagnose/mend"
	"leadline/core/internal/finding"
	"leadline/core/internal/source"
)

// misshapenParameters finds the items of parameters whose name and value are not each in their place.
func (p *part) misshapenParameters() []*finding.Finding {
	var list finding.List
	for _, item := range p.Get("helm", "parameters").Items() {
		list.Add(nameless(item), valueInName(item))
	}
	return list.Findings
}

// nameless leaves an item with a stray key to the finding about that key.
func nameless(item argo.Field) *finding.Finding {
	node := item.Node()
	if item.Get("name").Exists() || node.Get("name") != nil || node.Get("value") == nil || len(node.Entries()) > len(item.Map()) {
		return nil
	}
	found := finding.New(finding.IgnoredSetting, item.At(), "This parameter has no `name`, so it sets nothing. Is there a dash too many?")
	return found.Offer(mend.JoinItemAbove(node), "Remove the dash")
}

func valueInName(item argo.Field) *finding.Finding {
	node := item.Get("name").Node()
	name, value, holdsBoth := strings.Cut(item.Get("name").String(), "=")
	if node == nil || !holdsBoth || strings.HasSuffix(name, `\`) || item.Get("value").Node() != nil {
		return nil
	}
	found := finding.New(finding.ChangedValue, node.Headline(),
		"Argo CD adds `=` and the `value` to this name, so %s becomes %s. Give the value as `value`.", code(name), code(value+"="))
	if node.Text == item.Get("name").String() && node.Parent.Style != source.Flow {
		text := source.QuoteIfNeeded(name) + "\n" + strings.Repeat(" ", node.Key.Span.Indent()) + "value: " + source.QuoteIfNeeded(value)
		found.Offer([]source.Edit{{At: node.Span, Text: text}}, "Move the value to `value`")
	}
	return found
}
