package config

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"leadline/core/internal/deploy"
	"leadline/core/internal/finding"
	"leadline/core/internal/kube"
	"leadline/core/internal/kube/catalogue"
	"leadline/core/internal/source"
	"leadline/core/internal/yamledit"
)

// fields gives the flags for the input, by the names that they have in a request.
func fields(r *deploy.Request) (texts map[string]*string, lists map[string]*[]string, switches map[string]*bool) {
	texts = map[string]*string{
		"releaseName": &r.ReleaseName, "namespace": &r.Namespace, "kubeVersion": &r.KubeVersion, "helmVersion": &r.HelmVersion,
		"fluxVersion":   &r.FluxVersion,
		"argocdVersion": &r.ArgoCDVersion, "clusters": &r.Clusters, "argocdCm": &r.ArgoCDConfig, "generatorData": &r.GeneratorData,
	}
	lists = map[string]*[]string{
		"valueFiles": &r.ValueFiles, "set": &r.Set, "setString": &r.SetString, "setJson": &r.SetJSON, "setFile": &r.SetFile,
		"setLiteral": &r.SetLiteral, "apiVersions": &r.APIVersions, "showOnly": &r.ShowOnly, "crds": &r.CRDs,
		"schemaLocations": &r.SchemaLocations,
	}
	switches = map[string]*bool{
		"includeCrds": &r.IncludeCRDs, "noHooks": &r.NoHooks, "skipTests": &r.SkipTests, "skipSchemaValidation": &r.SkipSchemaValidation,
		"isUpgrade": &r.IsUpgrade,
	}
	return texts, lists, switches
}

// inputKeys lists the keys that hold both at the top of the settings and in a target.
func inputKeys() []string {
	texts, lists, switches := fields(&deploy.Request{})
	return slices.Concat(slices.Sorted(maps.Keys(texts)), slices.Sorted(maps.Keys(lists)), slices.Sorted(maps.Keys(switches)), []string{"repos"})
}

// fill returns a request whose flags for the input are those of first, or where that has none those of second.
func fill(request, first, second deploy.Request) deploy.Request {
	texts, lists, switches := fields(&request)
	firstTexts, firstLists, firstSwitches := fields(&first)
	secondTexts, secondLists, secondSwitches := fields(&second)
	for key, text := range texts {
		*text = cmp.Or(*firstTexts[key], *secondTexts[key])
	}
	for key, list := range lists {
		if *list = *firstLists[key]; len(*list) == 0 {
			*list = *secondLists[key]
		}
	}
	for key, on := range switches {
		*on = *firstSwitches[key] || *secondSwitches[key]
	}
	request.Repos = map[string]string{}
	maps.Copy(request.Repos, second.Repos)
	maps.Copy(request.Repos, first.Repos)
	return request
}

// readInputs reads the flags for the input from a map that may have some other keys too.
func (r reader) readInputs(holder *source.Node, others ...string) (own deploy.Request) {
	texts, lists, switches := fields(&own)
	for _, entry := range holder.Entries() {
		switch key := entry.Name; {
		case texts[key] != nil:
			if written := r.text(entry); written != nil {
				*texts[key] = r.value(key, written)
			}
		case lists[key] != nil:
			for _, written := range r.texts(entry) {
				if value := r.value(key, written); value != "" {
					*lists[key] = append(*lists[key], value)
				}
			}
		case switches[key] != nil:
			on, isSwitch := entry.Resolved().Value().(bool)
			if *switches[key] = on; !isSwitch {
				r.fault(entry.Headline(), "%s takes `true` or `false`.", finding.Code(key))
			}
		case key == "repos":
			own.Repos = r.readRepos(entry)
		case slices.Contains(others, key):
		case *r.mistakes > maxMistakes:
			*r.mistakes++
		default:
			r.unknown(entry, slices.Concat(inputKeys(), others))
		}
	}
	return own
}

