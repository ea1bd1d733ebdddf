package scenegraph_test

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/base/sections"
	"github.com/downhill/downhill/scenegraph"
)

var graphFormat = sections.Format{Signature: "DOWNHILL", Version: 2}

func saved(t require.TestingT, g *scenegraph.Graph) []byte {
	var file bytes.Buffer
	require.NoError(t, scenegraph.Save(&file, g))
	return file.Bytes()
}

// everyFeature is the graph in testdata/format1.graph and format2.graph.
func everyFeature() (g *scenegraph.Graph, dead scenegraph.Node) {
	g = scenegraph.New(scenegraph.WithLockstep(0))
	tank := g.Add(g.Root(), affine.Identity())
	g.SetPose(tank, affine.Pose{Position: vec(100, 5), Scale: vec(-2, 2), Pivot: vec(1, 0), Rotation: 7, Skew: 0.25})
	g.SetBounds(tank, rect(-1, -2, 3, 4))
	dead = g.Add(tank, affine.Identity())
	bar := g.Add(tank, affine.Matrix{A: 1, B: 2, C: 3, D: 4, TX: 5, TY: 6})
	g.SetInherit(bar, scenegraph.InheritPosition)
	g.SetZ(bar, 2)
	marker := g.Add(tank, at(9, 9))
	g.SetInherit(marker, scenegraph.InheritNothing)
	g.SetVisible(marker, false)
	pooled := g.Add(g.Root(), at(1, 1))
	g.Add(pooled, at(2, 2))
	g.Detach(pooled)
	g.Remove(dead)
	return g, dead
}

func TestEveryFormatStillOpensWhole(t *testing.T) {
	opensWhole(t, "testdata/format1.graph")
	opensWhole(t, "testdata/format2.graph")
}

func opensWhole(t *testing.T, name string) {
	file, err := os.ReadFile(name)
	require.NoError(t, err)
	g, err := scenegraph.Load(bytes.NewReader(file))
	require.NoError(t, err)
	want, dead := everyFeature()
	assert.Equal(t, saved(t, reloaded(t, want)), saved(t, g))
	assert.False(t, g.Alive(dead))

	var text strings.Builder
	require.NoError(t, scenegraph.Dump(&text, g, g.Root(), nil))
	require.NoError(t, scenegraph.Dump(&text, g, g.NodeAt(5), nil))
	assert.Equal(t, `0 at (0, 0) → world (0, 0)
  1 at (100, 5) rotation 7 scale (-2, 2) skew 0.25 pivot (1, 0) bounds (-1, -2)–(3, 4) → world (100, 5)
    4 at (9, 9) inherits nothing hidden → world (9, 9)
    3 matrix(1, 2, 3, 4, 5, 6) inherits position z 2 → world (83.823235, 6.819975)
5 at (1, 1) → world (1, 1)
  6 at (2, 2) → world (3, 3)
`, text.String())
}

func TestALoadedGraphGoesOnAsTheSavedOneWould(t *testing.T) {
	for seed := range uint64(rounds(6)) {
		var files [2][]byte
		for reload := range files {
			p := newPlayer(t, rand.New(rand.NewPCG(seed, 3)).IntN, 300, scenegraph.WithLockstep(seed))
			for step := range 900 {
				p.edit()
				if reload == 1 && step%100 == 99 {
					var err error
					p.g, err = scenegraph.Load(iotest.OneByteReader(bytes.NewReader(saved(t, p.g))), scenegraph.WithLockstep(seed))
					require.NoError(t, err)
					p.data = scenegraph.NewColumn[int](p.g)
					for _, n := range p.nodes {
						p.data.Set(n.handle, n.data)
					}
				}
			}
			p.checkOrder(p.root)
			p.checkUpdate()
			files[reload] = saved(t, p.g)
		}
		require.Equal(t, files[0], files[1])
	}
}

func TestSaveKeepsEveryBitAndLoadReadsNoFurther(t *testing.T) {
	g := scenegraph.New()
	odd := affine.Matrix{A: math.Float32frombits(0x7fc01234), B: math.Float32frombits(1 << 31), C: 1e-45, D: float32(math.Inf(-1))}
	n := g.Add(g.Root(), odd)
	stream := bytes.NewReader(append(saved(t, g), "mine"...))
	loaded, err := scenegraph.Load(stream)
	require.NoError(t, err)
	assert.Equal(t, bitsOf(odd), bitsOf(loaded.Local(n)))
	assert.Equal(t, len("mine"), stream.Len())
}

func TestEveryCutAndEveryFlippedBitIsRefused(t *testing.T) {
	g, _ := everyFeature()
	file := saved(t, g)
	for i := range file {
		_, err := scenegraph.Load(bytes.NewReader(file[:i]))
		require.ErrorIs(t, err, io.ErrUnexpectedEOF)
		damaged := slices.Clone(file)
		damaged[i] ^= 1 << (i % 8)
		_, err = scenegraph.Load(bytes.NewReader(damaged))
		require.Error(t, err, "byte %d", i)
	}
}

// rewritten returns a saved graph after an edit of its sections, with right checksums.
func rewritten(t require.TestingT, g *scenegraph.Graph, edit func([]sections.Section) []sections.Section) *bytes.Buffer {
	parts, err := graphFormat.Read(bytes.NewReader(saved(t, g)))
	require.NoError(t, err)
	var file bytes.Buffer
	require.NoError(t, graphFormat.Write(&file, edit(parts)))
	return &file
}

