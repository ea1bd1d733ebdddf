package render

import (
	"math"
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
