package store

import (
	"slices"

	"github.com/downhill/downhill/internal/base/bitset"
	"github.com/downhill/downhill/internal/engine/kernel"
)

// TileWatcher collects the tiles in which updates have changed anything: the nodes in them, or
// their transforms, worlds, bounds or presence. It may hold more.
type TileWatcher struct {
	// Tiles is for the owner to read and clear. It has room for every tile.
	Tiles bitset.Set

	s *Store
	// With localsOnly it need not hold a tile in which only the worlds have changed.
	localsOnly bool
}

// WatchTiles returns a watcher that holds every tile in use.
func (v View) WatchTiles() *TileWatcher {
	s := v.s
	// The tiles that an edit changes are kept track of only for the boxes.
	if s.boxes.levels == nil {
		s.makeBoxes()
	}
	w := &TileWatcher{s: s}
	w.Tiles.Resize(len(s.c.World))
	w.add([]kernel.Span{{End: s.Tiles()}})
	s.tileWatchers = append(s.tileWatchers, w)
	return w
}

// Close stops the watching.
func (w *TileWatcher) Close() {
	w.s.tileWatchers = slices.DeleteFunc(w.s.tileWatchers, func(other *TileWatcher) bool { return other == w })
}

func (w *TileWatcher) add(spans []kernel.Span) {
	for _, span := range spans {
		for tile := span.Start; tile < span.End; tile++ {
			w.Tiles.Add(tile)
		}
	}
}

// tellTileWatchers follows the composing of spans, while it is still known what has moved.
func (s *Store) tellTileWatchers(composed []kernel.Span) {
	edited, _ := s.boxes.stale.Merge(nil)
	// Once reads have handed the flag down, a setter beneath does not list its node.
	listed := !s.stale.worldsLost && !s.stale.unlisted && s.stale.flaggedSlots == 0 && len(s.moved) < s.Tiles()
	for _, w := range s.tileWatchers {
		if w.add(edited); !w.localsOnly || !listed {
			w.add(composed)
			continue
		}
		for _, id := range s.moved {
			if s.c.Links[id].Family > 0 {
				w.Tiles.Add(int(s.c.Slots[id] >> 4))
			}
		}
	}
}
