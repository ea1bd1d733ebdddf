package tick

import (
	"cmp"
	"fmt"
	"io"
	"math"

	"github.com/downhill/downhill/internal/base/sections"
	"github.com/downhill/downhill/internal/system/lineup"
	"github.com/downhill/downhill/internal/system/stored"
	"github.com/downhill/downhill/scenegraph"
)

// docs/file-formats.md describes the formats.
var (
	loopFormat = sections.Format{Signature: "DHTICKER", Version: 1}
	tagFormat  = sections.Format{Signature: "DHTAGGED", Version: 1}
)

const recordsTag, unmountsTag, nodesTag = "RECS", "GONE", "NODE"

type storedPace struct {
	Scale  float32
	Groups int32
	Paused bool
}

// storedRecord is followed by the behavior that was asked for, if HasBehavior, and by the one
// that it has replaced, if HasReplaced.
type storedRecord struct {
	Node, In                  stored.Node
	Pace, OwnPace             storedPace
	Owed, Above               float64
	OwnOwed, OwnAbove         float64
	Wait, NextTurn            int32
	Paced, Active, Mounting   bool
	Replaced, Scoped, Barrier bool
	HasBehavior, HasReplaced  bool
}

// Save writes the loop's state: behaviors, paces, the time that staggers owe, and which
// mounts and unmounts are due. Behaviors are code, so encode turns each into bytes from which
// [Loop.Load]'s decode can make it again; the node may be dead, if its Unmount is due. Store
// it beside the graph. A behavior must not call it.
func (l *Loop) Save(w io.Writer, encode func(n scenegraph.Node, b Behavior) ([]byte, error)) error {
	l.checkIdle("Save")
	s := l.summary()
	var records, unmounts []byte
	var err error
	appendBehavior := func(data []byte, n scenegraph.Node, b Behavior) []byte {
		if b == nil || err != nil {
			return data
		}
		encoded, failure := encode(n, b)
		if failure != nil {
			err = fmt.Errorf("node %v: %w", n, failure)
		}
		return sections.AppendBytes(data, encoded)
	}
	for i := range s.nodes {
		r := &s.nodes[i]
		records = appendBehavior(sections.Append(records, r.stored()), r.node, r.asked)
		records = appendBehavior(records, r.node, r.leaving())
	}
	for _, e := range s.unmounts {
		if !e.Hole() {
			unmounts = appendBehavior(sections.Append(unmounts, stored.NodeOf(e.Node)), e.Node, e.Value)
		}
	}
	if err == nil {
		err = stored.Write(loopFormat, w, l.graph, []sections.Section{{Tag: recordsTag, Data: records}, {Tag: unmountsTag, Data: unmounts}})
	}
	return stored.Failure("tick: Save", err)
}

// leaving returns the behavior that was replaced since the last tick, if it is to be unmounted.
func (r *record) leaving() Behavior {
	if _, ok := r.behavior.(Unmounter); ok && r.replaced && !r.mounting {
		return r.behavior
	}
	return nil
}

func (r *summarised) stored() storedRecord {
	pace := func(p pace) storedPace { return storedPace{p.scale, p.groups, p.paused} }
	return storedRecord{
		Node: stored.NodeOf(r.node), In: stored.NodeOf(r.in), Pace: pace(r.pace), OwnPace: pace(r.own.pace),
		Owed: r.debt.owed, Above: r.debt.above, OwnOwed: r.own.debt.owed, OwnAbove: r.own.debt.above,
		Wait: r.wait, NextTurn: r.own.nextTurn, Paced: r.paced, Active: r.active, Mounting: r.mounting,
		Replaced: r.replaced, Scoped: r.record.own != 0, Barrier: r.own.barrier,
		HasBehavior: r.asked != nil, HasReplaced: r.leaving() != nil,
	}
}

