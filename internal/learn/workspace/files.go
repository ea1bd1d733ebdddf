package workspace

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/downhill/downhill/exercises"
	"github.com/downhill/downhill/internal/base/output"
	"github.com/downhill/downhill/internal/learn/scratch"
)

// ErrMissing means that an exercise's folder holds no Go file.
var ErrMissing = errors.New("is missing")

// Version identifies a text, whatever its line endings.
func Version(text string) string {
	sum := sha256.Sum256([]byte(strings.ReplaceAll(text, "\r\n", "\n")))
	return fmt.Sprintf("%x", sum[:12])
}

func replace(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return output.Write(path, []byte(text))
}

func readSource(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(file, scratch.MaxSource+1))
	if len(data) > scratch.MaxSource {
		return "", fmt.Errorf("%s is larger than the limit of %d KiB", path, scratch.MaxSource>>10)
	}
	// JSON and HTML would replace the other bytes, and the next save would lose them.
	if err == nil && !utf8.Valid(data) {
		return "", fmt.Errorf("%s is saved in another encoding than UTF-8, such as UTF-16 or Windows-1252, and Go reads only UTF-8: save it again as UTF-8", path)
	}
	return string(data), err
}

// answer returns the learner's Go files for an exercise, by their names.
func (w *Workspace) answer(e exercises.Exercise) (map[string]string, error) {
	entries, err := os.ReadDir(w.path(e.Folder))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	files := map[string]string{}
	for _, entry := range entries {
		name := entry.Name()
		// As for the go command, editors' hidden lock and backup files do not count.
		if entry.IsDir() || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") || strings.ContainsAny(name[:1], "._") {
			continue
		}
		files[name], err = readSource(w.path(e.Folder + "/" + name))
		if err != nil {
			return nil, err
		}
	}
	if len(files) == 0 {
		return nil, fmt.Errorf(`%s %w: "downhill learn init ." in %s restores the starter`, e.Path(), ErrMissing, w.dir)
	}
	return files, nil
}
