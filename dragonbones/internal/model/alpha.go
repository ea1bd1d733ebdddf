package model

import "slices"

// mergeAlphas leaves a slot's whole alpha in one SlotAlpha timeline. The file has two factors, which
// have their own keys: the alpha of the slot's colour, and from format 5.6 that of the slot itself.
func (a *animationReader) mergeAlphas(at value) {
	for slot, rest := range a.Slots {
		colors, own := a.find(Tint, slot), a.find(SlotAlpha, slot)
		switch {
		case colors != nil && own != nil:
			a.set(SlotAlpha, slot, nil, a.product(at, colors, own))
		case colors != nil:
			a.set(SlotAlpha, slot, nil, colors.times(3, rest.Alpha))
		case own != nil:
			a.set(SlotAlpha, slot, nil, own.times(0, rest.Color[3]))
		}
	}
	// In a rig, a bone is opaque unless a clip says otherwise.
	for bone, rest := range a.Bones {
		if rest.Alpha != 1 && a.find(BoneAlpha, bone) == nil {
			a.spend(at, 2, keyCost)
			a.set(BoneAlpha, bone, nil, Track{{Value: []float32{rest.Alpha}}})
		}
	}
}

func (a *animationReader) find(property Property, target int) Track {
	if i, ok := a.timelines[timelineName{property, target, nil}]; ok {
		return a.Timelines[i].Track
	}
	return nil
}

// times returns the track of one number of each key, multiplied by a factor.
func (t Track) times(number int, factor float32) Track {
	scaled := slices.Clone(t)
	for i, key := range t {
		scaled[i].Value = []float32{key.Value[number] * factor}
	}
	return scaled
}

// product multiplies the alpha of colors by own. Where both move, that is a parabola, for which straight pieces stand.
func (a *animationReader) product(at value, colors, own Track) (product Track) {
	const pieces = 8 // within 1/256
	frames := append(colors.corners(), own.corners()...)
	slices.Sort(frames)
	frames = slices.Compact(frames)
	a.spend(at, len(frames)*(pieces+1), keyCost)
	add := func(frame float64, before bool) {
		product = append(product, Key{frame, []float32{colors.at(frame, before)[3] * own.at(frame, before)[0]}, Ease{Moves: true}})
	}
	for i, frame := range frames[1:] {
		for piece := range pieces {
			add(frames[i]+float64((frame-frames[i])*float64(piece)/pieces), false)
		}
		add(frame, true)
	}
	add(frames[len(frames)-1], false)
	product[len(product)-1].Ease = Ease{}
	return product
}
