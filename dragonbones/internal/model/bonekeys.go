package model

import "math"

func (a *animationReader) readBoneTimelines(timeline value, bone int) {
	a.set(Position, bone, nil, a.readTrack(timeline, timeline.Get("translateFrame"), a.position(bone)))
	a.set(Rotation, bone, nil, a.readTrack(timeline, timeline.Get("rotateFrame"), a.rotation(bone)))
	a.set(Scale, bone, nil, a.readTrack(timeline, timeline.Get("scaleFrame"), a.scale(bone)))

	// Before format 5.5, each key holds the whole transform.
	whole := a.readTrack(timeline, timeline.Get("frame"), a.transform(bone))
	for i, property := range [...]Property{Position, Rotation, Scale} {
		var part Track
		for _, key := range whole {
			part = append(part, Key{key.Frame, key.Value[2*i : 2*i+2], key.Ease})
		}
		a.set(property, bone, nil, part)
	}
}

func (a *animationReader) position(bone int) channel {
	rest := a.Bones[bone].Transform
	return channel{width: 2, read: func(frame value, _ int) []float32 {
		return []float32{float32(rest.X + frame.Get("x").Number(0)), float32(rest.Y + frame.Get("y").Number(0))}
	}}
}

func (a *animationReader) scale(bone int) channel {
	rest := a.Bones[bone].Transform
	return channel{width: 2, read: func(frame value, _ int) []float32 {
		return []float32{float32(rest.ScaleX * frame.Get("x").Number(1)), float32(rest.ScaleY * frame.Get("y").Number(1))}
	}}
}

func (a *animationReader) rotation(bone int) channel {
	var w winder
	return a.angles(bone, func(frame value) (rotation, skew float64) {
		return w.next(readAngle(frame.Get("rotate")), frame.Get("clockwise").Int(0)), readAngle(frame.Get("skew"))
	})
}

// plainRotation is for format 5.6, whose angles count their own turns.
func (a *animationReader) plainRotation(bone int) channel {
	return a.angles(bone, func(frame value) (rotation, skew float64) {
		return readAngle(frame.Get("x")), readAngle(frame.Get("y"))
	})
}

// angles makes a channel of rotation and skew, which a loop brings back by the shorter way.
func (a *animationReader) angles(bone int, read func(frame value) (rotation, skew float64)) channel {
	rest := a.Bones[bone].Transform
	var first, last [2]float64
	return channel{
		width: 2,
		read: func(frame value, start int) []float32 {
			rotation, skew := read(frame)
			// The runtime keeps keys in float32, and that rounding settles a half turn.
			last = [2]float64{float64(float32(rotation)), float64(float32(skew))}
			if start == 0 {
				first = last
			}
			return []float32{float32(rest.Rotation + rotation), float32(rest.Skew + skew)}
		},
		loop: func(again, from []float32) {
			for i := range again {
				again[i] = from[i] + float32(wrap(first[i]-last[i]))
			}
		},
	}
}

func (a *animationReader) transform(bone int) channel {
	rest, slot := a.Bones[bone].Transform, a.slots.find(a.Bones[bone].Name)
	var w winder
	return channel{width: 6, extra: 2 * keyCost, read: func(frame value, start int) []float32 {
		a.readFrameActions(frame, start, bone, slot)
		t := readTransform(frame.Get("transform"))
		return []float32{
			float32(rest.X + t.X), float32(rest.Y + t.Y),
			float32(rest.Rotation + w.next(t.Rotation, frame.Get("tweenRotate").Int(0))), float32(rest.Skew + t.Skew),
			float32(rest.ScaleX * t.ScaleX), float32(rest.ScaleY * t.ScaleY),
		}
	}}
}

// winder adds whole turns to the angles of successive keys, so that a straight line between them goes the right way round.
type winder struct {
	started bool
	angle   float64
	turns   int
}

// next takes a key's angle, and its way to the next key: 0 for the shorter one, n for
// passing the next key's angle n times clockwise, and −n for the same anticlockwise.
func (w *winder) next(angle float64, turns int) float64 {
	switch {
	case !w.started:
	case w.turns == 0:
		angle = w.angle + wrap(angle-w.angle)
	default:
		if w.turns > 0 && angle >= w.angle {
			w.turns--
		} else if w.turns < 0 && angle <= w.angle {
			w.turns++
		}
		// The runtime adds and subtracts the last angle, and that rounding settles a tie at the next key.
		angle = w.angle + angle - w.angle + float64(2*math.Pi*float64(w.turns))
	}
	*w = winder{true, angle, turns}
	return angle
}
