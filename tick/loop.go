package tick

import (
	"fmt"
	"math"

	"github.com/downhill/downhill/internal/base/deep"
	"github.com/downhill/downhill/internal/system/timescale"
	"github.com/downhill/downhill/scenegraph"
)

// Loop ticks the behaviors of one graph.
type Loop struct {
	graph      *scenegraph.Graph
	watcher    *scenegraph.Watcher
	attachment *scenegraph.Attachment
	rates      *timescale.Rates
	leaveRates func()
	state
	sets   sets
	calls  uint64 // that may have changed the state
	kinds  kinds
	saver  deep.Saver
	hasher deep.Hasher

	catchUp     catchUp
	stack       []visit
	drivers     []*driver // by scope
	ticking     bool
	mustCompact bool // once the tick is over
}

// NewLoop returns a loop for g, in which no node has a behavior yet. It lives as
// long as g, unless it is closed.
func NewLoop(g *scenegraph.Graph) *Loop {
	l := &Loop{graph: g, watcher: scenegraph.NewTreeWatcher(g), rates: timescale.For(g), state: newState()}
	l.leaveRates = l.rates.Add(l.appendScales)
	l.attachment = scenegraph.Attach(g, scenegraph.System[savedLoop]{
		Snapshot: l.snapshot, Restore: l.restore, Incremental: true, Busy: l.busy,
		CloneFrom: scenegraph.NewCloner(l, l.holds, l.cloneFrom), Checksum: l.checksum, LocalChecksum: l.localChecksum, Compact: l.compact,
	})
	return l
}

// Set gives n a behavior in place of the one it had, or with nil takes it away.
// The old one ticks no more; the new one starts with the next [Loop.Tick].
func (l *Loop) Set(n scenegraph.Node, b Behavior) {
	r := l.change("Set", n)
	r.asked, r.replaced = b, r.active
	if r.listed {
		// Without a value, the walk looks at the record.
		l.scopes[r.in].list.Entries[l.places[n.Index()]].Value = nil
	}
	for _, q := range l.sets.all {
		q.offer(n, b)
	}
}

// Get returns n's behavior, or nil.
func (l *Loop) Get(n scenegraph.Node) Behavior {
	l.checkLive("Get", n)
	return l.record(n).asked
}

// SetTimeScale multiplies the time step of n and all beneath it, from the next
// [Loop.Tick] on, for tweens and figures too. With 0 the subtree is passed over in
// constant time. It panics unless the scale is finite and not negative.
func (l *Loop) SetTimeScale(n scenegraph.Node, scale float32) {
	if !(scale >= 0 && scale <= math.MaxFloat32) {
		panic(fmt.Sprintf("tick: SetTimeScale: %v is negative or not finite", scale))
	}
	l.pace("SetTimeScale", n).scale = scale
}

// TimeScale returns what [Loop.SetTimeScale] set for n itself. The default is 1.
func (l *Loop) TimeScale(n scenegraph.Node) float32 {
	return l.paceOf("TimeScale", n).scale
}

// SetPaused stops or resumes n and all beneath it, from the next [Loop.Tick] on.
// It is a time scale of 0 that leaves the node's own scale as it was.
func (l *Loop) SetPaused(n scenegraph.Node, paused bool) { l.pace("SetPaused", n).paused = paused }

// Paused returns what [Loop.SetPaused] set for n itself.
func (l *Loop) Paused(n scenegraph.Node) bool { return l.paceOf("Paused", n).paused }

// SetStagger deals the behaviors beneath n into groups that take turns, one group
// to a tick, from the next [Loop.Tick] on. Each gets all the time since its last
// turn, so none is lost, even if it moves elsewhere, or groups or scales change. The
// behavior of n itself ticks every time. A node beneath n that is a [Barrier], or
// was given a time scale, pause or stagger, takes its turn with its whole subtree.
// It panics unless groups is at least 1, and fits an int32.
func (l *Loop) SetStagger(n scenegraph.Node, groups int) {
	if groups < 1 || int64(groups) > math.MaxInt32 {
		panic(fmt.Sprintf("tick: SetStagger: %d groups are not between 1 and %d", groups, math.MaxInt32))
	}
	l.pace("SetStagger", n).groups = int32(groups)
	l.staggered = l.staggered || groups > 1
}

