package dragonbones_test

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/dragonbones"
	"github.com/downhill/downhill/internal/lab/pose"
)

func repeated(count int, item func(i int) string) string {
	items := make([]string, count)
	for i := range items {
		items[i] = item(i)
	}
	return strings.Join(items, ",")
}

func same(item string) func(int) string { return func(int) string { return item } }

// nested returns armatures of which each holds so many of the next.
func nested(levels, each int) string {
	return `{"version": "5.5", "armature": [` + repeated(levels+1, func(i int) string {
		if i == levels {
			return fmt.Sprintf(`{"name": "%d"}`, i)
		}
		return fmt.Sprintf(`{"name": "%d", %s}`, i, showing(repeated(each, same(fmt.Sprintf(`{"type": "armature", "name": "%d"}`, i+1)))))
	}) + `]}`
}

func chain(bones int) string {
	return skeleton(`"bone": [` + repeated(bones-1, func(i int) string { return fmt.Sprintf(`{"name": "%d", "parent": "%d"}`, i, i+1) }) +
		fmt.Sprintf(`, {"name": "%d"}]`, bones-1))
}

// excesses are files that pass a limit, most of them by standing for far more than they hold.
var excesses = []struct {
	name, want string
	text       func() string
}{
	{"size", "larger than the limit of 64 MiB", func() string { return strings.Repeat(" ", 64<<20+1) }},
	{"values", "more than the limit of 8000000 values", func() string { return "[" + strings.Repeat("0,", 8_000_000) + "0]" }},
	{"brackets", "nested deeper than the limit of 64", func() string { return strings.Repeat("[", 1_000_000) }},
	{"closed brackets", "nested deeper than the limit of 64", func() string { return strings.Repeat("[", 65) + strings.Repeat("]", 65) }},
	{"names", "bone[0], name: a value is longer than the limit of 4096 bytes", func() string {
		return skeleton(`"bone": [{"name": "` + strings.Repeat("x", 4097) + `"}]`)
	}},
	{"bones", "10001 bones are more than the limit of 10000", func() string { return chain(10_001) }},
	{"nesting", "nested in it deeper than the limit of 16", func() string { return nested(5000, 1) }},
	{"copies", "more than the limit of 65536 bones, slots and displays", func() string { return nested(12, 10) }},
	{"frames", "the limit of 1000000", func() string { return skeleton(`"animation": [{"duration": 1e9}]`) }},
	{"curves", "more than the limit of 128 MiB", func() string {
		return skeleton(oneSlot + `, "animation": [{"duration": 500000, "bone": [` +
			repeated(1000, same(`{"name": "b", "scaleFrame": [{"duration": 500000, "curve": [0,0,1,1]}, {}]}`)) + `]}]`)
	}},
	{"laps", "more than the limit of 128 MiB", func() string {
		return skeleton(oneSlot + `, "animation": [{"duration": 90000, "playTimes": 0, "bone": [{"name": "b", "scale": 0.01,
			"scaleFrame": [{"duration": 90000, "curve": [1,0,0,1]}, {"x": 9}]}]}]`)
	}},
	{"deformations", "more than the limit of 128 MiB", func() string {
		points := repeated(100_000, same("0"))
		return skeleton(showing(`{"name": "plain", "type": "mesh", "vertices": [`+points+`], "uvs": [`+points+`]}`) +
			`, "animation": [{"duration": 100000, "ffd": [{"name": "plain", "slot": "s", "frame": [` + repeated(100_000, same("{}")) + `]}]}]`)
	}},
	{"orders", "more than the limit of 128 MiB", func() string {
		return skeleton(`"bone": [{"name": "b"}], "slot": [` + repeated(5000, func(i int) string { return fmt.Sprintf(`{"name": "%d", "parent": "b"}`, i) }) +
			`], "animation": [{"duration": 100000, "zOrder": {"frame": [` + repeated(100_000, same("{}")) + `]}}]`)
	}},
	{"animations", "more than the limit of 128 MiB", func() string {
		return strings.TrimSuffix(chain(10_000), "}]}") + `, "animation": [` + repeated(100_000, func(i int) string { return fmt.Sprintf(`{"name": "%d"}`, i) }) + "]}]}"
	}},
}

func TestAFilePastALimitIsRefusedInLittleMemory(t *testing.T) {
	for _, e := range excesses {
		if testing.Short() && slices.Contains([]string{"size", "values", "curves", "laps"}, e.name) {
			continue
		}
		files := filesOf(map[string]string{"a.json": e.text()})
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := dragonbones.LoadFS(files, "a.json")
		runtime.ReadMemStats(&after)
		assert.ErrorContains(t, err, e.want, e.name)
		assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(400<<20), e.name)
	}
}

