package yamledit

import "leadline/core/internal/source"

// MoveAbove puts an item of a block list, with its comment, before an earlier one.
func MoveAbove(item, earlier *source.Node) []source.Edit {
	if item == nil || earlier == nil || item.Parent == nil || item.Parent != earlier.Parent || inFlow(item) || !opensLine(earlier) {
		return nil
	}
	moved, to := lines(item), lines(earlier)
	above := moved.File.Line(moved.Line() - 1)
	return []source.Edit{to.File.Insert(to.Start, moved.Text()+"\n"), {At: moved.File.Span(above.End, moved.End)}}
}
