// Package render turns a scene graph into what a renderer draws, and a click back
// into nodes. It draws nothing itself, and imports no window library.
//
// Make one [Scene] for a graph. A node is drawn if it has bounds, see
// [scenegraph.Graph.SetBounds], is visible, and lies beneath the root.
//
// # How do I…
//
//   - Look at the world: [NewCamera], [Camera.Pan], [Camera.ZoomAt], [Camera.Fit], [Camera.ToWorld], [Scene.Follow].
//   - Draw node by node: [Scene.Draw]. In a few calls: [Scene.Quads].
//   - Upload only what changed: [NewInstances].
//   - Choose a node's picture: [Scene.SetTexture], [Scene.SetRegion], [Scene.SetBlendMode], [Scene.SetTriangles].
//   - Show many quads on one node: [Scene.SetContent], [TileLayer], [NineSlice].
//   - Fade or colour a subtree: [Scene.SetAlpha], [Scene.SetTint]. One node: [Scene.SetOwnColor]. As one picture: [Group].
//   - Change the order: [Scene.SetYSort], [Scene.SetSortThrough], [Scene.SetBehindParent], [Scene.SetSort], [Scene.SetLayer].
//   - Make a HUD: [Scene.SetScreenSpace]. Parallax: [Scene.SetScroll]. A minimap: [Scene.SetGroups]. A thumbnail: the Only of a [Camera].
//   - Scroll a panel: [Scene.SetClip], [Scene.ShownBounds].
//   - Find what is under the mouse: [Scene.Pick], [Scene.PickRect], [Scene.Marquee]. Package pointer makes events of that.
//   - Repaint only what changed: [Scene.Damage], [Scene.Invalidate].
//   - Interpolate between fixed steps: [Scene.BeginStep], [Scene.SetBlend], [Scene.Teleport].
//   - Stay exact far from the origin: the Anchor of a [Camera].
//   - Clone and store: [scenegraph.Graph.Clone], [Scene.Save], [Scene.Load].
//   - Use Ebitengine: the module ebitengine beside this one, or [SetGeoM] and [AppendEbitenVertices].
package render
