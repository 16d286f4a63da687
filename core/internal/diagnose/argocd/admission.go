package argocd

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"leadline/core/internal/argo"
	"leadline/core/internal/argo/application"
	"leadline/core/internal/deploy"
	"leadline/core/internal/finding"
	"leadline/core/internal/kube"
	"leadline/core/internal/kube/schema"
	"leadline/core/internal/source"
)

// The lists of a project that others can add to.
const (
	everything   = ""
	sourceRepos  = "sourceRepos"
	destinations = "destinations"
)

// admission is one Application before one project.
type admission struct {
	*tenancy
	project    *appProject
	plan       *application.Plan
	deployment *deploy.Deployment
	scopes     map[string]string
}

// refusal is what one list of a project forbids. Finding its place may cost a render.
type refusal struct {
	list    string
	explain func() *finding.Finding
}

func (a *admission) name() string { return a.project.item.Text("metadata", "name") }

func (a *admission) refuse(list string, at func() source.Span, upstream, what, advice string) refusal {
	return refusal{list, func() *finding.Finding {
		verb := "is not in"
		if strings.HasSuffix(list, "Blacklist") {
			verb = "is in"
		} else if strings.Contains(fmt.Sprint(a.project.Get(list).Value), "!") {
			verb = "is not permitted by"
		}
		found := finding.New(finding.ProjectForbids, at(), "%s %s the %s of AppProject %s, so Argo CD refuses to sync.%s", what, verb, code(list), code(a.name()), advice)
		found.Upstream, found.Subject = upstream, list
		return found
	}}
}

// valueOf leads to the parameter or the value that gives a string, if one does.
func valueOf(field source.Field) func() source.Span {
	if !field.Exists() {
		return field.At
	}
	return func() source.Span { return field.Text().Whole() }
}

// isOpen reports whether something else may add to a list, or fill in a placeholder in it.
func (a *admission) isOpen(list string) bool {
	return a.widened[list] || a.project.Get(list).Exists() && placeholder().MatchString(fmt.Sprint(a.project.Get(list).Value))
}

func (a *admission) refusals() (refusals []refusal) {
	own, home := a.plan.App, a.project.item.Text("metadata", "namespace")
	if namespace := own.Namespace(); home != "" && namespace != "" && namespace != home && !a.project.PermitsNamespace(namespace) {
		// Each Argo CD has a `default`, and may have any other.
		if !a.project.Get("sourceNamespaces").Exists() && (a.name() == "default" || home != "argocd" && namespace != "argocd") || a.isOpen("sourceNamespaces") {
			return nil
		}
		at := own.Get("metadata", "namespace").At
		if namespace == "argocd" {
			at = func() source.Span { return a.placeIn(a.project, "metadata", "namespace") }
		}
		return []refusal{a.refuse("sourceNamespaces", at,
			fmt.Sprintf("application '%s' in namespace '%s' is not permitted to use project '%s'", own.Name(), namespace, a.name()),
			"The Application's own namespace, "+code(namespace)+",", " A project counts only in Argo CD's namespace, and this one is in "+code(home)+".")}
	}
	sources := own.Get("spec", "sources").Items()
	if len(sources) == 0 {
		sources = []source.Field{own.Get("spec", "source"), own.Get("spec", "sourceHydrator", "drySource")}
	}
	for _, one := range sources {
		if url := one.Get("repoURL"); url.String() != "" && !a.project.PermitsSource(url.String()) && !a.isOpen(sourceRepos) && !placeholder().MatchString(url.String()) {
			advice := ""
			if slices.ContainsFunc(a.project.Get(sourceRepos).Strings(), func(pattern string) bool { return pattern != "*" && application.Matches(pattern, url.String()) }) {
				advice = " A `*` there stops at a slash, and `**` does not."
			}
			refusals = append(refusals, a.refuse(sourceRepos, valueOf(url),
				fmt.Sprintf("application repo %s is not permitted in project '%s'", url.String(), a.name()), "The repository "+code(url.String()), advice))
		}
	}
	destination, namespace := own.Get("spec", "destination"), a.plan.Namespace()
	cluster := destination.Get("server")
	if cluster.String() == "" {
		cluster = destination.Get("name")
	}
	if cluster.String() != "" && !a.mayGoTo(namespace) {
		at, what := destination.Get("namespace"), "The namespace "+code(namespace)+" on "+code(cluster.String())
		if namespace == "" {
			what = "A destination with no namespace"
		}
		// It is the cluster if no namespace on it would do.
		if !slices.ContainsFunc(a.project.Get(destinations).Items(), func(item source.Field) bool { return a.mayGoTo(item.Get("namespace").String()) }) {
			at, what = cluster, "The cluster "+code(cluster.String())
		}
		return append(refusals, a.refuse(destinations, valueOf(at), fmt.Sprintf("application destination server '%s' and namespace '%s' do not match "+
			"any of the allowed destinations in project '%s'", cluster.String(), namespace, a.name()), what, ""))
	}
	return append(refusals, a.ofObjects()...)
}

func (a *admission) mayGoTo(namespace string) bool {
	destination := a.plan.App.Get("spec", "destination")
	return a.project.MayPermit(destination, namespace) || a.isOpen(destinations) || placeholder().MatchString(fmt.Sprint(destination.Value))
}

