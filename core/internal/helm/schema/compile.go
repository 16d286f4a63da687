// Package schema checks values against a chart's values.schema.json, with the verdicts and the words of Helm.
package schema

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/Masterminds/semver/v3"
	"github.com/go-openapi/jsonpointer"
	"github.com/santhosh-tekuri/jsonschema/v5"

	"leadline/core/internal/finding"
	"leadline/core/internal/source"
)

// location is the address that Helm gives every schema, whichever chart it is in.
const location = "file:///values.schema.json"

// Options are what differs between releases of Helm.
type Options struct {
	// AcceptURN lets a urn: reference that is not in the file accept anything.
	AcceptURN bool
	// RefuseOutside fails at a reference to a URL or a file, if the schema makes use of it.
	RefuseOutside bool
}

// Schema is a compiled values.schema.json.
type Schema struct {
	// Fault is set where the schema itself is wrong.
	Fault *Fault
	// Unloaded are the documents that the schema refers to. What they would check is accepted.
	Unloaded []string

	file     *source.File
	compiled *jsonschema.Schema
	document any
	patterns source.Cache[string, int]
}

// Fault is a mistake in a schema.
type Fault struct {
	source.Error
	Upstream string
}

// Compile reads a schema, once for each file.
func Compile(file *source.File, options Options) *Schema {
	return source.Memo(file, options, func() *Schema {
		schema := &Schema{file: file}
		if schema.Fault = schema.decode(); schema.Fault == nil {
			schema.Fault = schema.compile(options)
		}
		return schema
	})
}

func (s *Schema) fault(at source.Span, upstream, format string, args ...any) *Fault {
	return &Fault{source.Error{At: at, Message: fmt.Sprintf(format, args...)}, upstream}
}

