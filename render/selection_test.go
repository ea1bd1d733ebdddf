package render

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/slot"
)

func TestAMarqueeReachesBeyondTheViewport(t *testing.T) {
	s := newStage()
	s.camera = NewCamera(800, 600)
	first, second := s.sprite(s.root, 100, 100), s.sprite(s.root, 100, 5000)
	s.SetClip(s.sprite(s.root, 100, 2000), box(50, 50, 60, 60))
	s.sprite(s.root, 300, 2000)
	start := s.camera.ToWorld(vec(90, 90))
	s.camera.Pan(vec(0, -4700))
	s.camera.ZoomAt(vec(100, 300), 2)
	assert.Equal(t, []node{second, first}, s.Marquee(nil, s.camera, start, s.camera.ToWorld(vec(200, 400)), nil))
	assert.Equal(t, []node{second}, s.PickRect(nil, s.camera, between(s.camera.ToScreen(start), vec(200, 400)), nil))
	assert.Empty(t, s.Marquee(nil, s.camera, start, vec(nan, 0), nil))
}

func TestAMarqueeFindsWhatAViewportAroundItWould(t *testing.T) {
	found := 0
	playWithContents(t, func(t *testing.T, p *player) func([]modelItem) {
		return func([]modelItem) {
			from, to := p.point(400), p.point(400)
			got, large := p.Marquee([]node{}, p.camera, from, to, nil), p.camera
			large.Viewport = box(-4000, -4000, 4340, 4280)
			// These lie where the size of the viewport puts them.
			inOtherSpace := func(n node) bool {
				for id := idOf(n); id != slot.None; id = p.Scene.nodes.Parent(id) {
					if p.inherited.at(id).space != slot.None {
						return true
					}
				}
				return false
			}
			want := p.PickRect([]node{}, large, between(large.ToScreen(from), large.ToScreen(to)), nil)
			require.Equal(t, slices.DeleteFunc(want, inOtherSpace), slices.DeleteFunc(got, inOtherSpace))
			found += len(got)
		}
	})
	assert.Greater(t, found, 500)
}

// shownBoundsSingly measures every node, where ShownBounds passes over most.
func (p *player) shownBoundsSingly(top node) affine.Rect {
	p.ShownBounds(top) // It sets the view.
	start, end := p.Scene.nodes.Subtree(idOf(top))
	p.slots = p.slots[:0]
	for at := start; at < end; at++ {
		id := p.Scene.nodes.ID(at)
		if id != slot.None && p.node(id) != p.root && p.g.Drawn(p.node(id)) && !p.Scene.nodes.Bounds(at).Empty() && p.inherited.at(id).space == p.inherited.at(idOf(top)).space {
			p.slots = append(p.slots, at)
		}
	}
	around := p.probeContents(measuresBox, allFinite)
	for _, at := range p.slots {
		for part := range p.shownParts(at, allFinite) {
			around = around.Union(part.box())
		}
	}
	if around.Empty() {
		return affine.Rect{}
	}
	return around
}

func TestShownBoundsEqualThoseOfEveryNode(t *testing.T) {
	play(t, func(t *testing.T, p *player) func() {
		return func() {
			for _, top := range []node{p.root, p.anyParent(), p.anyNode()} {
				want := p.shownBoundsSingly(top)
				got, _ := p.ShownBounds(top)
				require.Less(t, want.Min.Distance(got.Min)+want.Max.Distance(got.Max), float32(0.02), "want %v, got %v", want, got)
			}
		}
	})
}
