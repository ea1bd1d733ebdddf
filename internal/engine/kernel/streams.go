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
	// The first tile stays out of the streams, since it may have a root or nodes of another slice.
	head := s.Start.Tile() + 1
	var streams [Streams]Stream
	tiles := 0
	if !c.Shallow(s) {
		tiles = c.cut(&streams, head, s.End.Tile())
	}
	if tiles == 0 {
		return composeVector(c, []Slice{s})
	}
	composed = composeVector(c, []Slice{{s.Start, head.First()}})
	for i := 1; i < Streams; i++ {
		composeAncestors(c, &streams[i], streams[i-1].First.First())
	}
	done, nodes := composeStreamsVector(c, streams[:], tiles)
	rests := make([]Slice, 0, Streams)
	for i := range streams {
		rest := Slice{(streams[i].First + slot.Tile(done)).First(), s.End}
		if i+1 < Streams {
			rest.End = streams[i+1].First.First()
		}
		if rest.Start < rest.End {
			rests = append(rests, rest)
		}
	}
	return composed + nodes + composeVector(c, rests)
}

// composeAncestors composes those of a stream from a slot on, and neighbours among them as one slice.
func composeAncestors(c *Columns, s *Stream, from slot.Slot) {
	slices := make([]Slice, 0, mostAncestors)
	for _, at := range s.Ancestors[:s.Depth] {
		if last := len(slices) - 1; last >= 0 && slices[last].End == at {
			slices[last].End++
		} else if at >= from {
			slices = append(slices, Slice{at, at + 1})
		}
	}
	composeVector(c, slices)
}

// cut divides some tiles into streams, as far as they hold no root. It returns the tiles of each, or 0.
func (c *Columns) cut(streams *[Streams]Stream, start, end slot.Tile) (tiles int) {
	for i := range streams {
		s := &streams[i]
		s.First = start + slot.Tile(i*tiles)
		occupied := s.First
		for occupied < end && c.Taken[occupied] == 0 {
			occupied++
		}
		if occupied == end {
			return 0
		}
		first := occupied.First() + slot.Slot(bits.TrailingZeros16(c.Taken[occupied]))
		s.Depth = c.Depths[first]
		if s.Depth == 0 || s.Depth > mostAncestors {
			return 0
		}
		id := c.IDs[first]
		for depth := s.Depth - 1; depth >= 0; depth-- {
			id = c.Links[id].Parent
			s.Ancestors[depth] = c.Slots[id]
		}
		if nextRoot := c.Links[id].Next; nextRoot != slot.None && c.Slots[nextRoot].Tile() < end {
			end = c.Slots[nextRoot].Tile()
			if (end - start).First() < longSlice {
				return 0
			}
		}
		tiles = int(end-start) / Streams
	}
	return tiles
}

// Shallow judges from a few places whether a slice of at least 256 slots is composed faster by
// columns than in streams.
func (c *Columns) Shallow(s Slice) bool {
	// By columns, slots cost about their number of levels. These are on the same scale.
	const nodeByNode, inStreams = 6, 2.5
	const samples = 8
	cost := int32(0)
	for i := slot.Slot(0); i < samples && cost <= samples*inStreams; i++ {
		first := s.Start + (s.End-s.Start)/(2*samples)*(2*i+1)
		// A gap's depth, with 1 added, is the least.
		least, most := int32(slot.GapDepth), int32(0)
		for d := c.Depths[first:][:Lanes]; len(d) >= 4; d = d[4:] {
			least, most = min(least, d[0], d[1], d[2], d[3]), max(most, d[0]+1, d[1]+1, d[2]+1, d[3]+1)
		}
		if most-least > levelsForColumns || c.FlagsOf(first.Tile()).Any(OwnLinear) {
			cost += nodeByNode
		} else {
			cost += max(0, most-least)
		}
	}
	return cost <= samples*inStreams
}