// ofObjects gives one refusal for each list, on the first object that it forbids.
func (a *admission) ofObjects() (refusals []refusal) {
	var lists []string
	forbidden := map[string][]kube.Item{}
	admitsAll := a.project.AdmitsAllKinds()
	for _, document := range a.deployment.Documents {
		if admitsAll && !a.mayLeaveNamespace(document) {
			continue
		}
		for _, item := range a.items(document) {
			list := a.listAgainst(item)
			if list == "" || !a.plan.SyncOf(item).Applied || a.plan.ExclusionOf(item) != application.NotExcluded {
				continue
			}
			if forbidden[list] = append(forbidden[list], item); len(forbidden[list]) == 1 {
				lists = append(lists, list)
			}
		}
	}
	for _, list := range lists {
		refusals = append(refusals, a.refuseObjects(list, forbidden[list]))
	}
	namespace := a.plan.Namespace()
	list := a.project.ListAgainst("", "Namespace", namespace, false)
	for _, option := range a.plan.App.Get("spec", "syncPolicy", "syncOptions").Items() {
		if option.String() != "CreateNamespace=true" || list == "" || namespace == "" || forbidden[list] != nil {
			continue
		}
		advice := ""
		if !a.plan.App.Get("spec", "syncPolicy", "managedNamespaceMetadata").Exists() {
			if advice = " It passes only where " + code(namespace) + " exists already."; a.isMade(namespace) {
				break
			}
		}
		refusals = append(refusals, a.refuse(list, option.At, "resource :Namespace is not permitted in project "+a.name(),
			"`CreateNamespace=true` makes a Namespace, and that kind", advice))
	}
	return refusals
}

// mayLeaveNamespace spares most documents the decoding.
func (a *admission) mayLeaveNamespace(document string) bool {
	for _, rest := range strings.Split(document, "namespace")[1:] {
		line, _, _ := strings.Cut(rest, "\n")
		if value, isKey := strings.CutPrefix(strings.TrimLeft(line, `"' `), ":"); isKey && strings.Trim(value, "\"' \r") != a.plan.Namespace() {
			return true
		}
	}
	return false
}

func (a *admission) refuseObjects(list string, items []kube.Item) refusal {
	first, field, others := items[0], source.Path{"kind"}, ""
	what, upstream := "The kind of "+code(first.Title()), "resource "+first.Group()+":"+first.Text("kind")+" is not permitted in project "+a.name()
	if namespace := first.Text("metadata", "namespace"); list == destinations {
		what, field = "The namespace "+code(namespace)+" of "+code(first.Title()), source.Path{"metadata", "namespace"}
		upstream = "namespace " + namespace + " is not permitted in project '" + a.name() + "'"
	}
	if strings.HasSuffix(list, "Whitelist") {
		others = " The entry for it is " + code("{group: "+source.QuoteIfNeeded(first.Group())+", kind: "+first.Text("kind")+"}") + "."
	}
	if len(items) > 1 {
		var titles []string
		for _, item := range items[1:] {
			titles = append(titles, code(item.Title()))
		}
		others += " The project also refuses " + finding.Join(titles, "and") + "."
	}
	return a.refuse(list, func() source.Span {
		if one := a.find(a.deployment, first); one != nil && one.Field(field...).At().Editable() {
			return one.Field(field...).At()
		}
		return a.plan.App.Get("spec", "project").At()
	}, upstream, what, others)
}

// listAgainst refuses a kind whose scope is not known only if it would with either scope.
func (a *admission) listAgainst(item kube.Item) string {
	group, kind, name := item.Group(), item.Text("kind"), item.Text("metadata", "name")
	asLocal, asGlobal := a.project.ListAgainst(group, kind, name, true), a.project.ListAgainst(group, kind, name, false)
	if namespace := item.Text("metadata", "namespace"); asLocal == "" && namespace != "" && namespace != a.plan.Namespace() && !a.mayGoTo(namespace) {
		asLocal = destinations
	}
	if kind == "" || asLocal == "" && asGlobal == "" {
		return ""
	}
	switch builtIn := schema.Lookup(item.Text("apiVersion"), kind); {
	case builtIn != nil && !builtIn.Namespaced, builtIn == nil && a.scopeOf(group, kind) == "Cluster":
		return asGlobal
	case builtIn != nil, group == argo.Group && strings.HasPrefix(kind, "App"), a.scopeOf(group, kind) == "Namespaced", asGlobal != "":
		return asLocal
	}
	return ""
}

// scopeOf looks for a kind's definition among the Application's own objects.
func (a *admission) scopeOf(group, kind string) string {
	if a.scopes == nil {
		a.scopes = map[string]string{}
		for _, document := range a.deployment.Documents {
			for _, item := range a.items(document) {
				a.scopes[item.Text("spec", "group")+"/"+item.Text("spec", "names", "kind")] = item.Text("spec", "scope")
			}
		}
	}
	return a.scopes[group+"/"+kind]
}

// isMade reports whether every cluster has a namespace, or something here makes it.
func (a *admission) isMade(namespace string) bool {
	return slices.Contains([]string{"default", "kube-system", "kube-public", cmp.Or(a.project.item.Text("metadata", "namespace"), "argocd")}, namespace) ||
		a.namespaces["Namespace/"+namespace]
}
