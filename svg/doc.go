// Package svg reads an SVG drawing into a scene graph, one node to each element
// that a browser would display, with the browser's matrices and bounds.
//
//   - Read a file: [LoadFile], or [Load] for any reader. Both add to a graph that
//     you made, under a parent that you choose.
//   - Put the same drawing in again without reading it again: [Drawing.Copy].
//   - Move a part: [Drawing.Find] gives the element with an id, and [Element.Node] its node.
//   - Draw: walk the graph, and ask [Drawing.Element] for each node's
//     [Element.Outline], [Element.Fill] and [Element.Stroke].
//   - Find the shapes under the mouse, by fill and stroke: [NewPicker], [Picker.Add], [Picker.Pick].
//   - Keep a scene from culling a stroke, or have it clip to the viewports: [Picker.Add].
//   - Clone a part: [scenegraph.Graph.Clone], and ask [Picker.Element].
//   - Learn where the result may differ from a browser's: [Drawing.Warnings] and [Element.Omitted].
//
// The loader opens no other file and no URL, and refuses a file that passes the
// limits in docs/svg.md, so it is fit for files from anywhere.
package svg
