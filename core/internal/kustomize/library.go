package kustomize

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/provenance"
	"sigs.k8s.io/kustomize/api/provider"
	"sigs.k8s.io/kustomize/api/resmap"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/kustomize/kyaml/openapi"

	"leadline/core/internal/source"
)

// job is all that one run of the library can see. Its names are absolute, with slashes.
type job struct {
	// A build only resolves paths and reads files. Any other call finds nil here, and is caught as a failure.
	filesys.FileSystem

	dir, name              string
	unrestricted, unsorted bool
	// ownSchema is set if a kustomization replaces the library's OpenAPI schema.
	ownSchema bool
	// leadsTo gives what each name resolves to. What is not among files is a folder.
	leadsTo map[string]string
	// files holds a text for each reading, since two uses of one kustomization can differ. The last text stays.
	files map[string][]string
}

type outcome struct {
	output *source.File
	err    error
}

// outcomes spares the library all builds that it has done before: most of them, from one keystroke to the next.
type outcomes = source.Cache[[sha256.Size]byte, outcome]

// addressPattern matches the addresses in memory that some of the library's errors print, and that differ from run to run.
var addressPattern = source.Pattern(`\b0x[0-9a-f]{5,}\b`)

func (j *job) run(workspace *source.Workspace) outcome {
	digest, size := sha256.New(), 0
	fmt.Fprintf(digest, "%q %q %t %t %q", j.dir, j.name, j.unrestricted, j.unsorted, j.leadsTo)
	for _, name := range slices.Sorted(maps.Keys(j.files)) {
		for _, text := range j.files[name] {
			fmt.Fprintf(digest, "%q %d %s", name, len(text), text)
			size += len(text)
		}
	}
	// An outcome holds the output and its parse tree.
	return source.Kept[outcomes](workspace).Get([sha256.Size]byte(digest.Sum(nil)), 2*size, func() outcome {
		text, err := j.build(source.Kept[spellings](workspace))
		if errors.Is(err, ErrEndless) {
			return outcome{err: ErrEndless}
		} else if err != nil {
			return outcome{err: errors.New(addressPattern().ReplaceAllString(err.Error(), "0x0"))}
		}
		return outcome{output: source.NewFile(j.name, text, source.Rendered)}
	})
}

func (j *job) build(known *spellings) (text string, err error) {
	defer enterLibrary(j.ownSchema)()
	defer func() {
		crash := recover()
		if cause, isError := crash.(error); isError {
			err = fmt.Errorf("panic: %w", cause)
		} else if crash != nil {
			err = fmt.Errorf("panic: %v", crash)
		}
	}()
	options := krusty.MakeDefaultOptions()
	if !j.unsorted {
		options.Reorder = krusty.ReorderOptionUnspecified
	}
	if j.unrestricted {
		options.LoadRestrictions = types.LoadRestrictionsNone
	}
	objects, err := krusty.MakeKustomizer(options).Run(j, filepath.FromSlash(j.dir))
	if err != nil {
		return "", err
	}
	encoded, err := printObjects(objects, known)
	return strings.ReplaceAll(string(encoded), managedBy+provenance.GetProvenance().Semver()+"\n", managedBy+programVersion+"\n"), err
}

// For managedByLabel, the library takes the version of the program that it is linked into for Kustomize's.
const (
	managedBy      = konfig.ManagedbyLabelKey + ": kustomize-"
	programVersion = "v5.8.1"
)

// CleanedAbs splits a name into its folder and, unless it is one, the file's name.
func (j *job) CleanedAbs(name string) (filesys.ConfirmedDir, string, error) {
	resolved, found := j.leadsTo[path.Clean(filepath.ToSlash(name))]
	switch {
	case !found:
		return "", "", fmt.Errorf("evalsymlink failure on '%s' : lstat %[1]s: no such file or directory", name)
	case j.files[resolved] == nil:
		return filesys.ConfirmedDir(filepath.FromSlash(resolved)), "", nil
	}
	return filesys.ConfirmedDir(filepath.FromSlash(path.Dir(resolved))), path.Base(resolved), nil
}

// ReadFile returns a file's next text.
func (j *job) ReadFile(name string) ([]byte, error) {
	resolved := j.leadsTo[path.Clean(filepath.ToSlash(name))]
	texts := j.files[resolved]
	if len(texts) == 0 {
		return nil, fmt.Errorf("open %s: no such file or directory", name)
	}
	if len(texts) > 1 {
		j.files[resolved] = texts[1:]
	}
	return []byte(texts[0]), nil
}

// The library keeps its OpenAPI schema in a global, loads it on first need, and reads it without a lock. So builds
// run side by side only once it is loaded, which a lone build often never has to pay for.
var library struct {
	sync.RWMutex
	schemaLoaded bool
}

func enterLibrary(ownSchema bool) (leave func()) {
	if library.RLock(); library.schemaLoaded && !ownSchema {
		return library.RUnlock
	}
	library.RUnlock()
	contended := !library.TryLock()
	if contended {
		library.Lock()
	}
	jsonpatch.AccumulatedCopySizeLimit = maxCopiedByPatch
	if ownSchema {
		openapi.ResetOpenAPI()
		return func() {
			openapi.ResetOpenAPI()
			library.schemaLoaded = false
			library.Unlock()
		}
	}
	if contended && !library.schemaLoaded {
		openapi.Schema()
		library.schemaLoaded = true
	}
	return library.Unlock
}

func parseResources(text string) (objects []*resource.Resource, err error) {
	defer func() {
		if crash := recover(); crash != nil {
			err = fmt.Errorf("panic: %v", crash)
		}
	}()
	return newFactory().RF().SliceFromBytes([]byte(text))
}

func newFactory() *resmap.Factory {
	return resmap.NewFactory(provider.NewDefaultDepProvider().GetResourceFactory())
}
