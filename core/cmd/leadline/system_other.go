//go:build !windows

package main

import (
	"io/fs"
	"os"
	"syscall"
)

func enableEscapes(*os.File) bool { return true }

// keepOwner matters under sudo and in containers. Anybody else may not give a file away, and owns it already.
func keepOwner(file *os.File, original fs.FileInfo) {
	if stat, known := original.Sys().(*syscall.Stat_t); known {
		_ = file.Chown(int(stat.Uid), int(stat.Gid))
	}
}
