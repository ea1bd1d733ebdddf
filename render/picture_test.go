package render

import (
	"math"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/scenegraph"
)

func (s *stage) mesh() Mesh {
	var mesh Mesh
	s.Quads(&mesh, s.camera)
	return mesh
}

func TestAHeroAndHisCapeWalkAmongTheTreesOfAChunk(t *testing.T) {
	s := newStage()
	world := s.group(s.root, 0, 0)
	hero, chunk := s.sprite(world, 0, 50), s.group(world, 0, 30)
	far, near := s.sprite(chunk, 0, -20), s.sprite(chunk, 0, 60)
	s.SetYSort(world, true)
	assert.Equal(t, []node{far, near, hero}, s.drawn())
	s.SetSortThrough(chunk, true)
	assert.Equal(t, []node{far, hero, near}, s.drawn())

	cape := s.sprite(hero, 0, 100)
	s.SetBehindParent(cape, true)
	assert.Equal(t, []node{far, cape, hero, near}, s.drawn())
	s.g.SetScale(chunk, vec(1, -2))
	assert.Equal(t, []node{near, cape, hero, far}, s.drawn(), "by the y in the world's space")
}

func TestTilesLeaveNoCracks(t *testing.T) {
	const tiles = 40
	for _, way := range []string{"plain", "sorted", "blended", "anchored", "scrolled", "turned"} {
		s := newStage()
		row := s.group(s.root, 3000, 3000)
		for i := range tiles {
			s.g.SetPosition(s.shape(row, box(0, 0, 16, 16)), vec(float32(16*i), 0))
		}
		s.camera.Center, s.camera.Zoom = vec(3000, 3000), 1.9392626
		switch way {
		case "sorted":
			s.SetYSort(row, true)
		case "blended":
			s.BeginStep()
			s.g.SetPosition(row, vec(3001, 3000))
			s.SetBlend(0.25)
		case "anchored":
			s.camera.Anchor = s.group(s.root, 0.1, 0.2)
		case "scrolled":
			s.SetScroll(row, vec(0.9, 1))
		case "turned":
			s.camera.Rotation = 0.3
		}
		for range 200 {
			s.camera.Center.X += 0.137
			v := s.mesh().Vertices
			require.Len(t, v, 4*tiles, way)
			for i := 0; i < len(v)-4; i += 4 {
				require.Equal(t, []float32{v[i+1].X, v[i+1].Y, v[i+2].X, v[i+2].Y}, []float32{v[i+4].X, v[i+4].Y, v[i+7].X, v[i+7].Y}, way)
			}
		}
	}
}

func TestAButtonStaysOnTheScreenAndOutOfTheMinimap(t *testing.T) {
	const hud = 1 << 3
	s := newStage()
	hero, panel := s.sprite(s.root, 500, 500), s.group(s.root, 0, 0)
	button := s.shape(panel, box(10, 10, 60, 30))
	s.SetScreenSpace(panel, true)
	s.SetGroups(panel, hud)
	s.BeginStep()
	s.g.SetPosition(hero, vec(510, 500))
	s.SetBlend(0.5)
	viewport := box(0, 0, 800, 600)
	for _, camera := range []Camera{
		NewCamera(800, 600),
		{Viewport: viewport, Center: vec(1e5, -7), Zoom: 3, Rotation: 1},
		{Viewport: viewport, Anchor: hero},
		{Viewport: viewport, Zoom: nan},
	} {
		s.camera = camera
		assert.Equal(t, affine.Identity(), s.item(t, button).Matrix)
		assert.Equal(t, []node{button}, s.picked(20, 20))
	}
	s.camera = Camera{Viewport: box(100, 200, 900, 800), Center: vec(500, 500)}
	assert.Equal(t, []node{button}, s.picked(120, 220), "from the viewport's corner")
	s.camera.Without = hud | 1
	assert.Equal(t, []node{hero}, s.drawn())
	assert.Empty(t, s.picked(120, 220))
}

func TestHillsPassAtHalfThePace(t *testing.T) {
	s := newStage()
	hills := s.sprite(s.root, 300, 0)
	bird := s.sprite(hills, 0, 50)
	s.SetScroll(hills, vec(0.5, 0.5))
	s.SetScroll(bird, vec(1, 1))
	s.camera = NewCamera(800, 600)
	s.camera.Center.X += 200
	assert.Equal(t, vec(200, 0), s.item(t, hills).Matrix.Offset())
	assert.Equal(t, []node{hills}, s.picked(205, 5))
	assert.Equal(t, vec(100, 50), s.item(t, bird).Matrix.Offset(), "the nearest setting holds")
	s.RemoveScroll(bird)
	assert.Equal(t, vec(200, 50), s.item(t, bird).Matrix.Offset())
}

