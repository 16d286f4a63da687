package kube_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"leadline/core/internal/finding"
	"leadline/core/internal/kube"
	"leadline/core/internal/source"
)

const lockFields = `
  gates: {type: integer, default: 2, maximum: 9}, depth: {type: number}, share: {x-kubernetes-int-or-string: true},
  opens: {type: string, format: date-time}, takes: {type: string, format: duration}, key: {type: string, format: byte},
  keeper: {type: string, nullable: true}, namespace: {type: string}, a-b.c: {type: string},
  boats: {type: array, items: {type: string}, x-kubernetes-list-type: set},
  levels: {type: array, items: {type: integer}}, signs: {type: object, additionalProperties: {type: string}},
  pumps: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [name], items: {type: object, properties: {
    name: {type: string}, rate: {type: integer, x-kubernetes-validations: [{rule: self >= oldSelf}]}}}}`

// judge gives the symptoms of a Lock whose spec has one rule, as "path severity rule". The earlier spec may be "".
func judge(t *testing.T, version kube.Version, rule, earlier, spec string) string {
	definition := fmt.Sprintf(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, spec: {group: example.com,
  names: {kind: Lock}, versions: [{name: v1, served: true, schema: {openAPIV3Schema: {type: object, properties: {
  spec: {type: object, x-kubernetes-validations: [%s], properties: {%s}}}}}}]}}`, rule, lockFields)
	lock := func(spec string) []kube.Document {
		return documents("{apiVersion: example.com/v1, kind: Lock, metadata: {name: a}, spec: {" + spec + "}}\n")
	}
	options := kube.Options{Version: version, CRDs: []*source.File{file(definition)}}
	if earlier != "" {
		options.Stored = kube.StoreOf(lock(earlier), source.Decode)
	}
	symptoms, unchecked := new(kube.Inspector).Inspect(lock(spec), options)
	require.Empty(t, unchecked, rule)
	var all []string
	for _, symptom := range symptoms {
		all = append(all, fmt.Sprint(symptom.Path, " ", symptom.Severity, " ", symptom.Rule.Name))
	}
	return strings.Join(all, ", ")
}

func TestWhatARuleSees(t *testing.T) {
	const spec = `depth: 3, share: 10%, opens: "2030-01-02T08:00:00Z", takes: 1 day, key: YWJj, keeper: null, namespace: ns, a-b.c: d,
  boats: [b, a], levels: [1, 5, 5], signs: {slow: down}, pumps: [{name: p}]`
	for rule := range strings.Lines(`self.gates == 2 && !has(self.keeper) && self.depth / 2.0 == 1.5 && type(self.share) == string
		self.opens + self.takes == timestamp('2030-01-03T08:00:00Z') && self.key == b'abc'
		self.__namespace__ + self.a__dash__b__dot__c == self.namespace + 'd'
		self.boats == ['a', 'b'] && (self.boats + ['a', 'c']).size() == 3 && (self.pumps + self.pumps).size() == 1
		self.signs.all(k, v, k != v) && self.signs == {'slow': 'down'} && self.?keeper.orValue('x') == 'x'
		self.levels.isSorted() && self.levels.sum() == 11 && self.levels.min() == 1 && self.levels.lastIndexOf(5) == 2
		'a1b22'.findAll('[0-9]+') == ['1', '22'] && 'a1'.find('x') == '' && sets.contains(self.levels, [5])
		url('https://a.example:8/x?q=1#f').getQuery() == {'q': ['1']} && url('https://a.example:8').getPort() == '8' && !isURL('a/b')
		quantity('1Ki').add(1).asInteger() == 1025 && quantity('1k').isLessThan(quantity('1Ki')) && !quantity('1000m').isInteger()
		cidr('10.0.0.0/8').containsIP('10.1.1.1') && !isIP('010.0.0.1')
		semver('1.10.0').isGreaterThan(semver('v1.9', true)) && !isSemver('1.9')
		format.dns1035Label().validate('1a').hasValue() && !format.named('dns1123LabelPrefix').value().validate('a-').hasValue()`) {
		rule = strings.TrimSpace(rule)
		assert.Empty(t, judge(t, 34, fmt.Sprintf("{rule: %q}", rule), "", spec), rule)
		assert.Contains(t, judge(t, 34, fmt.Sprintf("{rule: %q}", "!("+rule+")"), "", spec), finding.KubeRule.Name, rule)
	}
}

func TestWhereARuleFails(t *testing.T) {
	for _, c := range []struct{ rule, earlier, spec, want string }{
		{`{rule: "self.levels.all(n, n < 5)"}`, "", "levels: [1, 7, 2]", "spec.levels[1] error kube-cel-rule"},
		{`{rule: "self.levels.all(n, n < 5)"}`, "", "levels: [7, 8]", "spec error kube-cel-rule"},
		{`{rule: "self.signs.all(k, k != 'b')"}`, "", "signs: {a: x, b: x, c: x}", "spec.signs.b error kube-cel-rule"},
		{`{rule: "has(self.depth)", fieldPath: ".signs['a.b']"}`, "", "signs: {}", `spec.signs["a.b"] error kube-cel-rule`},
		{`{rule: "self.depth > 0.0"}`, "", "gates: 1", "spec error kube-cel-rule"},
		{`{rule: "has(self.depth)"}`, "", "detph: 1", "spec.detph error kube-unknown-field"},
		{`{rule: "self.gates < 5"}`, "", "gates: 10", "spec.gates error kube-value"},
		{`{rule: "self == oldSelf"}`, "", "gates: 1", ""},
		{`{rule: "self == oldSelf"}`, "boats: [a, b]", "boats: [b, a], gates: 2", ""},
		{`{rule: "self == oldSelf"}`, "depth: 1, levels: [1]", "depth: 2, levels: [1]", "spec.depth error kube-immutable"},
		{`{rule: "oldSelf.hasValue()", optionalOldSelf: true}`, "", "", "spec error kube-cel-rule"},
		{`{rule: "oldSelf.hasValue()", optionalOldSelf: true}`, "gates: 1", "", ""},
		{`{rule: "true"}`, "pumps: [{name: a, rate: 1}, {name: b, rate: 5}]", "pumps: [{name: b, rate: 4}, {name: a, rate: 1}]",
			"spec.pumps[0].rate error kube-immutable"},
		{`{rule: "self.gates < 5"}`, "gates: 7", "gates: 7", "spec.gates warning kube-cel-rule"},
		{`{rule: "self.gates < 5"}`, "gates: 7", "gates: 7, depth: 1", "spec.gates error kube-cel-rule"},
		{`{rule: "true"}`, "gates: 10", "gates: 10, depth: 1", "spec.gates warning kube-value"},
	} {
		assert.Equal(t, c.want, judge(t, 34, c.rule, c.earlier, c.spec), "%+v", c)
	}
	assert.Equal(t, "spec.gates error kube-value", judge(t, 29, `{rule: "true"}`, "gates: 10", "gates: 10"), "before ratcheting")
}

func TestARuleEndsAtTheServersLimit(t *testing.T) {
	const rule = `{rule: "self.levels.all(n, self.levels.indexOf(n) == 0)"}`
	assert.Empty(t, judge(t, 34, rule, "", "levels: ["+strings.Repeat("1,", 900)+"]"))
	assert.Equal(t, "spec error kube-cel-rule", judge(t, 34, rule, "", "levels: ["+strings.Repeat("1,", 1100)+"]"))
}
