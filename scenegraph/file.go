package scenegraph

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/base/sections"
	"github.com/downhill/downhill/internal/engine/store"
	"github.com/downhill/downhill/internal/slot"
)

// docs/file-formats.md describes the format.
var graphFormat = sections.Format{Signature: "DOWNHILL", Version: 2}

const (
	handlesTag  = "HNDL"
	treeTag     = "TREE"
	lockstepTag = "LOCK"
)

// storedLockstep lets a graph that is loaded with the same id go on with the same handles.
type storedLockstep struct {
	ID    uint64
	Clock store.Clock
}

// property is a section that lists the nodes which have something, each with its numbers.
type property struct {
	tag     string
	numbers int
	get     func(r *record) (values [8]float32, has bool)
	set     func(g *Graph, n Node, v [8]float32)
}

var properties = [...]property{
	{"LOCL", 6, func(r *record) ([8]float32, bool) {
		m := r.local
		return [8]float32{m.A, m.B, m.C, m.D, m.TX, m.TY}, !r.posed
	}, func(g *Graph, n Node, v [8]float32) {
		g.SetLocal(n, affine.Matrix{A: v[0], B: v[1], C: v[2], D: v[3], TX: v[4], TY: v[5]})
	}},
	{"POSE", 8, func(r *record) ([8]float32, bool) {
		p := r.pose
		return [8]float32{p.Position.X, p.Position.Y, p.Scale.X, p.Scale.Y, p.Pivot.X, p.Pivot.Y, p.Rotation, p.Skew}, r.posed
	}, func(g *Graph, n Node, v [8]float32) {
		g.SetPose(n, affine.Pose{
			Position: affine.Vec{X: v[0], Y: v[1]}, Scale: affine.Vec{X: v[2], Y: v[3]}, Pivot: affine.Vec{X: v[4], Y: v[5]},
			Rotation: v[6], Skew: v[7],
		})
	}},
	{"BNDS", 4, func(r *record) ([8]float32, bool) {
		return [8]float32{r.bounds.Min.X, r.bounds.Min.Y, r.bounds.Max.X, r.bounds.Max.Y}, r.bounded
	}, func(g *Graph, n Node, v [8]float32) {
		g.SetBounds(n, affine.Rect{Min: affine.Vec{X: v[0], Y: v[1]}, Max: affine.Vec{X: v[2], Y: v[3]}})
	}},
	{
		"ZORD", 1, func(r *record) ([8]float32, bool) { return [8]float32{r.z}, math.Float32bits(r.z) != 0 },
		func(g *Graph, n Node, v [8]float32) { g.SetZ(n, v[0]) },
	},
	{
		"HIDE", 0, func(r *record) ([8]float32, bool) { return [8]float32{}, r.hidden },
		func(g *Graph, n Node, _ [8]float32) { g.SetVisible(n, false) },
	},
	{
		"INHP", 0, func(r *record) ([8]float32, bool) { return [8]float32{}, r.inherit == InheritPosition },
		func(g *Graph, n Node, _ [8]float32) { g.SetInherit(n, InheritPosition) },
	},
	{
		"INHN", 0, func(r *record) ([8]float32, bool) { return [8]float32{}, r.inherit == InheritNothing },
		func(g *Graph, n Node, _ [8]float32) { g.SetInherit(n, InheritNothing) },
	},
}

// Save writes g, bit for bit, with its detached nodes and the state of its handles,
// in a format that every later release reads. It leaves out the options, and the
// values in any [Column]: store those beside it, by [Node].
func Save(w io.Writer, g *Graph) error {
	le := binary.LittleEndian
	handleData := le.AppendUint32(nil, 0) // that of the ID none
	for _, generation := range g.store.Generations() {
		handleData = le.AppendUint32(handleData, generation)
	}
	var treeData []byte
	var propertyData [len(properties)][]byte
	var r record
	for top := store.Root; top != none; top = g.tree.NextSibling(top) {
		g.eachByPlace(top, func(id slot.ID, _ int) {
			treeData = le.AppendUint32(le.AppendUint32(treeData, uint32(id)), uint32(g.tree.Parent(id)))
			r = g.record(g.node(id))
			for i, p := range &properties {
				if values, has := p.get(&r); has {
					propertyData[i] = le.AppendUint32(propertyData[i], uint32(id))
					for _, value := range values[:p.numbers] {
						propertyData[i] = le.AppendUint32(propertyData[i], math.Float32bits(value))
					}
				}
			}
		})
	}
	file := []sections.Section{{Tag: handlesTag, Data: handleData}, {Tag: treeTag, Data: treeData}}
	for i, data := range propertyData {
		if len(data) > 0 {
			file = append(file, sections.Section{Tag: properties[i].tag, Data: data})
		}
	}
	if g.lockstep != nil {
		file = append(file, sections.Section{Tag: lockstepTag, Data: sections.Append(nil, storedLockstep{*g.lockstep, g.store.Clock()})})
	}
	if err := graphFormat.Write(w, file); err != nil {
		return fmt.Errorf("scenegraph: Save: %w", err)
	}
	return nil
}

