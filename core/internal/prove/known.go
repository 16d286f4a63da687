package prove

import "leadline/core/internal/objdiff"

// EffectOf returns the effect of edits whose objects were compared elsewhere.
func EffectOf(changes []objdiff.Change) *Effect { return &Effect{changes: changes} }
