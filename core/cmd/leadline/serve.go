package main

import (
	"errors"
	"fmt"
	"io/fs"
	"log"
	"net"
	"net/http"
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"leadline/core/chartrepo"
)

const howToGetThePage = "This binary was built without the playground, as `go install` builds it. To get the page, use a " +
	"packaged binary, or run `make run` in a clone of leadline, or give a built copy with `--site DIR`."

func serveCommand(out *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "serve",
		Short: "Serve the playground on localhost",
		Long: `Serves the playground, and the relay through which it fetches charts by name. It listens on
localhost only, and refuses the pages of other sites. Files and values stay in the browser.`,
		Example: `  leadline serve
  leadline serve --port 9000 --allow-host charts.corp.internal`,
		Args:              exactly(0),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	flags := command.Flags()
	port := flags.Uint16P("port", "p", 8080, "the `PORT` to listen on; 0 takes any free one")
	site := flags.String("site", "", "serve the page from `DIR` instead of the built-in one")
	allowed := flags.StringSlice("allow-host", nil, "let the relay ask `HOST[:PORT]` though it is private or has no HTTPS")
	_ = command.MarkFlagDirname("site")
	command.RunE = func(*cobra.Command, []string) error {
		page, err := findPage(*site)
		if err != nil {
			return err
		}
		listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(int(*port))))
		if err != nil {
			if failure, is := errors.AsType[*os.SyscallError](err); is {
				err = failure.Err
			}
			return fmt.Errorf("cannot listen on port %d: %w. Choose another with `--port`.", *port, err)
		}
		address := fmt.Sprintf("http://localhost:%d/", listener.Addr().(*net.TCPAddr).Port)
		if page == nil {
			out.result().Say("Serving only the relay at %s", address)
			out.result().Say(howToGetThePage)
		} else {
			out.result().Say("The playground is at %s", address)
		}
		out.aside().Say("Press Ctrl+C to stop.")
		relay := chartrepo.NewRelay(chartrepo.RelayOptions{Guard: chartrepo.Guard{AllowHosts: *allowed}})
		server := &http.Server{Handler: localSite(page, relay), ReadHeaderTimeout: 10 * time.Second, ErrorLog: log.New(stderr, "", log.LstdFlags)}
		return server.Serve(listener)
	}
	return command
}

func findPage(dir string) (fs.FS, error) {
	if dir == "" {
		return builtInPage()
	}
	root, err := os.OpenRoot(dir)
	if err == nil {
		_, err = root.Stat("index.html")
	}
	if err != nil {
		return nil, fmt.Errorf("`%s` has no `index.html`. `make build` puts the page in `dist/site`.", dir)
	}
	return root.FS(), nil
}

func localSite(page fs.FS, relay http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Content-Security-Policy", "frame-ancestors 'none'")
		w.Header().Set("Referrer-Policy", "no-referrer")
		w.Header().Set("Cache-Control", "no-cache")
		switch origin := request.Header.Get("Origin"); {
		// Another site can point its own name at this machine, but cannot make the browser send a local name.
		case !chartrepo.IsLoopback(request.Host), origin != "" && origin != "http://"+request.Host:
			http.Error(w, "leadline serves only its own page, on localhost.", http.StatusForbidden)
		case strings.HasPrefix(request.URL.Path, "/api/"):
			relay.ServeHTTP(w, request)
		case page == nil:
			http.Error(w, howToGetThePage, http.StatusNotFound)
		case !serveBrotli(w, request, page):
			http.FileServerFS(page).ServeHTTP(w, request)
		}
	})
}

const takesBrotli = `(^|,) *br *(; *q=(1|0\.0*[1-9])[.0-9]*)? *(,|$)`

// serveBrotli sends NAME.wasm.br for NAME.wasm or NAME.wasm.gz, if there is one and the browser takes it.
func serveBrotli(w http.ResponseWriter, request *http.Request, page fs.FS) bool {
	name := strings.TrimSuffix(strings.TrimPrefix(request.URL.Path, "/"), ".gz") + ".br"
	if _, err := fs.Stat(page, name); err != nil || !strings.HasSuffix(name, ".wasm.br") {
		return false
	}
	if w.Header().Set("Vary", "Accept-Encoding"); !regexp.MustCompile(takesBrotli).MatchString(request.Header.Get("Accept-Encoding")) {
		return false
	}
	w.Header().Set("Content-Encoding", "br")
	w.Header().Set("Content-Type", "application/wasm")
	http.ServeFileFS(w, request, page, name)
	return true
}
