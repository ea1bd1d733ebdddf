package tick_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAllCodeInTheManualComesFromAnExample(t *testing.T) {
	words := func(paths ...string) (text string) {
		for _, path := range paths {
			data, err := os.ReadFile(path)
			require.NoError(t, err)
			text += strings.Join(strings.Fields(string(data)), " ")
		}
		return text
	}
	examples := words("example_game_test.go", "example_save_test.go", "../scenegraph/example_snapshot_test.go", "../scenegraph/example_editor_test.go",
		"../spatial/example_slide_test.go")
	blocks := strings.Split(words("../docs/game-loop.md", "../docs/rollback.md"), "```go ")[1:]
	require.NotEmpty(t, blocks)
	for _, block := range blocks {
		code, _, _ := strings.Cut(block, " ```")
		assert.Contains(t, examples, code)
	}
}
