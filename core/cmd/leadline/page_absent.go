//go:build !page

package main

import "io/fs"

// builtInPage has none to give, since building the playground takes Node.
func builtInPage() (fs.FS, error) { return nil, nil }
