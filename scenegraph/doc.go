// Package scenegraph keeps the world transforms of a 2D tree fresh.
//
// Make a [Graph] with [New], [Graph.Add] nodes beneath [Graph.Root], change them,
// and call [Graph.Update] once a frame. Reads are right at any time; Update makes
// them cheap. Results have the same bits on every machine, and a steady frame
// allocates nothing.
//
// # How do I…
//
//   - Move a node: [Graph.SetPosition], [Graph.SetRotation], [Graph.SetScale],
//     [Graph.SetPose], [Graph.SetLocal]; in world space [Graph.SetWorldPosition],
//     [Graph.SetWorld].
//   - Turn it in the world: [Graph.LookAt], [Graph.SetWorldRotation], [Graph.WorldRotation].
//   - Build an editor's handles: [Graph.TransformAbout], [Graph.MovePivot],
//     [Graph.SubtreeBoundsIn].
//   - Move thousands: [Graph.SetPositions], [Graph.SetRotations], [Graph.SetScales],
//     [Graph.SetPoses], [Graph.SetLocals].
//   - Read the results: [Graph.World], [Graph.WorldPosition]; in a hot loop
//     [Graph.ReadWorld]; in bulk [Graph.Worlds], [Graph.View].
//   - Convert a point: [affine.Matrix.Apply] on a world, [Graph.ToLocal],
//     [Graph.ConvertPoint].
//   - Keep a label upright: [Graph.SetInherit].
//   - Change the tree: [Graph.Remove], [Graph.Reparent], [Graph.ReparentKeepWorld],
//     [Graph.AddBefore], [Graph.MoveBefore], [Graph.MoveToFront].
//   - Pool nodes: [Graph.Detach]. Stamp a prefab: [Graph.Clone]. Copy and paste: [Graph.CloneFrom].
//   - Work on a selection: [Graph.Beneath], [Graph.CommonAncestor], [Graph.Topmost].
//   - Load a chunk of tiles: [Graph.AddBlock], [NewGrid].
//   - Loop: [Graph.Children], [Graph.Descendants], [Graph.Ancestors], [Graph.Walk].
//   - Draw: [Graph.SetZ], [Graph.SetVisible], [Graph.SetBounds], [Graph.DrawOrder],
//     [Graph.SubtreeBounds], and package render.
//   - Keep my own data for each node: [NewColumn], or slices by [Node.Index].
//     Free what it holds: [Graph.SetCleanup].
//   - Learn what changed: [NewWatcher]; of the tree alone, [NewTreeWatcher].
//   - Undo and redo: [NewUndo].
//   - Roll back: [Graph.Snapshot], [Graph.Restore]; with my own state, [Attach].
//   - Check that two peers agree: [Graph.Checksum], [Graph.FirstDifference].
//     Let them send each other handles: [WithLockstep].
//   - Store a graph: [Save], [Load], [Column.Save]. Look at it: [Dump].
//   - Control memory: [Graph.Reserve], [Graph.Compact].
//   - Tune: [WithStrategy], [WithWorkers], [WithProfile], and the [Stats] of Update.
//
// # Misuse
//
// A cycle or a singular parent is an error, and leaves the graph as it was. A dead
// handle, one of another graph, or removing or moving the root, is a panic that names the
// call. A NaN spoils its own subtree only. Nothing recurses, so any depth works.
//
// # The same bits
//
// Go fuses your own a + b*c into one operation on some processors, which changes the last
// bit. Where machines must agree, convert each product:
//
//	g.SetRotation(n, g.Rotation(n)+float32(speed*dt))
package scenegraph
