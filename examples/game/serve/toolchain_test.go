package main

import (
	"testing"

	"github.com/stretchr/testify/require"
)

// The tests in Chromium build the game in the same way.
func TestTheGameIsBuiltWithTheVectorKernel(t *testing.T) {
	settings, vectors := toolchain()
	if !vectors {
		t.Skip("needs " + vectorGo)
	}
	files, err := goCommand(append(settings, "GOOS=js", "GOARCH=wasm"), "list", "-deps", "-f", "{{.SFiles}}", gamePackage).Output()
	require.NoError(t, err)
	require.Contains(t, string(files), "vector_wasm.s")
}

func TestAToolchainIsNotFetchedAgainstTheUsersSetting(t *testing.T) {
	t.Setenv("GOTOOLCHAIN", "local")
	t.Setenv("GOMODCACHE", t.TempDir())
	settings, _ := toolchain()
	require.Empty(t, settings)
}
