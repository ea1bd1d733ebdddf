package anim

import (
	"cmp"
	"hash/crc32"
	"io"
	"slices"

	"github.com/downhill/downhill/internal/base/sections"
	"github.com/downhill/downhill/internal/system/stored"
	"github.com/downhill/downhill/scenegraph"
)

// docs/file-formats.md describes the format.
var fileFormat = sections.Format{Signature: "DHANIMAT", Version: 2}

const figuresTag, aimsTag = "FIGS", "AIMS"

type figureRecord struct {
	Node, Host   stored.Node
	Outline      uint32
	Speed        float32
	Layers       [Layers]struct{ Speed, Weight float32 }
	Stale, Bound bool
	Plays        uint8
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
		err = fileFormat.Write(w, append([]sections.Section{{Tag: figuresTag, Data: figures}, {Tag: aimsTag, Data: a.saveAims()}}, a.saveTweens()...))
	}
	return stored.Failure("anim: Save", err)
}

// identity is how a file names a rig.
type identity struct {
	name    string
	outline uint32
}

// identity has a hash of all that a figure's state counts on. Keys, clips and pictures can change
// under a saved game.
func (r *Rig) identity() identity {
	data := appendNames(appendNames(nil, r.boneNames.list), r.slotNames.list)
	for i := range r.bones {
		data = sections.Append(data, [...]bool{r.bones[i].channels[boneAlpha].varies(), r.bones[i].loose})
	}
	for i, name := range r.slotNames.list {
		data = appendNames(data, r.Images(name))
		for _, c := range r.slots[i].channels {
			data = sections.Append(data, c.varies())
		}
		for j := range r.slots[i].images {
			data = sections.Append(data, r.slots[i].images[j].rig != nil)
		}
	}
	return identity{r.name, crc32.ChecksumIEEE(data)}
}

// storedPart returns the part that a file has in some place. There the bones are in the order given.
func (r *Rig) storedPart(place int) int {
	if place >= len(r.slots) && place < r.posedParts() {
		return r.bonePart(int32(place - len(r.slots)))
	}
	return place
}

func appendNames(data []byte, names []string) []byte {
	data = sections.Append(data, uint32(len(names)))
	for _, name := range names {
		data = sections.AppendBytes(data, []byte(name))
	}
	return data
}

func errTwins(name string) error {
	return invalid("two rigs are called %q and have the same bones, slots and images", name)
}

// saveFigures goes by nesting and then by index, so that equal games give equal files.
func (a *Animator) saveFigures() (data []byte, err error) {
	var members []member
	identities, rigs := map[*Rig]identity{}, map[identity]*Rig{}
	for _, c := range a.crowds {
		identities[c.rig] = c.rig.identity()
		for i := range c.figures {
			if a.graph.Alive(c.figures[i].node) {
				members = append(members, c.member(i))
			}
		}
	}
	slices.SortFunc(members, func(x, y member) int {
		return cmp.Or(y.crowd.rig.nesting-x.crowd.rig.nesting, x.node.Index()-y.node.Index())
	})
	for _, m := range members {
		id := identities[m.crowd.rig]
		if !a.graph.Alive(m.host) {
			if other := rigs[id]; other != nil && other != m.crowd.rig {
				return nil, errTwins(id.name)
			}
			rigs[id] = m.crowd.rig
		}
		data = a.appendFigure(data, m, id)
	}
	return data, nil
}

func (a *Animator) storedIfAlive(n scenegraph.Node) stored.Node { return stored.NodeOf(a.ifAlive(n)) }

func (a *Animator) appendFigure(data []byte, m member, id identity) []byte {
	record := figureRecord{
		Node: stored.NodeOf(m.node), Host: a.storedIfAlive(m.host), Outline: id.outline, Speed: m.speed, Stale: m.stale, Bound: m.bound, Plays: m.count,
	}
	for i, layer := range m.layers {
		record.Layers[i].Speed, record.Layers[i].Weight = layer.speed, layer.weight
	}
	data = sections.AppendBytes(sections.Append(data, record), []byte(id.name))
	for i := range m.parts() {
		n := a.storedIfAlive(m.part(m.crowd.rig.storedPart(i)))
		data = append(data, n[:]...)
	}
	for _, s := range m.slots() {
		data = sections.Append(data, slotRecord{s.shown, s.pinned, s.deformed})
	}
	data = sections.Append(data, m.looks())
	for _, p := range m.plays[:m.count] {
		clip, tops := "", m.crowd.masks[p.mask].tops
		if p.clip != none {
			clip = m.crowd.rig.clips[p.clip].name
		}
		data = sections.Append(data, playRecord{p.time, p.fade, p.fadeRate, p.lap, p.laps, p.layer, p.clip == none, p.additive, p.fresh, p.ended, uint32(len(tops))})
		for _, name := range slices.Concat([]string{clip}, tops) {
			data = sections.AppendBytes(data, []byte(name))
		}
	}
	return data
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
