package posing

import (
	"math"
	"unsafe"
)

// In all these loops the length of the result is a multiple of Lanes.

// Sample sets pose to start + change·progress. The segment holds start, and then change.
func (k Kernel) Sample(pose, segment []float32, progress float32) {
	segment = segment[:2*len(pose)]
	if k.vector {
		sampleVector(pose, segment, int(math.Float32bits(progress)))
		return
	}
	start, change := segment[:len(pose)], segment[len(pose):][:len(pose)]
	for i := range pose {
		pose[i] = start[i] + float32(change[i]*progress)
	}
}

// Blend is a move from one pose toward another.
type Blend struct {
	// Each channel goes the share Tracked·Mask·Weight of the way.
	Tracked, Mask []float32
	Weight        float32
}

// Mix moves pose toward another.
func (k Kernel) Mix(pose, toward []float32, b *Blend) {
	n := len(pose)
	toward, tracked, mask := toward[:n], b.Tracked[:n], b.Mask[:n]
	if k.vector {
		mixVector(pose, toward, b)
		return
	}
	for i, from := range pose {
		way := toward[i] - from
		pose[i] = from + float32(way*float32(float32(tracked[i]*mask[i])*b.Weight))
	}
}

// AddScaled adds values·weight to the start of sum.
func (k Kernel) AddScaled(sum, values []float32, weight float32) {
	sum = sum[:len(values)]
	if k.vector {
		addScaledVector(sum, values, int(math.Float32bits(weight)))
		return
	}
	for i, value := range values {
		sum[i] += float32(value * weight)
	}
}

// Segments is where each figure's pose comes from: as for [Kernel.Sample], a start, and Width
// numbers after that a change.
type Segments struct {
	tables   [Lanes]*float32
	starts   [Lanes]int
	progress Row
	Width    int
}

// Set gives a lane the segment that starts at some place in a table.
func (s *Segments) Set(lane int, table []float32, start int, progress float32) {
	_ = table[start:][:2*s.Width]
	// Mostly it is the same table, and storing a pointer is dear while the collector runs.
	if first := unsafe.SliceData(table); s.tables[lane] != first {
		s.tables[lane] = first
	}
	s.starts[lane], s.progress[lane] = start, progress
}

// SampleRows sets the rows to the first channels of the figures' poses. Every lane must have been set.
func (k Kernel) SampleRows(rows []Row, from *Segments) {
	if k.vector {
		sampleRowsVector(rows[:min(len(rows), from.Width)], from)
		return
	}
	for lane := range min(k.Figures, Lanes) {
		segment, progress := unsafe.Slice(from.tables[lane], from.starts[lane]+2*from.Width)[from.starts[lane]:], from.progress[lane]
		start, change := segment[:len(rows)], segment[from.Width:][:len(rows)]
		for i := range rows {
			rows[i][lane] = start[i] + float32(change[i]*progress)
		}
	}
}