func TestAFileAtALimitGivesARig(t *testing.T) {
	assert.Len(t, poseOf(t, load(t, chain(10_000)), "", "", 0).Bones, 10_000)
	assert.Equal(t, "1", poseOf(t, load(t, nested(16, 1)), "0", "", 0).Slots[0].Armature)
}

func BenchmarkRefusal(b *testing.B) {
	for _, e := range excesses {
		b.Run(e.name, func(b *testing.B) {
			files := filesOf(map[string]string{"a.json": e.text()})
			b.ReportAllocs()
			for b.Loop() {
				_, err := dragonbones.LoadFS(files, "a.json")
				require.Error(b, err)
			}
		})
	}
}

// manyActions returns a figure of so many bones, whose clip tells the figure in its slot twice as often to play.
func manyActions(bones int) string {
	return `{"version": "5.5", "armature": [{"name": "a", "bone": [{"name": "b"},` +
		repeated(bones-1, func(i int) string { return fmt.Sprintf(`{"name": "%d", "parent": "b"}`, i) }) + `],
		"slot": [{"name": "s", "parent": "b"}], "skin": [{"slot": [{"name": "s", "display": [{"type": "armature", "name": "inner"}]}]}],
		"animation": [{"name": "c", "duration": 24, "frame": [{}, {"actions": [` + repeated(2*bones, same(`{"gotoAndPlay": "d", "slot": "s"}`)) + `]}]}]},
		{"name": "inner", "bone": [{"name": "b"}], "animation": [{"name": "idle", "duration": 24}, {"name": "d", "duration": 24}]}]}`
}

// BenchmarkActions should take about ten times as long at ten times the size.
func BenchmarkActions(b *testing.B) {
	for _, bones := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(bones), func(b *testing.B) {
			file, err := tryLoad(manyActions(bones))
			require.NoError(b, err)
			rig, err := file.Rig("a")
			require.NoError(b, err)
			for b.Loop() {
				stage := pose.NewStage(file)
				figure, err := stage.Spawn(rig, "c", 0)
				require.NoError(b, err)
				stage.Animator.Advance(0.5)
				require.Equal(b, "d", stage.Animator.Layer(stage.Animator.Nested(figure, "s"), 0).Clip())
			}
		})
	}
}

func TestNestedArmaturesShareTheLimitOnMemory(t *testing.T) {
	const armatures = 40
	bones := `"bone": [` + repeated(101, func(i int) string { return fmt.Sprintf(`{"name": "%d", "transform": {"x": 1}}`, i) }) + `]`
	still := repeated(100, func(i int) string { return fmt.Sprintf(`{"name": "%d", "translateFrame": [{"x": 1}]}`, i+1) })
	text := `{"version": "5.5", "armature": [{"name": "a", ` +
		showing(repeated(armatures, func(i int) string { return fmt.Sprintf(`{"type": "armature", "name": "%d"}`, i) })) + `},` +
		repeated(armatures, func(i int) string {
			return fmt.Sprintf(`{"name": "%d", %s, "animation": [{"name": "c", "duration": 9000, "bone": [%s,
				{"name": "0", "translateFrame": [{"duration": 9000, "curve": [0.5,0, 0.5,1]}, {"x": 9}]}]}]}`, i, bones, still)
		}) + `]}`
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := load(t, text).Rig("a")
	runtime.ReadMemStats(&after)
	require.NoError(t, err)
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(128<<20))
}

func TestTheTablesOfAllRigsFitInTheLimitOnMemory(t *testing.T) {
	if testing.Short() {
		t.Skip("it fills the limit")
	}
	const armatures, bones, keys = 60, 30, 150
	keyed := repeated(keys, func(i int) string {
		return fmt.Sprintf(`{"duration": %d, "tweenEasing": 0, "x": %d, "y": %[2]d}`, bones, 1+i%2)
	})
	// No two bones have a key in the same frame.
	timelines := repeated(bones, func(i int) string {
		return fmt.Sprintf(`{"name": "%d", "translateFrame": [{"duration": %d}, %s]}`, i, i+1, keyed)
	})
	text := `{"version": "5.5", "armature": [{"name": "a", ` +
		showing(repeated(armatures, func(i int) string { return fmt.Sprintf(`{"type": "armature", "name": "%d"}`, i) })) + `},` +
		repeated(armatures, func(i int) string {
			return fmt.Sprintf(`{"name": "%d", "bone": [%s], "animation": [{"name": "c", "duration": 9000, "bone": [%s]}]}`,
				i, repeated(bones, func(i int) string { return fmt.Sprintf(`{"name": "%d"}`, i) }), timelines)
		}) + `]}`
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	before := heap()
	file := load(t, text)
	_, err := file.Rig("a")
	require.NoError(t, err)
	assert.Less(t, heap()-before, int64(128<<20))
	assert.InDelta(t, 1.5, poseOf(t, file, "59", "c", (1+bones/2)/24.0).Bones[0].Matrix[4], 1e-4)
	runtime.KeepAlive(text)
}
