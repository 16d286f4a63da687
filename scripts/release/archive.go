package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// archive packs a folder as .zip or .tar.gz, inside one folder that has the archive's name. Times and owners are
// left out, so that the same files give the same checksum. A .vsix is a .zip without that folder.
func archive(name, folder string) error {
	var packed bytes.Buffer
	var add func(name string, mode fs.FileMode, data []byte) error
	var finish func() error
	modified := time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)
	top, isZip := strings.CutSuffix(filepath.Base(name), ".zip")
	if filepath.Ext(name) == ".vsix" {
		top, isZip = "", true
	}
	if isZip {
		writer := zip.NewWriter(&packed)
		finish = writer.Close
		add = func(name string, mode fs.FileMode, data []byte) error {
			header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: modified}
			header.SetMode(mode)
			member, err := writer.CreateHeader(header)
			if err == nil {
				_, err = member.Write(data)
			}
			return err
		}
	} else {
		top = strings.TrimSuffix(top, ".tar.gz")
		zipped := gzip.NewWriter(&packed)
		writer := tar.NewWriter(zipped)
		finish = func() error { return errors.Join(writer.Close(), zipped.Close()) }
		add = func(name string, mode fs.FileMode, data []byte) error {
			err := writer.WriteHeader(&tar.Header{Name: name, Mode: int64(mode), Size: int64(len(data)), ModTime: modified})
			if err == nil {
				_, err = writer.Write(data)
			}
			return err
		}
	}
	err := fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(folder, path))
		if err != nil {
			return err
		}
		if strings.TrimSuffix(path, ".exe") == "leadline" {
			return add(filepath.ToSlash(filepath.Join(top, path)), 0o755, data)
		}
		return add(filepath.ToSlash(filepath.Join(top, path)), 0o644, data)
	})
	if err := errors.Join(err, finish()); err != nil {
		return err
	}
	return os.WriteFile(name, packed.Bytes(), 0o644)
}
