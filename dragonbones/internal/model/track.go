package model

import (
	"math"
	"slices"
	"sort"
)

// Track is keys in the order of their times, the first at frame 0. Two may share a
// time, where the value jumps. The last holds its value.
type Track []Key

// Key is a value at a time.
type Key struct {
	Frame float64
	Value []float32
	Ease  Ease
}

// keyCost is about what a key takes here and in a rig, besides its numbers.
const keyCost = 160

// channel says how to read the keys of one kind of timeline.
type channel struct {
	width int // numbers in a key
	extra int // the cost of the further keys that a key is split into
	// read is called for each key in turn.
	read func(frame value, start int) []float32
	// steps is set if keys never ease.
	steps bool
	// loop changes the first key's value, where a loop moves back to it from the last. It may be nil.
	loop func(first, last []float32)
}

// readTrack reads a timeline's frames, or returns nil if it has none.
func (a *animationReader) readTrack(timeline, frames value, c channel) (track Track) {
	count, start := frames.Len(), 0
	for i, frame := range frames.Items() {
		if start > a.Frames { // The runtime drops these keys, and holds the one before.
			track[len(track)-1].Ease = Ease{}
			break
		}
		duration := a.Frames - start
		if i < count-1 {
			duration = readDuration(frame)
		}
		a.spend(frame, 1, keyCost+c.extra+12*c.width)
		key := Key{Frame: float64(start), Value: c.read(frame, start)}
		if !c.steps && count > 1 {
			key.Ease = a.readEase(frame, duration)
		}
		track = append(track, key)
		start += max(1, duration) // Even a key of no duration takes a frame.
	}
	if len(track) < 2 {
		return track
	}
	track = a.close(track, c)
	scale, offset := readHundredths(timeline.Get("scale"), 1), readHundredths(timeline.Get("offset"), 0)
	if scale != 1 || offset != 0 {
		return a.retime(timeline, track, scale, offset)
	}
	return track
}

func readDuration(frame value) int {
	return int(math.Ceil(max(0, min(MaxFrames+1, frame.Get("duration").Number(1)))))
}

func readHundredths(v value, absent float64) float64 {
	return round(float64(100*v.Number(absent))) / 100
}

// close lets the last key move back to the first, if the animation plays again.
func (a *animationReader) close(track Track, c channel) Track {
	last := track[len(track)-1]
	if !last.Ease.Moves || a.Plays == 1 {
		track[len(track)-1].Ease = Ease{}
		return track
	}
	again := Key{Frame: float64(a.Frames), Value: slices.Clone(track[0].Value)}
	if c.loop != nil {
		c.loop(again.Value, last.Value)
	}
	if a.Plays == 0 {
		return append(track, again)
	}
	return append(track, again, Key{Frame: again.Frame, Value: last.Value}) // The last play ends on the last key.
}

// at returns the track's value at a frame. Where it jumps, that is the later value, unless before is set.
func (t Track) at(frame float64, before bool) []float32 {
	next := sort.Search(len(t), func(i int) bool { return t[i].Frame > frame || before && t[i].Frame == frame })
	from := t[max(0, next-1)]
	if next == 0 || next == len(t) || !from.Ease.Moves {
		return from.Value
	}
	progress := from.Ease.at((frame - from.Frame) / (t[next].Frame - from.Frame))
	mixed := make([]float32, len(from.Value))
	for i, x := range from.Value {
		mixed[i] = x + float32(float64(t[next].Value[i]-x)*progress)
	}
	return mixed
}

// corners returns the frames between which the track is a straight line.
func (t Track) corners() (frames []float64) {
	for i, key := range t {
		frames = append(frames, key.Frame)
		for s := range key.Ease.Samples {
			frames = append(frames, key.Frame+float64(s+1)*(t[i+1].Frame-key.Frame)/float64(len(key.Ease.Samples)+1))
		}
	}
	return slices.Compact(frames)
}

// retime applies a timeline's own pace and head start: at frame f it shows what it has at f/scale + offset·Frames.
func (a *animationReader) retime(timeline value, track Track, scale, offset float64) (retimed Track) {
	if scale <= 0 {
		timeline.Get("scale").Warn("ignored: a timeline's scale must be positive")
		scale = 1
	}
	if laps := 1 / scale; a.Plays != 1 && math.Abs(laps-round(laps)) > 1e-9 {
		timeline.Get("scale").Warn("the timeline starts anew with each play of the animation, instead of running on")
	}
	length := float64(a.Frames)
	if a.Plays != 1 || offset < 0 {
		offset -= math.Floor(offset)
	}
	from := float64(offset * length)
	to := from + length/scale
	if a.Plays == 1 && from >= length {
		return Track{{Value: track[len(track)-1].Value}}
	}
	add := func(at, frame float64, before bool) {
		a.spend(timeline, 1, keyCost+8*len(track[0].Value))
		key := Key{Frame: max(0, min(length, (at-from)*scale)), Value: track.at(frame, before), Ease: Ease{Moves: true}}
		if n := len(retimed); n == 0 || retimed[n-1].Frame != key.Frame || !slices.Equal(retimed[n-1].Value, key.Value) {
			retimed = append(retimed, key)
		}
	}
	corners := track.corners()
	for lap := 0.0; lap < to && (lap == 0 || a.Plays != 1); lap += length {
		begin, end := max(0, from-lap), min(length, to-lap)
		add(lap+begin, begin, false)
		for _, corner := range corners {
			if begin < corner && corner < end {
				add(lap+corner, corner, true)
				add(lap+corner, corner, false)
			}
		}
		add(lap+end, end, true)
		if a.Plays == 1 {
			add(lap+end, end, false)
		}
	}
	retimed[len(retimed)-1].Ease = Ease{}
	return retimed
}
