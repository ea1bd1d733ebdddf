package svg_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/scenegraph"
	"github.com/downhill/downhill/svg"
)

// page wraps elements in a root that fills the window.
func page(body string) string { return `<svg xmlns="http://www.w3.org/2000/svg">` + body + `</svg>` }

func load(t *testing.T, file string, options ...svg.Option) (*scenegraph.Graph, *svg.Drawing) {
	t.Helper()
	g := scenegraph.New()
	d, err := svg.Load(g, g.Root(), strings.NewReader(file), options...)
	require.NoError(t, err)
	return g, d
}

func find(t *testing.T, d *svg.Drawing, id string) svg.Element {
	t.Helper()
	e, ok := d.Find(id)
	require.True(t, ok, "no element #%s", id)
	return e
}

// refusal returns the error for a file, which must leave the graph alone.
func refusal(t *testing.T, file string) string {
	t.Helper()
	g := scenegraph.New()
	_, err := svg.Load(g, g.Root(), strings.NewReader(file), svg.WithName("a.svg"))
	require.Error(t, err)
	require.Zero(t, g.Len())
	return err.Error()
}

func TestAnErrorNamesTheFileTheLineAndTheCause(t *testing.T) {
	for file, want := range map[string]string{
		"":                                    "a.svg:1: not an SVG file: it is empty",
		"\x89PNG\r\n":                         `a.svg:1: not an SVG file: found "‰PNG\r\n" where <svg> should begin`,
		"<!DOCTYPE html>\n<html>":             "a.svg:2: not an SVG file: its root element is <html>",
		`<svg xmlns="urn:x"/>`:                "a.svg:1: not an SVG file: <svg> is not in the namespace http://www.w3.org/2000/svg",
		"<svg>\r\n<g>\r<a>\n</a>":             "a.svg:4: the file ends before <g> of line 2 is closed",
		"<svg>\n<path d='M0":                  "a.svg:2: the file ends inside a quoted value",
		"<svg>\n<g>\n</svg>":                  "a.svg:3: </svg> does not close <g> of line 2",
		"<svg x='1'\nx='2'/>":                 "a.svg:2: <svg> has the attribute x twice",
		"<svg x=1/>":                          `a.svg:1: expected a value in quotes, found "1"`,
		"<svg>&nbsp;</svg>":                   "a.svg:1: the entity &nbsp; is not declared",
		"<svg>a & b</svg>":                    `a.svg:1: "&" begins no entity; write &amp;`,
		"<svg>&#xD800;</svg>":                 `a.svg:1: a character reference has the bad number "D800"`,
		"<svg/>\n<svg/>":                      `a.svg:2: "<svg/>" follows the end of the <svg> element`,
		"<?xml version='1.0' encoding='x9'?>": `a.svg:1: unknown encoding "x9"`,

		"<!DOCTYPE svg [<!ENTITY a '&a;'>]>\n<svg>&a;</svg>":     "a.svg:2: the entity &a; refers to itself",
		"<!DOCTYPE svg [<!ENTITY a '<g>'>]>\n<svg>&a;</g></svg>": "a.svg:2: the entity &a; ends before <g> of line 2 is closed",
		string(gzipped([]byte(plainDrawing))[:40]):               "a.svg: the gzip data is damaged or cut short: unexpected EOF",
	} {
		assert.Equal(t, want, refusal(t, file))
	}
}

func TestAFileCutShortAnywhereIsRefused(t *testing.T) {
	for _, name := range []string{"entities", "default attributes", "style sheet", "gzip"} {
		file := strings.TrimSuffix(string(spellings()[name]), "\n")
		for n := range len(file) {
			refusal(t, file[:n])
		}
	}
}

func TestAnErrorOfTheSystemKeepsItsCause(t *testing.T) {
	g := scenegraph.New()
	path := filepath.Join(t.TempDir(), "missing.svg")
	_, err := svg.LoadFile(g, g.Root(), path)
	require.ErrorIs(t, err, fs.ErrNotExist)
	assert.Equal(t, 1, strings.Count(err.Error(), path))

	broken := errors.New("broken")
	_, err = svg.Load(g, g.Root(), iotest.ErrReader(broken))
	require.ErrorIs(t, err, broken)

	_, err = svg.Load(g, g.Root(), strings.NewReader(plainDrawing), svg.WithViewport(0, 5))
	require.EqualError(t, err, "svg: the viewport 0x5 is not a positive size")
}

