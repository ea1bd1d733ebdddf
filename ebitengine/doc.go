// Package ebitengine draws a scene with Ebitengine, and reads its mouse and touches for
// package pointer. It is a module of its own, so that the rest of downhill does not depend
// on Ebitengine.
//
// # How do I…
//
//   - Draw a scene: [Renderer.Draw]. A mesh that I already have: [Renderer.DrawMesh].
//   - Show a picture on a node: put it in a [Renderer]'s Textures, give the node that number
//     with [render.Scene.SetTexture], and its pixels with [render.Scene.SetRegion] and [Rect].
//   - Draw plain boxes: leave the texture nil, and use [render.Scene.SetTint].
//   - Show text: [SetLabel].
//   - Draw with Ebitengine's own calls, at a node's place in the order: [DrawFunc].
//   - Fade a subtree as a whole, or give it a shader: [render.Group].
//   - Draw a subtree to an image of mine, as a thumbnail: [Renderer.Draw], with a camera that has Only.
//   - Draw a minimap or a split screen: draw again with a camera whose Viewport is that part.
//   - Click, drag and touch: give [AppendPointers] to [pointer.Router.Update].
//   - Smooth a texture, repeat it, or draw it with a shader of my own: a [Material] with its number.
package ebitengine
