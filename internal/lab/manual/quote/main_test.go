package main

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func read(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile("../../../../" + name)
	require.NoError(t, err)
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func TestTheReadmesFiguresAreThePages(t *testing.T) {
	readme := read(t, "README.md")
	want, err := refreshed(readme, read(t, "docs/performance.md"))
	require.NoError(t, err)
	require.Equal(t, want, readme, "run: go run ./internal/lab/manual/quote")
}

func TestAFigureIsFoundByItsRowAndItsOwnTablesColumn(t *testing.T) {
	const page = `<!-- figures: p -->
| figure | b | a |
| other | 1 | 2 |

| figure | a | b |
| spin   | x | 1,000 rigs: 3 µs, 0.5× |
<!-- end -->`
	q := quote{part: "p", row: "spin|x"}
	words, err := q.words(page, "b")
	require.NoError(t, err)
	require.Equal(t, []string{"3", "µs", "0.5×"}, words)
	_, err = q.words(page, "c")
	require.EqualError(t, err, `the part called p has no figure for "spin|x" under "c"`)
}
