package update

import (
	"maps"
	"slices"
	"strings"
)

func configMap(u *update) { u.frozen(slices.Concat(u.changes("data"), u.changes("binaryData"))) }

func secret(u *update) {
	before, after := secretData(u.before), secretData(u.after)
	// SOPS gives another text each time that it encrypts the same value.
	isEncrypted := func(c change) bool {
		return strings.HasPrefix(text(c.before), "ENC[") && c.after != nil || strings.HasPrefix(text(c.after), "ENC[") && c.before != nil
	}
	u.refuse(reason{field: "type", verdict: invalid}, slices.DeleteFunc(u.changes("type"), isEncrypted)...)
	changes := slices.DeleteFunc(compare(pathOf("data"), before, after), func(c change) bool {
		// An apply never wrote such a key to `data`, and so does not take it out.
		return isEncrypted(c) || c.after == nil && entries(u.before["data"])[c.path.Key()] == nil
	})
	for _, c := range changes {
		if entries(u.after["stringData"])[c.path.Key()] != nil {
			c.path[0] = "stringData"
		}
	}
	u.frozen(changes)
}

func secretData(secret map[string]any) map[string]any {
	data := maps.Clone(entries(secret["data"]))
	maps.Copy(data, entries(secret["stringData"]))
	return data
}

// frozen refuses changes of the data of an object that is marked as immutable, and of that mark.
func (u *update) frozen(changes []change) {
	if u.before["immutable"] != true {
		return
	}
	why := reason{verdict: forbidden, clause: "it was applied with `immutable: true`", advice: "Give it a new name, or delete it so that it is created anew."}
	for _, c := range changes {
		why.field = strings.Replace(c.path[0].(string), "stringData", "data", 1)
		u.refuse(why, c)
	}
	why.field, why.clause = "immutable", "that cannot be taken back"
	u.refuse(why, u.changes("immutable")...)
}
