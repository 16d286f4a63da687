//go:build !nokustomize

package flux

import (
	"encoding/base64"
	"path"
	"strings"
	"sync"

	"leadline/core/internal/deploy"
	"leadline/core/internal/flux"
	"leadline/core/internal/kube"
	"leadline/core/internal/source"
)

// id names an object in a cluster.
type id struct{ kind, namespace, name string }

func idOf(data map[string]any) id {
	text := kube.Item{Data: data}.Text
	return id{text("kind"), text("metadata", "namespace"), text("metadata", "name")}
}

func (i id) title() string { return i.kind + " " + code(i.name) }

// fits takes a namespace that is not given for any, since whoever applies the object then picks one.
func (i id) fits(other id) bool {
	return i.kind == other.kind && i.name == other.name && (i.namespace == other.namespace || i.namespace == "" || other.namespace == "")
}

// object is one that a resource may refer to.
type object struct {
	id
	kube.Item
	// root has the way to what the person wrote.
	root func() source.Field
	// yaml is its document as it is deployed, and text the same as a tree.
	yaml      string
	text      func() *source.Node
	waits     []id
	waitsOnce sync.Once
	// file is set for one that is only known to be written there.
	file string
	// unsure is set if what deploys it has a mistake, and so may put it in the wrong namespace.
	unsure bool
	// appliedBy is the Kustomization that gives it, if one does.
	appliedBy id
}

func objectsOf(given []deploy.Object) (objects []*object) {
	for _, one := range given {
		objects = append(objects, &object{
			id: idOf(one.Data), Item: one.Item, yaml: one.Document.Text(), root: sync.OnceValue(func() source.Field { return one.Field() }),
			text: func() *source.Node { return one.Embedded().YAML().First().At(one.Path...) },
		})
	}
	return objects
}

func writtenObject(document *source.Node) *object {
	decoded, _ := document.Decode() // what does not decode is no object
	data, _ := decoded.(map[string]any)
	return &object{
		id: idOf(data), Item: kube.Item{Data: data}, file: document.Span.File.Name,
		yaml: document.Span.Text(), text: func() *source.Node { return document },
		root: func() source.Field { return source.Field{Value: data, Origin: source.NodeOrigin{Root: document}} },
	}
}

// waitsFor gives what the entries of its `dependsOn` name.
func (o *object) waitsFor() []id {
	o.waitsOnce.Do(func() {
		own := &resource{Field: source.Field{Value: o.Data}}
		for _, reference := range own.spec("dependsOn").Items() {
			o.waits = append(o.waits, own.refers(reference, o.kind))
		}
	})
	return o.waits
}

func (o *object) get(path ...any) source.Field { return o.root().Get(path...) }

func (o *object) place() source.Span { return o.get("metadata", "name").At() }

func (o *object) deploys() bool { return flux.Deploys(o.Text("apiVersion"), o.kind) }

// mayMake reports whether the object is an operator's, and names a ConfigMap or a Secret that it may then create.
func (o *object) mayMake(wanted id) (names bool) {
	if !strings.Contains(o.yaml, wanted.name) {
		return false
	}
	if group := o.Group(); !strings.Contains(group, ".") || strings.HasSuffix(group, ".k8s.io") || flux.IsOwn(o.Text("apiVersion")) {
		return false
	}
	source.EachLeaf(o.Data["spec"], nil, func(_ source.Path, value any) { names = names || value == wanted.name })
	return names || o.name == wanted.name
}

// entry is one key of a ConfigMap or a Secret.
type entry struct {
	value string
	field source.Field
	// unknown is set if only the cluster has the value.
	unknown bool
	// secret is set for one of a Secret.
	secret bool
}

// entries gives the data of a ConfigMap or a Secret as the controllers read it.
func (o *object) entries() map[string]entry {
	all := map[string]entry{}
	for _, key := range []string{"data", "stringData"} {
		for _, field := range o.get(key).Entries() {
			one := entry{value: field.String(), field: field, secret: o.kind == "Secret"}
			if o.kind == "Secret" && key == "data" {
				decoded, err := base64.StdEncoding.DecodeString(one.value)
				one.value, one.unknown = string(decoded), err != nil
			}
			_, isText := field.Value.(string)
			one.unknown = one.unknown || flux.IsEncrypted(one.value) || !isText && field.Exists()
			all[field.Path.Key()] = one
		}
	}
	return all
}

// text returns the value as a file that leads to what the person wrote, which for a generator is the file that it names.
func (e entry) text(files *source.Workspace) *source.File {
	if node := e.field.Node(); node != nil && node.Parent != nil && node.Parent.Name == "files" {
		name := path.Join(path.Dir(node.Span.File.Name), node.Text[strings.Index(node.Text, "=")+1:])
		if file, err := files.File(name); err == nil {
			return changed(file, e.value)
		}
	}
	if node := e.field.Node().Resolved(); node != nil && node.Kind == source.Scalar && e.value == e.field.String() {
		return changed(node.Inner(), e.value)
	}
	return source.Stitch(e.field.Path.Key(), e.value, func() []source.Piece { return []source.Piece{{End: len(e.value), From: e.field.At()}} })
}

// changed ties a text to the file that it was before substitution, line by line.
func changed(written *source.File, text string) *source.File {
	if written.Text() == text {
		return written
	}
	return source.Stitch(written.Name, text, func() (pieces []source.Piece) {
		if strings.Count(text, "\n") != strings.Count(written.Text(), "\n") {
			return []source.Piece{{End: len(text), From: written.Line(1)}}
		}
		end := 0
		for line := range strings.Lines(text) {
			from := written.Line(len(pieces) + 1)
			if line == from.Text()+"\n" {
				from = written.Span(from.Start, from.End+1)
			}
			end += len(line)
			pieces = append(pieces, source.Piece{End: end, From: from})
		}
		return pieces
	})
}
