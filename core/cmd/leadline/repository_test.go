package main

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// startRepository DIR serves each folder DIR/NAME-VERSION as a chart, on loopback at $REPOSITORY. It notes each
// request in requests.log.
func startRepository(script *testscript.TestScript, _ bool, args []string) {
	dir, log := script.MkAbs(args[0]), script.MkAbs("requests.log")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		earlier, _ := os.ReadFile(log)
		_ = os.WriteFile(log, fmt.Appendln(earlier, request.URL.Path), 0o644)
		if folder, isArchive := strings.CutSuffix(request.URL.Path[1:], ".tgz"); isArchive {
			zipped := gzip.NewWriter(w)
			members := tar.NewWriter(zipped)
			if err := errors.Join(members.AddFS(os.DirFS(filepath.Join(dir, folder))), members.Close(), zipped.Close()); err != nil {
				panic(err)
			}
			return
		}
		folders, _ := os.ReadDir(dir)
		fmt.Fprintln(w, "entries:")
		previous := ""
		for _, folder := range folders {
			name, version, _ := strings.Cut(folder.Name(), "-")
			if name != previous {
				fmt.Fprintf(w, "  %s:\n", name)
			}
			previous = name
			fmt.Fprintf(w, "  - {version: %s, urls: [%s.tgz]}\n", version, folder.Name())
		}
	}))
	script.Defer(server.Close)
	script.Setenv("REPOSITORY", server.URL)
}