func (r reader) unknown(entry *source.Node, keys []string) {
	meant := finding.Nearest(entry.Name, keys)
	found := r.fault(entry.Key.Span, "There is no setting %s here.%s", finding.Code(entry.Name), finding.Suggest(cmp.Or(meant, finding.Akin(entry.Name, keys))))
	if meant != "" && entry.Parent.Get(meant) == nil {
		found.Offer(finding.Guess("Rename it to "+finding.Code(meant), yamledit.RenameKey(entry, meant)))
	}
}

// value returns a text as a request has it, or nothing if it cannot be used.
func (r reader) value(key string, written *source.Node) string {
	switch key {
	case "valueFiles", "clusters", "argocdCm", "generatorData":
		return r.existing(written, r.Files.IsFile, "file")
	case "crds":
		return r.existing(written, r.exists, "file or folder")
	case "schemaLocations":
		return r.schemaLocation(written)
	case "setFile":
		return r.fileAssignment(written)
	case "set", "setString", "setJson", "setLiteral":
		r.Setup.Places[written.Text] = written.Span
	case "kubeVersion":
		if _, err := kube.ParseVersion(written.Text); err != nil {
			r.fault(written.Span, "%s is not a version of Kubernetes, such as `1.34`.", finding.Code(written.Text))
			return ""
		}
	case "helmVersion", "argocdVersion", "fluxVersion":
		var alone deploy.Request
		texts, _, _ := fields(&alone)
		if *texts[key] = written.Text; !r.accepts(written, alone) {
			return ""
		}
	}
	return written.Text
}

// schemaLocation sees to the folder. Each file is held to the repository when it is read.
func (r reader) schemaLocation(written *source.Node) string {
	location := written.Text
	switch err := catalogue.Validate(location); {
	case err != nil:
		r.fault(written.Span, "%s", finding.Sentence(err.Error()))
	case !catalogue.IsPath(location):
		return location
	case r.existing(&source.Node{Span: written.Span, Text: catalogue.Folder(location)}, r.Files.IsDir, "folder") != "":
		return path.Join(r.Home(), location)
	}
	return ""
}

// fileAssignment takes one `KEY=FILE`. Helm's escapes and commas could hide a second file.
func (r reader) fileAssignment(written *source.Node) string {
	key, file, isPair := strings.Cut(written.Text, "=")
	if !isPair || strings.Contains(key, ",") || strings.ContainsAny(file, `,=\{`) {
		r.fault(written.Span, "Each item of `setFile` is one `KEY=FILE`.")
		return ""
	}
	if name := r.existing(&source.Node{Span: written.Span, Text: file}, r.Files.IsFile, "file"); name != "" {
		return key + "=" + name
	}
	return ""
}

func (r reader) readRepos(holder *source.Node) map[string]string {
	repos := map[string]string{}
	for _, entry := range r.entries(holder) {
		if written := r.text(entry); written != nil && entry.Name != "" {
			if dir := r.existing(written, r.Files.IsDir, "folder"); dir != "" {
				repos[entry.Name] = dir
			}
		}
	}
	return repos
}

// text returns a scalar as it is written, so that `1.30` stays that.
func (r reader) text(node *source.Node) *source.Node {
	if node != nil && (node.Resolved().Kind != source.Scalar || node.Resolved().Value() == nil) {
		r.fault(node.Headline(), "This must be one piece of text.")
		return nil
	}
	return node.Resolved()
}

func (r reader) texts(list *source.Node) (texts []*source.Node) {
	for _, item := range r.items(list) {
		if text := r.text(item); text != nil {
			texts = append(texts, text)
		}
	}
	return texts
}

func (r reader) items(list *source.Node) []*source.Node {
	if list != nil && !list.IsEmpty() && list.Resolved().Kind != source.List {
		r.fault(list.Headline(), "%s takes a list, with a dash before each item or in `[brackets]`.", finding.Code(list.Name))
	}
	return list.Items()
}

func (r reader) entries(holder *source.Node) []*source.Node {
	if holder != nil && !holder.IsEmpty() && holder.Resolved().Kind != source.Map {
		r.fault(holder.Headline(), "%s takes a map.", finding.Code(holder.Name))
	}
	return holder.Entries()
}
