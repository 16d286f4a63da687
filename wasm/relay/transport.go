//go:build js && wasm

package main

import (
	"net/http"
	"slices"
	"strings"
	"syscall/js"
	"time"

	"github.com/syumai/workers/cloudflare/fetch"
)

// fetchTransport makes the runtime's fetch behave as net/http's own transport does.
type fetchTransport struct{}

func (fetchTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	// The library calls fetch as a method of a proxy, which the runtime refuses, and has no way to end a request.
	call := js.FuncOf(func(_ js.Value, args []js.Value) any {
		if deadline, bounded := request.Context().Deadline(); bounded {
			args[1].Set("signal", js.Global().Get("AbortSignal").Call("timeout", max(0, time.Until(deadline).Milliseconds())))
		}
		return js.Global().Get("fetch").Invoke(args[0], args[1])
	})
	defer call.Release()
	// Redirects are left to the client, so that the guard sees each of them.
	client := fetch.NewClient(fetch.WithBinding(js.ValueOf(map[string]any{"fetch": call}))).HTTPClient(fetch.RedirectModeManual)
	response, err := client.Transport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	response.Request = request
	// The library splits each header at its commas, which breaks a registry's challenge.
	for name, parts := range response.Header {
		response.Header[name] = []string{strings.Join(parts, ",")}
	}
	if response.Header.Get("Content-Length") == "" || response.Header.Get("Content-Encoding") != "" {
		response.ContentLength = -1
	}
	// Here the runtime gives no body, and the library would panic on reading it.
	bodiless := []int{http.StatusNoContent, http.StatusResetContent, http.StatusNotModified}
	if request.Method == http.MethodHead || slices.Contains(bodiless, response.StatusCode) {
		response.Body = http.NoBody
	}
	return response, nil
}
