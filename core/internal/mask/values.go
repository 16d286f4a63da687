package mask

import (
	"path"
	"strings"

	"leadline/core/internal/source"
)

// secretValues are the entries of Secrets that a `valuesFrom` hands to a chart. They leave their Secret leaf by leaf and
// under any key, so every leaf is secret. An entry is known by its key alone, since Kustomize may rename its Secret.
type secretValues struct {
	// wanted are the keys that some `valuesFrom` reads, and waiting the entries that none is known to read yet.
	wanted  wordSet
	waiting map[string]wordSet
	// files gives the key of each file that a secretGenerator reads.
	files map[string]string
	// leaves are in lower case. settings has each with its key, by which even a short number is known.
	leaves, settings wordSet
}

func newSecretValues() secretValues {
	return secretValues{wordSet{}, map[string]wordSet{}, map[string]string{}, wordSet{}, wordSet{}}
}

func (v *secretValues) noteReferences(s *survey) {
	if !s.keys["valuesfrom"] && !s.keys["valueskey"] && !strings.Contains(s.text, "/valuesFrom") {
		return
	}
	v.wanted["values.yaml"] = true
	for _, value := range s.others {
		if value.key == "valuesKey" {
			v.wanted[s.text[value.start:value.end]] = true
		}
	}
}

func (v *secretValues) noteEntry(key, text string) {
	if v.waiting[key] == nil {
		v.waiting[key] = wordSet{}
	}
	v.waiting[key][text] = true
}

// noteGenerators reads the files of a kustomization's secretGenerator, which do not show by themselves what they are.
func (v *secretValues) noteGenerators(files *source.Workspace, kustomization *source.File) {
	if !strings.Contains(kustomization.Text(), "secretGenerator") {
		return
	}
	data, _ := source.Decode(kustomization.Text()) // one that does not decode generates nothing
	for _, generator := range (source.Field{Value: data}).Get("secretGenerator").Items() {
		for _, item := range generator.Get("files").Items() {
			key, name, hasKey := strings.Cut(item.String(), "=")
			if !hasKey {
				key, name = path.Base(key), key
			}
			if file, err := files.File(path.Join(path.Dir(kustomization.Name), name)); err == nil {
				v.files[file.Name] = key
				v.noteEntry(key, file.Text())
			}
		}
		for _, item := range generator.Get("envs").Items() {
			if file, err := files.File(path.Join(path.Dir(kustomization.Name), item.String())); err == nil {
				for line := range strings.Lines(file.Text()) {
					key, text, _ := strings.Cut(strings.TrimSpace(line), "=")
					v.noteEntry(key, text)
				}
			}
		}
	}
}

// holds reports whether a whole scalar is one of the leaves.
func (v *secretValues) holds(key string, leaf any) bool {
	text, isText := leaf.(string)
	return isText && v.leaves[lower(text)] || v.settings[key+"="+scalarText(leaf)]
}

// learnValues takes apart the entries that are now known to be values.
func (k *known) learnValues() {
	for key := range k.values.wanted {
		entries := k.values.waiting[key]
		delete(k.values.waiting, key)
		for text := range entries {
			k.learnEntry(text)
		}
	}
}

func (k *known) learnEntry(text string) {
	data, _ := source.Decode(text)
	if _, isMap := data.(map[string]any); isMap {
		source.EachLeaf(data, nil, func(at source.Path, leaf any) { k.learnLeaf(at.Key(), scalarText(leaf)) })
	}
	// The outline also reads what does not parse, and has each value as it is written.
	form := newSurvey(text)
	for _, value := range form.others {
		k.learnLeaf(value.key, text[value.start:value.end])
	}
	if _, isMap := data.(map[string]any); !isMap || !strings.Contains(strings.TrimSpace(text), "\n") {
		// For a targetPath it is one value, which the parser of --set takes apart.
		k.learnLeaf("", strings.Trim(text, `"'`))
		if !isMap {
			for piece := range strings.FieldsFuncSeq(text, func(char rune) bool { return strings.ContainsRune(",={}", char) }) {
				k.learnLeaf("", piece)
			}
		}
	}
}

func (k *known) learnLeaf(key, text string) {
	if text = strings.TrimSpace(text); text == "<nil>" || text == "map[]" || !(place{secrecy: sealed}).hides(text) {
		return
	}
	k.values.leaves[lower(text)], k.values.settings[key+"="+text] = true, true
	k.learn(secret{text, place{secrecy: named}})
	k.add(text)
}

// learnCopy takes the whole word for secret where the value is too short to be known by itself.
func (k *known) learnCopy(key, value, word string) {
	if k.learnLeaf(key, value); len(value) < wordSize && (place{secrecy: sealed}).hides(value) && value != "" {
		k.learnLeaf(key, word)
	}
}
