//go:build js && wasm

package main

import (
	"errors"
	"io/fs"
	"path"
	"syscall/js"
	"time"
)

// disk is a folder that the host reads on demand; see site/engine/src/disk.ts.
type disk struct{ host js.Value }

func (d disk) ask(operation, name string) (js.Value, error) {
	answer := d.host.Invoke(operation, name)
	switch problem := answer.Get("error"); {
	case problem.IsUndefined():
		return answer.Get("result"), nil
	case answer.Get("absent").Truthy():
		return problem, &fs.PathError{Op: operation, Path: name, Err: fs.ErrNotExist}
	default:
		return problem, &fs.PathError{Op: operation, Path: name, Err: errors.New(problem.String())}
	}
}

// Open is never reached: package fs prefers the methods below.
func (disk) Open(name string) (fs.File, error) {
	return nil, &fs.PathError{Op: "open", Path: name, Err: errors.ErrUnsupported}
}

func (d disk) ReadFile(name string) ([]byte, error) {
	content, err := d.ask("read", name)
	if err != nil {
		return nil, err
	}
	return bytesOf(content), nil
}

func (d disk) ReadDir(name string) ([]fs.DirEntry, error) {
	listing, err := d.ask("list", name)
	if err != nil {
		return nil, err
	}
	entries := make([]fs.DirEntry, listing.Length())
	for i := range entries {
		entries[i] = fs.FileInfoToDirEntry(entry{listing.Index(i).Get("name").String(), listing.Index(i).Get("kind").String()})
	}
	return entries, nil
}

func (d disk) ReadLink(name string) (string, error) {
	target, err := d.ask("readlink", name)
	if err != nil {
		return "", err
	}
	return target.String(), nil
}

func (d disk) Stat(name string) (fs.FileInfo, error)  { return d.info("stat", name) }
func (d disk) Lstat(name string) (fs.FileInfo, error) { return d.info("lstat", name) }

func (d disk) info(operation, name string) (fs.FileInfo, error) {
	kind, err := d.ask(operation, name)
	if err != nil {
		return nil, err
	}
	return entry{path.Base(name), kind.String()}, nil
}

type entry struct{ name, kind string }

func (e entry) Name() string     { return e.name }
func (e entry) IsDir() bool      { return e.kind == "folder" }
func (entry) Size() int64        { return 0 }
func (entry) ModTime() time.Time { return time.Time{} }
func (entry) Sys() any           { return nil }

func (e entry) Mode() fs.FileMode {
	return map[string]fs.FileMode{"folder": fs.ModeDir, "link": fs.ModeSymlink, "other": fs.ModeIrregular}[e.kind]
}

func bytesOf(content js.Value) []byte {
	data := make([]byte, content.Length())
	js.CopyBytesToGo(data, content)
	return data
}