// Load reads what [Save] wrote, and not a byte more, and returns the graph updated.
// Handles of the saved graph mean the same in it, dead ones too, and those that the saved
// graph gave out later are dead. A damaged file, or one from a newer release, is refused with the cause.
func Load(r io.Reader, options ...Option) (*Graph, error) {
	g := newEmpty(options)
	file, err := graphFormat.Read(r)
	if err == nil {
		err = g.loadSections(file)
	}
	if err != nil {
		return nil, fmt.Errorf("scenegraph: cannot load the graph: %w", err)
	}
	g.Update()
	return g, nil
}

func (g *Graph) loadSections(file []sections.Section) error {
	if len(file) < 2 || file[0].Tag != handlesTag || file[1].Tag != treeTag {
		return fmt.Errorf("it is damaged: it does not begin with the sections %s and %s", handlesTag, treeTag)
	}
	if err := g.loadNodes(file[0].Data, file[1].Data); err != nil {
		return fmt.Errorf("it is damaged: %w", err)
	}
	g.startClock(uint64(crc32.ChecksumIEEE(file[1].Data))<<32 | uint64(g.Root().generation()))
	for _, s := range file[2:] {
		if err := g.loadSection(s); err != nil {
			return err
		}
	}
	return nil
}

func (g *Graph) loadSection(s sections.Section) error {
	if s.Tag == lockstepTag {
		return g.loadLockstep(s.Data)
	}
	i := slices.IndexFunc(properties[:], func(p property) bool { return p.tag == s.Tag })
	if i < 0 {
		return s.Unknown()
	}
	if err := g.loadProperty(properties[i], s.Data); err != nil {
		return fmt.Errorf("it is damaged: section %s %w", s.Tag, err)
	}
	return nil
}

func (g *Graph) loadLockstep(data []byte) error {
	fields := sections.NewFields(lockstepTag, data)
	saved := sections.Next[storedLockstep](fields)
	if saved.Clock.First&saved.Clock.Now%2 == 0 || saved.Clock.Spent > uint32(g.store.IDLimit()) {
		fields.Fail("has an impossible generation")
	}
	if g.lockstep != nil && *g.lockstep == saved.ID {
		g.store.SetClock(saved.Clock)
	}
	return fields.Err()
}

func word(data []byte, i int) uint32 { return binary.LittleEndian.Uint32(data[4*i:]) }

func (g *Graph) loadNodes(handleData, treeData []byte) error {
	ids, nodes := len(handleData)/4, len(treeData)/8
	if len(handleData)%4 != 0 || len(treeData)%8 != 0 || nodes < 1 || nodes >= ids || ids > MaxNodes+1 {
		return fmt.Errorf("%d bytes of handles do not go with %d bytes of tree", len(handleData), len(treeData))
	}
	if word(handleData, int(store.Root))%2 == 0 || word(treeData, 0) != uint32(store.Root) {
		return errors.New("the first node is not the root")
	}
	g.resize(ids+ids/16, nodes+nodes/16)
	generations := make([]uint32, ids-1)
	for i := range generations {
		generations[i] = word(handleData, i+1)
	}
	if alive := g.store.SetGenerations(generations); alive != nodes {
		return fmt.Errorf("%d handles are alive, but the tree has %d nodes", alive, nodes)
	}
	for i := range nodes {
		n, parent := g.node(slot.ID(word(treeData, 2*i))), slot.ID(word(treeData, 2*i+1))
		if n == (Node{}) || g.tree.Has(n.id()) {
			return fmt.Errorf("entry %d of the tree is a dead node, or one that came before", i)
		}
		if parent != none && !g.tree.Has(parent) {
			return fmt.Errorf("node %v does not come after its parent", n)
		}
		g.store.Fill(g.insert(n.id(), parent, none), new(affine.Identity()), g.presenceUnder(parent, n.id()))
	}
	return nil
}

func (g *Graph) loadProperty(p property, data []byte) error {
	size := 4 * (1 + p.numbers)
	if len(data)%size != 0 {
		return fmt.Errorf("has %d bytes, which is no multiple of %d", len(data), size)
	}
	for entry := range slices.Chunk(data, size) {
		n := g.node(slot.ID(word(entry, 0)))
		if n == (Node{}) {
			return fmt.Errorf("names the ID %d, which is no node's", word(entry, 0))
		}
		var values [8]float32
		for i := range p.numbers {
			values[i] = math.Float32frombits(word(entry, 1+i))
		}
		p.set(g, n, values)
	}
	return nil
}
