package tick_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/internal/lab/testenv"
)

func TestTheManualShowsTheExample(t *testing.T) {
	require.Equal(t, testenv.Excerpt(t, "example_game_test.go", "func Example() {", "// Output:"), testenv.Excerpt(t, "../docs/game-loop.md", "```go", "```"))
}
