package anim

import (
	"cmp"
	"math"
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/base/sections"
	"github.com/downhill/downhill/internal/engine/store"
	"github.com/downhill/downhill/internal/system/stored"
	"github.com/downhill/downhill/scenegraph"
)

// Version 1 has TWNS in place of the other two.
const runsTag, numbersTag, oldRunsTag = "RUNS", "NUMS", "TWNS"

type changeRecord struct {
	Serial         uint64
	Node           stored.Node
	Kind           changeKind
	Begun          bool
	Start, Seconds float32
	Elapsed        float64
	From, To       [3]float32
	Shape          easeShape
	Curve          Curve
	Controls       [2]affine.Vec
	Points         uint32
}

// gatesRecord follows each change in RUNS.
type gatesRecord struct {
	Stamp         uint32
	Awaits, Opens gate
	Replaced      bool
}

type numberRecord struct {
	Node  stored.Node
	Value float32
}

// saveTweens returns the sections of the runs and the numbers.
func (a *Animator) saveTweens() []sections.Section {
	runs := sections.Append(nil, a.tweens.last)
	for rest := slices.Clone(a.tweens.changes); len(rest) > 0; {
		run := firstRun(rest)
		if a.anyLasts(run) {
			renumberGates(run)
			for i := range run {
				runs = a.appendChange(runs, &run[i])
			}
		}
		rest = rest[len(run):]
	}
	var numbers []byte
	for _, n := range a.tweens.numbers {
		if a.graph.Alive(n.node) {
			numbers = sections.AppendBytes(sections.Append(numbers, numberRecord{stored.NodeOf(n.node), n.value}), []byte(n.name))
		}
	}
	return []sections.Section{{Tag: runsTag, Data: runs}, {Tag: numbersTag, Data: numbers}}
}

func (a *Animator) appendChange(data []byte, c *change) []byte {
	var points []affine.Vec
	if c.ease.points != nil {
		points = (*c.ease.points)[1 : len(*c.ease.points)-1]
	}
	data = sections.Append(data, changeRecord{
		c.serial, a.storedIfAlive(c.node), c.kind, c.begun, 0, c.seconds, c.elapsed, c.from, c.to,
		c.ease.shape, c.ease.curve, c.ease.controls, uint32(len(points)),
	})
	data = sections.AppendBytes(sections.Append(data, points), []byte(c.name))
	return sections.Append(data, gatesRecord{c.stamp, c.awaits, c.opens, !a.lasts(c)})
}

// readTweens takes the data of the sections RUNS, NUMS and TWNS.
func readTweens(g *scenegraph.Graph, runsData, numbersData, oldRunsData []byte) (t tweens, err error) {
	runs, old := sections.NewFields(runsTag, runsData), len(runsData) == 0
	if old {
		runs = sections.NewFields(oldRunsTag, oldRunsData)
	}
	for t.last = sections.Next[uint64](runs); runs.More(); {
		t.readChange(g, runs, old)
	}
	for rest := t.changes; len(rest) > 0; {
		run := firstRun(rest)
		renumberGates(run)
		if old {
			giveOldWaitsNodes(run)
		}
		rest = rest[len(run):]
	}
	numbers := sections.NewFields(numbersTag, numbersData)
	for numbers.More() {
		r := sections.Next[numberRecord](numbers)
		n := number{stored.Live(numbers, g, r.Node), string(numbers.Bytes()), r.Value}
		if len(t.numbers) > 0 && t.numbers[len(t.numbers)-1].compare(n) >= 0 {
			numbers.Fail("has the numbers of node %v out of order", n.node)
		}
		t.numbers = append(t.numbers, n)
	}
	return t, cmp.Or(runs.Err(), numbers.Err())
}

func (t *tweens) readChange(g *scenegraph.Graph, f *sections.Fields, old bool) {
	r := sections.Next[changeRecord](f)
	c := change{
		step:   step{kind: r.Kind, seconds: r.Seconds, to: r.To, ease: Ease{shape: r.Shape, curve: r.Curve, controls: r.Controls}},
		serial: r.Serial, begun: r.Begun, elapsed: r.Elapsed - float64(r.Start), from: r.From,
	}
	if points := sections.NextSlice[affine.Vec](f, r.Points); r.Shape == polyline {
		c.ease = Polyline(points...)
	}
	c.name = string(f.Bytes())
	if !old {
		more := sections.Next[gatesRecord](f)
		c.stamp, c.awaits, c.opens, c.replaced = more.Stamp, more.Awaits, more.Opens, more.Replaced
	}
	if r.Node != (stored.Node{}) || c.kind != waiting && !c.replaced {
		c.node = stored.Live(f, g, r.Node)
	}
	inOrder := c.serial > 0 && c.serial <= t.last && (len(t.changes) == 0 || t.changes[len(t.changes)-1].serial <= c.serial)
	if c.check() != nil || c.kind > numbering || !(math.Abs(c.elapsed) <= math.MaxFloat64) || min(r.Start, c.seconds) < 0 || !inOrder {
		f.Fail("has an impossible change in run %d", c.serial)
	}
	t.changes = append(t.changes, c)
}

// giveOldWaitsNodes lets the waits of version 1 pause with their run.
func giveOldWaitsNodes(run []change) {
	var t Tween
	for i := range run {
		t.steps = append(t.steps, run[i].step)
	}
	t.giveWaitsNodes()
	for i := range run {
		run[i].node = t.steps[i].node
	}
}

// abandonRuns comes before loaded tweens replace a's. The runs that have started since those were
// saved give up their serial numbers, so the next need another stamp.
func (a *Animator) abandonRuns(loaded *tweens) {
	if loaded.last < a.tweens.last {
		store.Of(a.graph).NewGeneration()
	}
}
