package book_test

import (
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/book"
	"github.com/downhill/downhill/exercises"
)

func TestCodeInTheChaptersIsTheCodeInTheFiles(t *testing.T) {
	for _, chapter := range book.Chapters() {
		markdown, err := chapter.Refreshed(os.DirFS(".."))
		require.NoError(t, err)
		assert.Equal(t, markdown, chapter.Markdown, "%s is out of date: run \"go generate ./book\", and reread the text around the code", chapter.File)
	}
}

func TestRefreshedCopiesADeclarationAndRefusesLooseCode(t *testing.T) {
	module := fstest.MapFS{"a.go": {Data: []byte("package a\n\n// F is.\nfunc F() {}\n\nfunc G() {}\n")}}
	refresh := func(info string) (string, error) {
		return book.Chapter{File: "c.md", Markdown: "Hi\n\n```" + info + "\nold\n```\n"}.Refreshed(module)
	}
	markdown, err := refresh("go from=a.go#F")
	require.NoError(t, err)
	assert.Equal(t, "Hi\n\n```go from=a.go#F\n// F is.\nfunc F() {}\n```\n", markdown)
	_, err = refresh("go from=a.go#H")
	assert.EqualError(t, err, "c.md:3: a.go declares no H")
	_, err = refresh("go")
	assert.ErrorContains(t, err, "needs from=")
}

func TestEachChapterHasItsCellExperimentAndExercise(t *testing.T) {
	chapters := book.Chapters()
	for _, chapter := range chapters[1:] {
		roles, number := map[string]string{}, strconv.Itoa(chapter.Number)
		for _, block := range chapter.Blocks() {
			for role, value := range block.Role {
				roles[role] = value
			}
		}
		assert.NotEmpty(t, roles["cell"], chapter.File)
		assert.Equal(t, number, roles["experiment"], chapter.File)
		assert.Contains(t, chapters[0].Markdown, fmt.Sprintf("%s. [%s](%s)", number, chapter.Title, chapter.File))
		if e, err := exercises.Find(number); err == nil {
			assert.Equal(t, number, roles["exercise"], chapter.File)
			assert.Contains(t, strings.ReplaceAll(chapter.Markdown, "\n> ", " "), e.Question)
		}
	}
}

func TestLinksAndFiguresExist(t *testing.T) {
	for _, chapter := range book.Chapters() {
		for _, link := range regexp.MustCompile(`\]\(([^):]+\.(?:md|svg))[)#]`).FindAllStringSubmatch(chapter.Markdown, -1) {
			_, err := fs.Stat(book.Files, link[1])
			assert.NoError(t, err, chapter.File)
		}
	}
}

func TestTerminalTextHasAllTheCodeAndNoMarkup(t *testing.T) {
	for _, chapter := range book.Chapters() {
		var text strings.Builder
		chapter.Print(&text)
		assert.NotRegexp(t, "```|\\*\\*|\\.(md|svg)\\)|cell=", text.String(), chapter.File)
		for _, block := range chapter.Blocks() {
			assert.Contains(t, strings.Join(strings.Fields(text.String()), " "), strings.Join(strings.Fields(block.Code), " "))
		}
	}
}

func ExampleFind() {
	chapter, _ := book.Find("4")
	fmt.Println(chapter.Title)
	// Output: A subtree is a slice
}
