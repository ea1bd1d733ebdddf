// Package tick runs a game's logic over a scene graph, in tree order.
//
// Make a [Loop] with [NewLoop], give nodes a [Behavior] with [Loop.Set], and call
// [Loop.Tick] once a frame. A tick costs what has a behavior and is not paused,
// however large the graph, and a steady one allocates nothing. Behaviors may edit
// the graph and the loop as they like.
//
// # How do I…
//
//   - Run code for a node in each frame: [Loop.Set], [Func].
//   - Slow a subtree down, or stop it: [Loop.SetTimeScale], [Loop.SetPaused].
//   - Let a part of a crowd think in each frame: [Loop.SetStagger].
//   - Run a subtree in fixed steps, or only at times: [Barrier].
//   - Know when a node joins the scene or leaves it: [Mounter], [Unmounter].
//   - List or count all enemies: [NewQuery] by type, [NewTag] by hand.
//   - Play in fixed steps on any screen: [Clock]. Turn time back: [History].
//   - Keep a behavior from being rolled back and cloned: [Shared]. Clone it my own way: [Cloner].
//   - Save a game: [Loop.Save], [Tag.Save].
//
// A Loop, with its queries and tags, is for one goroutine at a time. Like the
// graph's own calls, those here panic on a dead node, unless they say otherwise.
package tick
