package source

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// ArchiveSeparator stands between an archive's name and the path of a member.
const ArchiveSeparator = "!/"

// maxArchiveNesting bounds archives within archives, which can otherwise contain themselves.
const maxArchiveNesting = 16

// Member is a file in an archive.
type Member struct {
	// Path is the name as the archive stores it, which may be unsafe.
	Path string
	File *File
}

// Archive is the content of a gzipped tar file.
type Archive struct {
	Members []Member // in the archive's order
	Size    int      // of all members together
	Err     *Error
}

type archiveKey struct{}

// IsArchive reports whether the file starts as gzip data does.
func (f *File) IsArchive() bool { return strings.HasPrefix(f.raw, "\x1f\x8b") }

// Unpack reads the file as a gzipped tar file, within the limits on size.
func (f *File) Unpack() *Archive {
	return Memo(f, archiveKey{}, func() *Archive {
		archive := &Archive{}
		if err := archive.read(f); err != nil {
			archive = &Archive{}
			if !errors.As(err, &archive.Err) {
				archive.Err = &Error{Message: err.Error()}
			}
			archive.Err.At = Span{File: f}
		}
		return archive
	})
}

func overLimit(format string, args ...any) error {
	return &Error{Message: fmt.Sprintf(format, args...), Limit: true}
}

func (a *Archive) read(f *File) error {
	if strings.Count(f.Name, ArchiveSeparator) >= maxArchiveNesting {
		return overLimit("archives are nested deeper than the limit of %d", maxArchiveNesting)
	}
	unzipped, err := gzip.NewReader(strings.NewReader(f.raw))
	if err != nil {
		return err
	}
	// Headers count too: an archive of empty entries has no size of its own.
	stream := &io.LimitedReader{R: unzipped, N: 2 * MaxArchiveSize}
	entries, buffer := tar.NewReader(stream), make([]byte, 32<<10)
	for {
		header, err := entries.Next()
		switch {
		case stream.N <= 0:
			return overLimit("the archive unpacks to more than the limit of %d MiB", MaxArchiveSize>>20)
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case header.FileInfo().IsDir() || header.Typeflag == tar.TypeXGlobalHeader || header.Typeflag == tar.TypeXHeader:
			continue
		case header.Size > MaxFileSize:
			return overLimit("%s in the archive is larger than the limit of %d MiB for a file", header.Name, MaxFileSize>>20)
		}
		if a.Size += int(header.Size); a.Size > MaxArchiveSize {
			return overLimit("the archive unpacks to more than the limit of %d MiB", MaxArchiveSize>>20)
		}
		var content strings.Builder
		content.Grow(int(header.Size))
		if _, err := io.CopyBuffer(&content, entries, buffer); err != nil {
			return err
		}
		inner := path.Clean("/" + strings.ReplaceAll(header.Name, `\`, "/"))[1:]
		a.Members = append(a.Members, Member{header.Name, NewFile(f.Name+ArchiveSeparator+inner, content.String(), Packed)})
	}
}

func member(archive *File, name string) (*File, error) {
	for _, candidate := range slices.Backward(archive.Unpack().Members) {
		if candidate.File.Name == name {
			return candidate.File, nil
		}
	}
	return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
}
