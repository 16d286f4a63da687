package main

import (
	"io/fs"
	"os"

	"golang.org/x/sys/windows"
)

// enableEscapes asks the console to obey escape sequences, which older ones print instead.
func enableEscapes(stream *os.File) bool {
	var mode uint32
	handle := windows.Handle(stream.Fd())
	return windows.GetConsoleMode(handle, &mode) == nil &&
		windows.SetConsoleMode(handle, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}

// keepOwner does nothing: a new file inherits its folder's permissions.
func keepOwner(*os.File, fs.FileInfo) {}
