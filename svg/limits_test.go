package svg_test

import (
	"fmt"
	"image/color"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/scenegraph"
	"github.com/downhill/downhill/svg"
)

// levels repeats a format for the levels 1 to n; %[1]d is the level and %[2]d the one below.
func levels(n int, format string) string {
	var text strings.Builder
	for level := 1; level <= n; level++ {
		fmt.Fprintf(&text, format, level, level-1)
	}
	return text.String()
}

func useBomb(leaf string) string {
	return page(`<defs>` + leaf + levels(9, `<g id="a%[1]d">`+strings.Repeat(`<use href="#a%[2]d"/>`, 10)+`</g>`) + `</defs><use href="#a9"/>`)
}

func entityBomb(leaf, body string) string {
	return `<!DOCTYPE svg [<!ENTITY a0 "` + leaf + `">` + levels(9, `<!ENTITY a%[1]d "`+strings.Repeat(`&a%[2]d;`, 10)+`">`) + `]>` + page(body)
}

func nested(depth int, inner string) string {
	return strings.Repeat("<g>", depth) + inner + strings.Repeat("</g>", depth)
}

type bomb struct {
	name, file, refusal string
	slow                bool
}

func bombs() []bomb {
	const copies, entities = "<use> copies more than the limit", "entities expand to more than the limit"
	return []bomb{
		{"use", useBomb(`<rect id="a0" width="1" height="1"/>`), copies, true},
		{"use with gzipped padding", string(gzipped([]byte(useBomb(strings.Repeat(`<g id="a0"/>`, 100_000))))), copies + " of 30", true},
		{"use of a long path", useBomb(`<path id="a0" d="M0 0` + strings.Repeat("l1 1", 100_000) + `"/>`), copies, true},
		{"use of what is not shown", useBomb(`<g id="a0">` + strings.Repeat("<desc/>", 10_000) + `</g>`), copies, false},
		{"use of a long id", page(`<g id="a"><g id="` + strings.Repeat("a", 1<<20) + `"/></g>` + strings.Repeat(`<use href="#a"/>`, 1000)), copies, false},
		{"use chain", page(`<defs>` + levels(200, `<use id="a%d" href="#a%d"/>`) + `</defs><use href="#a200"/>`), "<use> is nested deeper", false},
		{"use depth", page(`<g id="a">` + nested(6000, "") + `</g>` + nested(6000, `<use href="#a"/>`)), "<use> nests elements deeper", false},
		{"entity text", entityBomb("lol", "&a9;"), entities, false},
		{"entity empty", entityBomb("", "&a9;"), entities, false},
		{"entity markup", entityBomb("<g/>", "&a9;"), entities, false},
		{"entity attribute", entityBomb("lol", `<g id="&a9;"/>`), entities, false},
		{"entity chain", `<!DOCTYPE svg [` + levels(50, `<!ENTITY a%d "&a%d;">`) + `]>` + page("&a50;"), "entities are nested deeper", false},
		{"default attributes", `<!DOCTYPE svg [<!ATTLIST g d CDATA "` + strings.Repeat("a", 10_000) + `">]>` + page(strings.Repeat("<g/>", 10_000)), entities, false},
		{"gzip", string(gzipped([]byte(page(strings.Repeat(" ", 20<<20))))), "the gzip data grows more than the limit", false},
		{"nested groups", page(nested(1_000_000, "")), "nested deeper than the limit of 10000", false},
		{"elements", page(strings.Repeat("<g/>", 4_000_000)), "more than the limit of 4000000 elements", true},
		{"attributes", page(`<g ` + levels(20_000, `a%[1]d="%[2]d" `) + `/>`), "more than the limit of 10000 attributes", false},
		{"declarations", page(`<style>g{` + strings.Repeat("x:1;", 600_000) + `}</style>`), "the CSS has more than the limit", true},
		{"selectors in selectors", page(`<style>` + strings.Repeat(":is(", 30) + "a" + strings.Repeat(" *)", 30) + `{x:1}</style>` + nested(100, "")), "matching the style sheets takes more", true},
		{"selectors", page(`<style>` + levels(5000, "a%[1]d *{x:%[2]d}") + `</style>` + nested(5000, "")), "matching the style sheets takes more", true},
	}
}