func TestWhatIsNotReadGetsAWarningWithItsLine(t *testing.T) {
	for body, want := range map[string]string{
		"<rect\nwidth='44mmx'/>":                                             `width="44mmx" is ignored: not a length`,
		"<g\ntransform='scale(2) x'/>":                                       `transform="scale(2) x" is ignored: not a list of transforms`,
		"<g\nstyle='transform:rotate(9)'/>":                                  `"transform: rotate(9)" is ignored: an angle needs a unit here`,
		"\n<path d='M0 0L1 1L2'/>":                                           `d="M0 0L1 1L2": the path is cut short at "L2"`,
		"\n<rect width='2ex'/>":                                              `width="2ex" is not exact: the unit needs a font's metrics`,
		"\n<rect fill='&#27;[2J'/>":                                          `fill="\x1b[2J" is ignored`,
		"\n<rect fill='url(#gone)'/>":                                        "nothing in this file has that id",
		"\n<rect style='x:var(--a)'/>":                                       "does not read var()",
		"\n<rect style='x:min(1px,2%)'/>":                                    "does not read this form",
		"\n<g style='transform:perspective(9px) rotateY(9deg)'/>":            "its perspective is left out",
		"\n<g style='transform:perspective(9px);transform-origin:0 0 1px'/>": "its perspective is left out",
		"\n<g style='transform:matrix3d(1,0,0,1,0,1,0,0,0,0,1,0,0,0,0,1)'/>": "its perspective is left out",
		"\n<g style='font:20px'/>":                                           "not a font with a size and a family",
		"\n<g style='font:caption'/>":                                        "the size of a system font is not known",
		"\n<g style='font:9px var(--a)'/>":                                   "does not read var()",
		"\n<g style='content-visibility:hidden'/>":                           "does not read this property",
		"\n<g style='-webkit-transform-origin-y:1px'/>":                      "does not read this property",
		"<g writing-mode='tb'>\n<rect style='inline-size:1px'/></g>":         "inline-size is read as its width",
		"\n<g style='scale:calc(1/0)'/>":                                     "does not read this form",
		"<g>\n<animateTransform/></g>":                                       "does not read animation",
		"<foreignObject>\n<svg/></foreignObject>":                            "does not lay out",
		"\n<script/>":                                                "scripts are never run",
		"\n<use href='b.svg#a'/>":                                    "other files are never opened",
		"\n<use href='#gone'/>":                                      "no element has the id #gone",
		"<g id='a'>\n<use href='#a'/></g>":                           "<use> refers to itself through #a",
		"\n<g transform='scale(1e30)scale(1e30)'/>":                  "too large for float32",
		"\n<text style='rotate:1deg;transform-box:fill-box'/>":       "needs the size of text",
		"<style>g{\nanimation:a 1s}</style>":                         "does not read this property",
		"<style><![CDATA[\n]]>g:has(.a){display:none}</style>":       `the rule for "g:has(.a)" is not applied in full`,
		"<style>@media (width>9px){\ng{display:none}}</style>":       `does not read rules inside "@media (width>9px)"`,
		"<style>g{\nrect{display:none}}</style>":                     `does not read rules inside "g"`,
		"<style>\n:where(g,:has(a)){display:none}</style>":           "does not read this kind of selector",
		"<style>\n@namespace 'urn:x';</style>":                       "applies the sheet's rules to SVG elements",
		"<style>\n@import url(a.css);</style>":                       "other files are never opened",
		"\n<?xml-stylesheet href='a.css'?>":                          "other files are never opened",
		"<g id='a'\ntransform='x'/><use href='#a'/><use href='#a'/>": "is ignored",
	} {
		_, d := load(t, page(body))
		if assert.Len(t, d.Warnings(), 1, body) {
			assert.Equal(t, 2, d.Warnings()[0].Line, body)
			assert.Contains(t, d.Warnings()[0].Message, want)
		}
	}
}

