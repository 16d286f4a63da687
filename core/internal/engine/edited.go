package engine

import (
	"slices"

	"leadline/core/internal/deploy"
	"leadline/core/internal/source"
)

// Edited is a file as it is, and as it would be.
type Edited struct{ Before, After *source.File }

// EditedFiles gives the files that some edits touch, in order of name, as two sessions have them.
func EditedFiles(before, after *deploy.Session, edits []source.Edit) (all []Edited, err error) {
	var names []string
	for _, edit := range edits {
		names = append(names, edit.At.File.Name)
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		var one Edited
		if one.Before, err = before.Files.File(name); err != nil {
			return nil, err
		}
		if one.After, err = after.Files.File(name); err != nil {
			return nil, err
		}
		all = append(all, one)
	}
	return all, nil
}
