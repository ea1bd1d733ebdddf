package render

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
)

// snappedWays calls a test with a stage for each way in which quads are made.
func snappedWays(t *testing.T, test func(t *testing.T, s *stage)) {
	for name, prepare := range map[string]func(s *stage){
		"plain":    func(*stage) {},
		"sorted":   func(s *stage) { s.SetYSort(s.root, true) },
		"anchored": func(s *stage) { s.camera.Anchor = s.root },
	} {
		t.Run(name, func(t *testing.T) {
			s := newStage()
			s.camera = NewCamera(800, 600)
			s.camera.Snap = true
			prepare(s)
			test(t, s)
		})
	}
}

func boxOfQuad(v []Vertex) affine.Rect { return between(vec(v[0].X, v[0].Y), vec(v[2].X, v[2].Y)) }

func TestASnappedSpriteThatTheCameraFollowsStandsStill(t *testing.T) {
	snappedWays(t, func(t *testing.T, s *stage) {
		hero := s.shape(s.root, box(-15.5, -15.5, 15.5, 15.5))
		for frame := range 300 {
			s.BeginStep()
			s.g.SetPosition(hero, vec(13.37, -7.31).Mul(float32(frame)))
			s.SetBlend(float32(frame%7) / 7)
			s.Follow(&s.camera, hero)
			require.Equal(t, box(385, 285, 416, 316), boxOfQuad(s.mesh().Vertices), "frame %d", frame)
			require.Equal(t, vec(400.5, 300.5), s.item(t, hero).Matrix.Offset())
		}
	})
}

func TestSnappedTilesKeepTheirSizeAndLeaveNoCrack(t *testing.T) {
	const tiles = 12
	snappedWays(t, func(t *testing.T, s *stage) {
		row := s.group(s.root, 3000, 3000)
		for i := range tiles {
			tile := s.shape(row, box(-7.5, -7.5, 7.5, 7.5))
			s.g.SetPose(tile, affine.Pose{Position: vec(float32(15*i), 0), Rotation: degrees(float64(90 * (i % 4))), Scale: vec(float32(1-i%3%2*2), 1)})
		}
		for _, zoom := range []float32{1, 1.5, 1.2, 1.9392626, 0.3} {
			s.camera.Center, s.camera.Zoom = vec(3000, 3000), zoom
			side := float32(math.Ceil(15*float64(zoom) - 1e-3))
			for frame := range 100 {
				s.g.SetPosition(row, vec(3000, 3000).Add(vec(0.137, -0.291).Mul(float32(frame))))
				v := s.mesh().Vertices
				require.Len(t, v, 4*tiles)
				for i := 0; i < len(v); i += 4 {
					require.Equal(t, vec(side, side), boxOfQuad(v[i:]).Size(), "zoom %v, frame %d, tile %d", zoom, frame, i/4)
					require.True(t, i == 0 || boxOfQuad(v[i:]).Min.X <= boxOfQuad(v[i-4:]).Max.X)
				}
			}
		}
	})
}

// snappedBoxes returns the boxes of the mesh's quads, and wants the same of the list's items.
func (s *stage) snappedBoxes(t *testing.T) (boxes []affine.Rect) {
	t.Helper()
	vertices, items := s.mesh().Vertices, s.list().Items
	require.Len(t, vertices, 4*len(items))
	for i, item := range items {
		box, listed := boxOfQuad(vertices[4*i:]), item.Matrix.ApplyRect(item.Bounds)
		require.Less(t, box.Min.Distance(listed.Min)+box.Max.Distance(listed.Max), float32(0.01), "the quad is %v, the item %v", box, listed)
		boxes = append(boxes, box)
	}
	return boxes
}

// cover returns the box around some boxes of whole pixels, and wants them to fill it.
func cover(t *testing.T, boxes []affine.Rect) affine.Rect {
	t.Helper()
	around := nowhere
	for _, box := range boxes {
		around = around.Union(box)
	}
	for y := around.Min.Y + 0.5; y < around.Max.Y; y++ {
		for x := around.Min.X + 0.5; x < around.Max.X; x++ {
			if !slices.ContainsFunc(boxes, func(box affine.Rect) bool { return box.Contains(vec(x, y)) }) {
				require.Fail(t, "a crack", "at (%v, %v)", x, y)
			}
		}
	}
	return around
}

func TestSnappedPiecesAndItemsKeepTheirSizeAndLeaveNoCrack(t *testing.T) {
	const side = 7.25
	for name, dress := range map[string]func(s *stage, n node){
		"nodes": func(s *stage, n node) {
			s.g.SetBounds(n, nowhere)
			for i := range 9 {
				s.g.SetPosition(s.shape(n, box(0, 0, side, side)), vec(float32(i%3), float32(i/3)).Mul(side))
			}
		},
		"a tile layer": func(s *stage, n node) {
			set, err := NewTileset(vec(side, side), testTiles[:2])
			require.NoError(t, err)
			s.SetContent(n, &TileLayer{Tileset: set, Columns: 3, Cells: []uint32{1, 2, 1 | 1<<31, 2 | 1<<30, 1 | 1<<29, 1, 2, 2, 1}})
		},
		"a nine-slice": func(s *stage, n node) {
			s.SetRegion(n, box(0, 0, 12, 12))
			s.SetContent(n, NineSlice{Left: 3, Top: 5, Right: 1, Bottom: 3})
		},
	} {
		t.Run(name, func(t *testing.T) {
			snappedWays(t, func(t *testing.T, s *stage) {
				n := s.shape(s.root, box(0, 0, 3*side, 3*side))
				dress(s, n)
				for i, zoom := range []float32{1, 1.5, 1.2, 2, 0.7, 1.9392626} {
					s.camera.Zoom = zoom
					sizes := map[[10]affine.Vec]bool{}
					for frame := range 30 {
						s.g.SetPose(n, affine.Pose{
							Position: vec(400, 300).Add(vec(0.137, -0.291).Mul(float32(frame))), Rotation: degrees(float64(90 * i)), Scale: vec(float32(1-i%3%2*2), 1),
						})
						boxes := s.snappedBoxes(t)
						require.Len(t, boxes, 9)
						var size [10]affine.Vec
						for j, box := range boxes {
							size[j] = box.Size()
						}
						if whole := cover(t, boxes); name == "a nine-slice" {
							size[9] = whole.Size()
						}
						sizes[size] = true
					}
					require.Len(t, sizes, 1, "zoom %v", zoom)
				}
			})
		})
	}
}

func TestASnappedItemKeepsAWholeScale(t *testing.T) {
	s := newStage()
	s.camera = NewCamera(800, 600)
	s.camera.Snap = true
	label := s.shape(s.root, box(0, 0, 37.3, 10))
	s.g.SetPosition(label, vec(5.25, 5.75))
	item := s.item(t, label)
	require.Equal(t, affine.Translate(vec(5, 6)), item.Matrix)
	require.Equal(t, box(0, 0, 38, 10), item.Bounds)
}
