package mask

import (
	"reflect"
	"slices"
	"strings"

	"leadline/core/internal/parallel"
)

// LearnOutput notes what stands at a secret's place in rendered documents: in a Secret, a password-like variable or a
// connection string. So a value is secret by where it goes, whatever its key.
func (m *Masker) LearnOutput(output string) {
	if m == nil {
		return
	}
	if m.outputs = append(m.outputs, output); len(m.outputs) == 1 {
		m.later(m.learnOutputs)
	}
}

func (m *Masker) learnOutputs() {
	var parts []string
	whole, met := wordSet{}, wordSet{}
	for _, output := range m.outputs {
		if whole[output] {
			continue
		}
		whole[output] = true
		for document := range strings.SplitSeq(output, "\n---") {
			if strings.Contains(document, "\nkind: CustomResourceDefinition") {
				continue // large, and nothing but prose and schemas
			}
			for _, part := range halves(document) {
				if !met[part] {
					met[part], parts = true, append(parts, part)
				}
			}
		}
	}
	m.outputs = nil
	for _, secrets := range parallel.Map(parts, secretsOfOutput) {
		for _, found := range secrets {
			m.known.learn(found)
		}
	}
}

// halves parts a document after its metadata, since the rest is often the same in each release of a chart. It stays
// whole if the first half can bear on the second: as the head of a Secret, or by an anchor.
func halves(document string) [2]string {
	_, rest, _ := strings.Cut(document, "\nmetadata:\n")
	for strings.HasPrefix(rest, " ") || strings.HasPrefix(rest, "\n") {
		_, rest, _ = strings.Cut(rest, "\n")
	}
	head := document[:len(document)-len(rest)]
	if !strings.HasPrefix(rest, "data:") && !strings.HasPrefix(rest, "spec:") || strings.ContainsAny(head, "&*") ||
		strings.Contains(head, "Secret") || strings.Contains(rest, "\nvalue") {
		return [2]string{document}
	}
	return [2]string{head, rest}
}

func secretsOfOutput(text string) []secret {
	// Scripts and settings have words at keys such as "secret" and "token" that are only names.
	return slices.DeleteFunc(newSurvey(text).secrets, func(found secret) bool {
		return found.at.secrecy != sealed && (isPlainWord(found.text) || strings.Contains(found.text, " ")) &&
			!slices.ContainsFunc(split(found.at.key), isPassword)
	})
}

type keyedText struct{ key, text string }

// LearnData notes the secrets in decoded data, which must not change any more.
func (m *Masker) LearnData(data any) {
	if object, isMap := data.(map[string]any); m == nil || isMap && !m.isNew(reflect.ValueOf(object).UnsafePointer()) {
		return
	}
	rebuild(data, place{}, func(leaf any, at place) any {
		switch text := scalarText(leaf); {
		case leaf == nil:
		case at.hides(text):
			m.known.learn(secret{text, at})
		case m.isNew(keyedText{at.key, text}):
			if m.leaves = append(m.leaves, keyedText{at.key, text}); len(m.leaves) == 1 {
				m.later(m.learnLeaves)
			}
		}
		return leaf
	})
}

func (m *Masker) isNew(thing any) bool {
	isNew := !m.met[thing]
	m.met[thing] = true
	return isNew
}

func (m *Masker) learnLeaves() {
	const batchSize = 4 << 10
	for batch := range slices.Chunk(m.leaves, batchSize) {
		for _, form := range parallel.Map(batch, func(leaf keyedText) *survey { return surveyAt(leaf.text, settings, place{key: leaf.key}) }) {
			m.known.learnSurvey(form)
		}
	}
	m.leaves = nil
}
