package book

import (
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/downhill/downhill/internal/learn/report"
)

var (
	figure = regexp.MustCompile(`!\[([^\]]*)\]\([^)]*\)`)
	link   = regexp.MustCompile(`\[([^\]]*)\]\([^):]*\)`) // within the book
	strong = regexp.MustCompile(`\*\*([^*]+)\*\*`)
	title  = regexp.MustCompile(`(?m)^#+ .*$`)
)

// Print shows the chapter in a terminal, with each figure as its description.
func (c Chapter) Print(out io.Writer) {
	paint := report.PainterFor(out)
	prose := func(text string) {
		text = figure.ReplaceAllStringFunc(text, func(image string) string {
			return paint.Faint(report.Wrap("Figure: ", strings.ReplaceAll(figure.FindStringSubmatch(image)[1], "\n", " ")))
		})
		text = link.ReplaceAllString(text, "$1")
		text = strong.ReplaceAllString(text, paint.Bold("${1}"))
		fmt.Fprint(out, title.ReplaceAllStringFunc(text, paint.Bold))
	}
	at := 0
	for _, block := range c.Blocks() {
		prose(c.Markdown[at:strings.LastIndex(c.Markdown[:block.Start], "```")])
		fmt.Fprintln(out, report.Indent("    ", strings.ReplaceAll(block.Code, "\t", "    ")))
		if cell := block.Role["cell"]; cell != "" {
			fmt.Fprintf(out, "\n%s\n", paint.Faint("To run it, in your exercise folder: go run ./cells/"+cell+flags(block)))
		}
		at = block.End + len("```\n")
	}
	prose(c.Markdown[at:])
}

// flags names the flags that stand for a cell's sliders.
func flags(cell Block) string {
	if cell.Role["sliders"] == "" {
		return ""
	}
	return "\nIts sliders are the flags -" + strings.ReplaceAll(cell.Role["sliders"], ",", ", -") + "."
}
