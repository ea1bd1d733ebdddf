// Package pointer turns mice, fingers and pens into events on the nodes of a scene: enter,
// leave, press, release, click and drag. It imports no window library.
//
// Make a [Router] with [NewRouter], give nodes handlers with [Router.On], and call
// [Router.Update] once a frame with the [State] of each pointer. It picks anew each time, so
// events are right when nodes or the camera move under a still pointer. A steady frame
// allocates nothing.
//
// # How do I…
//
//   - Make a button: [Router.On] with [Click], and with [Enter] and [Leave] for its look.
//   - Let a node be dragged: [Router.On] with [Drag] and [MoveNode].
//   - Serve a whole crowd with one handler: put it on their parent, and read the event's Target.
//   - Hear of clicks on the background: put a handler on the root.
//   - Keep an event from the ancestors: [Event.Stop]. From the descendants: [Router.Intercept].
//   - Drag a new node out of a palette: [Event.Capture].
//   - Find what a node is dropped on: [Router.SetPassThrough] while it is dragged, and the event's Over.
//   - Hit a finer shape than the bounds: [Router.SetHitTest].
//   - Put a menu in one graph over a level in another: give what the menu's [Router.Update] returns to the level's.
//   - Ask instead of listening: [Router.Hovered].
//
// # Who hears an event
//
// The target is the front node under the pointer that has a handler, or lies beneath a node
// that has one. Other nodes do not block the pointer. Over none, it is the root, if that has a
// handler. An event goes down from the root to the target through the handlers of
// [Router.Intercept], and then bubbles up through those of [Router.On].
//
// A press captures its button: the drag and the release go to the nodes that the press was
// for, wherever the pointer or those nodes go meanwhile. Each pointer, and each of its buttons,
// is followed by itself.
//
// # Edits and rollback
//
// A handler may edit the graph, take a snapshot or restore one. No handler is called for a dead
// node. If the target of a press is removed or detached, or its pointer goes away, the drag and
// the press end with events that are marked as canceled.
//
// Handlers are copied by [scenegraph.Graph.Clone] and roll back with
// [scenegraph.Graph.Restore]. The pointers are real, and do not: a press goes on if its target
// is still there, and a restore never makes a press or a click. But it may take back what a
// handler did, or bring it back. So the next update sends [Enter], [Leave], or a canceled
// [DragEnd] and [Release], wherever either the snapshot or the present is owed one. A node
// may thus hear one of those twice in a row.
package pointer
