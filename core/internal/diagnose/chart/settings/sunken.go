package settings

import (
	"slices"

	"leadline/core/internal/diagnose/chart/evidence"
	"leadline/core/internal/finding"
	"leadline/core/internal/source"
	"leadline/core/internal/yamledit"
)

// sunkenKey finds a key that is indented as deep as its own block. It is left empty, and its keys join the map above.
func (f *finder) sunkenKey(document evidence.Document, node *source.Node) {
	holder := node.Parent
	if node.Key == nil || !node.IsEmpty() || holder.Key == nil || holder.Style == source.Flow {
		return
	}
	here := document.Setting(holder, holder.Path()).Merged
	meant := here.Parent().With(node.Name)
	if slices.Contains(f.KeysAt(here), node.Name) || !slices.Contains(f.KeysAt(here.Parent()), node.Name) {
		return
	}
	block := holder.Children[slices.Index(holder.Children, node)+1:]
	if len(block) == 0 || !slices.Contains(f.KeysAt(meant), block[0].Name) {
		return
	}
	key := node.Key.Span
	found := finding.New(finding.MisplacedKey, key,
		"%s is indented as deep as the keys under it, so they all become a part of %s.", code(node.Name), code(holder.Path().String()))
	f.showRead(found, meant)
	fix := finding.Restores("Line it up with "+code(holder.Name), yamledit.LineUpWithHolder(node))
	f.add(found.Offer(finding.RestoresOrKeeps(fix)...), key.Through(holder.Span))
}

// TooDeep returns the slip of a key in a map that is handed on whole, if the chart reads that key beside the map.
func TooDeep(c *evidence.Case, setting *evidence.Setting) *Slip {
	f, node, holder := &finder{Case: c, unset: map[string][]string{}}, setting.Node, setting.Parent()
	if holder == nil || holder.Node.Key == nil || !c.Uses().At(holder.Merged...).IsWhole() || slices.Contains(c.KeysAt(holder.Merged), node.Name) {
		return nil
	}
	to := holder.Merged.Parent()
	meant := to.With(node.Name)
	// A switch is as likely to be meant for the map that it is in.
	if !slices.Contains(c.KeysAt(to), node.Name) || holder.Node.Parent.Get(node.Name) != nil || !f.fits(node, meant) || !f.hasShape(node, meant) ||
		finding.ShapeOf(node.Value()) == finding.Boolean {
		return nil
	}
	inFile := holder.Path.Parent()
	found := finding.New(finding.MisplacedKey, node.Key.Span, "%s is indented as a part of %s, which the chart hands on whole. %s reads it %s.",
		code(node.Name), code(holder.Name()), f.readerOf(to), levelName(inFile))
	f.showRead(found, meant)
	// Only at an edge of the map can a wrong margin have put it there.
	at := slices.Index(node.Parent.Children, node)
	found.Offer(finding.Restores("Move it "+moveName(inFile), yamledit.Move([]*source.Node{node}, inFile)).GuessIf(at > 0 && at < len(node.Parent.Children)-1))
	if found.Candidates == nil {
		return nil
	}
	return &Slip{Finding: found}
}