// Stagger returns what [Loop.SetStagger] set for n itself. The default is 1.
func (l *Loop) Stagger(n scenegraph.Node) int {
	return int(l.paceOf("Stagger", n).groups)
}

// Tick delivers the pending unmounts and mounts, and then ticks every behavior on
// an attached node, hidden or not, in tree order. It computes no worlds: call
// [scenegraph.Graph.Update] after it.
//
// The walk keeps the order that it began with. It passes over a node that was
// removed or detached meanwhile, and meets none that was added. Tick panics if dt
// is not finite, or if a behavior calls it.
func (l *Loop) Tick(dt float32) {
	if dt-dt != 0 {
		panic(fmt.Sprintf("tick: Tick: the time step is %v", dt))
	}
	l.begin("Tick")
	l.calls++
	defer l.end()
	l.settle()
	l.run(&l.scopes[topScope], dt)
}

// Close unmounts every behavior, children first, and lets go of the graph. The
// Loop, its queries and its tags must not be used afterwards. A behavior must not
// call it.
func (l *Loop) Close() {
	if l.graph == nil {
		return
	}
	l.begin("Close")
	defer l.end()
	l.unmountAll()
	l.watcher.Close()
	l.sets.close()
	l.attachment.Close()
	l.leaveRates()
	*l = Loop{}
}

func (l *Loop) begin(call string) {
	l.checkIdle(call)
	l.ticking = true
}

// end leaves the loop fit for use even after a behavior has panicked.
func (l *Loop) end() {
	l.ticking, l.stack = false, l.stack[:0]
	if l.mustCompact {
		l.compact()
	}
}

func (l *Loop) checkIdle(call string) {
	l.checkOpen(call)
	if l.ticking {
		panic("tick: " + call + ": called from within a tick")
	}
}

func (l *Loop) checkOpen(call string) {
	if l.graph == nil {
		panic("tick: " + call + ": the Loop is closed")
	}
}

func (l *Loop) checkLive(call string, n scenegraph.Node) {
	l.checkOpen(call)
	if !l.graph.Alive(n) {
		panicDead(call, n)
	}
}

func panicDead(call string, n scenegraph.Node) {
	panic(fmt.Sprintf("tick: %s: node %v is dead", call, n))
}

func (l *Loop) paceOf(call string, n scenegraph.Node) pace {
	l.checkLive(call, n)
	if l.record(n).paced {
		return l.record(n).pace
	}
	return evenPace
}

// pace returns n's pace, for the caller to change.
func (l *Loop) pace(call string, n scenegraph.Node) *pace {
	r := l.change(call, n)
	r.paced = true
	l.rates.Invalidate()
	return &r.pace
}

// change returns n's record, which the next tick will look at.
func (l *Loop) change(call string, n scenegraph.Node) *record {
	l.checkLive(call, n)
	l.calls++
	i := l.records.find(n)
	if r := &l.records.rows[i]; r.node != n {
		// An active record of a dead node stays until the next tick has unmounted it.
		earlier := r.earlier
		if i == 0 || r.active {
			earlier, i = i, l.records.add(n)
			r = &l.records.rows[i]
		}
		r.node, r.asked, r.pace, r.paced, r.earlier = n, nil, evenPace, false, earlier
	}
	l.touch(i)
	return &l.records.rows[i]
}

func (l *Loop) touch(i number) {
	if r := &l.records.rows[i]; !r.touched {
		r.touched, l.touched = true, append(l.touched, i)
	}
}
