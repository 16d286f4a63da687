// Package heap prepares the heap for a short run. It imports nearly nothing, so that it starts before the libraries do.
package heap

import (
	"runtime"
	"syscall"
)

// IsOurs reports whether the collector's settings are left to us.
func IsOurs() bool {
	percent, _ := syscall.Getenv("GOGC")
	limit, _ := syscall.Getenv("GOMEMLIMIT")
	return percent == "" && limit == ""
}

// ballast is never touched. It counts as live, which puts the next collection past the end of most runs.
var ballast []byte //nolint:unused // only the collector looks at it

func init() { //nolint:gochecknoinits // main would be too late
	if IsOurs() {
		const ballastSize = 24 << 20
		ballast = make([]byte, ballastSize)
		askForHugePages()
		runtime.GC()
	}
}
