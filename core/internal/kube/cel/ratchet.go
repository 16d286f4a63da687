//go:build !nokustomize

package cel

import (
	"slices"

	"cel.dev/cel-go/common/types"

	"leadline/core/internal/finding"
	"leadline/core/internal/kube/object"
	"leadline/core/internal/kube/schema"
	"leadline/core/internal/source"
)

// ratchetingSince is the first version that lets an update keep a value which its definition no longer takes.
const ratchetingSince schema.Version = 30

func (e *examination) isUnchanged(n *node) bool {
	r := e.newReader()
	return n.earlier != nil && types.Equal(r.NativeToValue(n), r.NativeToValue(n.earlier)) == types.True
}

// isRatcheted goes by the nearest value that the server can pair with a stored one.
func (e *examination) isRatcheted(n *node) bool {
	for n != nil && n.earlier == nil {
		n = n.parent
	}
	return n != nil && e.object.Version >= ratchetingSince && e.isUnchanged(n)
}

func excuse(symptom *object.Symptom) {
	symptom.Severity, symptom.Upstream = finding.Warning, ""
	symptom.Message += " The server lets that pass only in an update that leaves it as it is."
}

// ratchet excuses what the schema refuses in values that an update leaves alone.
func (e *examination) ratchet() {
	if e.root.earlier == nil {
		return
	}
	depth := len(e.object.Root.Node().Path())
	for _, symptom := range e.object.Symptoms {
		path := symptom.Path[min(depth, len(symptom.Path)):]
		switch {
		case symptom.Severity != finding.Error || len(path) > 0 && path[0] == "metadata" && !path.Equal(source.Path{"metadata", "name"}):
		case symptom.Kind == object.Conflict && e.root.earlier.hasRepeats(),
			slices.Contains([]object.Kind{object.WrongType, object.Missing, object.InvalidValue}, symptom.Kind) && e.isRatcheted(e.root.nearest(path)):
			excuse(symptom)
		}
	}
}

// nearest follows a path as far as it leads.
func (n *node) nearest(path source.Path) *node {
	for _, step := range path {
		at := slices.IndexFunc(n.children, func(child *node) bool { return child.step == step })
		if at < 0 {
			break
		}
		n = n.children[at]
	}
	return n
}

// hasRepeats reports whether any set or map list has an item twice. If the stored object has, the server looks for none.
func (n *node) hasRepeats() bool {
	seen := map[any]bool{}
	return slices.ContainsFunc(n.children, func(child *node) bool {
		var identity any = child
		if kind := limitsOf(n.as).ListType; kind == "map" {
			identity = child.identity(n.as)
		} else if kind == "set" && child.isScalar() {
			identity = child.data
		}
		isRepeat := seen[identity]
		seen[identity] = true
		return isRepeat || child.hasRepeats()
	})
}
