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
	to, err := resolve(path)
	if err != nil || to.isStream {
		return explain(path, err)
	}
	draft, err := createBeside(to.path)
	if err != nil {
		return explain(path, err)
	}
	return explain(path, errors.Join(draft.Close(), os.Remove(draft.Name())))
}

// Write makes data the content of a file. A full disk or an interrupt leaves the older
// content as it was. Links and permissions stay. To a device, a pipe, or a file that the
// process was given open, such as /dev/stdout, data is appended.
func Write(path string, data []byte) error {
	to, err := resolve(path)
	switch {
	case err != nil:
	case to.standard != nil:
		_, err = to.standard.Write(data)
	case to.isStream:
		err = appendTo(path, data)
	default:
		err = replace(to.path, to.old, data)
	}
	return explain(path, err)
}

// destination is where a path leads.
type destination struct {
	path     string
	old      fs.FileInfo // nil if there is no file yet
	isStream bool
	standard *os.File // if it is standard output or error, whose position the write must share
}

func resolve(path string) (destination, error) {
	old, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return followLinks(path)
	case err != nil:
		return destination{}, err
	case old.IsDir():
		return destination{}, errors.New("is a directory")
	}
	for _, standard := range [...]*os.File{os.Stdout, os.Stderr} {
		if info, err := standard.Stat(); err == nil && os.SameFile(info, old) {
			return destination{isStream: true, standard: standard}, nil
		}
	}
	if !old.Mode().IsRegular() {
		return destination{isStream: true}, nil
	}
	// Renaming would replace even a file that is write-protected.
	if err := appendTo(path, nil); err != nil {
		return destination{}, err
	}
	to, err := followLinks(path)
	to.old = old
	return to, err
}

// followLinks is [filepath.EvalSymlinks] for a file that need not exist. It stops at one of
// the process's descriptors. The path must have no loop, which [os.Stat] reports.
func followLinks(path string) (destination, error) {
	descriptors, _ := filepath.EvalSymlinks("/dev/fd") // Windows has none.
	for {
		// Dir and Join would drop a ".." together with the link before it.
		dir, name := filepath.Split(path)
		dir, err := filepath.EvalSymlinks(dir + ".")
		if err != nil {
			return destination{}, err
		}
		path = filepath.Join(dir, name)
		next, _ := os.Readlink(path) // It is empty for what is no link.
		switch {
		case next == "" || dir == descriptors:
			return destination{path: path, isStream: dir == descriptors}, nil
		case filepath.IsAbs(next):
			path = next
		default:
			path = dir + string(filepath.Separator) + next
		}
	}
}

func appendTo(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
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
	err = errors.Join(err, draft.Close())
	if err == nil {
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
