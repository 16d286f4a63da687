//go:build js && wasm

// Command relay is chartrepo's relay as a Cloudflare Worker.
package main

import (
	"strings"

	"github.com/syumai/workers"
	"github.com/syumai/workers/cloudflare"

	"leadline/core/chartrepo"
)

func main() {
	workers.Serve(chartrepo.NewRelay(chartrepo.RelayOptions{
		Guard:        chartrepo.Guard{AllowHosts: setting("ALLOW_HOSTS")},
		AllowOrigins: setting("ALLOW_ORIGINS"),
		// A Worker resolves no names itself. Its runtime refuses those that lead to private addresses.
		Transport: fetchTransport{},
	}))
}

// setting returns the words of one of the Worker's variables.
func setting(name string) []string {
	return strings.Fields(strings.ReplaceAll(cloudflare.Getenv(name), ",", " "))
}
