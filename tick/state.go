package tick

import (
	"slices"

	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/system/lineup"
	"github.com/downhill/downhill/scenegraph"
)

// state is all that a loop remembers. It refers to its parts by number, so it can be copied.
type state struct {
	records table[record]
	places  []int32 // by node index: where its entry lies in its scope
	// scopes begins with one that stands for none, and the loop's top one. It changes between
	// walks only, except that Set makes holes.
	scopes     []scope
	freeScopes []scopeID
	// staggered says that a stagger was ever set, without which nobody is owed any time.
	staggered bool

	// What the next tick has to catch up with.
	touched            []number // records that may lag behind what was asked for, or the tree
	removed, displaced []scenegraph.Node
	unsettled          []scopeID
	unmounts           []lineup.Entry[Unmounter]
	mounts             []lineup.Entry[struct{}]
}

type scopeID int32

const topScope scopeID = 1

func newState() state {
	return state{records: newTable[record](), scopes: []scope{topScope: {scopeTime: scopeTime{pace: evenPace}}}}
}

// record is what the loop knows of a node that has a behavior or a pace.
type record struct {
	node scenegraph.Node
	// These are what the user asked for.
	asked Behavior
	pace  pace

	// The rest is what the walk goes by, and holds while the node is active: attached as of the last tick.
	behavior Behavior
	in, own  scopeID // the scope that it belongs to, and that which it tops
	debt     debt
	wait     int32  // ticks of its scope until its next turn
	earlier  number // the record of a dead node with the same index, until the loop has heard of that

	paced, touched bool
	active, listed bool
	mounting       bool // its Mount is yet to be called
	replaced       bool // asked is another behavior
}

type pace struct {
	scale  float32
	groups int32
	paused bool
}

var evenPace = pace{scale: 1, groups: 1}

// speed returns what the pace multiplies time by.
func (p pace) speed() float32 {
	if p.paused {
		return 0
	}
	return p.scale
}

// scope is a subtree that keeps its own time. It lists the behaviors beneath its
// top node, and stands for all of them as one entry in the scope around it.
type scope struct {
	list lineup.List[Behavior] // a nested scope's entry has no value
	scopeTime
}

type scopeTime struct {
	top       number
	pace      pace
	debt      debt
	nextTurn  int32 // the wait of the next member
	barrier   bool
	owing     bool // a member may be owed time
	regroup   bool // all members need a new wait
	fresh     bool // its members are yet to be gathered
	unsettled bool

	pending      float64 // see Loop.pendingFor
	pendingKnown bool
}

func (s *state) copyTo(other *state) {
	s.records.copyTo(&other.records)
	grow.Copy(&other.places, s.places)
	for len(other.scopes) < len(s.scopes) {
		// Those beyond the length still have the memory of their lists.
		other.scopes = slices.Grow(other.scopes, 1)[:len(other.scopes)+1]
	}
	other.scopes = other.scopes[:len(s.scopes)]
	for i := range s.scopes {
		s.scopes[i].list.CopyTo(&other.scopes[i].list)
		other.scopes[i].scopeTime = s.scopes[i].scopeTime
	}
	grow.Copy(&other.freeScopes, s.freeScopes)
	other.staggered = s.staggered
	grow.Copy(&other.touched, s.touched)
	grow.Copy(&other.removed, s.removed)
	grow.Copy(&other.displaced, s.displaced)
	grow.Copy(&other.unsettled, s.unsettled)
	grow.Copy(&other.unmounts, s.unmounts)
	grow.Copy(&other.mounts, s.mounts)
}

// numberOf returns the number of n's record, or 0. The node may be dead.
func (s *state) numberOf(n scenegraph.Node) number {
	i := s.records.find(n)
	if r := &s.records.rows[i]; r.node != n {
		i = r.earlier
		if s.records.rows[i].node != n {
			return 0
		}
	}
	return i
}

// record returns n's record, or a zero one that must not be changed.
func (s *state) record(n scenegraph.Node) *record { return &s.records.rows[s.numberOf(n)] }
