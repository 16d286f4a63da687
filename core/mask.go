package core

import (
	"leadline/core/internal/deploy"
	"leadline/core/internal/mask"
	"leadline/core/internal/prove"
	"leadline/core/internal/source"
)

func maskInputs(session *deploy.Session) mask.Inputs {
	request := session.Request
	return mask.Inputs{
		Files: session.Files, ValueFiles: request.ValueFiles,
		Set: request.Set, SetString: request.SetString, SetJSON: request.SetJSON, SetFile: request.SetFile, SetLiteral: request.SetLiteral,
		Copied: session.Secrets,
	}
}

// newMasker returns nil, which hides nothing, unless the request asks for masking.
func newMasker(session *deploy.Session) *mask.Masker {
	if !session.Request.MaskSecrets {
		return nil
	}
	// A refused update names the earlier value too.
	if session.Since != nil && session.Since.Earlier != nil {
		return mask.For(maskInputs(session), maskInputs(session.Since.Earlier))
	}
	return mask.For(maskInputs(session))
}

// seeing tells the presenter of rendered text, whose Secrets show which values are secret.
func (p *presenter) seeing(result *deploy.Result) *presenter {
	for deployment := range result.Each() {
		for _, document := range deployment.Documents {
			p.secrets.LearnOutput(document)
		}
	}
	return p
}

func (p *presenter) seeingAll(rendering deploy.Rendering) *presenter {
	for _, output := range rendering.Printed {
		p.secrets.LearnOutput(output.File.Text())
	}
	return p
}

func (p *presenter) learnOffer(offer *prove.Offer) {
	if offer == nil {
		return
	}
	p.secrets.LearnEdits(offer.Edits)
	for _, object := range offer.Effect.Objects() {
		p.secrets.LearnData(object)
	}
}

func (p *presenter) sentence(text string) string { return p.secrets.Sentence(text) }

func (p *presenter) route(route string) string { return p.secrets.Route(route, deploy.RouteSeparator) }

func (p *presenter) excerpt(span source.Span) string { return p.secrets.Excerpt(span) }
