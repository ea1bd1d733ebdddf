package pointer

import (
	"math/bits"
	"strconv"
	"strings"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/scenegraph"
)

// ID tells one pointer from another. The numbers are yours to choose.
type ID int

// Buttons is a set of up to eight buttons, one to a bit.
type Buttons uint8

// The usual buttons. A finger or a pen that touches the screen holds Primary.
const (
	Primary Buttons = 1 << iota
	Secondary
	Middle
)

// State is a pointer as the window library reports it.
type State struct {
	ID ID
	// At is on the screen, in the units of a camera's viewport.
	At affine.Vec
	// Buttons are those that are down.
	Buttons Buttons
	// Wheel is how far the wheel has turned since the last update, in notches.
	Wheel affine.Vec
}

// Kind is a kind of event, or with | a set of them.
type Kind uint16

// The kinds of event, in the order in which one pointer's come in an update.
const (
	// Leave is for a node that is no longer the target or above it, children first. It does not bubble.
	Leave Kind = 1 << iota
	// Enter is for a node that has come to be the target or above it, parents first. It does not bubble.
	Enter
	// Move says that the pointer has moved on the screen. It goes to what is under it, pressed or not.
	Move
	// Wheel says that the wheel has turned.
	Wheel
	// DragStart says that a press has moved beyond the drag threshold. A press becomes a drag
	// only if one of its nodes has a handler for DragStart, Drag or DragEnd.
	DragStart
	// Drag comes in every update of a drag, since the world may move under a still pointer.
	Drag
	// DragEnd ends a drag.
	DragEnd
	// Release ends a press.
	Release
	// Click follows the release of a press that was no drag, for those of its nodes that the
	// pointer is still over.
	Click
	// Press says that a button has gone down.
	Press

	anyDrag = DragStart | Drag | DragEnd
)

var kindNames = [...]string{"leave", "enter", "move", "wheel", "drag start", "drag", "drag end", "release", "click", "press"}

// String returns a name such as "drag start", or for a set its names joined by "|".
func (k Kind) String() string {
	if k == 0 || k>>len(kindNames) != 0 {
		return "Kind(" + strconv.Itoa(int(k)) + ")"
	}
	var names []string
	for ; k != 0; k &= k - 1 {
		names = append(names, kindNames[k.first()])
	}
	return strings.Join(names, "|")
}

func (k Kind) first() int { return bits.TrailingZeros16(uint16(k)) }

// Handler reacts to an event, which is valid until it returns.
type Handler func(e *Event)

// Event is one thing that a pointer did.
type Event struct {
	Kind    Kind
	Pointer ID
	// Button is the one that a press, release, click or drag is about.
	Button Buttons
	// Node is the node whose handler is called. It is alive.
	Node scenegraph.Node
	// Target is Node, or the node beneath it that the event is for. It may be dead, or zero
	// after a restore, if the event is canceled or an earlier handler has removed it.
	Target scenegraph.Node
	// Over is what [Router.Hovered] returned as the event began. During a press it may differ from Target.
	Over scenegraph.Node
	// Camera is the place, among those given to [Router.Update], of the camera that Target was found through.
	Camera int
	// Screen is where the pointer is. World is that point as the camera has it, and Local in Node's
	// own space as it is shown. Local is zero if that space has no inverse.
	Screen, World, Local affine.Vec
	// Delta is how far the pointer has gone on the screen since the last Move or Drag; the first
	// Drag counts from the press. For Wheel it is the turn.
	Delta affine.Vec
	// Canceled marks a DragEnd or Release that was not caused by letting go of the button.
	Canceled bool

	router  *Router
	press   *press
	stopped bool
}

// Stop keeps this event from the handlers that have yet to hear it. It does nothing to
// [Enter], [Leave] and canceled events.
func (e *Event) Stop() { e.stopped = !e.Canceled }

// Capture makes n the target of the rest of this press, once this event is over. Nodes that
// the press thereby leaves hear a canceled end, and those that it newly reaches no start.
// It counts in [Press], [DragStart] and [Drag] only, and panics if n is dead.
func (e *Event) Capture(n scenegraph.Node) {
	e.router.checkAlive("Event.Capture", n)
	if e.Kind&(Press|DragStart|Drag) != 0 {
		e.press.heir = n
	}
}
