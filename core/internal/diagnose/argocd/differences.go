package argocd

import (
	"cmp"
	"slices"
	"strings"

	"leadline/core/internal/argo/application"
	"leadline/core/internal/deploy"
	"leadline/core/internal/diagnose/manifest"
	"leadline/core/internal/finding"
	"leadline/core/internal/kube/schema"
	"leadline/core/internal/source"
	"leadline/core/internal/yamledit"
)

// idleDifferences finds entries of ignoreDifferences that just miss one of the objects. An entry for something that the
// Application does not have at all may be there for its neighbours, or for later.
func (r *run) idleDifferences(objects []deploy.Object) []*finding.Finding {
	var findings []*finding.Finding
	for _, entry := range r.plan.App.Get("spec", "ignoreDifferences").Items() {
		matched := slices.DeleteFunc(slices.Clone(objects), func(one deploy.Object) bool {
			return !fits(entry.Get("group"), one.Group()) || !fits(entry.Get("kind"), one.Text("kind"))
		})
		fields := schema.Anything()
		if len(matched) == 0 {
			findings = append(findings, missedKind(entry, objects))
		} else if findings = append(findings, r.missedName(entry, matched)); entry.Get("kind").String() == matched[0].Text("kind") {
			if builtIn := schema.Lookup(matched[0].Text("apiVersion"), matched[0].Text("kind")); builtIn != nil {
				fields = cmp.Or(builtIn.Type(manifest.Cluster(r.parts[0].session).Version), fields)
			}
		}
		for _, pointer := range entry.Get("jsonPointers").Items() {
			findings = append(findings, badPointer(pointer, fields))
		}
		for _, expression := range entry.Get("jqPathExpressions").Items() {
			findings = append(findings, badExpression(expression))
		}
	}
	return findings
}

func missedKind(entry source.Field, objects []deploy.Object) *finding.Finding {
	group, kind := entry.Get("group"), entry.Get("kind")
	for _, one := range objects {
		switch has := one.Text("kind"); {
		case has == kind.String() && (!group.Exists() || !strings.Contains(group.String(), ".") || group.String() == one.Text("apiVersion")):
			found := finding.New(finding.IgnoredSetting, group.At(),
				"This entry matches no object: the group of a %s is %s.", has, code(source.QuoteIfNeeded(one.Group())))
			if !group.Exists() {
				found.Cause = kind.At()
			}
			fix := finding.Restores("Set the group", yamledit.SetField(entry, source.Path{"group"}, source.QuoteIfNeeded(one.Group())))
			return found.Offer(fix.GuessIf(group.Exists() && group.String() != one.Text("apiVersion") && !finding.IsTypo(group.String(), one.Group())))
		case fits(group, one.Group()) && (strings.EqualFold(kind.String(), has) || strings.EqualFold(kind.String(), has+"s")):
			found := finding.New(finding.IgnoredSetting, kind.At(), "This entry matches no object.%s", finding.Suggest(has))
			return found.Offer(finding.Restores("Change it to "+code(has), yamledit.SetString(kind, has)))
		}
	}
	return nil
}

func fits(pattern source.Field, text string) bool { return application.Matches(pattern.String(), text) }

// missedName finds a name that is a pattern, or nearly that of one of the objects of the entry's kind.
func (r *run) missedName(entry source.Field, objects []deploy.Object) *finding.Finding {
	name, meant := entry.Get("name"), ""
	for _, key := range []string{"name", "namespace"} {
		if field := entry.Get(key); strings.Contains(field.String(), "*") {
			return finding.New(finding.IgnoredSetting, field.At(),
				"This entry matches no object: only `group` and `kind` take patterns. Leave out %s to match any.", code(key)).
				Offer(finding.Restores("Remove "+code(key), yamledit.RemoveField(field)).GuessIf(field.String() != "*"))
		}
	}
	for _, one := range objects {
		own := one.Text("metadata", "name")
		if name.String() == "" || own == name.String() {
			return nil
		}
		// A chart puts the release's name before it.
		if finding.IsTypo(name.String(), own) || own == r.plan.App.Name()+"-"+name.String() {
			meant = own
		}
	}
	if meant == "" {
		return nil
	}
	return finding.New(finding.IgnoredSetting, name.At(), "This entry matches no object.%s", finding.Suggest(meant)).
		Offer(finding.Respelling(name.String(), meant, "Change it to "+code(meant), yamledit.SetString(name, meant)))
}
