package core

import (
	"path"
	"slices"
	"strings"

	"leadline/core/internal/diagnose"
	"leadline/core/internal/finding"
	"leadline/core/internal/mask"
	"leadline/core/internal/source"
)

// masker returns nil unless the request asks for masking. It reads the inputs only once there is something to show.
func (p *presenter) masker() *mask.Masker {
	request := p.session.Request
	if p.secrets != nil || !request.MaskSecrets {
		return p.secrets
	}
	p.secrets = mask.New()
	for _, file := range p.session.Files.Loaded() {
		if holdsSettings(file.Name) || slices.Contains(request.ValueFiles, file.Name) {
			p.secrets.Learn(file)
		}
	}
	// One text, because a variable's name and its value may come in separate flags.
	flags := strings.Join(slices.Concat(request.Set, request.SetString, request.SetJSON), "\n")
	p.secrets.Learn(source.NewFile("--set", flags, source.Argument))
	for _, flag := range request.SetLiteral {
		key, text, _ := strings.Cut(flag, "=")
		p.secrets.LearnSetting(key, text)
	}
	for assignment := range strings.SplitSeq(strings.Join(request.SetFile, ","), ",") {
		if key, name, assigns := strings.Cut(assignment, "="); assigns {
			if file, err := p.session.Files.File(name); err == nil {
				p.secrets.LearnSetting(key, file.Text())
			}
		}
	}
	for _, output := range p.outputs {
		p.secrets.LearnSecrets(output)
	}
	return p.secrets
}

// holdsSettings passes over what is large and holds no secrets. A file that a finding quotes is read all the same.
func holdsSettings(name string) bool {
	folders := strings.Split(path.Dir(name), "/")
	return slices.Contains([]string{".yaml", ".yml", ".json", ".env", ""}, path.Ext(name)) && path.Base(name) != "values.schema.json" &&
		!slices.ContainsFunc(folders, func(folder string) bool { return folder == "templates" || folder == "crds" || folder == ".git" })
}

// seeing tells the presenter of rendered text, whose Secrets show which values are secret. It comes before all else.
func (p *presenter) seeing(outputs ...string) *presenter {
	p.outputs = append(p.outputs, outputs...)
	return p
}

func (p *presenter) seeingAll(rendering diagnose.Rendering) *presenter {
	return p.seeing(each(rendering.Outputs, func(output diagnose.Output) string { return output.File.Text() })...)
}

func (p *presenter) learn(files ...*source.File) {
	for _, file := range files {
		p.masker().Learn(file)
	}
}

// learnFindings reads every file that findings quote before any of them is shown.
func (p *presenter) learnFindings(findings []*finding.Finding) {
	if !p.session.Request.MaskSecrets {
		return
	}
	for _, found := range findings {
		p.learn(found.Cause.File, found.Cause.Outermost().File)
		p.learnSteps(found.Trail)
		p.masker().LearnTrail(found.Cause.Outermost(), each(found.Trail, func(step finding.Step) source.Span { return step.At.Outermost() }))
		if found.Fix != nil {
			for _, edited := range editedFiles(found.Fix) {
				p.learn(edited.before, edited.after)
			}
		}
	}
}

func (p *presenter) learnSteps(steps []finding.Step) {
	for _, step := range steps {
		p.learn(step.At.File, step.At.Outermost().File)
	}
}

func (p *presenter) sentence(text string) string { return p.masker().Sentence(text) }

func (p *presenter) excerpt(span source.Span) string { return p.masker().Excerpt(span) }
