package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"leadline/core"
)

// replacement is a finished temporary file beside the file that it will replace.
type replacement struct {
	change               core.Change
	temporary, permanent string
}

// writeChanges replaces each file in one step, and none of them unless all could be prepared.
func writeChanges(changes []core.Change) error {
	var ready []replacement
	defer func() {
		for _, left := range ready {
			_ = os.Remove(left.temporary)
		}
	}()
	planned := map[string]core.Change{}
	for _, change := range changes {
		next, err := prepare(change)
		if err != nil {
			return fmt.Errorf("cannot write `%s`: %w. No file was changed.", change.File, reason(err))
		}
		ready = append(ready, next)
		if other, linked := planned[next.permanent]; linked && !bytes.Equal(other.After, change.After) {
			return fmt.Errorf("`%s` and `%s` are one file, and need different fixes. No file was changed.", other.File, change.File)
		}
		planned[next.permanent] = change
	}
	for ; len(ready) > 0; ready = ready[1:] {
		if err := os.Rename(ready[0].temporary, ready[0].permanent); err != nil {
			return fmt.Errorf("cannot write `%s`: %w", ready[0].change.File, reason(err))
		}
	}
	return nil
}

func prepare(change core.Change) (replacement, error) {
	// Writing where a symbolic link leads keeps the link.
	permanent, err := filepath.EvalSymlinks(change.File)
	if err != nil {
		return replacement{}, err
	}
	permanent = relative(permanent)
	info, err := os.Stat(permanent)
	if err != nil {
		return replacement{}, err
	}
	current, err := os.ReadFile(permanent)
	if err != nil {
		return replacement{}, err
	}
	if !bytes.Equal(current, change.Before) {
		return replacement{}, errors.New("something else changed it in the meantime")
	}
	temporary, err := writeBeside(permanent, change.After, info)
	return replacement{change: change, temporary: temporary, permanent: permanent}, err
}

// writeBeside stores data in a new file next to name, with the mode and owner of original, which may be nil.
func writeBeside(name string, data []byte, original fs.FileInfo) (string, error) {
	file, err := os.CreateTemp(filepath.Dir(name), ".leadline-*.tmp")
	if err != nil {
		return "", err
	}
	_, err = file.Write(data)
	if err == nil && original != nil {
		keepOwner(file, original)
		err = file.Chmod(original.Mode())
	}
	if err == nil {
		err = file.Sync()
	}
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	if err != nil {
		_ = os.Remove(file.Name())
		return "", err
	}
	return file.Name(), nil
}
