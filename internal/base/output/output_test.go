package output_test

import (
	"io/fs"
	"os"
	"path/filepath"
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
