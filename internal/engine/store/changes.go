package store

import (
	"slices"

	"github.com/downhill/downhill/dirty"
	"github.com/downhill/downhill/internal/base/bitset"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/slot"
)

// changes is the one record of what an update changes. The boxes, the watchers of tiles and
// the watchers of nodes all follow it.
type changes struct {
	stale dirty.Subtrees // the worlds that changed, if found
	tiles dirty.Set      // those whose nodes, bounds or presence were edited; kept only if someone reads it
	found bool
	swept bool

	published uint64
}

// Published counts the updates that had anything to do, and the restores.
func (s *Store) Published() uint64 { return s.changes.published }

// markTile follows a change of a slot's node, bounds or presence.
func (s *Store) markTile(at slot.Slot) {
	s.placement.Advance()
	if s.tracksTiles() {
		s.changes.tiles.Mark(int(at.Tile()))
	}
}

func (s *Store) markTiles(start, count slot.Slot) {
	s.placement.Advance()
	if s.tracksTiles() {
		s.changes.tiles.MarkRange(dirty.Range{Start: int(start.Tile()), End: int((start + count + kernel.Lanes - 1).Tile())})
	}
}

func (s *Store) tracksTiles() bool { return s.boxes != nil || len(s.tileWatchers) > 0 }

// Publish ends an update: it refreshes the boxes, and tells the watchers of tiles. If limit is
// above 0, it returns the slots whose worlds have changed, in order and with their gaps, or else
// false if they are unknown or more than that.
func (s *Store) Publish(limit int) (moved []dirty.Range, ok bool) {
	c := &s.changes
	c.published++
	// A sweep does not read the list. If that is long, its readers had better start afresh too.
	worthFinding := limit
	if len(s.tileWatchers) > 0 {
		worthFinding = max(limit, int(s.Tiles()))
	}
	if !c.found && worthFinding > 0 && len(s.moved)-s.stale.edited <= worthFinding {
		c.stale.Find(&s.Tree, s.moved)
		c.found = true
	}
	known := c.found && !s.stale.unlisted
	if s.tracksTiles() {
		s.publishTiles(known)
	}
	s.forgetStale()
	c.found, c.swept = false, false
	c.tiles.Clear()
	if !known || limit == 0 {
		return nil, false
	}
	c.stale.MergeLeaves(&s.Tree)
	for _, r := range c.stale.Ranges {
		limit -= r.End - r.Start
	}
	return c.stale.Ranges, limit >= 0
}

func (s *Store) publishTiles(known bool) {
	c := &s.changes
	// Once reads have flagged the nodes beneath a moved one, setters no longer list those.
	listed := known && s.stale.flaggingSteps == 0
	for _, w := range s.tileWatchers {
		if w.localsOnly && listed {
			w.addEditedAndListed()
		}
	}
	if known {
		for _, leaf := range c.stale.Leaves {
			c.tiles.Mark(int(leaf.At.Tile()))
		}
		for _, r := range c.stale.Ranges {
			c.tiles.MarkRange(dirty.Range{Start: r.Start >> 4, End: (r.End + kernel.Lanes - 1) >> 4})
		}
	} else if c.swept {
		c.tiles.MarkRange(dirty.Range{End: int(s.Tiles())})
	}
	spans, _ := c.tiles.Merge(nil)
	for _, w := range s.tileWatchers {
		if !w.localsOnly || !listed {
			w.add(spans)
		}
	}
	if s.boxes != nil {
		s.refreshBoxes(spans, c.swept)
	}
}

// TileWatcher collects the tiles in which updates have changed anything: the nodes in them, or
// their transforms, worlds, bounds or presence. It may hold more.
type TileWatcher struct {
	// Tiles is for the owner to read and clear. It has room for every tile.
	Tiles bitset.Of[slot.Tile]

	s          *Store
	localsOnly bool
}

// WatchTiles returns a watcher that holds every tile in use. With localsOnly it may leave out
// a tile in which only the worlds have changed. Readers of an idle store may call it at once.
func (s *Store) WatchTiles(localsOnly bool) *TileWatcher {
	w := &TileWatcher{s: s, localsOnly: localsOnly}
	w.Tiles.Resize(len(s.c.World))
	w.Tiles.AddRange(0, s.Tiles())
	s.watching.Lock()
	defer s.watching.Unlock()
	s.tileWatchers = append(s.tileWatchers, w)
	return w
}

// Close stops the watching.
func (w *TileWatcher) Close() {
	w.s.watching.Lock()
	defer w.s.watching.Unlock()
	w.s.tileWatchers = slices.DeleteFunc(w.s.tileWatchers, func(other *TileWatcher) bool { return other == w })
}

func (w *TileWatcher) add(spans []dirty.Range) {
	for _, span := range spans {
		w.Tiles.AddRange(slot.Tile(span.Start), slot.Tile(span.End))
	}
}

func (w *TileWatcher) addEditedAndListed() {
	s := w.s
	edited, _ := s.changes.tiles.Merge(nil)
	w.add(edited)
	for _, id := range s.moved {
		if s.Tree.Has(id) {
			w.Tiles.Add(s.c.Slots[id].Tile())
		}
	}
}
