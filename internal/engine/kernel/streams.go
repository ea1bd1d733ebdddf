package kernel

import (
	"math/bits"

	"github.com/downhill/downhill/internal/slot"
)

// What the vector kernel's choices rest on.
const (
	// Streams is the number of pieces of a long and deep slice that are composed side by side.
	Streams = 3
	// CachedTiles is the size of columns up to which fetching ahead does not pay.
	CachedTiles = 1024

	longSlice     = 512 // the least slots that are worth cutting into streams
	mostAncestors = 128 // of a cut
)

// Stream is whole tiles that depend on what precedes them only through the ancestors of their first node.
type Stream struct {
	First slot.Tile
	// Depth is that of the first node, and so the number of its Ancestors, from the root down.
	Depth     int32
	Ancestors [mostAncestors]slot.Slot
}

// composeLong composes a slice, as streams if that pays.
func composeLong(c *Columns, s Slice) (composed int) {
	compose := func(start, end slot.Slot) {
		if start < end {
			composed += composeVector(c, []Slice{{start, end}})
		}
	}
	// The first tile stays out of the streams, since it may have a root or nodes of another slice.
	head := s.Start.Tile() + 1
	var streams [Streams]Stream
	end := head
	if !c.Shallow(s) {
		end = c.cut(&streams, head, s.End.Tile())
	}
	if end == head {
		compose(s.Start, s.End)
		return composed
	}
	compose(s.Start, head.First())
	tiles := end - streams[Streams-1].First
	for i := 1; i < Streams; i++ {
		tiles = min(tiles, streams[i].First-streams[i-1].First)
		for _, at := range streams[i].Ancestors[:streams[i].Depth] {
			if at >= streams[i-1].First.First() {
				c.ComposeNode(at)
			}
		}
	}
	done, nodes := composeStreamsVector(c, streams[:], int(tiles))
	for i := range streams {
		stop := s.End
		if i+1 < Streams {
			stop = streams[i+1].First.First()
		}
		compose((streams[i].First + slot.Tile(done)).First(), stop)
	}
	return composed + nodes
}

// cut divides some tiles into streams of about one length, as far as they hold no root. It returns
// the end of the last, which is start if there are none.
func (c *Columns) cut(streams *[Streams]Stream, start, end slot.Tile) slot.Tile {
	// A cut moves by a tile or two if that spares enough ancestors.
	const reach, ancestorsPerTile = 2, 8
	for i := range streams {
		even, best, least := start+(end-start)*slot.Tile(i)/Streams, slot.Slot(-1), int64(slot.GapDepth)
		for away := -reach * slot.Tile(min(i, 1)); away <= reach*slot.Tile(min(i, 1)); away++ {
			at := (even + away).First() + slot.Slot(bits.TrailingZeros16(c.Taken[even+away])%Lanes)
			if cost := int64(c.Depths[at]) + ancestorsPerTile*int64(max(away, -away)); cost < least {
				best, least = at, cost
			}
		}
		if best < 0 || c.Depths[best] == 0 || c.Depths[best] > mostAncestors {
			return start
		}
		s, id := &streams[i], c.IDs[best]
		s.First, s.Depth = best.Tile(), c.Depths[best]
		for depth := s.Depth - 1; depth >= 0; depth-- {
			id = c.Links[id].Parent
			s.Ancestors[depth] = c.Slots[id]
		}
		if nextRoot := c.Links[id].Next; nextRoot != slot.None && c.Slots[nextRoot].Tile() < end {
			end = c.Slots[nextRoot].Tile()
			if (end - start).First() < longSlice {
				return start
			}
		}
	}
	return end
}

// Shallow judges from a few places whether a slice of at least 256 slots is composed faster by
// columns than in streams.
func (c *Columns) Shallow(s Slice) bool {
	// By columns, slots cost about their number of levels. These are on the same scale.
	const nodeByNode, inStreams = 6, 2.5
	const samples = 8
	cost := int32(0)
	for i := range slot.Slot(samples) {
		first := s.Start + (s.End-s.Start)/(2*samples)*(2*i+1)
		// A gap's depth, with 1 added, is the least.
		least, most := int32(slot.GapDepth), int32(0)
		for _, depth := range c.Depths[first:][:Lanes] {
			least, most = min(least, depth), max(most, depth+1)
		}
		if most-least > levelsForColumns || c.FlagsOf(first.Tile()).Any(OwnLinear) {
			cost += nodeByNode
		} else {
			cost += max(0, most-least)
		}
	}
	return cost <= samples*inStreams
}
