package tick

import (
	"fmt"
	"math"
	"slices"

	"github.com/downhill/downhill/internal/system/lineup"
	"github.com/downhill/downhill/scenegraph"
)

// Loop ticks the behaviors of one graph.
type Loop struct {
	graph    *scenegraph.Graph
	watcher  *scenegraph.Watcher
	settings table[setting]
	touched  []scenegraph.Node // whose record may lag behind the setting or the tree

	// These change between walks only, except that Set makes holes.
	records table[record]
	places  []int32 // by node index: where its entry lies in its scope
	top     scope
	spare   []*scope

	catchUp catchUp
	stack   []visit
	ticking bool
	census  census
}

// setting is what the user asked for.
type setting struct {
	node     scenegraph.Node
	behavior Behavior
	pace     pace
	paced    bool // pace was ever set
	touched  bool
}

type pace struct {
	scale  float32
	groups int32
	paused bool
}

var evenPace = pace{scale: 1, groups: 1}

func (s setting) currentPace() pace {
	if s.paced {
		return s.pace
	}
	return evenPace
}

// NewLoop returns a loop for g, in which no node has a behavior yet. It lives as
// long as g, unless it is closed.
func NewLoop(g *scenegraph.Graph) *Loop {
	l := &Loop{graph: g, watcher: scenegraph.NewTreeWatcher(g)}
	l.top.pace, l.census.graph = evenPace, g
	return l
}

// Set gives n a behavior in place of the one it had, or with nil takes it away.
// The old one ticks no more; the new one starts with the next [Loop.Tick].
func (l *Loop) Set(n scenegraph.Node, b Behavior) {
	s := l.change("Set", n)
	s.behavior = b
	if r := l.record(n); r != nil {
		r.replaced = true
		if r.own == nil {
			l.unlist(r)
		}
	}
	for _, q := range l.census.sets {
		q.offer(n, b)
	}
}

// Get returns n's behavior, or nil.
func (l *Loop) Get(n scenegraph.Node) Behavior { return l.read("Get", n).behavior }

// SetTimeScale multiplies the time step of n and all beneath it, from the next
// [Loop.Tick] on. With 0 the subtree is passed over in constant time. It panics
// unless the scale is finite and not negative.
func (l *Loop) SetTimeScale(n scenegraph.Node, scale float32) {
	if !(scale >= 0 && scale <= math.MaxFloat32) {
		panic(fmt.Sprintf("tick: SetTimeScale: %v is negative or not finite", scale))
	}
	l.pace("SetTimeScale", n).scale = scale
}

// TimeScale returns what [Loop.SetTimeScale] set for n itself. The default is 1.
func (l *Loop) TimeScale(n scenegraph.Node) float32 {
	return l.read("TimeScale", n).currentPace().scale
}

// SetPaused stops or resumes n and all beneath it, from the next [Loop.Tick] on.
// It is a time scale of 0 that leaves the node's own scale as it was.
func (l *Loop) SetPaused(n scenegraph.Node, paused bool) { l.pace("SetPaused", n).paused = paused }

// Paused returns what [Loop.SetPaused] set for n itself.
func (l *Loop) Paused(n scenegraph.Node) bool { return l.read("Paused", n).currentPace().paused }

// SetStagger deals the behaviors beneath n into groups that take turns, one group
// to a tick, from the next [Loop.Tick] on. Each gets all the time since its last
// turn, so none is lost, even if it moves elsewhere or the groups change. The
// behavior of n itself ticks every time. A node beneath n that is a [Barrier], or
// was given a time scale, pause or stagger, takes its turn with its whole subtree.
// It panics unless groups is at least 1, and fits an int32.
func (l *Loop) SetStagger(n scenegraph.Node, groups int) {
	if groups < 1 || int64(groups) > math.MaxInt32 {
		panic(fmt.Sprintf("tick: SetStagger: %d groups are not between 1 and %d", groups, math.MaxInt32))
	}
	l.pace("SetStagger", n).groups = int32(groups)
}

