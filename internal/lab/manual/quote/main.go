// Command quote copies the README's figures from docs/performance.md, so that one run
// of scripts/figures gives both. It runs in the top folder of the checkout.
package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/downhill/downhill/internal/base/output"
)

// quote is a row of the README, and where its figures stand on the page.
type quote struct {
	frame, against    string
	part, row         string // the row is the first of the part whose cells begin so
	timeIn, speedUpIn string // columns
	inWasm            bool   // the part called wasm has the same row and column
}

// everywhere quotes a cell that was measured both natively and in WebAssembly.
func everywhere(frame, against, part, row, column string) quote {
	return quote{frame, against, part, row, column, column, true}
}

const (
	loop   = "a plain loop"
	tree   = "a pointer tree"
	byHand = "that game by hand"
)

var quotes = []quote{
	everywhere("**Sweep:** 100,000 siblings", loop, "sweeps", "full sweep", "wide"),
	everywhere("100,000 nodes in a random tree", loop, "sweeps", "full sweep", "random"),
	everywhere("**Incremental update:** a subtree with 1% of that tree", "the sweep", "sweeps", "a packed 1% moves", "random"),
	everywhere("a tenth of 200 figures move", tree, "ordinary", "figures", "to update, 5k"),
	everywhere("the same, and all become vertices", tree, "ordinary", "figures", "to quads, 5k"),
	everywhere("**Whole game:** 2,000 figures, all in view", byHand, "herd", "a step, and all in view", "2,000 sheep"),
	everywhere("300 of them in view", byHand, "herd", "a step, and 300 in view", "2,000 sheep"),
	everywhere("rolling back eight steps", byHand, "herd", "a restore", "2,000 sheep"),
	everywhere("**Scattered edits:** 50 leaves of 5,000 nodes move", tree, "ordinary", "nested-1", "to update, 5k"),
	everywhere("100 leaves go, and 100 come", tree, "ordinary", "churn", "to update, 5k"),
	{"**Other engines:** 100,000 nodes follow their top node", "PixiJS 8", "peers", "the top node moves|nested", "downhill", "PixiJS", false},
	{"1,000 rigged dragons walk", "DragonBones for PixiJS", "runtime", "dragon", "downhill", "DragonBones runtime", false},
}

// block returns what stands between a part's marks, and the text on both sides.
func block(text, part string) (before, inside, after string, err error) {
	const end = "<!-- end -->"
	begin := "<!-- figures: " + part + " -->"
	before, rest, begun := strings.Cut(text, begin)
	inside, after, ended := strings.Cut(rest, end)
	if !begun || !ended {
		return "", "", "", fmt.Errorf("there is no part called %s", part)
	}
	return before + begin, inside, end + after, nil
}

func cells(line string) []string {
	all := strings.Split(strings.Trim(line, "|\r\n"), "|")
	for i := range all {
		all[i] = strings.TrimSpace(all[i])
	}
	return all
}

// words returns those of one cell of the quote's row.
func (q quote) words(page, column string) ([]string, error) {
	_, tables, _, err := block(page, q.part)
	if err != nil {
		return nil, err
	}
	var header []string
	for line := range strings.Lines(tables) {
		switch row := cells(line); {
		case !strings.HasPrefix(line, "|"):
			header = nil
		case header == nil:
			header = row
		case strings.HasPrefix(strings.Join(row, "|"), q.row):
			if i := slices.Index(header, column); i >= 0 && i < len(row) && row[i] != "" {
				figure := row[i][strings.LastIndex(row[i], ":")+1:] // after the name of its case
				return strings.Fields(strings.ReplaceAll(figure, ",", "")), nil
			}
		}
	}
	return nil, fmt.Errorf("the part called %s has no figure for %q under %q", q.part, q.row, column)
}

// line returns the quote's row of the README.
func (q quote) line(page string) (string, error) {
	time, timeErr := q.words(page, q.timeIn)
	speedUp, speedUpErr := q.words(page, q.speedUpIn)
	wasm := []string{"", ""}
	var wasmErr error
	if q.inWasm {
		q.part = "wasm"
		wasm, wasmErr = q.words(page, q.speedUpIn)
	}
	if err := errors.Join(timeErr, speedUpErr, wasmErr); err != nil {
		return "", err
	}
	row := []string{q.frame, strings.Join(time[:min(2, len(time))], " "), q.against, speedUp[len(speedUp)-1]}
	return "| " + strings.Join(append(row, wasm...), " | ") + " |\n", nil
}

// refreshed returns the README with the page's figures.
func refreshed(readme, page string) (string, error) {
	before, _, after, err := block(readme, "quoted")
	if err != nil {
		return "", err
	}
	table := "\n\n| frame | takes | against | speed-up | in WebAssembly, Go 1.27 | Go 1.26 |\n|---|--:|---|--:|--:|--:|\n"
	for _, q := range quotes {
		line, err := q.line(page)
		if err != nil {
			return "", err
		}
		table += line
	}
	_, machine, _, err := block(page, "machine")
	return before + table + "\n" + strings.TrimSpace(machine) + "\n\n" + after, err
}

func run() error {
	readme, readmeErr := os.ReadFile("README.md")
	page, pageErr := os.ReadFile("docs/performance.md")
	if err := errors.Join(readmeErr, pageErr); err != nil {
		return err
	}
	text, err := refreshed(string(readme), string(page))
	if err != nil {
		return err
	}
	return output.Write("README.md", []byte(text))
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "quote:", err)
		os.Exit(1)
	}
}
