package dragonbones

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
)

var errTooLarge = errors.New("the file is too large")

// source is a file that may be read, and the folder to which the files that it names are confined.
type source struct {
	path   string // for messages
	name   string // within the folder, with forward slashes
	folder folder
	// open is set for a file that the caller chose, which may be a link or a pipe.
	open func() (io.ReadCloser, error)
}

type folder struct {
	// use lends the folder's files for the time of a call.
	use func(func(fs.FS) error) error
	// join returns the path by which the caller knows a file of the folder.
	join func(name string) string
}

func onDisk(file string) source {
	dir := filepath.Dir(file)
	// Pictures are read later, perhaps from another working directory.
	fixed, err := filepath.Abs(dir)
	if err != nil {
		fixed = dir
	}
	return source{
		path: file, name: filepath.Base(file),
		open: func() (io.ReadCloser, error) { return os.Open(file) },
		folder: folder{
			join: func(name string) string { return filepath.Join(dir, filepath.FromSlash(name)) },
			use: func(use func(fs.FS) error) error {
				root, err := os.OpenRoot(fixed)
				if err != nil {
					return err
				}
				defer root.Close() //nolint:errcheck // The folder is only read.
				return use(root.FS())
			},
		},
	}
}

func inFS(fsys fs.FS, file string) source {
	dir := path.Dir(file)
	return source{
		path: file, name: path.Base(file),
		open: func() (io.ReadCloser, error) { return fsys.Open(file) },
		folder: folder{
			join: func(name string) string { return path.Join(dir, name) },
			use: func(use func(fs.FS) error) error {
				sub, err := fs.Sub(fsys, dir)
				if err != nil {
					return err
				}
				return use(sub)
			},
		},
	}
}

func inReader(r io.Reader, name string) source {
	return source{
		path: name, name: "NAME",
		open:   func() (io.ReadCloser, error) { return io.NopCloser(r), nil },
		folder: folder{join: path.Clean, use: func(func(fs.FS) error) error { return fs.ErrNotExist }},
	}
}

func (s source) beside(name string) source {
	return source{path: s.folder.join(name), name: name, folder: s.folder}
}

// exists is true also for a link that leads out of the folder, so that reading it can say so.
func (s source) exists() bool {
	return s.folder.use(func(files fs.FS) error {
		_, err := fs.Lstat(files, s.name)
		return err
	}) == nil
}

// read returns the file's content, or errTooLarge.
func (s source) read(limit int) (content []byte, err error) {
	if s.open != nil {
		content, err = readAll(s.open, limit)
	} else {
		err = s.folder.use(func(files fs.FS) error {
			// Opening a pipe would wait for ever.
			if info, err := fs.Stat(files, s.name); err == nil && !info.Mode().IsRegular() {
				return errors.New("not a regular file")
			}
			content, err = readAll(func() (io.ReadCloser, error) { return files.Open(s.name) }, limit)
			return err
		})
	}
	if fault, ok := errors.AsType[*fs.PathError](err); ok {
		err = fault.Err
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.path, err)
	}
	return content, nil
}

func readAll(open func() (io.ReadCloser, error), limit int) ([]byte, error) {
	file, err := open()
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // The file is only read.
	var content bytes.Buffer
	if file, ok := file.(fs.File); ok {
		info, err := file.Stat()
		if err != nil {
			return nil, err
		}
		if info.Size() > int64(limit) {
			return nil, errTooLarge
		}
		content.Grow(int(max(0, info.Size())) + bytes.MinRead)
	}
	if _, err := content.ReadFrom(io.LimitReader(file, int64(limit)+1)); err != nil {
		return nil, err
	}
	if content.Len() > limit {
		return nil, errTooLarge
	}
	return content.Bytes(), nil
}
