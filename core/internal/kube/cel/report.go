//go:build !nokustomize

package cel

import (
	"cmp"
	"strings"

	"cel.dev/cel-go/common/types"

	"leadline/core/internal/finding"
	"leadline/core/internal/kube/object"
)

func note(field *object.Value, kind object.Kind, predicate string, args ...any) *object.Symptom {
	symptom := field.Note(kind, predicate, args...)
	if kind != object.Immutable {
		symptom.Rule = finding.KubeRule
	}
	return symptom
}

// passesAsNew reports whether a rule would let the value be created.
func (e *examination) passesAsNew(one *rule, test *program, self *node) bool {
	earlier := self.earlier
	defer func() { self.earlier = earlier }()
	self.earlier = nil
	return test.usesOldSelf && (!one.isOptional || e.evaluate(test, one, self).value == types.True)
}

var verdicts = map[string]string{"FieldValueForbidden": "Forbidden", "FieldValueRequired": "Required value", "FieldValueDuplicate": "Duplicate value"}

func (e *examination) report(one *rule, test *program, self *node, result outcome) {
	causes := e.causes(one, test, self, result)
	place, named, verdict := causes[0].field, self.field, "Invalid value"
	if keys := pathKeys(one.fieldPath); len(keys) > 0 && result.err == nil {
		named = self.field.Get(keys...)
		if !causes[0].field.Path().HasPrefix(named.Path()) {
			place = named
		}
	}
	predicate := "breaks the rule " + finding.Code(one.oneLine()) + " of its definition."
	if message := e.message(one, self); message != "" {
		predicate = "breaks a rule of its definition: " + strings.TrimSuffix(message, ".") + "."
	}
	if result.err != nil {
		predicate += " The rule ends in an error: " + result.err.Error() + "."
	} else {
		verdict = cmp.Or(verdicts[one.reason], verdict)
	}
	kind := object.InvalidValue
	if e.passesAsNew(one, test, self) {
		kind = object.Immutable
	} else if len(result.missed) > 0 && len(causes) == 1 {
		kind = object.Missing
	}
	symptom := note(place, kind, "%s", predicate)
	for _, n := range result.read {
		if n.field != nil && n.isScalar() && !n.isDefault {
			symptom.Read = append(symptom.Read, n.field.Node())
		}
	}
	symptom.Upstream = named.Refusal(verdict)
	for _, other := range causes {
		if other != self && other.field.Node() != place.Node() {
			symptom.Against(other.field)
		}
	}
	if result.err == nil && !test.usesOldSelf && e.isRatcheted(self) {
		excuse(symptom)
		return
	}
	// Where no value cures the rule, any that it read may be the mistake.
	if causes[0] != self {
		causes = causes[:1]
	}
	for _, cause := range causes {
		cause.isBlamed = cause != self || self.isScalar()
	}
}

// longestMessage is the most that the server takes from a messageExpression.
const longestMessage = 5 << 10

func (e *examination) message(one *rule, self *node) string {
	if one.wording != nil {
		if wording, err := one.wording(); err == nil {
			result := e.evaluate(wording, one, self)
			e.cost += result.cost
			text, _ := result.value.(types.String)
			if message := strings.TrimSpace(string(text)); message != "" && len(message) <= longestMessage && !strings.Contains(message, "\n") {
				return message
			}
		}
	}
	return strings.Join(strings.Fields(one.message), " ")
}

// pathKeys reads a fieldPath, such as .labels['app.kubernetes.io/name'].
func pathKeys(path string) (keys []string) {
	for path != "" {
		var key string
		if quoted, isQuoted := strings.CutPrefix(path, "['"); isQuoted {
			key, path, _ = strings.Cut(quoted, "']")
		} else {
			end := 1 + strings.IndexAny(path[1:]+".", ".[")
			key, path = path[1:end], path[end:]
		}
		keys = append(keys, key)
	}
	return keys
}
