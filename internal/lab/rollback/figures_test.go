package rollback

import (
	"sync"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/anim"
	"github.com/downhill/downhill/scenegraph"
)

// rigs returns two plain rigs, and one that shows the first in a slot.
var rigs = sync.OnceValue(func() []*anim.Rig {
	first := newRig("first", nil)
	return []*anim.Rig{first, newRig("second", nil), newRig("host", first)}
})

func newRig(name string, nested *anim.Rig) *anim.Rig {
	keys := func(values ...float32) (keys []anim.Key) {
		for i, value := range values {
			keys = append(keys, anim.Key{Time: float32(i) / 8, Value: [3]float32{value, 1, 1}})
		}
		return keys
	}
	box := affine.Rect{Max: affine.Vec{X: 8, Y: 4}}
	triangle := []affine.Vec{{}, {X: 1}, {Y: 1}}
	rig, err := anim.NewRig(anim.RigData{
		Name: name,
		Bones: []anim.Bone{
			{Name: "hip", Rest: anim.At(affine.Vec{X: 1}), Length: 5},
			{Name: "arm", Parent: "hip", Rest: anim.At(affine.Vec{X: 5}), Length: 5},
		},
		Slots: []anim.Slot{
			{Name: "body", Bone: "hip", Images: []anim.Image{{Name: "quad", Bounds: box}, {Name: "mesh", Mesh: &anim.Mesh{Points: triangle, UVs: triangle, Indices: []uint32{0, 1, 2}}}}},
			{Name: "hand", Bone: "arm", Images: []anim.Image{{Name: "held", Bounds: box, Texture: 1, Rig: nested}}},
		},
		Clips: []anim.Clip{
			{Name: "walk", Loop: true, Events: []anim.Event{{Time: 0.1, Name: "step"}}, Tracks: []anim.Track{
				{Target: "hip", Property: anim.Rotation, Keys: keys(0, 1, 0)},
				{Target: "body", Property: anim.Shown, Keys: keys(0, 1, -1)},
				{Target: "body", Property: anim.Deform, Image: 1, Keys: []anim.Key{{}, {Time: 0.25, Offsets: []affine.Vec{{X: -9}}}}},
			}},
			{Name: "wave", Events: []anim.Event{{Time: 0.05, Name: "hello"}}, Tracks: []anim.Track{
				{Target: "arm", Property: anim.Position, Keys: keys(5, 9, 2)},
				{Target: "hand", Property: anim.Alpha, Keys: keys(1, 0.5)},
				{Target: "body", Property: anim.Order, Keys: keys(0, 2, 0)},
			}},
		},
	})
	if err != nil {
		panic(err)
	}
	return rig
}

func (m *game) pickFigure() (n scenegraph.Node, ok bool) {
	for try := 0; try < 6 && !ok; try++ {
		n = m.pick()
		ok = m.animator.Rig(n) != nil
	}
	return n, ok
}

// ownsBounds reports whether the game may set n's. Those of a figure must hold its poses.
func (m *game) ownsBounds(n scenegraph.Node) bool {
	return m.animator == nil || m.animator.Rig(n) == nil
}

func (m *game) animate(n scenegraph.Node) {
	a, clip := m.animator, []string{"walk", "wave"}[m.intn(2)]
	figure, ok := m.pickFigure()
	switch kind := m.intn(14); {
	case kind < 3 && m.g.Len() < m.size:
		m.say(a.Play(a.Spawn(rigs()[m.intn(3)], n), clip, 0))
	case kind == 3:
		a.Start(anim.Sequence(anim.MoveTo(n, m.vec(40), 0.1, anim.Out(anim.Quad)), anim.FadeTo(n, 0.5, 0.1, anim.Ease{}), anim.Signal(n, "there")))
	case kind == 4:
		m.say(a.Aim(n, m.pick(), anim.Aim{}) == nil)
	case kind == 5 || !ok:
		a.StopAiming(n)
	case kind == 6:
		a.SetSpeed(figure, m.number(2))
	case kind == 7:
		m.say(a.SetImage(figure, "body", []string{"", "quad", "mesh"}[m.intn(3)]))
	case kind == 9:
		m.say(a.Bone(figure, []string{"hip", "arm"}[m.intn(2)]))
	case kind == 10:
		m.say(a.Slot(figure, "hand"))
	case kind == 8:
		m.say(a.Layer(figure, 1).Play(clip, anim.Playback{Fade: 0.1, Bones: []string{"arm"}, Additive: m.intn(2) == 0}))
	default:
		m.say(a.Play(figure, clip, 0.2))
	}
}

func (m *game) advanceFigures(dt float32) {
	m.animator.Advance(dt)
	for _, e := range m.animator.Events() {
		m.say("event", e.Node, e.Clip, e.Name)
	}
}
