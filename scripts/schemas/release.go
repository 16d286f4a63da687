package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"regexp"
	"strconv"
	"strings"
)

// release holds the Go declarations of one minor version, by names such as "core/v1.Pod".
type release struct {
	minor  int
	types  map[string]*declaration
	groups map[string]string // by package
	values map[string][]string
}

type declaration struct {
	pkg     string
	spec    *ast.TypeSpec
	imports map[string]string
	// markers is the text of the comments since the declaration before, where tags such as +genclient stand.
	markers string
	// lifecycle holds "Introduced", "Deprecated" and "Removed" as minor versions.
	lifecycle map[string]int
}

// modules gives the folders to read in each module. The types of definitions moved to a module of their own in 1.38.
func modules(minor int) map[string]string {
	definitions := "k8s.io/apiextensions-api"
	if minor < 38 {
		definitions = "k8s.io/apiextensions-apiserver"
	}
	return map[string]string{
		"k8s.io/api":             "*/v*",
		"k8s.io/apimachinery":    "pkg/apis/meta/v1",
		"k8s.io/kube-aggregator": "pkg/apis/apiregistration/v*",
		definitions:              "pkg/apis/apiextensions/v*",
	}
}

func readRelease(minor int) (*release, error) {
	api := &release{minor: minor, types: map[string]*declaration{}, groups: map[string]string{}, values: map[string][]string{}}
	for module, folders := range modules(minor) {
		if err := api.readModule(module, folders); err != nil {
			return nil, err
		}
	}
	return api, nil
}

func (r *release) readModule(module, folders string) error {
	archive, err := download(module, r.minor)
	if err != nil {
		return err
	}
	defer archive.Close()
	names, err := fs.Glob(archive, module+"@*/"+folders+"/*.go")
	if err != nil {
		return err
	}
	// The lifecycle's file sorts last, after the types that it speaks of.
	for _, name := range names {
		base := path.Base(name)
		if strings.HasSuffix(base, "_test.go") || strings.Contains(base, "generated") && !strings.Contains(base, "lifecycle") {
			continue
		}
		text, err := fs.ReadFile(archive, name)
		if err != nil {
			return err
		}
		pkg := packageName(path.Dir(name))
		if strings.Contains(base, "prerelease-lifecycle") {
			r.readLifecycle(pkg, string(text))
		} else if err := r.readFile(pkg, name, text); err != nil {
			return err
		}
	}
	return nil
}

// packageName keeps the last two steps of an import path: "core/v1".
func packageName(importPath string) string {
	return path.Base(path.Dir(importPath)) + "/" + path.Base(importPath)
}

func (r *release) readFile(pkg, name string, text []byte) error {
	file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	imports := map[string]string{}
	for _, imported := range file.Imports {
		importPath, _ := strconv.Unquote(imported.Path.Value)
		alias := path.Base(importPath)
		if imported.Name != nil {
			alias = imported.Name.Name
		}
		imports[alias] = packageName(importPath)
	}
	previous := file.Name.End()
	for _, declared := range file.Decls {
		markers := string(text[previous-file.FileStart : declared.Pos()-file.FileStart])
		previous = declared.End()
		general, isGeneral := declared.(*ast.GenDecl)
		if !isGeneral {
			continue
		}
		for _, spec := range general.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				if spec.Doc == nil {
					spec.Doc = general.Doc
				}
				r.types[pkg+"."+spec.Name.Name] = &declaration{pkg: pkg, spec: spec, imports: imports, markers: markers,
					lifecycle: map[string]int{}}
			case *ast.ValueSpec:
				r.readConstant(pkg, spec)
			}
		}
	}
	return nil
}

func (r *release) readConstant(pkg string, spec *ast.ValueSpec) {
	if len(spec.Values) != 1 {
		return
	}
	literal, isLiteral := spec.Values[0].(*ast.BasicLit)
	if !isLiteral || literal.Kind != token.STRING {
		return
	}
	text, _ := strconv.Unquote(literal.Value)
	if named, isNamed := spec.Type.(*ast.Ident); isNamed && text != "" {
		r.values[pkg+"."+named.Name] = append(r.values[pkg+"."+named.Name], text)
	} else if spec.Names[0].Name == "GroupName" {
		r.groups[pkg] = text
	}
}

var milestone = regexp.MustCompile(`\*(\w+)\) APILifecycle(\w+)\(\).*\s+return 1, (\d+)`)

func (r *release) readLifecycle(pkg, text string) {
	for _, found := range milestone.FindAllStringSubmatch(text, -1) {
		r.types[pkg+"."+found[1]].lifecycle[found[2]], _ = strconv.Atoi(found[3])
	}
}
