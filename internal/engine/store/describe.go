package store

import "github.com/downhill/downhill/internal/slot"

// Only composing a tile needs its table. So an edit just notes that the table is out of date,
// and a tile whose nodes never move is described once however often they come and go.

// reshape follows a change of the nodes in a tile.
func (s *Store) reshape(tile int) {
	s.reshaped.Add(tile)
	if s.c.LocalBoxes != nil {
		s.boxes.stale.Mark(tile)
	}
}

func (s *Store) reshapeAll(start, count slot.Slot) {
	for tile := start >> 4; tile <= (start+count-1)>>4; tile++ {
		s.reshape(int(tile))
	}
}

// DescribeAll brings every table up to date. The forest must be settled.
func (s *Store) DescribeAll() { s.describeSpan(0, len(s.c.Tables)) }

func (s *Store) describeSpan(start, end int) {
	for tile := s.reshaped.Next(start); uint(tile) < uint(end); tile = s.reshaped.Next(tile + 1) {
		s.describe(tile)
	}
}

func (s *Store) describeIfReshaped(tile int) {
	if s.reshaped.Has(tile) {
		s.describe(tile)
	}
}

func (s *Store) describe(tile int) {
	table := &s.c.Tables[tile]
	s.extraLevels -= table.ExtraLevels()
	s.kernel.Describe(table, &s.c, tile)
	s.extraLevels += table.ExtraLevels()
	s.reshaped.Remove(tile)
}
