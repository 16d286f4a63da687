//go:build !nokustomize

package upgrade

import (
	"fmt"
	"slices"

	"leadline/core/internal/finding"
	"leadline/core/internal/prove"
	"leadline/core/internal/source"
)

// reportRewrite puts a finding on each place that a rewrite changes, or would.
func (p *Plan) reportRewrite(found *rewrite, why hindrance) {
	var offer *prove.Offer
	if why == "" {
		if offer = p.offer(found, finding.Restoring); offer == nil {
			// It can be made only after another, so it has no edits of its own.
			offer = &prove.Offer{Fix: finding.Restores("Carry all settings", p.Edits), Effect: prove.EffectOf(found.before.changesTo(found.after))}
		}
	}
	for _, from := range found.from {
		message := p.describe(found, from)
		if why != "" {
			message += " Change it yourself: " + string(why) + "."
		}
		for _, made := range p.findingsAt(from, finding.MovedKey, message) {
			for _, one := range found.writes {
				made.Then(p.study.new.placeOf(one.path), "where the new version has %s", code(one.path.String()))
			}
			p.Findings = append(p.Findings, prove.Proved{Finding: made, Fix: offer})
		}
	}
}

// offer returns a rewrite as a fix of the files as they are, or nil if it cannot be made by itself.
func (p *Plan) offer(found *rewrite, intent finding.Intent) *prove.Offer {
	alone := p.blank.fork()
	if alone.shares[found] == nil {
		alone.shares = map[*rewrite][]share{found: p.study.shares(found, alone.layers)}
	}
	made, why := alone.make(found)
	if why != "" || len(made.edits()) == 0 {
		return nil
	}
	title := "Remove it"
	switch paths := pathsOf(found.writes); {
	case len(paths) == 1 && paths[0].Equal(found.from[0]) && found.isMove():
		title = "Set " + listed(found.switches)
	case len(paths) == 1 && paths[0].Equal(found.from[0]):
		title = "Rewrite it"
	case found.isMove():
		title = "Move it to " + code(paths[0].String())
	case len(paths) > 0:
		title = "Write " + named(paths)
	}
	return &prove.Offer{Fix: finding.Fix{Title: title, Edits: made.edits(), Intent: intent}, Effect: prove.EffectOf(found.before.changesTo(found.after))}
}

func named(paths []source.Path) string {
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = code(path.String())
	}
	return finding.Join(names, "and")
}

func listed(switches []write) string {
	names := make([]string, len(switches))
	for i, one := range switches {
		names[i] = code(one.path.String() + ": " + textOf(one.value))
	}
	return finding.Join(names, "and")
}

// describe says where a setting went.
func (p *Plan) describe(found *rewrite, from source.Path) string {
	own, paths := code(from.String()), pathsOf(found.writes)
	var message string
	switch {
	case len(paths) == 0:
		return fmt.Sprintf("The new version no longer takes %s, and has the same effect without it.", own)
	case found.isMove() && paths[0].Equal(from):
		return fmt.Sprintf("In the new version, %s has its effect only with %s.", own, listed(found.switches))
	case found.isMove():
		message = fmt.Sprintf("In the new version, %s is %s", own, named(paths))
	case len(paths) > 1:
		message = fmt.Sprintf("In the new version, %s is split into %s", own, named(paths))
	case paths[0].Equal(from) && shapeOf(found.value) == shapeOf(found.writes[0].value):
		message = fmt.Sprintf("The new version takes %s in another form", own)
	case paths[0].Equal(from):
		message = fmt.Sprintf("The new version takes %s as %s, not as %s", own, finding.ShapeOf(found.writes[0].value), finding.ShapeOf(found.value))
	case len(found.from) > 1:
		message = fmt.Sprintf("In the new version, %s is a part of %s", own, named(paths))
	case slices.Contains([]finding.Shape{finding.Boolean, finding.Null}, finding.ShapeOf(found.writes[0].value)),
		shapeOf(found.value) == finding.Boolean && shapeOf(found.writes[0].value) == finding.String:
		message = fmt.Sprintf("In the new version, what %s did takes %s", own, code(paths[0].String()+": "+asYAML(found.writes[0].value)))
	default:
		message = fmt.Sprintf("In the new version, %s is %s, which takes %s", own, named(paths), finding.ShapeOf(found.writes[0].value))
	}
	if len(found.switches) > 0 {
		message += ", and needs " + listed(found.switches)
	}
	return message + "."
}

// findingsAt makes a finding for each place that sets a path. It is an error if Helm fails for it.
func (p *Plan) findingsAt(path source.Path, rule *finding.Rule, message string) (all []*finding.Finding) {
	for _, one := range p.blank.layers {
		for _, at := range one.places(path) {
			made := finding.New(rule, at, "%s", message)
			for _, lost := range p.study.losses {
				if lost.failure != nil && lost.path.HasPrefix(path) {
					made.Severity, made.Upstream = finding.Error, "Error: "+lost.failure.Upstream
				}
			}
			made.Subject = path.String()
			all = append(all, made)
		}
	}
	return all
}

// placeOf gives a path's entry among the defaults, or else a template that reads it, or else the same for the map above.
func (v *version) placeOf(path source.Path) source.Span {
	for ; len(path) > 0; path = path.Parent() {
		at := v.reach.At(path...)
		if node := at.Declaration(); node != nil && node.Key != nil {
			return node.Key.Span
		}
		if reads := at.Reads(); len(reads) > 0 {
			return reads[0].Span()
		}
	}
	return source.Span{}
}
