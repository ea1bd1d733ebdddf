package svg_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/downhill/downhill/affine"
)

func styledRoot(style string) string {
	return `<svg xmlns="http://www.w3.org/2000/svg" width="200" height="100" style="` + style + `"/>`
}

func TestWhatCouldMoveTheRootAndIsNotAppliedGetsAWarning(t *testing.T) {
	for style, want := range map[string]string{
		"position:absolute;right:0":           "the position",
		"position:fixed;inset:0;margin:auto":  "the position",
		"position:absolute;direction:rtl":     "the position",
		"position:absolute;align-self:center": "the position",
		"writing-mode:vertical-rl":            "writing-mode",
	} {
		_, d := load(t, styledRoot(style))
		if assert.Len(t, d.Warnings(), 1, style) {
			assert.Contains(t, d.Warnings()[0].Message, want)
		}
	}
	for declaration := range strings.SplitSeq(`padding: 0 1px; padding-inline-start: 1%; -webkit-padding-before: 1em; border: solid;
		border-block-start-style: dotted; border-left: var(--b); left: 1px; bottom: 1px; float: right; aspect-ratio: 2; contain: strict;
		container: a / inline-size; justify-self: center; scrollbar-gutter: stable; width: fit-content; margin: 1px var(--m)`, ";") {
		declaration = strings.TrimSpace(declaration)
		_, d := load(t, page("<style>*{\n"+declaration+"}</style><g/>"))
		if assert.Len(t, d.Warnings(), 1, declaration) {
			assert.Contains(t, d.Warnings()[0].String(), `svg:2: "`+declaration+`" is ignored`)
		}
	}
}

func TestLayoutThatIsAppliedOrMovesNothingGetsNoWarning(t *testing.T) {
	for _, file := range []string{
		styledRoot("margin:auto;direction:rtl;max-width:100%;height:auto;display:block;vertical-align:-1ex"),
		styledRoot("padding:0 0em;border:medium none red;float:none;contain:paint;writing-mode:lr-tb;right:0;align-self:center"),
		styledRoot("position:absolute;left:0;top:0;right:auto;aspect-ratio:auto;padding:initial"),
		page(`<style>g{padding:5px;margin:var(--m)} @media (width>1px){g{float:left}}</style><g style="border:solid;margin:x" direction="x"/>`),
	} {
		_, d := load(t, file)
		assert.Empty(t, d.Warnings(), file)
	}
}

func TestARuleThatMayReachTheRootAndIsNotReadGetsAWarning(t *testing.T) {
	for _, rule := range []string{"@media (width>1px){svg{margin:auto}}", "svg{@media screen{margin:auto}}", ":has(g){margin:auto}"} {
		_, d := load(t, page("<style>"+rule+"</style>"))
		assert.Len(t, d.Warnings(), 1, rule)
	}
}

func TestCornerAndSizeGiveTheRootsArea(t *testing.T) {
	for style, corner := range map[string]affine.Vec{"": {}, "margin:10px auto": {X: 300, Y: 10}, "direction:rtl;rotate:9deg": {X: 600}} {
		_, d := load(t, styledRoot(style))
		assert.Equal(t, corner, d.Corner(), style)
		assert.Equal(t, affine.Vec{X: 200, Y: 100}, d.Size(), style)
	}
}
