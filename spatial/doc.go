// Package spatial finds the nodes of a scene graph whose shapes or world bounds overlap, or
// lie near a point or on a ray.
//
// Make an [Index] with [NewIndex], give nodes bounds with
// [scenegraph.Graph.SetBounds], and make them bodies with [Index.Set]. The index
// follows the graph by itself, at a cost that follows what moved. Its answers are
// exactly those of a plain loop over the bodies in tree order, on every machine, and
// a steady frame allocates nothing.
//
// # How do I…
//
//   - Find all that collide: [Index.Pairs]. Know when they begin and end: [Index.Contacts].
//   - Keep bullets from hitting bullets: [Filter].
//   - Collide as a turned box or a circle: [Index.SetShape].
//   - Learn the normal and the depth: [Contact], [Index.Overlap].
//   - Keep a fast bullet from passing a wall: [Index.Sweep]. Walk along one: [Index.Slide].
//   - Stand on a slope, or jump through a ledge: the hook of [Index.Slide].
//   - Check one body again after pushing it: [Index.Touching].
//   - Select with a box, or find what a blast reaches: [Index.InRect], [Index.InRadius].
//   - Shoot, or test a line of sight: [Index.Ray].
//   - Find a target: [Index.Nearest].
//   - Save a game: [Index.Save].
//
// Boxes and shapes include their edges. A body takes part while its node is attached, hidden
// or not, and it has a shape or bounds, which may be infinite. Every question
// updates the graph first, so it is fastest to move everything and then ask. An Index
// is for one goroutine at a time, even to ask.
package spatial