func setWord(section, word int, value uint32) func([]sections.Section) []sections.Section {
	return func(s []sections.Section) []sections.Section {
		binary.LittleEndian.PutUint32(s[section].Data[4*word:], value)
		return s
	}
}

func TestLoadNamesTheCause(t *testing.T) {
	g, _ := everyFeature()
	extra := func(tag string) func([]sections.Section) []sections.Section {
		return func(s []sections.Section) []sections.Section { return append(s, sections.Section{Tag: tag}) }
	}
	for cause, file := range map[string]io.Reader{
		"another kind of file":       strings.NewReader("<svg/>"),
		"version 3, newer":           strings.NewReader("DOWNHILL\x03\x00\x00\x00"),
		"only a newer release knows": rewritten(t, g, extra("NEXT")),
		"comes twice":                rewritten(t, g, extra("POSE")),
		"come after its parent":      rewritten(t, g, setWord(1, 3, 2)),
		"is a dead node":             rewritten(t, g, setWord(1, 2, 3)),
		"impossible generation":      rewritten(t, g, setWord(9, 2, 0)),
		"which is no node's":         rewritten(t, g, setWord(2, 0, 99)),
		"timeout":                    iotest.TimeoutReader(bytes.NewReader(saved(t, g))),
	} {
		_, err := scenegraph.Load(file)
		require.ErrorContains(t, err, cause)
	}
	_, err := scenegraph.Load(rewritten(t, g, extra("note")))
	require.NoError(t, err, "a section with a small first letter may be ignored")
}

func TestADeclaredSizeIsNotTrusted(t *testing.T) {
	file := binary.LittleEndian.AppendUint64([]byte("DOWNHILL\x01\x00\x00\x00HNDL"), 1<<40)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := scenegraph.Load(bytes.NewReader(file))
	runtime.ReadMemStats(&after)
	require.ErrorContains(t, err, "cut short")
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(1<<20))
}

func TestTheIndicesInUseAreRetiredWhenTheGenerationsComeRound(t *testing.T) {
	lockstep := scenegraph.WithLockstep(0)
	g := scenegraph.New(lockstep)
	first, lasting := g.Add(g.Root(), affine.Identity()), g.Add(g.Root(), affine.Identity())
	g.Remove(first)
	const clockSection, now = 3, 3
	g, err := scenegraph.Load(rewritten(t, g, setWord(clockSection, now, math.MaxUint32-2)), lockstep)
	require.NoError(t, err)
	var indices []int
	for range 4 {
		n := g.Add(g.Root(), affine.Identity())
		indices = append(indices, n.Index())
		require.False(t, g.Alive(first))
		g.Remove(n)
		g = reloaded(t, g, lockstep)
	}
	assert.Equal(t, []int{1, 1, 3, 3}, indices)
	g.Remove(lasting)
	g.Compact()
	assert.Equal(t, 3, g.Add(g.Root(), affine.Identity()).Index())
	require.NoError(t, g.Validate())
}

func TestHandlesSurviveJSONAndBinary(t *testing.T) {
	g, _ := everyFeature()
	want := map[scenegraph.Node]scenegraph.Block{{}: {}, g.Add(g.Root(), at(0, 0)): {First: g.Root(), Len: 3}}
	text, err := json.Marshal(want)
	require.NoError(t, err)
	var got map[scenegraph.Node]scenegraph.Block
	require.NoError(t, json.Unmarshal(text, &got))
	assert.Equal(t, want, got)

	var back scenegraph.Node
	for n := range want {
		data, err := n.MarshalBinary()
		require.NoError(t, err)
		require.NoError(t, back.UnmarshalBinary(data))
		assert.Equal(t, n, back)
	}
	for _, bad := range []string{"", "1", "-1v0", "1v", "2147483647v0", "\x00\x00\x00\x00\xfe\xff\xff\xff"} {
		require.Error(t, back.UnmarshalText([]byte(bad)), bad)
		require.Error(t, back.UnmarshalBinary([]byte(bad)), bad)
	}
}

func FuzzLoad(f *testing.F) {
	g, _ := everyFeature()
	parts, err := graphFormat.Read(bytes.NewReader(saved(f, g)))
	require.NoError(f, err)
	f.Add(saved(f, g), parts[1].Data, uint8(0), []byte{})
	for i, part := range parts {
		f.Add(parts[0].Data, parts[1].Data, uint8(i), part.Data)
	}
	f.Fuzz(func(t *testing.T, handles, tree []byte, tag uint8, data []byte) {
		// Checksums would stop nearly every mutation, so the sections get right ones too.
		var file bytes.Buffer
		require.NoError(t, graphFormat.Write(&file, []sections.Section{
			{Tag: "HNDL", Data: handles}, {Tag: "TREE", Data: tree}, {Tag: parts[int(tag)%len(parts)].Tag, Data: data},
		}))
		for _, r := range []io.Reader{bytes.NewReader(handles), &file} {
			g, err := scenegraph.Load(r)
			if err != nil {
				continue
			}
			require.NoError(t, g.Validate())
			again, err := scenegraph.Load(bytes.NewReader(saved(t, g)))
			require.NoError(t, err)
			require.Equal(t, saved(t, g), saved(t, again))
			g.AddBlock(g.Root(), make([]affine.Matrix, 3))
			g.Compact()
			require.NoError(t, g.Validate())
		}
	})
}