func TestShownBoundsFollowClips(t *testing.T) {
	s := newStage()
	shown := func(n node) affine.Rect {
		bounds, ok := s.ShownBounds(n)
		assert.Equal(t, ok, bounds != affine.Rect{})
		return bounds
	}
	assert.Zero(t, shown(s.root))
	panel := s.group(s.root, 0, 0)
	content, label := s.shape(panel, box(0, 0, 200, 200)), s.shape(s.root, box(-50, -50, 0, 0))
	s.SetClip(panel, box(0, 0, 100, 100))
	assert.Equal(t, box(0, 0, 100, 100), shown(panel))
	assert.Equal(t, box(0, 0, 100, 100), shown(content), "the clip above")
	assert.Equal(t, box(-50, -50, 100, 100), shown(s.root))
	s.SetScreenSpace(label, true)
	assert.Equal(t, box(0, 0, 100, 100), shown(s.root))
	assert.Equal(t, box(-50, -50, 0, 0), shown(label))

	s.g.SetRotation(panel, degrees(45))
	s.g.SetPosition(content, vec(50, 50))
	assertNear(t, vec(-35.35534, 70.71068), shown(panel).Min)
	assertNear(t, vec(35.35534, 141.42136), shown(panel).Max)
	s.g.SetPosition(content, vec(101, 0))
	assert.Zero(t, shown(panel))
}

func TestARestoreDamagesWhatAMovedClipUncovers(t *testing.T) {
	s := newStage()
	for range 100 {
		s.group(s.root, 0, 0)
	}
	window := s.group(s.root, 0, 0)
	pinned := s.sprite(window, 5, 5)
	s.g.SetInherit(pinned, scenegraph.InheritNothing)
	s.SetClip(window, box(0, 0, 100, 100))
	var snapshot scenegraph.Snapshot
	s.g.Snapshot(&snapshot)
	s.g.SetPosition(window, vec(500, 0))
	s.Damage(s.camera)
	s.g.Restore(&snapshot)
	region, _ := s.Damage(s.camera)
	assert.Equal(t, box(5, 5, 15, 15), region)
}

func TestAnOuterClipThatComesOrGoesDamagesWhatAnInnerOneHolds(t *testing.T) {
	s := newStage()
	outer := s.group(s.root, 0, 0)
	s.SetClip(s.sprite(outer, 5, 5), box(0, 0, 10, 10))
	s.Damage(s.camera)
	for _, change := range []func(){
		func() { s.SetClip(outer, affine.Rect{}) },
		func() { s.RemoveClip(outer) },
		func() { s.SetStyle(outer, Style{Alpha: 1, Tint: white, Clipped: true}) },
	} {
		change()
		region, _ := s.Damage(s.camera)
		assert.Equal(t, box(5, 5, 15, 15), region)
	}
}

func TestAClipTurnedByRightAnglesIsAScissor(t *testing.T) {
	s := newStage()
	panel := s.group(s.root, 0, 0)
	content := s.shape(panel, box(0, 0, 200, 200))
	clip := func() Clip { return s.list().Clips[s.item(t, content).Clip] }
	s.SetClip(panel, box(0, 0, 100, 100))
	for turn, want := range map[float64]affine.Rect{90: box(-100, 0, 0, 100), 180: box(-100, -100, 0, 0), -90: box(0, -100, 100, 0), 450: box(-100, 0, 0, 100)} {
		s.g.SetRotation(panel, degrees(turn))
		assert.True(t, clip().Exact, turn)
		assert.Equal(t, want, clip().Scissor, turn)
	}
	s.g.SetRotation(panel, degrees(90.01))
	assert.False(t, clip().Exact)

	inf := float32(math.Inf(1))
	s.g.SetRotation(panel, degrees(30))
	s.camera.Rotation = degrees(-60)
	s.SetClip(panel, box(-inf, 0, inf, 100))
	assertNear(t, vec(-100, -2000), clip().Scissor.Min)
	assertNear(t, vec(0, 2000), clip().Scissor.Max)
}

func TestACameraFollowsANodeBetweenSteps(t *testing.T) {
	s := newStage()
	ship := s.group(s.root, 100, 0)
	hero := s.sprite(ship, 0, 20)
	s.g.SetPivot(hero, vec(5, 10))
	s.BeginStep()
	s.g.SetPosition(ship, vec(110, 0))
	s.SetBlend(0.5)
	s.Follow(&s.camera, hero)
	assert.Equal(t, vec(105, 20), s.camera.Center)
	s.camera.Anchor = ship
	s.Follow(&s.camera, hero)
	assert.Equal(t, vec(0, 20), s.camera.Center)
}

