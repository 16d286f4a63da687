package engine

import (
	"errors"
	"slices"

	"leadline/core/internal/deploy"
	"leadline/core/internal/finding"
	"leadline/core/internal/mask"
	"leadline/core/internal/prove"
)

// Secrets is a Masker that learns from the results of a request.
type Secrets struct{ *mask.Masker }

// SecretsOf hides nothing, unless the request asks for masking.
func SecretsOf(session *deploy.Session) Secrets {
	if !session.Request.MaskSecrets {
		return Secrets{}
	}
	// A refused update names the earlier value too.
	if session.Since != nil && session.Since.Earlier != nil {
		return Secrets{mask.For(maskInputs(session), maskInputs(session.Since.Earlier))}
	}
	return Secrets{mask.For(maskInputs(session))}
}

func maskInputs(session *deploy.Session) mask.Inputs {
	request := session.Request
	return mask.Inputs{
		Files: session.Files, Baseline: request.Baseline, ValueFiles: request.ValueFiles,
		Set: request.Set, SetString: request.SetString, SetJSON: request.SetJSON, SetFile: request.SetFile, SetLiteral: request.SetLiteral,
		Copied: session.Secrets,
	}
}

// LearnResult reads the rendered text, whose Secrets show which values are secret.
func (s Secrets) LearnResult(result *deploy.Result) {
	for deployment := range result.Each() {
		for _, document := range deployment.Documents {
			s.LearnOutput(document)
		}
	}
}

// LearnRendering is LearnResult for one step.
func (s Secrets) LearnRendering(rendering deploy.Rendering) {
	for _, output := range rendering.Printed {
		s.LearnOutput(output.File.Text())
	}
}

// LearnOffers reads the files and the objects as they would be after each fix and suggestion.
func (s Secrets) LearnOffers(all []prove.Proved) {
	for _, proved := range all {
		for _, offer := range append(slices.Clip(proved.Suggestions), proved.Fix) {
			if offer != nil {
				s.LearnEdits(offer.Edits)
				s.LearnEffect(offer.Effect)
			}
		}
	}
}

// LearnEffect reads the objects of an effect.
func (s Secrets) LearnEffect(effect *prove.Effect) {
	for _, object := range effect.Objects() {
		s.LearnData(object)
	}
}

// Blanking is a workspace with stand-ins for its secrets.
type Blanking struct {
	*mask.Blanking
	Session *deploy.Session
	Secrets Secrets
	// Request is the one that was given, with stand-ins in its flags.
	Request deploy.Request
}

// Blank finds stand-ins for all secrets but those to keep, also where the request cannot run.
func (e *Engine) Blank(request deploy.Request, keep []int) (*Blanking, error) {
	session, refusal := e.Session(request)
	if errors.Is(refusal, ErrNeedsKustomize) {
		return nil, refusal
	}
	if refusal != nil {
		session = &deploy.Session{Files: e.Files.Snapshot(), Request: request}
	}
	session.Request.MaskSecrets = true
	secrets := SecretsOf(session)
	blanking, err := secrets.Blank(maskInputs(session), keep, func(inputs mask.Inputs, learner *mask.Masker) finding.List {
		if refusal != nil {
			return finding.List{} // A request that cannot run has no findings to keep.
		}
		trial := *session
		trial.Files, trial.Progress, trial.Request = inputs.Files, nil, withFlags(session.Request, inputs)
		result := e.Tools.Check(&trial).Result
		Secrets{learner}.LearnResult(result)
		return result.List
	})
	if err != nil {
		return nil, err
	}
	return &Blanking{blanking, session, secrets, withFlags(request, blanking.Inputs)}, nil
}

func withFlags(r deploy.Request, flags mask.Inputs) deploy.Request {
	r.Set, r.SetString, r.SetJSON, r.SetLiteral = flags.Set, flags.SetString, flags.SetJSON, flags.SetLiteral
	return r
}
