package render

import (
	"math/bits"

	"github.com/downhill/downhill/internal/base/bitset"
	"github.com/downhill/downhill/internal/base/grow"
	"github.com/downhill/downhill/internal/slot"
)

const noRecord = -1

// recordOrder says which record each drawn node has. It is a packed-memory array: blanks lie
// among the records, and an insertion that finds none spreads out the smallest range around it
// that has enough.
type recordOrder struct {
	owners   []slot.ID  // by record, in whole blocks
	places   []int32    // by ID
	taken    bitset.Set // the records that have an owner
	count    int        // of those
	outdated bitset.Set // the records to write, for the buffer to clear
	merged   []slot.ID
}

// newcomer is a node to insert.
type newcomer struct {
	id    slot.ID
	after int32 // the nearest taken record before it, or noRecord
}

func (o *recordOrder) fit(ids int) {
	if len(o.places) != ids {
		o.places = grow.Filled(o.places, ids, noRecord)
	}
}

// sparse reports whether blanks have come to outnumber the rest by far.
func (o *recordOrder) sparse() bool { return len(o.owners) > 3*o.count+4*recordsInBlock }

func (o *recordOrder) reset() {
	for _, id := range o.owners {
		o.release(id)
	}
	o.owners = o.owners[:0]
	o.outdated.Clear()
}

// outdate has a node's record written again, if it has one.
func (o *recordOrder) outdate(id slot.ID) {
	if int(id) < len(o.places) && o.places[id] != noRecord {
		o.outdated.Add(int(o.places[id]))
	}
}

func (o *recordOrder) release(id slot.ID) {
	if place := int(o.places[id]); place != noRecord {
		o.places[id], o.owners[place] = noRecord, slot.None
		o.taken.Remove(place)
		o.outdated.Add(place)
		o.count--
	}
}

func (o *recordOrder) assign(place int, id slot.ID) {
	for place >= len(o.owners) {
		o.addBlock()
	}
	o.places[id], o.owners[place] = int32(place), id
	o.taken.Add(place)
	o.outdated.Add(place)
	o.count++
}

func (o *recordOrder) addBlock() {
	known, room := len(o.owners), cap(o.owners)
	o.owners = grow.AtLeast(o.owners, known+recordsInBlock)[:known+recordsInBlock]
	if cap(o.owners) != room {
		o.taken.Resize(cap(o.owners))
		o.outdated.Resize(cap(o.owners))
	}
	o.outdated.AddRange(known, len(o.owners))
}

// insert gives records to newcomers, which are in order.
func (o *recordOrder) insert(newcomers []newcomer) {
	for len(newcomers) > 0 {
		room, inside := o.findRoom(newcomers)
		if leastBlanks(room.End-room.Start) == 0 {
			room = o.trim(room, newcomers[:inside])
		}
		o.spread(room, newcomers[:inside])
		newcomers = newcomers[inside:]
	}
}

// findRoom returns a range around the first newcomer with enough blanks for all that belong inside it, and their number.
func (o *recordOrder) findRoom(newcomers []newcomer) (room Range, inside int) {
	room.Start = int(newcomers[0].after) + 1
	room.End = o.taken.Next(room.Start)
	if room.End < 0 {
		room.End = len(o.owners)
	}
	for held, reach := 0, 2; ; reach *= 2 {
		for inside < len(newcomers) && int(newcomers[inside].after) < room.End {
			inside++
		}
		if room.End == len(o.owners) {
			// The buffer can grow. The range must still reach the records that it holds.
			return Range{room.Start, max(room.Start+(held+inside)*4/3+1, room.End*min(held, 1))}, inside
		}
		if size := room.End - room.Start; size-held-inside >= leastBlanks(size)*min(held, 1) {
			return room, inside
		}
		wider := Range{max(0, room.Start-reach), min(len(o.owners), room.End+reach)}
		held += o.countTaken(Range{wider.Start, room.Start}) + o.countTaken(Range{room.End, wider.End})
		room = wider
	}
}

// trim leaves out the records at the ends of a range that lie beyond all its blanks and newcomers, and need not move.
func (o *recordOrder) trim(room Range, newcomers []newcomer) Range {
	for room.Start <= int(newcomers[0].after) && o.taken.Has(room.Start) {
		room.Start++
	}
	for room.End-1 > int(newcomers[len(newcomers)-1].after) && o.taken.Has(room.End-1) {
		room.End--
	}
	return room
}

// leastBlanks is how many a range must have left to be worth spreading out. The share rises with
// the size, so that its parts can take many insertions before it is spread out again.
func leastBlanks(size int) int { return size / 256 * max(0, bits.Len(uint(size))-6) }

func (o *recordOrder) countTaken(r Range) (taken int) {
	for _, id := range o.owners[r.Start:r.End] {
		taken += count(id != slot.None)
	}
	return taken
}

// spread lays out a range anew with its newcomers. Up to one record in eight stays blank, and the
// other blanks follow the last newcomer, where more are likely to come.
func (o *recordOrder) spread(room Range, newcomers []newcomer) {
	last, merged := newcomers[len(newcomers)-1].id, o.merged[:0]
	for place := o.taken.Next(room.Start); uint(place) < uint(room.End); place = o.taken.Next(place + 1) {
		for ; len(newcomers) > 0 && int(newcomers[0].after) < place; newcomers = newcomers[1:] {
			merged = append(merged, newcomers[0].id)
		}
		merged = append(merged, o.owners[place])
		o.release(o.owners[place])
	}
	for _, each := range newcomers {
		merged = append(merged, each.id)
	}
	o.merged = merged

	size := room.End - room.Start
	blanks := size - len(merged)
	period := max(8, size/max(1, blanks/2, leastBlanks(size)))
	place, nextBlank := room.Start, room.Start|7
	for i, id := range merged {
		if place >= nextBlank && blanks > 0 {
			place, nextBlank, blanks = place+1, place+period, blanks-1
		}
		o.assign(place, id)
		place++
		if id == last {
			rest := max(0, blanks-(len(merged)-i)/(period-1))
			place, nextBlank, blanks = place+rest, nextBlank+rest, blanks-rest
		}
	}
}
