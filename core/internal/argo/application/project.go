package application

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"leadline/core/internal/argo/appset"
	"leadline/core/internal/source"
)

// Project is the spec of an AppProject.
type Project struct{ source.Field }

// fitsOrNegates reads a pattern that a leading ! turns around.
func fitsOrNegates(pattern, text string, separators ...rune) bool {
	if rest, denies := strings.CutPrefix(pattern, "!"); denies {
		return !Matches(rest, text, separators...)
	}
	return pattern == "*" || Matches(pattern, text, separators...)
}

func isDenial(pattern string) bool { return strings.HasPrefix(pattern, "!") }

// normalURL is the form in which a project compares repositories. An SSH URL and an HTTPS one stay apart.
func normalURL(url string) string {
	url = strings.ToLower(strings.TrimSpace(url))
	if user, _, hasUser := strings.Cut(url, "@"); hasUser && !strings.ContainsAny(user, "/:") {
		url = strings.Replace(url, ":", "/", 1)
	}
	return strings.TrimPrefix(strings.TrimSuffix(url, ".git"), "ssh://")
}

// PermitsSource reports whether sourceRepos admits a URL. A * in it stops at a slash.
func (p Project) PermitsSource(url string) (permitted bool) {
	for _, pattern := range p.Get("sourceRepos").Strings() {
		normal := normalURL(strings.TrimPrefix(pattern, "!"))
		if isDenial(pattern) {
			normal = "!" + normal
		}
		if fitsOrNegates(normal, normalURL(url), '/') {
			permitted = true
		} else if isDenial(pattern) {
			return false
		}
	}
	return permitted
}

// MayPermit reports whether destinations can admit a namespace of an Application's cluster. An Application gives the
// cluster's name or its server, and the other may be anything.
func (p Project) MayPermit(destination source.Field, namespace string) (permitted bool) {
	name, server := destination.Get("name").String(), strings.TrimRight(destination.Get("server").String(), "/")
	if name == appset.LocalName {
		server = appset.LocalServer
	}
	for _, item := range p.Get("destinations").Items() {
		byName, byServer, byNamespace := item.Get("name").String(), item.Get("server").String(), item.Get("namespace").String()
		fitsName, fitsServer := byName != "" && (name == "" || fitsOrNegates(byName, name)), byServer != "" && (server == "" || fitsOrNegates(byServer, server))
		switch fitsNamespace := fitsOrNegates(byNamespace, namespace); {
		case (fitsName || fitsServer) && fitsNamespace:
			permitted = true
		case !fitsName && isDenial(byName), !fitsServer && isDenial(byServer) && fitsNamespace,
			!fitsNamespace && isDenial(byNamespace) && fitsServer && (server != "" || byServer == "*"):
			return false
		}
	}
	return permitted
}

// PermitsNamespace reports whether sourceNamespaces admits Applications that stand in a namespace.
func (p Project) PermitsNamespace(namespace string) bool {
	return slices.ContainsFunc(p.Get("sourceNamespaces").Strings(), func(pattern string) bool {
		if len(pattern) > 1 && pattern[0] == '/' && strings.HasSuffix(pattern, "/") {
			// Argo CD's expressions can look ahead, and Go's cannot.
			matches, err := regexp.MatchString(pattern[1:len(pattern)-1], namespace)
			return matches || err != nil
		}
		return Matches(pattern, namespace)
	})
}

// AdmitsAllKinds reports whether no object is refused for its kind.
func (p Project) AdmitsAllKinds() bool {
	// Only a wildcard fits this.
	const unlikeAny = "\x00"
	return len(p.Get("clusterResourceBlacklist").Items())+len(p.Get("namespaceResourceBlacklist").Items()) == 0 &&
		p.ListAgainst(unlikeAny, unlikeAny, unlikeAny, true)+p.ListAgainst(unlikeAny, unlikeAny, unlikeAny, false) == ""
}

// ListAgainst names the list for which the project refuses an object, or returns "".
func (p Project) ListAgainst(group, kind, name string, namespaced bool) string {
	scope := "cluster"
	if namespaced {
		scope = "namespace"
	}
	holds := func(list string) bool {
		return slices.ContainsFunc(p.Get(list).Items(), func(item source.Field) bool {
			fits := func(key, text string) bool {
				matches, _ := path.Match(item.Get(key).String(), text)
				return matches
			}
			return fits("group", group) && fits("kind", kind) && (item.Get("name").String() == "" || namespaced || fits("name", name))
		})
	}
	switch allowed, denied := scope+"ResourceWhitelist", scope+"ResourceBlacklist"; {
	case holds(denied):
		return denied
	case !holds(allowed) && (!namespaced || p.Get(allowed).Exists()):
		return allowed
	}
	return ""
}