// Load reads what [Loop.Save] wrote, and no further, and replaces the loop's state with it. It
// calls neither Mount nor Unmount, and what was mounted then counts as mounted. If the data is
// damaged or is another graph's, or decode fails, it fails and changes nothing.
func (l *Loop) Load(r io.Reader, decode func(n scenegraph.Node, data []byte) (Behavior, error)) error {
	l.checkIdle("Load")
	data, err := stored.Read(loopFormat, r, l.graph, recordsTag, unmountsTag)
	if err != nil {
		return stored.Failure("tick: Load", err)
	}
	s, records, unmounts := summary{}, sections.NewFields(recordsTag, data[0]), sections.NewFields(unmountsTag, data[1])
	behavior := func(f *sections.Fields, n scenegraph.Node, present bool) (b Behavior) {
		if present {
			if encoded := f.Bytes(); f.Err() == nil && err == nil {
				b, err = decode(n, encoded)
				err = stored.Failure("node "+n.String(), err)
			}
		}
		return b
	}
	for last := -1; records.More() && err == nil; last = s.nodes[len(s.nodes)-1].node.Index() {
		from := sections.Next[storedRecord](records)
		r := from.summarised(records, stored.Live(records, l.graph, from.Node))
		if r.node.Index() <= last {
			records.Fail("has node %v twice, or out of order", r.node)
		}
		r.asked = behavior(records, r.node, from.HasBehavior)
		r.behavior = behavior(records, r.node, from.HasReplaced)
		if r.active && !r.replaced {
			r.behavior = r.asked
		}
		_, mounts := r.behavior.(Mounter)
		r.mounting = r.mounting && mounts
		s.nodes = append(s.nodes, r)
	}
	for unmounts.More() && records.Err() == nil && err == nil {
		n := sections.Next[stored.Node](unmounts).Node()
		if u, ok := behavior(unmounts, n, true).(Unmounter); ok {
			s.unmounts = append(s.unmounts, lineup.Entry[Unmounter]{Value: u, Node: n})
		}
	}
	err = cmp.Or(records.Err(), unmounts.Err(), err)
	if err == nil {
		l.adopt(s)
		l.sets.refill()
	}
	return stored.Failure("tick: Load", err)
}

func (from *storedRecord) summarised(f *sections.Fields, n scenegraph.Node) summarised {
	valid := func(p storedPace) pace {
		if !(p.Scale >= 0 && p.Scale <= math.MaxFloat32) || p.Groups < 1 {
			f.Fail("gives node %v a time scale of %v and %d groups", n, p.Scale, p.Groups)
		}
		return pace{p.Scale, p.Groups, p.Paused}
	}
	r := summarised{in: from.In.Node(), record: record{
		node: n, pace: valid(from.Pace), debt: debt{from.Owed, from.Above}, wait: from.Wait,
		paced: from.Paced, active: from.Active, mounting: from.Mounting, replaced: from.Replaced,
	}}
	if from.Scoped {
		r.record.own = topScope
		r.own = scopeTime{pace: valid(from.OwnPace), debt: debt{from.OwnOwed, from.OwnAbove}, nextTurn: from.NextTurn, barrier: from.Barrier}
	}
	if sum := from.Owed + from.Above + from.OwnOwed + from.OwnAbove; sum-sum != 0 || from.Wait < noTurn ||
		from.Scoped && (!from.Active || from.NextTurn < 0 || from.NextTurn >= from.OwnPace.Groups) {
		f.Fail("gives node %v an impossible turn, or time", n)
	}
	return r
}

// Save writes which nodes have the tag. Store it beside the graph.
func (t *Tag) Save(w io.Writer) error {
	g := t.set.graph("Tag.Save")
	var data []byte
	for _, row := range t.set.members.numbers {
		if n := t.set.members.rows[row].Node; g.Alive(n) {
			data = sections.Append(data, stored.NodeOf(n))
		}
	}
	owner := stored.Owner(g, t.set.attachment.Ordinal())
	return stored.Failure("tick: Tag.Save", tagFormat.WriteOwned(w, owner, []sections.Section{{Tag: nodesTag, Data: data}}))
}

// Load reads what [Tag.Save] wrote, and no further, and gives the tag to those nodes alone. It
// fails and changes nothing if the data is damaged, or is of another graph or another of its
// tags, which go by the order of their making.
func (t *Tag) Load(r io.Reader) error {
	g := t.set.graph("Tag.Load")
	data, err := tagFormat.ReadOwned(r, stored.Owner(g, t.set.attachment.Ordinal()), nodesTag)
	if err != nil {
		return stored.Failure("tick: Tag.Load", err)
	}
	var nodes []scenegraph.Node
	fields := sections.NewFields(nodesTag, data[0])
	for fields.More() {
		nodes = append(nodes, stored.Live(fields, g, sections.Next[stored.Node](fields)))
	}
	if fields.Err() == nil {
		t.set.empty()
		for _, n := range nodes {
			t.Add(n)
		}
	}
	return stored.Failure("tick: Tag.Load", fields.Err())
}
