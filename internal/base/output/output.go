// Package output writes files whole or not at all.
package output

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Check reports why Write would fail, as far as can be told without changing the
// file, so that a command can refuse before it spends any time.
func Check(path string) error {
	target, old, err := resolve(path)
	if err != nil || isStream(old) {
		return explain(path, err)
	}
	draft, err := createBeside(target)
	if err != nil {
		return explain(path, err)
	}
	return explain(path, errors.Join(draft.Close(), os.Remove(draft.Name())))
}

// Write makes data the content of a file. A full disk or an interrupt leaves the older
// content as it was. Links and permissions stay, and a device or a pipe is written to.
func Write(path string, data []byte) error {
	target, old, err := resolve(path)
	switch {
	case err != nil:
	case isStream(old):
		err = os.WriteFile(path, data, 0o666)
	default:
		err = replace(target, old, data)
	}
	return explain(path, err)
}

func isStream(info fs.FileInfo) bool { return info != nil && !info.Mode().IsRegular() }

// resolve follows links, and describes the file if there is one.
func resolve(path string) (target string, old fs.FileInfo, err error) {
	switch old, err = os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return path, nil, nil
	case err != nil:
		return "", nil, err
	case old.IsDir():
		return "", nil, errors.New("is a directory")
	case isStream(old):
		return path, old, nil
	}
	// Renaming would replace even a file that is write-protected.
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return "", nil, err
	}
	target, err = filepath.EvalSymlinks(path)
	return target, old, errors.Join(err, file.Close())
}

func createBeside(path string) (*os.File, error) {
	return os.OpenFile(filepath.Join(filepath.Dir(path), ".downhill-"+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
}

func replace(path string, old fs.FileInfo, data []byte) error {
	draft, err := createBeside(path)
	if err != nil {
		return err
	}
	if old != nil {
		_ = draft.Chmod(old.Mode().Perm()) // Some file systems have no permissions.
	}
	_, err = draft.Write(data)
	if err = errors.Join(err, draft.Close()); err == nil {
		err = os.Rename(draft.Name(), path)
	}
	if err != nil {
		_ = os.Remove(draft.Name())
	}
	return err
}

// explain names the user's path in place of the draft's.
func explain(path string, err error) error {
	if err == nil {
		return nil
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
