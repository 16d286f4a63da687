package argocd

import (
	"slices"
	"strings"

	"leadline/core/internal/argo"
	"leadline/core/internal/deploy"
	"leadline/core/internal/diagnose/manifest"
	"leadline/core/internal/finding"
	"leadline/core/internal/kube"
	"leadline/core/internal/kube/object"
	"leadline/core/internal/source"
)

// WithAnnotations also has Argo CD's annotations checked where no Application is known to deploy the objects.
func WithAnnotations(observe deploy.Observe) deploy.Observe {
	return func(session *deploy.Session, documents []kube.Document, own kube.Options) ([]*kube.Symptom, []finding.Unchecked) {
		symptoms, unchecked := observe(session, documents, own)
		if len(documents) > 0 && documents[0].Installer != kube.ArgoCD {
			symptoms = append(symptoms, syncing{session: session, documents: documents}.annotations()...)
		}
		return symptoms, unchecked
	}
}

// annotations finds the hooks, waves and sync options that Argo CD does not know. As symptoms, they are traced through
// charts and patches like any other.
func (s syncing) annotations() (symptoms []*kube.Symptom) {
	mentions := source.Kept[argoMentions](s.session.Files)
	for index, document := range s.documents {
		if !mentions.Of(document.At.Text(), mayBeAnnotated) {
			continue
		}
		for _, item := range s.items(index) {
			for _, annotation := range (source.Field{Value: item.Data}).Get("metadata", "annotations").Entries() {
				symptom := misread(releaseOf(s.session), item, annotation)
				// An Application's own check has its wave.
				if symptom == nil || annotation.Path.Key() == argo.WaveKey && item.Text("kind") == argo.KindApplication {
					continue
				}
				symptom.Document, symptom.Object, symptom.Path = index, item.Title(), item.Path.With(annotation.Path...)
				symptom.Rule, symptom.Severity = finding.ArgoAnnotation, finding.Warning
				if symptom.Node = source.ParseYAML(document.At).First().At(symptom.Path...); symptom.Node != nil {
					symptoms = append(symptoms, symptom)
				}
			}
		}
	}
	return symptoms
}

type argoMentions struct{ source.Readings[bool] }

func mayBeAnnotated(text string) bool {
	return !strings.Contains(text, "openAPIV3Schema") && strings.Contains(text, "argo")
}

// ownAnnotations does the same for the Application, as far as it reads them itself.
func (r *run) ownAnnotations() (findings []*finding.Finding) {
	app := r.plan.App
	for _, annotation := range app.Get("metadata", "annotations").Entries() {
		key, node := annotation.Path.Key(), annotation.Node()
		if key == argo.WaveKey && app.Generated && node != nil {
			findings = append(findings, finding.New(finding.ArgoAnnotation, node.Key.Span,
				"An ApplicationSet makes its Applications all at once, and no sync applies them, so a wave has no effect on them. "+
					"To order them, use `strategy.rollingSync`."))
		}
		symptom := misread(app.Release, kube.Item{Data: app.Data}, annotation)
		if symptom != nil && node != nil && key != argo.WaveKey {
			symptom.Rule, symptom.Severity, symptom.Node, symptom.Path = finding.ArgoAnnotation, finding.Warning, node, node.Path()
			findings = append(findings, manifest.Blame(symptom))
		}
	}
	return findings
}

func misread(release argo.Release, of kube.Item, annotation source.Field) *kube.Symptom {
	key := annotation.Path.Key()
	if slices.Contains(argo.AnnotationKeys, key) {
		misread := release.ReadAnnotation(key, annotation.String(), strings.HasPrefix(of.Text("kind"), argo.KindApplication))
		if misread == nil {
			return nil
		}
		symptom := &kube.Symptom{Kind: object.InvalidValue, Message: misread.Message, Certain: misread.Certain}
		if misread.Meant != "" {
			symptom.Replace = misread.Meant
		}
		return symptom
	}
	meant := finding.Nearest(key, argo.AnnotationKeys)
	// The domain is often cut short. Argo's other projects have theirs.
	if domain, name, _ := strings.Cut(key, "/"); slices.Contains([]string{"argoproj.io", "argocd.io", "argocd", "argocd.argoproj"}, domain) {
		if whole := "argocd.argoproj.io/" + name; slices.Contains(argo.AnnotationKeys, whole) {
			meant = whole
		}
	}
	if meant == "" {
		return nil
	}
	return &kube.Symptom{
		Kind: object.InvalidKey, Rename: meant, Certain: finding.IsTypo(key, meant),
		Message: "Argo CD knows no annotation " + code(key) + "." + finding.Suggest(meant),
	}
}
