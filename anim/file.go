package anim

import (
	"cmp"
	"io"
	"slices"

	"github.com/downhill/downhill/internal/base/sections"
	"github.com/downhill/downhill/internal/system/stored"
	"github.com/downhill/downhill/scenegraph"
)

// docs/file-formats.md describes the format.
var fileFormat = sections.Format{Signature: "DHANIMAT", Version: 2}

const figuresTag, oldFiguresTag, aimsTag = "FIGU", "FIGS", "AIMS"

type figureRecord struct {
	Node, Host stored.Node
	Outline    uint32
}

type formRecord struct {
	Art              uint32
	Jointed, Slotted bool
}

type clockRecord struct {
	Speed        float32
	Layers       [Layers]struct{ Speed, Weight float32 }
	Stale, Bound bool
	Plays        uint8
}

type partRecord struct {
	Node         stored.Node
	Asked, Moved bool
}

type slotRecord struct {
	Shown            int32
	Pinned, Deformed bool
}

type playRecord struct {
	Time, Fade, FadeRate            float32
	Lap, Laps                       int32
	Layer                           uint8
	Stopped, Additive, Fresh, Ended bool
	Bones                           uint32
}

// wayRecord names its angle by the bone, since which angles are wide follows from the clips.
type wayRecord struct {
	Bone         uint32
	Skew         bool
	Fade, Weight float32
}

type aimRecord struct {
	Node, Target, Figure stored.Node
	Aim                  Aim
	Joints               [2]joint
}

// Save writes the state of every figure, tween and aim, but neither the rigs nor the last
// [Animator.Events]. Store it beside the graph and the scene. It fails if [Animator.Load] could
// not tell two rigs apart.
func (a *Animator) Save(w io.Writer) error {
	a.checkOpen("Save")
	figures, err := a.saveFigures()
	if err == nil {
		err = stored.Write(fileFormat, w, a.graph, append([]sections.Section{{Tag: figuresTag, Data: figures}, {Tag: aimsTag, Data: a.saveAims()}}, a.saveTweens()...))
	}
	return stored.Failure("anim: Save", err)
}

// identity is how a file names a rig.
type identity struct {
	name    string
	outline uint32
}

func (r *Rig) identity() identity { return identity{r.name, r.fingerprint().outline} }

func errTwins(name string) error {
	return invalid("two rigs are called %q and have the same bones, slots and images", name)
}

// saveFigures goes by nesting and then by index, so that equal games give equal files.
func (a *Animator) saveFigures() (data []byte, err error) {
	var members []member
	for _, c := range a.crowds {
		for i := range c.figures {
			if a.graph.Alive(c.figures[i].node) {
				members = append(members, c.member(i))
			}
		}
	}
	slices.SortFunc(members, func(x, y member) int {
		return cmp.Or(y.crowd.rig.nesting-x.crowd.rig.nesting, x.node.Index()-y.node.Index())
	})
	rigs := map[identity]*Rig{}
	for _, m := range members {
		rig, host := m.crowd.rig, m.settings().host
		if !a.graph.Alive(host) {
			if other := rigs[rig.identity()]; other != nil && other != rig {
				return nil, errTwins(rig.name)
			}
			rigs[rig.identity()] = rig
		}
		data = sections.Append(data, figureRecord{stored.NodeOf(m.node), a.storedIfAlive(host), rig.fingerprint().outline})
		data = sections.Append(sections.AppendBytes(data, []byte(rig.name)), formRecord{rig.fingerprint().art, m.crowd.size == jointed && !m.customBounds, m.slotted})
		for _, p := range m.parts() {
			data = sections.Append(data, partRecord{a.storedIfAlive(p.node), p.asked, p.moved})
		}
		data = appendState(data, m)
	}
	return data, nil
}

func (a *Animator) storedIfAlive(n scenegraph.Node) stored.Node { return stored.NodeOf(a.ifAlive(n)) }

// appendState appends what a figure has with nodes or without, and then that of the figures inline in it.
func appendState(data []byte, m member) []byte {
	settles := m.crowd.size != small
	record := clockRecord{Speed: m.speed, Stale: m.stale && settles, Bound: m.bound, Plays: m.count}
	for i, layer := range m.layers() {
		record.Layers[i].Speed, record.Layers[i].Weight = layer.speed, layer.weight
	}
	var slots []slotRecord
	if slices.ContainsFunc(m.slots(), func(s slotState) bool { return s != slotState{shown: none} }) {
		for _, s := range m.slots() {
			slots = append(slots, slotRecord{s.shown, s.pinned, s.deformed})
		}
	}
	data = appendCounted(sections.Append(sections.Append(data, record), m.remixed && settles), slots)
	for _, p := range m.plays() {
		data = appendPlay(data, m, &p)
	}
	for i := 0; !m.slotted && i < len(m.crowd.inner); i++ {
		data = appendState(data, m.crowd.inner[i].member(m.index))
	}
	return data
}

func appendCounted[T any](data []byte, records []T) []byte {
	return sections.Append(sections.Append(data, uint32(len(records))), records)
}

func appendPlay(data []byte, m member, p *play) []byte {
	rig := m.crowd.rig
	clip, tops := "", rig.mask(p.mask).tops
	if p.clip != none {
		clip = rig.clips[p.clip].name
	}
	data = sections.Append(data, playRecord{p.time, p.fade, p.fadeRate, p.lap, p.laps, p.layer, p.clip == none, p.additive, p.fresh, p.ended, uint32(len(tops))})
	for _, name := range slices.Concat([]string{clip}, tops) {
		data = sections.AppendBytes(data, []byte(name))
	}
	var records []wayRecord
	for at := range rig.wide {
		if fade, weight := m.waysAt(p, at); fade != 0 || weight != 0 {
			bone := rig.owners[at]
			records = append(records, wayRecord{uint32(bone), int(rig.bones[bone].channels[boneSkew].at) == at, fade, weight})
		}
	}
	return appendCounted(data, records)
}

func (a *Animator) saveAims() (data []byte) {
	for i := range a.aims.list {
		switch m := &a.aims.list[i]; {
		case a.holds(m):
			data = sections.Append(data, aimRecord{stored.NodeOf(m.node), stored.NodeOf(m.target), a.storedIfAlive(m.figure), m.Aim, m.joints})
		case a.graph.Alive(m.figure):
			// The next Advance has yet to give this figure back to its clips.
			data = sections.Append(data, aimRecord{Figure: stored.NodeOf(m.figure)})
		}
	}
	return data
}
