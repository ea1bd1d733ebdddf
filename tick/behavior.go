package tick

import "github.com/downhill/downhill/scenegraph"

// Behavior is what a node does in each frame. It may also be a [Mounter], an
// [Unmounter], a [Barrier] or a [Cloner]. Any number of nodes may share one.
//
// Its own struct rolls back with the graph, is copied for a clone, and counts in checksums, with
// the slices and maps in it, as the value of a [scenegraph.Column] does. What its pointers and
// functions refer to is shared. To say otherwise, embed [Shared] or [Local].
type Behavior interface {
	// Tick advances n by the time dt, in which all time scales are included.
	Tick(n scenegraph.Node, dt float32)
}

// Shared is embedded in a behavior whose struct is no state of a node, as when one game object
// serves many. A restore leaves it as it is, clones share it, and checksums leave out its fields.
type Shared struct{}

// Local is embedded in a behavior that only draws, or that some peers lack. It stays out of
// checksums altogether.
type Local struct{}

// Func is a function as a [Behavior].
type Func func(n scenegraph.Node, dt float32)

// Tick calls f.
func (f Func) Tick(n scenegraph.Node, dt float32) { f(n, dt) }

// Mounter is a behavior that wants to know when it joins the scene.
type Mounter interface {
	Behavior
	// Mount is called at the start of the first [Loop.Tick] that finds the behavior
	// on an attached node, paused or not. Parents come first. What Mount adds is
	// mounted in the same tick.
	Mount(n scenegraph.Node)
}

// Unmounter is a behavior that wants to know when it has left the scene.
type Unmounter interface {
	Behavior
	// Unmount is called at the start of the first [Loop.Tick] that finds a mounted
	// behavior replaced, or its node removed or detached, so n may be dead. Children
	// come before the parent that they left with, and all come before any Mount. It is
	// an event of the game, such as dropping loot, which a restore takes back and does not
	// make. Free a sound or a texture with [scenegraph.Graph.SetCleanup] instead.
	Unmount(n scenegraph.Node)
}

// Cloner is a behavior that makes its own copy for the clone of its node.
type Cloner interface {
	Behavior
	// Clone returns the behavior for n, a clone that [scenegraph.Graph.Clone] has just made.
	Clone(n scenegraph.Node) Behavior
}

// Barrier is a behavior that drives its own subtree.
type Barrier interface {
	Behavior
	// Drive is called after the barrier's own Tick. The nodes beneath n tick once for
	// each call of beneath, which may be none. That is valid until Drive returns, even after
	// a panic from it.
	Drive(n scenegraph.Node, dt float32, beneath func(dt float32))
}