// Stagger returns what [Loop.SetStagger] set for n itself. The default is 1.
func (l *Loop) Stagger(n scenegraph.Node) int {
	return int(l.read("Stagger", n).currentPace().groups)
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
	defer l.end()
	l.settle()
	l.run(&l.top, dt)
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
	l.census.close()
	*l = Loop{}
}

func (l *Loop) begin(call string) {
	l.checkOpen(call)
	if l.ticking {
		panic("tick: " + call + ": called from within a tick")
	}
	l.ticking = true
}

// end leaves the loop fit for use even after a behavior has panicked.
func (l *Loop) end() { l.ticking, l.stack = false, l.stack[:0] }

func (l *Loop) checkOpen(call string) {
	if l.graph == nil {
		panic("tick: " + call + ": the Loop is closed")
	}
}

func (l *Loop) checkLive(call string, n scenegraph.Node) {
	if l.checkOpen(call); !l.graph.Alive(n) {
		panicDead(call, n)
	}
}

// read returns a copy of n's setting.
func (l *Loop) read(call string, n scenegraph.Node) setting {
	l.checkLive(call, n)
	if s := l.setting(n); s != nil {
		return *s
	}
	return setting{}
}

// change returns n's setting, which the next tick will look at.
func (l *Loop) change(call string, n scenegraph.Node) *setting {
	l.checkLive(call, n)
	if len(l.touched) == cap(l.touched) && len(l.touched) > 2*(l.graph.Len()+1) {
		l.forgetDead()
	}
	s := l.settings.take(n)
	if s.node != n {
		*s = setting{node: n}
	}
	l.touch(s)
	return s
}

// forgetDead keeps a loop that is not ticked from growing while nodes come and go.
func (l *Loop) forgetDead() {
	l.touched = slices.DeleteFunc(l.touched, func(n scenegraph.Node) bool {
		dead := !l.graph.Alive(n)
		if dead {
			l.forgetSetting(n)
		}
		return dead
	})
}

func (l *Loop) setting(n scenegraph.Node) *setting {
	if s := l.settings.at(n); s != nil && s.node == n {
		return s
	}
	return nil
}

func (l *Loop) forgetSetting(n scenegraph.Node) {
	if s := l.setting(n); s != nil {
		*s = setting{}
		l.settings.giveBack(n)
	}
}

func panicDead(call string, n scenegraph.Node) {
	panic(fmt.Sprintf("tick: %s: node %v is dead", call, n))
}

func (l *Loop) pace(call string, n scenegraph.Node) *pace {
	s := l.change(call, n)
	s.pace, s.paced = s.currentPace(), true
	return &s.pace
}

func (l *Loop) touch(s *setting) {
	if !s.touched {
		s.touched, l.touched = true, append(l.touched, s.node)
	}
}

// scope is a subtree that keeps its own time. It lists the behaviors beneath its
// top node, and stands for all of them as one entry in the scope around it.
type scope struct {
	list    lineup.List[Behavior] // a nested scope's entry has no value
	pace    pace
	barrier Barrier
	beneath func(dt float32) // for the barrier; made once
	driven  bool             // its barrier's Drive is running
	dealt   int32            // the group of the next member
	owing   bool             // a member may be owed time
	fresh   bool             // its members are yet to be gathered
	unruly  bool             // the list must settle
}

// record is what the walk knows of an attached node that has a behavior or a scope.
type record struct {
	node     scenegraph.Node
	behavior Behavior
	in, own  *scope  // the scope that it belongs to, and that which it tops
	owed     float64 // time that has passed since its last turn
	wait     int32   // ticks of its scope until its next turn
	listed   bool
	mounting bool // its Mount is yet to be called
	replaced bool
}

func (l *Loop) record(n scenegraph.Node) *record {
	if r := l.records.at(n); r != nil && r.node == n {
		return r
	}
	return nil
}
