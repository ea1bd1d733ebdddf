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

// quote is a row of the README, and where its time and its speed-up stand on the page.
type quote struct {
	frame, against    string
	part, row         string // the row is the first of the part whose cells begin so
	timeIn, speedUpIn string // columns; a row that repeats a frame has no time
}

func ordinary(frame, row, column string) quote {
	return quote{frame, "a pointer tree", "ordinary", row + ":", column, column}
}

var quotes = []quote{
	{"1,000 rigged dragons walk", "the DragonBones runtime for PixiJS", "runtime", "dragon", "downhill", "DragonBones runtime"},
	{"the same", "a Go player that calls downhill's setters", "rigs", "walking, to `Update`", "", "measured"},
	{"100,000 nodes follow their top node", "PixiJS 8", "peers", "the top node moves|nested", "downhill", "PixiJS"},
	{"100,000 nodes move and turn, by bulk setters", "a pointer tree", "peers", "the same, in bulk|nested", "downhill", "Pointer"},
	{"the same by single setters", "a pointer tree", "peers", "all move and turn|nested", "downhill", "Pointer"},
	ordinary("a tenth of 200 figures move, and all are turned into vertices", "figures", "to quads, 5k"),
	ordinary("50 scattered leaves of 5,000 nodes move", "nested-1", "to update, 5k"),
	ordinary("100 leaves of 5,000 nodes go, and 100 come", "churn", "to update, 5k"),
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
	if err != nil || column == "" {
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

// refreshed returns the README with the page's figures.
func refreshed(readme, page string) (string, error) {
	before, _, after, err := block(readme, "quoted")
	if err != nil {
		return "", err
	}
	table := "\n\n| a frame in which | takes | speed-up | over |\n|---|--:|--:|---|\n"
	for _, q := range quotes {
		time, timeErr := q.words(page, q.timeIn)
		speedUp, speedUpErr := q.words(page, q.speedUpIn)
		if err := errors.Join(timeErr, speedUpErr); err != nil {
			return "", err
		}
		table += fmt.Sprintf("| %s | %s | %s | %s |\n", q.frame, strings.Join(time[:min(2, len(time))], " "), speedUp[len(speedUp)-1], q.against)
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
