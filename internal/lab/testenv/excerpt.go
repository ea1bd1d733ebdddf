package testenv

import (
	"os"
	"strings"
	"testing"
)

// Excerpt returns the words of a file between the first start and the next end, so that
// code in a document can be compared with its source, however each is indented.
func Excerpt(t testing.TB, path, start, end string) []string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	_, rest, _ := strings.Cut(string(text), start)
	code, _, found := strings.Cut(rest, end)
	if !found {
		t.Fatalf("%s has nothing between %q and %q", path, start, end)
	}
	return strings.Fields(code)
}
