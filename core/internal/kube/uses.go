package kube

import (
	"slices"
	"strings"

	"leadline/core/internal/finding"
	"leadline/core/internal/kube/object"
	"leadline/core/internal/source"
)

// use is a pod's reference to another object, or to one of its keys.
type use struct {
	reference
	path source.Path
	// keyPath leads to the key. It is nil for a use of the whole object.
	key     string
	keyPath source.Path
}

func (s *summary) use(kind string, name, key *object.Value) {
	if name.Text() == "" || name.Parent().Get("optional").IsTrue() || kind == "ServiceAccount" && name.Text() == "default" {
		return
	}
	one := use{reference: reference{kind, name.Text()}, path: name.Path()}
	if key != nil {
		one.key, one.keyPath = key.Text(), key.Path()
	}
	s.uses = append(s.uses, one)
}

func (o placed) account() string {
	if len(o.uses) > 0 && o.uses[0].kind == "ServiceAccount" {
		return o.uses[0].name
	}
	return ""
}

// kindRead returns the kind behind a field such as secretKeyRef or configMap, or "".
func kindRead(field *object.Value) string {
	switch key := field.Key(); {
	case strings.HasPrefix(key, "secret"):
		return "Secret"
	case strings.HasPrefix(key, "configMap"):
		return "ConfigMap"
	}
	return ""
}

func (s *summary) readEnvironment(container *object.Value) {
	imports := container.Get("envFrom").Children()
	for _, item := range imports {
		for _, from := range item.Children() {
			if kind := kindRead(from); kind != "" {
				s.use(kind, from.Get("name"), nil)
			}
		}
	}
	variables := container.Get("env").Children()
	for _, variable := range variables {
		if !variable.Writes("valueFrom") {
			continue
		}
		for _, from := range variable.Get("valueFrom").Children() {
			if kind := kindRead(from); kind != "" {
				s.use(kind, from.Get("name"), from.Get("key"))
			}
		}
	}
	s.readVariables(container, variables, len(imports) > 0)
}

// readVolume leaves out the files of a volume that no container mounts, as the kubelet does.
func (s *summary) readVolume(volume *object.Value, mounts []*object.Value) {
	s.use("PersistentVolumeClaim", volume.Get("persistentVolumeClaim", "claimName"), nil)
	for _, holder := range append(volume.Get("projected", "sources").Children(), volume) {
		for _, from := range holder.Children() {
			kind, named := kindRead(from), from.Get("name")
			if kind == "" || len(mounts) == 0 {
				continue
			}
			if from.Writes("secretName") {
				named = from.Get("secretName")
			}
			s.use(kind, named, nil)
			items := from.Get("items").Children()
			for _, item := range items {
				s.use(kind, named, item.Get("key"))
			}
			for _, mount := range mounts {
				if file := mount.Get("subPath"); holder == volume && len(items) == 0 && file.Text() != "" && !strings.Contains(file.Text(), "/") && file.Text() != "." {
					s.use(kind, named, file)
				}
			}
		}
	}
}

// unmatchedUses finds the keys that the objects beside a pod lack. An object that is not there at all may come from
// elsewhere, unless one that nothing uses has nearly its name.
func (r *release) unmatchedUses(o placed) (symptoms []*Symptom) {
	for _, one := range o.uses {
		givers := r.giversOf(one.reference, o)
		if len(givers) == 0 {
			symptoms = append(symptoms, r.mistypedName(o, one)...)
		} else if one.keyPath != nil && !slices.ContainsFunc(givers, func(giver placed) bool { return r.mayHold(giver, one.key) }) {
			symptoms = append(symptoms, r.missingKey(o, one, givers[0]))
		}
	}
	return symptoms
}

func (r *release) mayHold(giver placed, key string) bool {
	if !r.affords(len(giver.keys)) || giver.open || giver.faulty || slices.Contains(giver.keys, key) || r.writable[reference{giver.kind, giver.name}] {
		return true
	}
	// A controller fills in an empty one, as with a webhook's certificate, and a Job may add to any.
	return r.writable[reference{kind: giver.kind}] && (len(giver.keys) == 0 || r.hasJob)
}

func (r *release) missingKey(o placed, one use, giver placed) *Symptom {
	effect := "its pods do not start"
	if one.keyPath.Key() == "subPath" {
		effect = "an empty folder is mounted in place of the file"
	}
	symptom := r.between(o, giver, object.UnmatchedReference, one.keyPath, "%s reads the key %s, which %s does not have, so %s.",
		o.title, finding.Code(one.key), giver.title, effect)
	if len(giver.keys) > 0 {
		symptom.Message += " It has " + object.Codes(giver.keys, "and") + "."
	}
	if meant := finding.Nearest(one.key, giver.keys); r.affords(comparison*len(giver.keys)) && meant != "" {
		symptom.Replace, symptom.Certain = meant, finding.IsTypo(one.key, meant)
	}
	return symptom
}

func (r *release) mistypedName(o placed, one use) []*Symptom {
	for _, twin := range r.search() {
		if twin.kind == one.kind && twin.home == o.home && !r.used[reference{twin.kind, twin.name}] && finding.IsTypo(one.name, twin.name) {
			return r.misnamed(o, one.reference, one.path, twin)
		}
	}
	return nil
}

func (r *release) misnamed(o placed, wanted reference, path source.Path, twin placed) []*Symptom {
	symptom := r.between(o, twin, object.UnmatchedReference, path, "%s needs the %s %s, which is not here, and nothing uses %s.",
		o.title, wanted.kind, finding.Code(wanted.name), twin.title)
	symptom.Replace, r.used[reference{twin.kind, twin.name}] = twin.name, true
	return []*Symptom{symptom}
}
