package anim

import "github.com/downhill/downhill/affine"

// span is the numbers from least to most.
type span struct{ least, most float32 }

func spanOf(a, b float32) span { return span{min(a, b), max(a, b)} }

func (s span) union(t span) span { return span{min(s.least, t.least), max(s.most, t.most)} }

func (s span) plus(t span) span { return span{s.least + t.least, s.most + t.most} }

func (s span) negated() span { return span{-s.most, -s.least} }

func (s span) times(t span) span {
	return spanOf(float32(s.least*t.least), float32(s.least*t.most)).union(spanOf(float32(s.most*t.least), float32(s.most*t.most)))
}

// along returns where the shares in s lie on the way from one number to another.
func (s span) along(from, to float32) span {
	ends := spanOf(from, to)
	if s == (span{0, 1}) {
		return ends
	}
	return ends.union(spanOf(from+float32((to-from)*s.least), from+float32((to-from)*s.most)))
}

func boxOf(x, y span) affine.Rect {
	return affine.Rect{Min: affine.Vec{X: x.least, Y: y.least}, Max: affine.Vec{X: x.most, Y: y.most}}
}

func spansOf(box affine.Rect) (x, y span) {
	return span{box.Min.X, box.Max.X}, span{box.Min.Y, box.Max.Y}
}

// easeSpans finds how far eases overshoot, and remembers that for polylines.
type easeSpans map[Ease]span

func (known easeSpans) of(e Ease) span {
	s := span{0, 1}
	switch {
	case e.shape == bezier:
		return s.union(spanOf(e.controls[0].Y, e.controls[1].Y))
	case e.shape >= easeIn && e.curve == Back:
		return span{-0.11, 1.11}
	case e.shape >= easeIn && e.curve == Elastic:
		return span{-0.38, 1.38}
	case e.shape != polyline:
		return s
	}
	if found, ok := known[e]; ok {
		return found
	}
	for _, p := range *e.points {
		s = s.union(span{p.Y, p.Y})
	}
	known[e] = s
	return s
}

// ofValues returns all that one number of a track comes to.
func (known easeSpans) ofValues(t *Track, number int) span {
	all := spanOf(t.Keys[0].Value[number], t.Keys[0].Value[number])
	for i := 1; i < len(t.Keys); i++ {
		shares := span{0, 1}
		if !t.Property.steps() {
			shares = known.of(t.Keys[i-1].Ease)
		}
		all = all.union(shares.along(t.Keys[i-1].Value[number], t.Keys[i].Value[number]))
	}
	return all
}

// ofOffsets returns a box around all that a Deform track adds to any point.
func (known easeSpans) ofOffsets(t *Track) affine.Rect {
	var x, y span
	shares := span{0, 1}
	for i := range t.Keys {
		shares = shares.union(known.of(t.Keys[i].Ease))
		for _, offset := range t.Keys[i].Offsets {
			x, y = x.union(span{offset.X, offset.X}), y.union(span{offset.Y, offset.Y})
		}
	}
	// A point may go either way between the extremes.
	shares = shares.union(span{1 - shares.most, 1 - shares.least})
	return boxOf(shares.along(x.least, x.most), shares.along(y.least, y.most))
}
