//go:build page

package main

import (
	"embed"
	"io/fs"
)

// The Makefile copies the built playground here.
//
//go:embed all:page
var embedded embed.FS

func builtInPage() (fs.FS, error) { return fs.Sub(embedded, "page") }
