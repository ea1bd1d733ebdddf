package output_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/internal/base/output"
)

func TestWriteKeepsLinksAndPermissionsAndNeverTouchesTheOldBytes(t *testing.T) {
	dir := t.TempDir()
	file, symbolic, hard := filepath.Join(dir, "file"), filepath.Join(dir, "symbolic"), filepath.Join(dir, "hard")
	require.NoError(t, os.WriteFile(file, []byte("old"), 0o600))
	require.NoError(t, os.Symlink(file, symbolic))
	require.NoError(t, os.Link(file, hard))

	require.NoError(t, output.Check(symbolic))
	require.NoError(t, output.Write(symbolic, []byte("new")))
	for path, want := range map[string]string{file: "new", symbolic: "new", hard: "old"} {
		data, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Equal(t, want, string(data), path)
	}
	info, err := os.Stat(file)
	require.NoError(t, err)
	assert.Equal(t, fs.FileMode(0o600), info.Mode().Perm())
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Len(t, entries, 3, "no draft is left")
}

func contentOf(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

func TestALinkToAFileThatDoesNotExistYetStays(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.MkdirAll("far/inner", 0o700))
	for link, target := range map[string]string{"first": "folder/second", "folder": "far/inner", "far/inner/second": "../file", "loop": "loop"} {
		require.NoError(t, os.Symlink(target, link))
	}
	require.NoError(t, output.Check("first"))
	require.NoError(t, output.Write("first", []byte("new")))
	assert.Equal(t, "new", contentOf(t, "far/file"))
	_, err := os.Readlink("first")
	require.NoError(t, err)
	require.ErrorContains(t, output.Write("loop", nil), "cannot write loop")
}

func TestAFileThatTheProcessHasOpenIsAppendedTo(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	log, err := os.Create(path)
	require.NoError(t, err)
	stdout := os.Stdout
	t.Cleanup(func() {
		os.Stdout = stdout
		require.NoError(t, log.Close())
	})

	os.Stdout = log // As the shell's > does.
	fmt.Print("before ")
	require.NoError(t, output.Write(path, []byte("rows")))
	fmt.Print(" after")
	os.Stdout = stdout
	assert.Equal(t, "before rows after", contentOf(t, path))

	if runtime.GOOS == "linux" {
		require.NoError(t, output.Write(fmt.Sprint("/dev/fd/", log.Fd()), []byte(" more")))
		assert.Equal(t, "before rows after more", contentOf(t, path))
	}
}

func TestAMissingFolderIsRefusedInTheNameOfTheFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "absent", "file")
	for _, err := range []error{output.Check(path), output.Write(path, nil)} {
		require.ErrorIs(t, err, fs.ErrNotExist)
		require.ErrorContains(t, err, "cannot write "+path+": ")
	}
}

func TestAFolderIsRefused(t *testing.T) {
	require.EqualError(t, output.Check("."), "cannot write .: is a directory")
}
