package argocd

import (
	"slices"

	"leadline/core/internal/argo/application"
	"leadline/core/internal/deploy"
	"leadline/core/internal/finding"
	"leadline/core/internal/kube"
	"leadline/core/internal/kube/object"
)

// syncing is documents on their way to the cluster by a sync, which is not `kubectl apply`.
type syncing struct {
	plan      *application.Plan
	session   *deploy.Session
	documents []kube.Document
	// inspect is a strict API server.
	inspect func([]kube.Document) ([]*kube.Symptom, []finding.Unchecked)
}

// bySync turns what a strict API server says into what a sync of the Application meets.
func (r *run) bySync(observe deploy.Observe) deploy.Observe {
	return func(session *deploy.Session, documents []kube.Document, own kube.Options) ([]*kube.Symptom, []finding.Unchecked) {
		documents = slices.Clone(documents)
		for i := range documents {
			documents[i].Installer = kube.ArgoCD
		}
		s := syncing{r.plan, session, documents, func(these []kube.Document) ([]*kube.Symptom, []finding.Unchecked) {
			return observe(session, these, own)
		}}
		symptoms, unchecked := s.inspect(documents)
		list := finding.List{Unchecked: unchecked}
		symptoms = slices.DeleteFunc(symptoms, func(symptom *kube.Symptom) bool { return !s.isSent(s.itemOf(symptom)) })
		symptoms = s.allowPatches(symptoms, &list)
		s.dropUnknownFields(symptoms)
		return append(symptoms, s.annotations()...), list.Unchecked
	}
}

func (s syncing) items(document int) []kube.Item {
	data, _ := s.session.Files.Decode(s.documents[document].At.Text()) // what does not decode has no objects
	return kube.Unpack(data)
}

func (s syncing) itemOf(symptom *kube.Symptom) kube.Item {
	for _, item := range s.items(symptom.Document) {
		if symptom.Path.HasPrefix(item.Path) {
			return item
		}
	}
	return kube.Item{}
}

func (s syncing) isSent(item kube.Item) bool {
	exclusion := s.plan.ExclusionOf(item)
	return item.Text("kind") == "" || s.plan.SyncOf(item).Applied && (exclusion == application.NotExcluded || exclusion == application.ByDefault)
}

// allowPatches lets server-side apply send a part of an object that is there already. Validate=false is the documented
// way to say so. Without it, an object that lacks a field at its top may be such a part, or a mistake.
func (s syncing) allowPatches(symptoms []*kube.Symptom, list *finding.List) []*kube.Symptom {
	type identity struct {
		document int
		title    string
	}
	const top = 2 // as in spec.selector
	parts := map[identity]bool{}
	for _, symptom := range symptoms {
		item := s.itemOf(symptom)
		sync, path := s.plan.SyncOf(item), symptom.Path[len(item.Path):]
		if sync.ServerSide && isForWantOfRest(symptom) && symptom.Kind != object.Conflict && (sync.Unvalidated || symptom.Kind == object.Missing && len(path) <= top) {
			parts[identity{symptom.Document, symptom.Object}] = true
		}
	}
	return slices.DeleteFunc(symptoms, func(symptom *kube.Symptom) bool {
		if !parts[identity{symptom.Document, symptom.Object}] || !isForWantOfRest(symptom) {
			return false
		}
		if s.plan.SyncOf(s.itemOf(symptom)).Unvalidated {
			list.Skip("The rest of "+code(symptom.Object), "it is applied on the server's side as a part, and only the cluster has the whole")
			return true
		}
		symptom.Severity = finding.Warning
		symptom.Message += " The sync works only if the cluster has the object already. If it is meant as a patch, add the sync option `Validate=false`."
		return false
	})
}

func isForWantOfRest(symptom *kube.Symptom) bool {
	names := symptom.Path.Key() == "kind" || symptom.Path.Key() == "apiVersion" || symptom.Path.Parent().Key() == "metadata"
	return symptom.Severity == finding.Error &&
		(symptom.Kind == object.Missing && !names || symptom.Kind == object.Dangling || symptom.Kind == object.Conflict)
}