func TestFollowCentresWhatIsScrolledAndStaysWhereNothingWould(t *testing.T) {
	s := newStage()
	sky := s.group(s.root, 0, 0)
	bird := s.sprite(sky, 1000, 70)
	s.camera = NewCamera(800, 600)
	s.SetScroll(sky, vec(0.5, 0))
	s.Follow(&s.camera, bird)
	assert.Equal(t, vec(1600, 300), s.camera.Center)
	assert.Equal(t, vec(400, 70), s.shownAt(bird))

	s.SetScreenSpace(sky, true)
	s.Follow(&s.camera, bird)
	s.Follow(&s.camera, s.group(s.root, nan, nan))
	assert.Equal(t, vec(1600, 300), s.camera.Center)
}

func TestAnOwnColorIsNotInherited(t *testing.T) {
	s := newStage()
	panel := s.sprite(s.root, 0, 0)
	button := s.sprite(panel, 0, 0)
	s.SetAlpha(panel, 0.5)
	s.SetOwnColor(panel, Tint{1, 0, 0}, 0.5)
	assert.Equal(t, []float32{0.25, 0}, []float32{s.item(t, panel).Alpha, s.item(t, panel).Tint.G})
	assert.Equal(t, []float32{0.5, 1}, []float32{s.item(t, button).Alpha, s.item(t, button).Tint.G})
	s.Damage(s.camera)
	s.SetOwnColor(panel, white, 1)
	assert.False(t, s.Style(panel).OwnColored)
	_, damaged := s.Damage(s.camera)
	assert.True(t, damaged)
}

func TestTextureNumbersThatComeAndGoTakeNoMemory(t *testing.T) {
	s := newStage()
	video, other, buffer := s.sprite(s.root, 0, 0), s.sprite(s.root, 0, 0), NewInstances(s.Scene)
	s.SetBlendMode(other, BlendAdd)
	for frame := range uint32(2000) {
		s.SetTexture(video, frame)
		require.Equal(t, []Batch{{End: 6, Texture: frame}, {Start: 6, End: 12, BlendMode: BlendAdd}}, s.mesh().Batches)
		buffer.Update(s.camera)
		require.Equal(t, []uint32{frame, 0}, []uint32{buffer.Batches[0].Texture, buffer.Batches[1].Texture})
	}
	assert.Less(t, len(s.materials.list), 500)
}

func TestASteadyGameAllocatesNothing(t *testing.T) {
	s, triangles := newStage(), wedge(t)
	world, hud := s.group(s.root, 0, 0), s.sprite(s.root, 0, 0)
	s.SetYSort(world, true)
	s.SetScreenSpace(hud, true)
	s.SetGroups(hud, 1)
	chunk := s.group(world, 0, 5)
	s.SetSortThrough(chunk, true)
	var figures []node
	for i := range 300 {
		figures = append(figures, s.sprite([]node{world, chunk}[i%2], 0, 0))
		cape := s.group(figures[i], 0, 0)
		s.SetBehindParent(cape, true)
		s.SetTriangles(cape, triangles)
		s.SetTexture(cape, uint32(i%3))
	}
	var mesh Mesh
	var snapshot scenegraph.Snapshot
	buffer, points, step := NewInstances(s.Scene), make([]affine.Vec, 3), 0
	s.BeginStep()
	frames := func() {
		s.g.Snapshot(&snapshot)
		for range 8 {
			step++
			s.BeginStep()
			for i, n := range figures {
				s.g.SetPosition(n, vec(5, float32(i*(step%4)%97)))
				s.SetPoints(s.g.FirstChild(n), points)
			}
			s.SetAlpha(world, 1/float32(step))
			s.SetBlend(0.5)
			s.camera.Without = uint32(step % 2)
			s.Follow(&s.camera, figures[3])
			s.Quads(&mesh, s.camera)
			buffer.Update(s.camera)
			s.ShownBounds(chunk)
		}
		s.g.Restore(&snapshot)
	}
	for range 3 {
		frames()
	}
	assert.Zero(t, testing.AllocsPerRun(3, frames))
}

func TestCompactGivesBackTheScenesMemory(t *testing.T) {
	heap := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	before, s, triangles := heap(), newStage(), wedge(t)
	keep, crowd, buffer := s.sprite(s.root, 0, 0), s.group(s.root, 0, 0), NewInstances(s.Scene)
	s.SetYSort(s.root, true)
	s.SetSortThrough(crowd, true)
	s.BeginStep()
	for i := range 30_000 {
		n := s.sprite(crowd, 0, float32(i%100))
		s.SetStyle(n, Style{Alpha: 1, Clipped: true, Clip: box(0, 0, 9, 9), Texture: uint32(i)})
		s.SetTriangles(n, triangles)
	}
	s.g.SetPosition(keep, vec(10, 0))
	s.SetBlend(0.5)
	s.mesh()
	s.Damage(s.camera)
	buffer.Update(s.camera)
	full := heap() - before
	s.g.Remove(crowd)
	s.g.Compact()
	assert.Less(t, heap()-before, full/50)
	assert.Equal(t, vec(5, 0), s.item(t, keep).Matrix.Offset(), "still on its way")
}
