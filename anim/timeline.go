package anim

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/downhill/downhill/internal/engine/posing"
)

// timeline is a clip in the form that is played.
type timeline struct {
	name     string
	duration float32
	fadeIn   float32
	laps     int32 // 0 for ever
	events   []Event
	tracked  []float32 // by channel: 1 or 0

	// The tracks that run straight from key to key are merged. From each of the times to the next,
	// the table has a pose and its change, so one vector loop samples them all.
	times, table []float32
	buckets      []int32 // for equal spans of time: the first of times that can hold there
	perSecond    float32 // buckets

	curves   []curve  // the other tracks
	deforms  []*curve // by mesh, or nil if it has none
	showings []curve  // the Shown tracks once more, by slot
}

// curve is a track in the form that is sampled on its own.
type curve struct {
	target   int32
	channels []channel
	spans    [3]span // by channel
	times    []float32
	values   [][3]float32
	eases    []Ease
	offsets  [][]float32
}

// segmentAt returns the last of some times that is no later than t, or else the first.
func segmentAt(times []float32, t float32) int {
	low, high := 0, len(times)
	for high-low > 1 {
		if middle := int(uint(low+high) / 2); times[middle] <= t {
			low = middle
		} else {
			high = middle
		}
	}
	return low
}

// at returns the keys on both sides of a time, and the share of the way between them.
func (c *curve) at(t float32) (from, to int, share float32) {
	from = segmentAt(c.times, t)
	if from+1 == len(c.times) || t < c.times[from] {
		return from, from, 0
	}
	return from, from + 1, c.eases[from].At((t - c.times[from]) / (c.times[from+1] - c.times[from]))
}

// segmentAt returns where the segment that holds a time starts in the table, and the progress within that.
func (l *timeline) segmentAt(t float32) (start int, progress float32) {
	i := int(l.buckets[int(t*l.perSecond)])
	for l.times[i+1] <= t {
		i++
	}
	return 2 * i * len(l.tracked), (t - l.times[i]) / (l.times[i+1] - l.times[i])
}

// sample sets pose to the clip at a time from 0 to its duration.
func (l *timeline) sample(k posing.Kernel, pose, rest []float32, t float32) {
	if l.times == nil {
		copy(pose, rest)
	} else {
		start, progress := l.segmentAt(t)
		k.Sample(pose, l.table[start:], progress)
	}
	for i := range l.curves {
		c := &l.curves[i]
		from, to, share := c.at(t)
		for j := range c.channels {
			if at := c.channels[j].at; at != none {
				pose[at] = c.values[from][j] + float32((c.values[to][j]-c.values[from][j])*share)
			}
		}
	}
}

func (r *Rig) addClips(data *RigData) error {
	r.clips = make([]timeline, len(data.Clips))
	eases, room := easeSpans{}, math.MaxInt
	if data.MaxTableBytes > 0 {
		room = data.MaxTableBytes / 4
	}
	for i := range data.Clips {
		l := &r.clips[i]
		r.addTracks(l, &data.Clips[i], eases)
		l.addEvents(&data.Clips[i])
		if !l.merge(r.rest, room, true) {
			l.merge(r.rest, room, false)
		}
		room -= len(l.table) + len(l.times) + len(l.buckets)
	}
	return nil
}

func (r *Rig) addTracks(l *timeline, clip *Clip, eases easeSpans) {
	l.name, l.duration, l.fadeIn, l.tracked = clip.Name, clip.Duration, clip.FadeIn, make([]float32, len(r.rest))
	if !clip.Loop {
		l.laps = int32(max(clip.Times, 1))
	}
	for i := range clip.Tracks {
		t := &clip.Tracks[i]
		c := r.newCurve(t, eases)
		if clip.Duration == 0 {
			l.duration = max(l.duration, c.times[len(c.times)-1])
		}
		if t.Property == Deform {
			if l.deforms == nil {
				l.deforms = make([]*curve, r.meshes)
			}
			l.deforms[r.slots[c.target].images[t.Image].mesh.number] = &c
		}
		if t.Property == Shown {
			l.showings = append(l.showings, c)
		}
		if slices.ContainsFunc(c.channels, channel.varies) {
			l.curves = append(l.curves, c)
		}
		for _, channel := range c.channels {
			if channel.at != none {
				l.tracked[channel.at] = 1
			}
		}
	}
	slices.SortFunc(l.showings, func(a, b curve) int { return cmp.Compare(a.target, b.target) })
}

// showing returns the Shown track of a slot, or nil.
func (l *timeline) showing(slot int32) *curve {
	i := sort.Search(len(l.showings), func(i int) bool { return l.showings[i].target >= slot })
	if i == len(l.showings) || l.showings[i].target != slot {
		return nil
	}
	return &l.showings[i]
}

func (r *Rig) newCurve(t *Track, eases easeSpans) (c curve) {
	c.target, c.channels, _ = r.channelsOf(t)
	for j := range c.channels {
		c.spans[j] = eases.ofValues(t, j)
	}
	c.times, c.values, c.eases = make([]float32, len(t.Keys)), make([][3]float32, len(t.Keys)), make([]Ease, len(t.Keys))
	for i := range t.Keys {
		key := &t.Keys[i]
		c.times[i], c.values[i], c.eases[i] = key.Time, key.Value, key.Ease
		if t.Property == Deform {
			c.offsets = append(c.offsets, paddedNumbers(key.Offsets))
		} else if t.Property.steps() || i+1 == len(t.Keys) || key.Value == t.Keys[i+1].Value {
			c.eases[i] = Step()
		}
	}
	return c
}

func (l *timeline) addEvents(clip *Clip) {
	for _, e := range clip.Events {
		e.Ints, e.Floats, e.Strings = slices.Clone(e.Ints), slices.Clone(e.Floats), slices.Clone(e.Strings)
		l.events, l.duration = append(l.events, e), max(l.duration, e.Time)
	}
	slices.SortStableFunc(l.events, func(a, b Event) int { return cmp.Compare(a.Time, b.Time) })
}
