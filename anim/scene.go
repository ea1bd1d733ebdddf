package anim

import (
	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/scenegraph"
)

// A scene has no triangles, textures or blend modes yet, so a mesh only gets its bounds.

type triangles struct{}

func newTriangles(_, _ []affine.Vec, _ []uint32) (*triangles, error) { return &triangles{}, nil }

func (a *Animator) setBlendMode(scenegraph.Node, uint8)      {}
func (a *Animator) setTexture(scenegraph.Node, uint32)       {}
func (a *Animator) setTriangles(scenegraph.Node, *triangles) {}

func (a *Animator) setPoints(n scenegraph.Node, points []affine.Vec) {
	a.graph.SetBounds(n, around(points))
}
