//go:build !nokustomize

package deploy

import (
	"reflect"
	"sync"

	"leadline/core/internal/kube"
	"leadline/core/internal/source"
)

// applier says how a deployment applies its objects over those that an earlier state of it has stored.
func applier(session *Session, one *Deployment, earlier Resource, stored kube.Store) kube.Applier {
	own, rerun := kube.Applier(kube.ByAnyTool), &Rerun{}
	updater, isKnown := one.Resource.(Updater)
	if isKnown && earlier != nil {
		own = updater.Applier(session, earlier)
	}
	if isKnown && updater.Upgrades() || one.Resource == nil && one.Target.Kind == "chart" {
		rerun.Cluster = stored
	}
	runs := sync.OnceValues(func() ([]Object, []Object) { return one.objectsIn(session, nil), one.objectsIn(session, rerun) })
	return func(item, stored kube.Item) kube.Apply {
		apply := own(item, stored)
		keeps, varies := apply.Keeps, apply.Varies
		apply.Keeps = func(path source.Path) bool {
			if keeps != nil && keeps(path) {
				return true
			}
			// An object that the next run names otherwise, or leaves out, is never updated.
			first, second := runs()
			return second != nil && valuesAt(first, item, nil) != nil && valuesAt(second, item, nil) == nil
		}
		apply.Varies = func(path source.Path) bool {
			first, second := runs()
			return varies != nil && varies(path) || second != nil && !reflect.DeepEqual(valuesAt(first, item, path), valuesAt(second, item, path))
		}
		return apply
	}
}

// objectsIn renders the deployment once more. It returns nil if that fails.
func (d *Deployment) objectsIn(session *Session, rerun *Rerun) []Object {
	again := *session
	again.Rerun = rerun
	open := d.Target.Open
	if d.Resource != nil {
		open = d.Resource.Plan
	}
	rendering := open(&again).Render()
	if rendering.Failed {
		return nil
	}
	return append([]Object{}, again.Objects(rendering.Outputs...)...)
}

// valuesAt gives a field of each object with an item's kind and name.
func valuesAt(objects []Object, item kube.Item, path source.Path) (values []any) {
	for _, one := range objects {
		if one.Title() == item.Title() {
			value, _ := path.In(one.Data)
			values = append(values, value)
		}
	}
	return values
}

// comparesStates keeps the work on two states out of the first wasm.
const comparesStates = true
