// Package manual checks that the manual is true where a program can tell.
package manual

import (
	"io/fs"
	"math"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
)

var checkout = os.DirFS("../../..")

func read(t *testing.T, name string) string {
	t.Helper()
	text, err := fs.ReadFile(checkout, name)
	require.NoError(t, err)
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

// prose returns each page without its blocks of code, by its path.
func prose(t *testing.T) map[string]string {
	t.Helper()
	names, err := fs.Glob(checkout, "docs/*.md")
	require.NoError(t, err)
	pages, code := map[string]string{}, regexp.MustCompile("(?s)```.*?```")
	for _, name := range append(names, "README.md", "CONTRIBUTING.md") {
		pages[name] = code.ReplaceAllString(read(t, name), "")
	}
	return pages
}

// packages returns the folders with Go files, as the go command finds them.
func packages(t *testing.T) (folders []string) {
	t.Helper()
	require.NoError(t, fs.WalkDir(checkout, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
		case entry.IsDir() && (strings.ContainsAny(entry.Name()[:1], "._") || entry.Name() == "testdata" || entry.Name() == "node_modules"):
			return fs.SkipDir
		case path.Ext(name) == ".go" && !slices.Contains(folders, path.Dir(name)):
			folders = append(folders, path.Dir(name))
		}
		return err
	}))
	return folders
}

func TestTheArchitecturePageListsExactlyThePackages(t *testing.T) {
	_, table, _ := strings.Cut(read(t, "docs/architecture.md"), "| layer | package | job |\n")
	table, _, _ = strings.Cut(table, "\n\n")
	left := packages(t)
	for row := range strings.Lines(table) {
		for _, match := range regexp.MustCompile("`([^`]+)`").FindAllStringSubmatch(strings.Split(row, "|")[2], -1) {
			name, withAllBeneath := strings.CutSuffix(match[1], "/…")
			before := len(left)
			left = slices.DeleteFunc(left, func(p string) bool {
				return p == name || strings.HasPrefix(p, name+"/internal/") || withAllBeneath && strings.HasPrefix(p, name+"/")
			})
			assert.Less(t, len(left), before, "there is no package %s", match[1])
		}
	}
	assert.Empty(t, left, "docs/architecture.md lacks these packages")
}

// anchors returns the names that GitHub gives a page's headings.
func anchors(page string) (names []string) {
	dropped := regexp.MustCompile(`[^\pL\pN _-]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(page, -1) {
		names = append(names, strings.ReplaceAll(dropped.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return names
}

func TestLinksLeadToFilesAndHeadings(t *testing.T) {
	pages := prose(t)
	for name, page := range pages {
		for _, link := range regexp.MustCompile(`\]\(([^):\s]+)\)`).FindAllStringSubmatch(regexp.MustCompile("`[^`]*`").ReplaceAllString(page, ""), -1) {
			file, anchor, _ := strings.Cut(link[1], "#")
			target := name
			if file != "" {
				target = path.Join(path.Dir(name), file)
			}
			_, err := fs.Stat(checkout, target)
			if assert.NoError(t, err, name) && anchor != "" {
				assert.Contains(t, anchors(pages[target]), anchor, "%s links to %s", name, link[1])
			}
		}
	}
}

func TestTheReadmeLinksToEveryPage(t *testing.T) {
	pages := prose(t)
	for name := range pages {
		assert.True(t, name == "README.md" || strings.Contains(pages["README.md"], "("+name+")"), name)
	}
}

func TestThePortingPagesSkewsGiveTheOtherEnginesMatrices(t *testing.T) {
	const sx, sy, r, skewX, skewY = 2, -3, 0.7, 0.4, -0.9
	check := func(row string, xAxis, yAxis, rotation, k, sign float64) {
		require.Contains(t, read(t, "docs/porting.md"), row)
		m := affine.Pose{
			Rotation: float32(rotation), Scale: affine.Vec{X: sx, Y: float32(sy * math.Cos(k))}, Skew: float32(sign * sy * math.Sin(k) / sx),
		}.Matrix()
		want := []float64{sx * math.Cos(xAxis), sx * math.Sin(xAxis), -sy * math.Sin(yAxis), sy * math.Cos(yAxis)}
		assert.InDeltaSlice(t, want, []float32{m.A, m.B, m.C, m.D}, 1e-5, row)
	}
	// Both engines turn each axis by an angle of its own.
	check("| PixiJS | `skew.x + skew.y` | `r + skew.y` | (sx, sy·cos k) | sy·sin k / sx |", r+skewY, r-skewX, r+skewY, skewX+skewY, 1)
	check("| Godot | `skew` | `r` | (sx, sy·cos k) | −sy·sin k / sx |", r, r+skewX, r, skewX, -1)
}