func TestWhatChangesNothingGetsNoWarning(t *testing.T) {
	_, d := load(t, page(`<style>@namespace url(http://www.w3.org/2000/svg); @namespace x "urn:x"; @font-face{src:url(a)} g:has(.a){cursor:pointer} g:hover{display:none} @keyframes k{to{x:1}}</style>
		<g x="a" style="-inkscape-font-specification:'a;b';animation:none"><text x="1 2 3" font-family="Icons 5 Free"
		style="writing-mode:tb;inline-size:80.5;font:italic 700 9px/2ex 'A B',serif;font-family:var(--f);vector-effect:default"/></g>`))
	assert.Empty(t, d.Warnings())
	assert.Equal(t, 3, d.Len())
}

func TestManyWarningsOfOneKindDoNotHideAnother(t *testing.T) {
	_, d := load(t, page(strings.Repeat(`<rect x="a"/>`, 500)+`<use/>`))
	require.Len(t, d.Warnings(), 102)
	assert.Contains(t, d.Warnings()[100].Message, "it has no href")
	assert.Contains(t, d.Warnings()[101].Message, "more warnings")
}

func TestAnExternalEntityIsNeverOpened(t *testing.T) {
	path := filepath.Join(t.TempDir(), "part.xml")
	require.NoError(t, os.WriteFile(path, []byte(`<rect/>`), 0o600))
	_, d := load(t, `<!DOCTYPE svg [<!ENTITY e SYSTEM "`+path+`">]>`+page("&e;"))
	assert.Equal(t, 1, d.Len())
	require.Len(t, d.Warnings(), 1)
	assert.Contains(t, d.Warnings()[0].Message, "never opened")
}

func TestADrawingAndItsCopyGoUnderTheirOwnParents(t *testing.T) {
	g := scenegraph.New()
	left := g.Add(g.Root(), affine.Translate(affine.Vec{X: -100}))
	d, err := svg.Load(g, left, strings.NewReader(plainDrawing), svg.WithViewport(200, 100))
	require.NoError(t, err)
	twin := d.Copy(g, g.Root())

	assert.Equal(t, left, g.Parent(d.Root()))
	assert.Equal(t, 1+2*d.Len(), g.Len())
	assert.Equal(t, affine.Vec{X: -90, Y: 20}, g.World(find(t, d, "p").Node()).Offset())
	assert.Equal(t, affine.Vec{X: 10, Y: 20}, g.World(find(t, twin, "p").Node()).Offset())
	for e := range twin.Elements() {
		same, ok := twin.Element(e.Node())
		assert.True(t, ok && same == e)
		_, ok = d.Element(e.Node())
		assert.False(t, ok)
	}
}

func TestFindPrefersTheOriginalToACopy(t *testing.T) {
	_, d := load(t, page(`<use href="#a"/><g id="a"/><defs><g id="b"/></defs><use href="#b"/>`))
	assert.Empty(t, find(t, d, "a").Via())
	assert.Equal(t, []int{5}, find(t, d, "b").Via())
	_, ok := d.Find("")
	assert.False(t, ok)
}

func TestSwitchGoesByTheLanguage(t *testing.T) {
	file := page(`<switch><g id="de" systemLanguage="fr, de-CH"/><g id="other"/></switch>`)
	for language, id := range map[string]string{"de-AT": "de", "en": "other"} {
		_, d := load(t, file, svg.WithLanguage(language))
		find(t, d, id)
		assert.Equal(t, 3, d.Len())
	}
}

func TestADeadParentPanicsInTheNameOfTheCall(t *testing.T) {
	g, d := load(t, page(""))
	g.Remove(d.Root())
	message := " node " + d.Root().String() + " is dead"
	assert.PanicsWithValue(t, "svg: Load:"+message, func() { _, _ = svg.Load(g, d.Root(), strings.NewReader("")) })
	assert.PanicsWithValue(t, "svg: LoadFile:"+message, func() { _, _ = svg.LoadFile(g, d.Root(), "") })
	assert.PanicsWithValue(t, "svg: Copy:"+message, func() { d.Copy(g, d.Root()) })
}

func TestElementsAreFoundOnReusedIndicesToo(t *testing.T) {
	g, first := load(t, page("<g/><g/><g/>"))
	g.Add(g.Root(), g.Local(g.Root()))
	g.Remove(first.Root())
	g.Add(g.Root(), g.Local(g.Root()))
	second := first.Copy(g, g.Root())
	for e := range second.Elements() {
		found, ok := second.Element(e.Node())
		require.True(t, ok)
		assert.Equal(t, e.Index(), found.Index())
		_, ok = first.Element(e.Node())
		assert.False(t, ok)
	}
}
