package soak

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/scenegraph"
)

// check compares what each system has kept up since the first frame with a fresh look.
func (m *game) check(t *testing.T) {
	t.Helper()
	g := m.g
	require.NoError(t, g.Validate())
	require.Zero(t, m.lost, "nodes that a stale handle removed")
	require.Zero(t, m.misrestored)
	require.Equal(t, g.Len()+1, m.watched)
	require.Len(t, m.index.Pairs(), m.entered-m.exited)
	for _, item := range m.list.Items {
		require.True(t, g.Drawn(item.Node))
	}

	var file bytes.Buffer
	require.NoError(t, scenegraph.Save(&file, g))
	fresh, err := scenegraph.Load(&file)
	require.NoError(t, err)
	require.Equal(t, fresh.View(fresh.Root()).AppendWorlds(nil), g.View(g.Root()).AppendWorlds(nil))

	area := affine.Rect{Min: affine.Vec{X: -200, Y: -200}, Max: affine.Vec{X: 200, Y: 200}}
	var inArea []scenegraph.Node
	for n := range g.Descendants(g.Root()) {
		_, indexed := m.index.Get(n)
		if box, ok := fresh.WorldBounds(n); indexed && ok && box.Overlaps(area) {
			inArea = append(inArea, n)
		}
	}
	require.Equal(t, inArea, m.index.InRect(nil, area, 1))

	// A tick with the root paused mounts and unmounts, and edits nothing.
	m.loop.SetPaused(g.Root(), true)
	m.loop.Tick(0)
	m.loop.SetPaused(g.Root(), false)
	behaviours := 0
	for n := range g.Descendants(g.Root()) {
		if m.loop.Get(n) != nil {
			behaviours++
		}
	}
	require.Equal(t, behaviours, m.mounted)
	require.Equal(t, behaviours, m.marked.Len())
}
