package scenegraph_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/internal/lab/testenv"
)

func TestTheReadmeShowsThePackageExample(t *testing.T) {
	require.Equal(t, testenv.Excerpt(t, "example_test.go", "func Example() {", "\n}"), testenv.Excerpt(t, "../README.md", "```go", "```"))
}
