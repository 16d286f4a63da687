//go:build !nokustomize

package chart

import (
	"slices"

	"leadline/core/internal/deploy"
	"leadline/core/internal/diagnose/chart/evidence"
	"leadline/core/internal/finding"
	"leadline/core/internal/helm"
	"leadline/core/internal/kube"
	"leadline/core/internal/source"
)

// Symptom is something wrong that a run shows, before its cause is sought. With no Failure, Refusal or Slip, it is Go's
// notation in the output.
type Symptom struct {
	Failure *helm.Failure
	Refusal *kube.Symptom
	// Slip is a mistake of a template that leaves valid YAML behind.
	Slip *finding.Finding
	// At is the place in the output, for a refusal and for Go's notation.
	At source.Span
}

// Survey lists the symptoms of a run. It makes no further one, so it costs far less than Diagnose.
func Survey(c *evidence.Case, observe deploy.Observe) (symptoms []Symptom) {
	q := newInquiry(c, observe)
	for _, s := range q.observe(c.Result).symptoms {
		symptoms = append(symptoms, Symptom{Failure: s.failure, Refusal: s.refusal, At: s.at})
	}
	for _, output := range c.Result.Outputs {
		if len(output.Documents) > 0 && !c.Result.Failed() {
			for _, slip := range q.outputSlips(output) {
				symptoms = append(symptoms, Symptom{Slip: slip})
			}
		}
	}
	return symptoms
}

func (q *inquiry) outputSlips(output *helm.Output) []*finding.Finding {
	return slices.Concat(q.bareCalls(output), q.templates().Lint(output.Template, output.File), q.lostValues(output))
}

// IsContextKey reports whether Helm puts a key, such as Values, in the context that a file is rendered with.
func IsContextKey(key any) bool {
	name, _ := key.(string)
	return slices.Contains(contextKeys, name)
}
