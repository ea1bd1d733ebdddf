package soak

import (
	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
	"github.com/downhill/downhill/spatial"
	"github.com/downhill/downhill/tick"
)

// clipboard is a second graph with the systems of a game.
type clipboard struct {
	*scenegraph.Graph
	held scenegraph.Node
}

func newClipboard() *clipboard {
	g := scenegraph.New()
	render.NewScene(g)
	spatial.NewIndex(g)
	tick.NewTag(tick.NewLoop(g))
	scenegraph.NewColumn[*[4]int](g)
	scenegraph.NewColumn[[]affine.Vec](g)
	return &clipboard{Graph: g}
}

func (m *game) keepStale(n scenegraph.Node) { m.stale[m.r.IntN(len(m.stale))] = n }

// useStaleHandles collects handles that must reach no node, and removes them all.
func (m *game) useStaleHandles() {
	switch g, other := m.g, m.other; m.r.IntN(12) {
	case 0:
		n := m.anyone()
		g.Remove(n)
		m.keepStale(n)
	case 1:
		other.Remove(other.held)
		other.held = other.CloneFrom(g, m.anyone(), other.Root(), nil)
		m.keepStale(other.held)
		g.CloneFrom(other.Graph, other.held, m.group(), nil)
	case 2:
		m.guessWrong()
	}
	before := m.g.Len()
	for _, n := range m.stale {
		m.g.Remove(n)
	}
	m.lost += before - m.g.Len()
}

// guessWrong plays a little, and takes it back.
func (m *game) guessWrong() {
	m.g.Snapshot(&m.guess)
	sum, mounted := m.g.Checksum(), m.mounted
	for range 5 {
		n := m.g.Add(m.group(), affine.Identity())
		m.equip(n)
		m.keepStale(n)
	}
	m.loop.Tick(0.02)
	m.g.Restore(&m.guess)
	m.guess.Reset()
	m.mounted = mounted
	if m.g.Checksum() != sum {
		m.misrestored++
	}
}
