package anim

import (
	"math"
	"slices"
)

// A table has a number for each channel at each time of any track. That may be out of all
// proportion to the clip, whose tracks are then sampled one by one.
const (
	numbersPerKey   = 128
	cornersPerKey   = 16
	numbersInATable = 1 << 22
	bucketsPerTime  = 16
)

// merge moves the curves that are made of straight pieces into the table, unless that would
// take too much memory, or more than room numbers. Polylines count among them only if asked for.
func (l *timeline) merge(rest []float32, room int, polylines bool) bool {
	keys := 0
	for i := range l.curves {
		keys += len(l.curves[i].times)
	}
	inProportion := min(keys, numbersInATable/numbersPerKey) * numbersPerKey
	var straight, others []curve
	times, corners := []float32{0}, 0
	for _, c := range l.curves {
		count, ok := c.corners(polylines)
		if !ok {
			others = append(others, c)
			continue
		}
		corners += count
		if corners/cornersPerKey > keys {
			return false
		}
		c = c.straightened()
		straight, times = append(straight, c), append(times, c.times...)
	}
	slices.Sort(times)
	times = slices.Compact(times)
	if len(straight) == 0 || len(times) > inProportion/(2*len(rest)) || len(times) >= room/(2*len(rest)+1+bucketsPerTime) {
		return false
	}
	l.curves, l.table = others, slices.Repeat(slices.Concat(rest, make([]float32, len(rest))), len(times))
	l.times = slices.Concat(times, []float32{float32(math.Inf(1))})
	for i := range straight {
		l.enter(&straight[i], len(rest))
	}
	l.fillBuckets()
	return true
}

// corners counts the ends of the curve's straight pieces, and reports whether it has no others.
func (c *curve) corners(polylines bool) (count int, ok bool) {
	for _, e := range c.eases {
		switch {
		case e.shape == linear || e.shape == stepped:
			count++
		case e.shape == polyline && polylines:
			count = min(count+len(*e.points), math.MaxInt32/2)
		default:
			return 0, false
		}
	}
	return count, true
}

// straightened returns the same curve with a linear key for each corner of a polyline.
func (c *curve) straightened() curve {
	s := curve{channels: c.channels}
	add := func(t float32, value [3]float32, e Ease) {
		s.times, s.values, s.eases = append(s.times, t), append(s.values, value), append(s.eases, e)
	}
	for i, e := range c.eases {
		if e.shape != polyline {
			add(c.times[i], c.values[i], e)
			continue
		}
		for _, corner := range (*e.points)[:len(*e.points)-1] {
			value := c.values[i]
			for j, to := range c.values[i+1] {
				value[j] += float32((to - value[j]) * corner.Y)
			}
			add(min(c.times[i]+float32((c.times[i+1]-c.times[i])*corner.X), c.times[i+1]), value, Ease{})
		}
	}
	return s
}

// enter writes a curve of linear and stepped keys into the table.
func (l *timeline) enter(c *curve, width int) {
	for i, start := range l.times[:len(l.times)-1] {
		from, to, _ := c.at(start)
		var share, span float64
		if from != to && c.eases[from].shape == linear {
			seconds := float64(c.times[to]) - float64(c.times[from])
			share, span = (float64(start)-float64(c.times[from]))/seconds, (float64(l.times[i+1])-float64(start))/seconds
		}
		for j, channel := range c.channels {
			if row := l.table[2*i*width:]; channel.at != none {
				way := float64(c.values[to][j]) - float64(c.values[from][j])
				row[channel.at], row[width+int(channel.at)] = float32(float64(c.values[from][j])+float64(way*share)), float32(way*span)
			}
		}
	}
}

// fillBuckets makes so many that a search from one's start mostly ends at once, and so is predicted.
func (l *timeline) fillBuckets() {
	l.perSecond = float32(bucketsPerTime*len(l.times)) / l.duration
	if !finite(l.perSecond) {
		l.perSecond = 0
	}
	l.buckets = make([]int32, int(l.duration*l.perSecond)+1)
	i := int32(0)
	for bucket := range l.buckets {
		for l.times[i+1] <= l.duration && int(l.times[i+1]*l.perSecond) < bucket {
			i++
		}
		l.buckets[bucket] = i
	}
}
