package chartrepo

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
)

// RelayOptions says whom a relay serves, and where it may go.
type RelayOptions struct {
	Guard Guard
	// AllowOrigins are the sites, other than the relay's own, whose pages may use it. "*" allows any.
	AllowOrigins []string
	// Transport makes the requests that the guard lets through. If it is nil, they go through Guard.DialContext;
	// any other transport must itself refuse names that resolve to private addresses.
	Transport http.RoundTripper
}

type relay struct {
	client  Client
	origins []string
}

// NewRelay returns a handler that is given a repository, a name and a version, and returns only a chart archive.
// It answers under any path:
//
//	GET …/api/v1/relay                                      {"relay": "leadline", "version": 1}
//	GET …/api/v1/chart?repo=URL&name=NAME&version=RANGE     the .tgz, or {"error": "…"}
func NewRelay(options RelayOptions) http.Handler {
	guard, transport := &options.Guard, options.Transport
	if transport == nil {
		transport = &http.Transport{DialContext: guard.DialContext, ForceAttemptHTTP2: true, IdleConnTimeout: fetchTimeout}
	}
	return &relay{client: Client{Transport: guarded{guard, transport}, PlainHTTP: guard.allows}, origins: options.AllowOrigins}
}

func (r *relay) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")
	switch route := request.URL.Path; {
	case !r.admit(w.Header(), request):
		refuse(w, http.StatusForbidden, "This relay does not serve pages of that site.")
	case request.Method != http.MethodGet:
		w.Header().Set("Allow", http.MethodGet)
		refuse(w, http.StatusMethodNotAllowed, "The relay takes only GET requests.")
	case strings.HasSuffix(route, "/api/v1/relay"):
		answer(w, http.StatusOK, map[string]any{"relay": "leadline", "version": 1})
	case strings.HasSuffix(route, "/api/v1/chart"):
		r.serveChart(w, request)
	default:
		refuse(w, http.StatusNotFound, "The relay has no such route.")
	}
}

// admit lets in programs, the relay's own pages, and those of the listed sites.
func (r *relay) admit(header http.Header, request *http.Request) bool {
	header.Set("Vary", "Origin")
	origin := request.Header.Get("Origin")
	if origin == "" {
		// An image or a script on another site sends no origin, but browsers say where it is from.
		return slices.Contains([]string{"", "none", "same-origin"}, request.Header.Get("Sec-Fetch-Site"))
	}
	if slices.Contains(r.origins, origin) || slices.Contains(r.origins, "*") {
		header.Set("Access-Control-Allow-Origin", origin)
		header.Set("Access-Control-Expose-Headers", "X-Chart-Name, X-Chart-Version, X-Chart-Digest")
		return true
	}
	site, err := url.Parse(origin)
	return err == nil && site.Host != "" && site.Host == cmp.Or(request.Host, request.URL.Host)
}

func (r *relay) serveChart(w http.ResponseWriter, request *http.Request) {
	query := request.URL.Query()
	ref := Ref{Repository: query.Get("repo"), Name: query.Get("name"), Version: query.Get("version")}
	chart, err := r.client.Fetch(request.Context(), ref)
	if err != nil {
		refuse(w, statusOf(err), err.Error())
		return
	}
	name, header := path.Base(ref.Name), w.Header()
	header.Set("Content-Type", "application/gzip")
	header.Set("Content-Disposition", `attachment; filename="`+name+"-"+chart.Version+`.tgz"`)
	header.Set("Content-Length", strconv.Itoa(len(chart.Archive)))
	header.Set("X-Chart-Name", name)
	header.Set("X-Chart-Version", chart.Version)
	header.Set("X-Chart-Digest", chart.Digest())
	if ref.IsExact() {
		header.Set("Cache-Control", "max-age=3600")
	}
	_, _ = w.Write(chart.Archive)
}

func statusOf(err error) int {
	switch {
	case errors.Is(err, ErrInvalid):
		return http.StatusBadRequest
	case errors.Is(err, ErrRefused):
		return http.StatusForbidden
	case errors.Is(err, ErrNotFound):
		return http.StatusNotFound
	case errors.Is(err, ErrTooLarge):
		return http.StatusRequestEntityTooLarge
	case errors.Is(err, context.DeadlineExceeded):
		return http.StatusGatewayTimeout
	}
	return http.StatusBadGateway
}

func refuse(w http.ResponseWriter, status int, sentence string) {
	answer(w, status, map[string]any{"error": sentence})
}

func answer(w http.ResponseWriter, status int, body map[string]any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}