func (s *Schema) decode() *Fault {
	text := s.file.Text()
	if s.file.Encoding().IsUTF16() {
		text = s.file.Raw()
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	err := decoder.Decode(&s.document)
	offset := len(strings.TrimSpace(text))
	if syntax := (*json.SyntaxError)(nil); errors.As(err, &syntax) {
		offset = int(syntax.Offset) - 1
	} else if rest := strings.TrimSpace(text[decoder.InputOffset():]); err == nil && rest != "" {
		offset, err = strings.LastIndex(text, rest), errors.New("invalid character after top-level value")
	}
	if err == nil {
		return nil
	}
	at := s.file.Line(s.file.LineOf(offset)).Trimmed()
	switch {
	case s.file.Encoding().IsUTF16():
		return s.fault(at, err.Error(), "the schema is saved as UTF-16, which Helm cannot read; save it as UTF-8")
	case errors.Is(err, io.EOF):
		return s.fault(at, err.Error(), "the schema is empty; write `{}` or remove the file")
	case errors.Is(err, io.ErrUnexpectedEOF):
		return s.fault(at, err.Error(), "the schema ends before all its brackets are closed")
	}
	return s.fault(at, err.Error(), "the schema is not valid JSON: %v", err)
}

// unloadedError stops a compilation at a reference to another document.
type unloadedError struct{ address string }

func (e *unloadedError) Error() string { return e.address + " is never loaded" }

func (s *Schema) compile(options Options) (fault *Fault) {
	if fault := s.checkLimits(); fault != nil {
		return fault
	}
	// The library takes each entry of "dependencies" for a schema, and crashes on a reference to one that is a list of
	// names. Only it knows which references are in use. Any other crash is a bug, and goes on to the caller.
	if reference := s.referenceToNames(); reference != "" {
		defer func() {
			switch crash := recover().(type) {
			case nil:
			case *runtime.TypeAssertionError:
				fault = s.fault(s.find(reference), "", "the schema refers to %s, which is a list of names and not a schema", finding.Code(reference))
			default:
				panic(crash)
			}
		}()
	}
	outside := references{document: s.document, onlyURNs: options.RefuseOutside}
	text := s.file.Text()
	if document, changed := outside.standAlone(); changed {
		encoded, _ := json.Marshal(document)
		text = string(encoded)
	}
	for _, address := range outside.removed {
		if isURN := strings.HasPrefix(address, "urn:"); !isURN && options.RefuseOutside {
			return s.refusedReference(address)
		} else if !isURN {
			s.Unloaded = append(s.Unloaded, address)
		} else if !options.AcceptURN {
			return s.fault(s.find(address), fmt.Sprintf("failing loading %q: no URLLoader registered for %[1]q", address),
				"the schema refers to %s, which it does not define", finding.Code(address))
		}
	}
	compiler := newCompiler(assertsFormats(s.document))
	if declared, draft := earlierDraft(s.document); draft != nil {
		compiler.Draft = draft
		text = strings.ReplaceAll(text, strconv.Quote(cmp.Or(declared, draft.URL())), strconv.Quote(draft.URL()))
	}
	err := compiler.AddResource(location, strings.NewReader(text))
	if err == nil {
		s.compiled, err = compiler.Compile(location)
	}
	if unloaded := (*unloadedError)(nil); errors.As(err, &unloaded) {
		if options.RefuseOutside {
			return s.refusedReference(unloaded.address)
		}
		s.Unloaded, err = append(s.Unloaded, unloaded.address), nil
	}
	if err != nil {
		return s.explain(err)
	}
	return nil
}

func (s *Schema) refusedReference(address string) *Fault {
	// The library has resolved the reference, and only its end need be as it was written.
	written := address
	for !strings.Contains(s.file.Text(), written) && strings.Contains(written, "/") {
		_, written, _ = strings.Cut(written, "/")
	}
	return s.fault(s.find(written), fmt.Sprintf("failing loading %q: external schema $ref resolution is not supported: %[1]s", address),
		"the schema refers to %s, and this release of Helm loads no other document; copy that schema into this one, or skip "+
			"schema validation", finding.Code(written))
}

// newCompiler sets version 5 of the library to judge as version 6 does, which Helm uses.
func newCompiler(formats bool) *jsonschema.Compiler {
	compiler := jsonschema.NewCompiler()
	compiler.LoadURL = func(address string) (io.ReadCloser, error) { return nil, &unloadedError{address} }
	compiler.Decoders["base64"], compiler.MediaTypes["application/json"] = nil, nil
	compiler.Formats["ip-address"], compiler.Formats["uriref"] = nil, nil
	if formats {
		compiler.Formats["semver"] = isSemver
		return compiler
	}
	for name := range jsonschema.Formats {
		compiler.Formats[name] = nil
	}
	return compiler
}

func isSemver(value any) bool {
	text, isText := value.(string)
	_, err := semver.StrictNewVersion(text)
	return !isText || err == nil
}

// draftOf names the draft that a schema declares, as in "draft-07". It is empty for none or an unknown one.
func draftOf(document any) string {
	object, _ := document.(map[string]any)
	declared, _ := object["$schema"].(string)
	_, address, _ := strings.Cut(strings.TrimSuffix(declared, "#"), "://")
	if address == "json-schema.org/schema" {
		return "draft/2020-12"
	}
	draft := strings.TrimSuffix(strings.TrimPrefix(address, "json-schema.org/"), "/schema")
	if slices.Contains([]string{"draft-04", "draft-06", "draft-07", "draft/2019-09", "draft/2020-12"}, draft) {
		return draft
	}
	return ""
}

func assertsFormats(document any) bool { return strings.HasPrefix(draftOf(document), "draft-0") }

// explain words an error of the compiler.
func (s *Schema) explain(err error) *Fault {
	if invalid := (*jsonschema.ValidationError)(nil); errors.As(err, &invalid) {
		leaf := deepest(invalid)
		path := pathIn(s.document, leaf.InstanceLocation)
		return s.fault(s.place(path), fmt.Sprintf("%q is not valid against metaschema", location+"#"),
			"%s is not valid in a JSON Schema: %s", finding.Code(path.String()), leaf.Message)
	}
	if loop := jsonschema.InfiniteLoopError(""); errors.As(err, &loop) {
		return s.fault(s.find("$ref"), "", "the schema's references go round in a circle")
	}
	detail := strings.TrimPrefix(errors.Unwrap(err).Error(), "jsonschema: ")
	if address, missing := strings.CutSuffix(detail, " not found"); missing {
		_, fragment, _ := strings.Cut(address, "#")
		return s.fault(s.find("#"+fragment+`"`), fmt.Sprintf("json-pointer in %q not found", location+"#"+fragment),
			"the schema refers to %s, which it does not define", finding.Code("#"+fragment))
	}
	return s.fault(s.file.Line(1), detail, "the schema is not a valid JSON Schema: %s", detail)
}

// find gives the line on which a text first stands in the schema.
func (s *Schema) find(text string) source.Span {
	return s.file.Line(s.file.LineOf(strings.Index(s.file.Text(), text))).Trimmed()
}

// place gives the entry at a path in the schema.
func (s *Schema) place(path source.Path) source.Span {
	if node, _ := s.file.YAML().First().Nearest(path); node != nil && node.Parent != nil {
		return node.Headline()
	}
	return s.file.Line(1)
}

// pathIn turns a JSON pointer, as the library writes it, into a path. The data tells an index from a key.
func pathIn(data any, pointer string) source.Path {
	var path source.Path
	for _, token := range strings.Split(pointer, "/")[1:] {
		if unescaped, err := url.PathUnescape(token); err == nil {
			token = unescaped
		}
		var step any = jsonpointer.Unescape(token)
		if _, isList := data.([]any); isList {
			step, _ = strconv.Atoi(token)
		}
		data, _ = source.Path{step}.In(data)
		path = append(path, step)
	}
	return path
}