func TestBombsAreRefused(t *testing.T) {
	for _, b := range bombs() {
		if !b.slow || !testing.Short() {
			assert.Contains(t, refusal(t, b.file), b.refusal, b.name)
		}
	}
}

func TestIconsThatRepeatASelectorAreReadAndTheCascadeHolds(t *testing.T) {
	const icon = `<svg><style>.cls-1{fill:red;stroke:#%06[1]d} .cls-2{fill:lime;stroke-width:%[2]d}</style>`
	_, d := load(t, page(`<style>.cls-1{opacity:.5!important}</style><rect id="a" class="cls-1 cls-2"/>`+
		levels(2000, icon+strings.Repeat(`<rect class="cls-1"/>`, 10)+`</svg>`)+`<style>.cls-1{opacity:1}</style>`))
	a := find(t, d, "a")
	assert.Equal(t, color.NRGBA{G: 255, A: 255}, a.Fill().Color, "a later rule for .cls-1 must not lift its earlier fill")
	assert.Equal(t, color.NRGBA{G: 0x20, A: 255}, a.Stroke().Color)
	assert.Equal(t, float32(0.5), a.Opacity())
}

func TestNestingUpToTheLimitIsRead(t *testing.T) {
	_, d := load(t, page(nested(9999, "")))
	assert.Equal(t, 10_000, d.Len())
}

type endlessSpaces struct{}

func (endlessSpaces) Read(p []byte) (int, error) { return copy(p, strings.Repeat(" ", len(p))), nil }

func TestAFileOverTheSizeLimitIsRefused(t *testing.T) {
	if testing.Short() {
		t.Skip("reads 200 MB")
	}
	g := scenegraph.New()
	_, err := svg.Load(g, g.Root(), io.MultiReader(strings.NewReader("<svg>"), endlessSpaces{}))
	require.ErrorContains(t, err, "larger than the limit of 200 MB")

	path := filepath.Join(t.TempDir(), "huge.svg")
	require.NoError(t, os.WriteFile(path, nil, 0o600))
	require.NoError(t, os.Truncate(path, 200_000_001))
	_, err = svg.LoadFile(g, g.Root(), path)
	require.ErrorContains(t, err, "larger than the limit of 200 MB")
}

// BenchmarkBomb shows the time and the memory that a refusal takes. The targets are 2 s and 500 MB.
func BenchmarkBomb(b *testing.B) {
	for _, bomb := range bombs() {
		b.Run(bomb.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				g := scenegraph.New()
				_, err := svg.Load(g, g.Root(), strings.NewReader(bomb.file))
				require.Error(b, err)
			}
		})
	}
}

// BenchmarkLoad shows how loading scales. Ten times the elements may take fifteen times the time and memory.
func BenchmarkLoad(b *testing.B) {
	for _, elements := range []int{100_000, 1_000_000} {
		b.Run(fmt.Sprint(elements), func(b *testing.B) {
			file := page(`<style>.a{fill:teal}</style>` + levels(elements/4, `<g id="g%[1]d" transform="translate(%[2]d 5) rotate(30)">
				<rect class="a" x="%[2]d" width="4" height="3"/><path d="M0 0c1 2 3 4 %[1]d 6z" style="stroke:#123"/><circle r="2"/></g>`))
			b.SetBytes(int64(len(file)))
			b.ReportAllocs()
			for b.Loop() {
				g := scenegraph.New()
				_, err := svg.Load(g, g.Root(), strings.NewReader(file))
				require.NoError(b, err)
				g.Update()
			}
		})
	}
}
