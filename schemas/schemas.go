// Package schemas holds the generated descriptions of Kubernetes' kinds. README.md gives their form.
package schemas

import _ "embed" // for the files below

// Kubernetes lists the built-in kinds and their fields, with the versions in which each exists.
//
//go:embed kubernetes.txt
var Kubernetes string

// TimeZones lists the names of time zones, one a line.
//
//go:embed time-zones.txt
var TimeZones string
