package update

import (
	"slices"
	"strings"
)

const classAnnotation = "volume.beta.kubernetes.io/storage-class"

// claim takes the claim to be bound, as one that is in use is.
func claim(u *update) {
	before, after := entries(u.before["spec"]), entries(u.after["spec"])
	why := reason{
		field: "spec", verdict: forbidden, clause: "a claim can only grow",
		advice: "Undo the change, or make a claim with another name and copy the data.",
	}
	const size = "spec.resources.requests.storage"
	from, to := u.both(size)
	was, _ := from.(amount)
	if is, has := to.(amount); has && is.thousandths < was.thousandths {
		u.refuse(why, u.changes(size)...)
	}
	why.clause = "of a claim only the size can be changed"
	free := []string{"resources.requests.storage", "volumeAttributesClassName", "dataSource", "dataSourceRef"}
	if before["volumeName"] == nil {
		free = append(free, "volumeName")
	}
	annotated, annotatedNow := entries(entries(u.before["metadata"])["annotations"]), entries(entries(u.after["metadata"])["annotations"])
	class, moved := after["storageClassName"], false
	if before["storageClassName"] == nil && class != nil {
		if moved = same(annotated[classAnnotation], class); annotated[classAnnotation] == nil || moved {
			free = append(free, "storageClassName")
		}
		if why := why; annotated[classAnnotation] == nil {
			why.unless = "the claim got that class, or none, by default"
			u.refuse(why, u.changes("spec.storageClassName")...)
		}
	}
	if !moved || annotatedNow[classAnnotation] != nil {
		u.fixAnnotations(invalid, classAnnotation)
	}
	u.refuse(why, u.changes("spec", free...)...)
	u.refuse(why, sourceChanges(before, after)...)
}

// sourceChanges allows for the server copying each of a claim's two fields for its source into the other.
func sourceChanges(before, after map[string]any) []change {
	hadRef, stored := before["dataSourceRef"] != nil, before["dataSource"]
	if hadRef {
		stored = before["dataSourceRef"]
	} else if !isCopied(stored) {
		stored = nil
	}
	switch {
	case after["dataSourceRef"] != nil:
		return compare(pathOf("spec.dataSourceRef"), stored, after["dataSourceRef"])
	case after["dataSource"] != nil && (stored != nil || isCopied(after["dataSource"])):
		return compare(pathOf("spec.dataSource"), stored, after["dataSource"])
	case hadRef && before["dataSource"] != nil:
		return compare(pathOf("spec.dataSourceRef"), stored, nil)
	}
	return nil
}

// isCopied reports whether the server keeps a `dataSource` that stands alone.
func isCopied(source any) bool {
	kind, group := text(entries(source)["kind"]), text(entries(source)["apiGroup"])
	return kind == "PersistentVolumeClaim" && group == "" || kind == "VolumeSnapshot" && group == "snapshot.storage.k8s.io"
}

func (u *update) fixAnnotations(verdict string, prefixes ...string) {
	for _, c := range u.changes("metadata.annotations") {
		if slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(c.path.Key(), prefix) }) {
			u.refuse(reason{field: "metadata.annotations[" + c.path.Key() + "]", verdict: verdict, clause: "it cannot be changed"}, c)
		}
	}
}

func volume(u *update) {
	const advice = "Undo the change, or make a volume with another name."
	free := []string{
		"accessModes", "capacity", "claimRef", "mountOptions", "nodeAffinity", "persistentVolumeReclaimPolicy", "storageClassName",
		"volumeAttributesClassName", "volumeMode",
	}
	if secret, _ := u.both("spec.csi.controllerExpandSecretRef"); secret == nil {
		free = append(free, "csi.controllerExpandSecretRef")
	}
	u.refuse(reason{field: "spec.persistentvolumesource", verdict: forbidden, clause: "a volume's source cannot be changed", advice: advice},
		u.changes("spec", free...)...)
	u.refuse(reason{field: "volumeMode", verdict: invalid, clause: "it cannot be changed", advice: advice}, u.changes("spec.volumeMode")...)
	if affinity, _ := u.both("spec.nodeAffinity"); affinity != nil {
		u.refuse(reason{field: "nodeAffinity", verdict: invalid, advice: advice}, slices.DeleteFunc(u.changes("spec.nodeAffinity"), isLabelGraduating)...)
	}
	const class = "spec.volumeAttributesClassName"
	if _, after := u.both(class); after == nil {
		u.refuse(reason{field: class, verdict: forbidden, clause: "a volume that has one must keep one", advice: advice}, u.changes(class)...)
	}
}

func isLabelGraduating(c change) bool {
	stable, isBeta := map[string]string{
		"failure-domain.beta.kubernetes.io/zone": "topology.kubernetes.io/zone", "failure-domain.beta.kubernetes.io/region": "topology.kubernetes.io/region",
		"beta.kubernetes.io/os": "kubernetes.io/os", "beta.kubernetes.io/arch": "kubernetes.io/arch",
		"beta.kubernetes.io/instance-type": "node.kubernetes.io/instance-type",
	}[text(c.before)]
	return isBeta && c.path.Key() == "key" && stable == text(c.after)
}

func storageClass(u *update) {
	verdict := forbidden
	if u.version >= 37 {
		verdict = invalid
	}
	u.fix(verdict, "parameters", "provisioner", "reclaimPolicy")
	u.fix(invalid, "volumeBindingMode")
}

func driver(u *update) {
	u.refuse(reason{field: "spec.attachedRequired", verdict: invalid, clause: "it cannot be changed"}, u.changes("spec.attachRequired")...)
	if u.fix(invalid, "spec.volumeLifecycleModes"); u.version < 30 {
		u.fix(invalid, "spec.fsGroupPolicy", "spec.podInfoOnMount")
	}
}
