package notebook

import (
	"html/template"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/book"
)

func TestLinksWithAFragmentLeadToAHeading(t *testing.T) {
	pages, all := map[string]string{}, ""
	for _, chapter := range book.Chapters() {
		html, err := prose(chapter, func(book.Block) (template.HTML, error) { return "", nil })
		require.NoError(t, err)
		pages[pageName(chapter.File)], all = string(html), all+string(html)
	}
	links := regexp.MustCompile(`href="([^":#]+)#([^"]+)"`).FindAllStringSubmatch(all, -1)
	assert.NotEmpty(t, links)
	for _, link := range links {
		assert.Contains(t, pages[link[1]], `id="`+link[2]+`"`, link[0])
	}
}
