package model

import (
	"cmp"
	"slices"
)

// OrderKey is the slots from back to front, from a frame on.
type OrderKey struct {
	Frame float64
	Slots []int
}

func inOrder(n int) []int {
	order := make([]int, n)
	for i := range order {
		order[i] = i
	}
	return order
}

func sortByZIndex(order []int, zIndex func(slot int) float32) []int {
	slices.SortStableFunc(order, func(p, q int) int { return cmp.Compare(zIndex(p), zIndex(q)) })
	return order
}

// readOrder merges the two ways to reorder slots: by z index first, and within one by the order's own keys.
func (a *animationReader) readOrder(animation value) {
	timeline := animation.Get("zOrder")
	orders := [][]int{inOrder(len(a.Slots))}
	track := a.readTrack(timeline, timeline.Get("frame"), channel{width: len(a.Slots), steps: true, read: func(frame value, _ int) []float32 {
		orders = append(orders, a.readMoves(frame.Get("zOrder")))
		return []float32{float32(len(orders) - 1)}
	}})
	if track == nil && len(a.zIndices) == 0 {
		return
	}
	if track == nil {
		track = Track{{Value: []float32{0}}}
	}
	frames := a.orderFrames(animation, track)
	a.spend(animation, len(frames), keyCost+64*len(a.Slots))
	zIndices := make([]float32, len(a.Slots))
	for i, frame := range frames {
		if i+1 < len(frames) {
			frame = (frame + frames[i+1]) / 2
		}
		for slot := range a.Slots {
			zIndices[slot] = a.Slots[slot].zIndex
			if keyed := a.zIndices[slot]; keyed != nil {
				zIndices[slot] = keyed.at(frame, false)[0]
			}
		}
		order := slices.Clone(orders[int(track.at(frame, false)[0])])
		sortByZIndex(order, func(slot int) float32 { return zIndices[slot] })
		if i == 0 || !slices.Equal(order, a.Reorders[len(a.Reorders)-1].Slots) {
			a.Reorders = append(a.Reorders, OrderKey{frames[i], order})
		}
	}
}

// orderFrames returns the frames at which the order may change: at each key, and at each frame while a z index moves.
func (a *animationReader) orderFrames(at value, order Track) []float64 {
	frames := order.corners()
	for _, track := range a.zIndices {
		for i, key := range track {
			frames = append(frames, key.Frame)
			if key.Ease.Moves && key.Value[0] != track[i+1].Value[0] {
				a.spend(at, int(track[i+1].Frame-key.Frame), 64)
				for frame := key.Frame + 1; frame < track[i+1].Frame; frame++ {
					frames = append(frames, frame)
				}
			}
		}
	}
	slices.Sort(frames)
	return slices.Compact(frames)
}

// readMoves reads pairs of a slot and how far it moves. The other slots fill the places that are left.
func (a *animationReader) readMoves(list value) []int {
	count := len(a.Slots)
	if list.Len()%2 != 0 {
		list.Fail("%d numbers do not make pairs of a slot and a distance", list.Len())
	}
	order, moved := slices.Repeat([]int{None}, count), make([]bool, count)
	var slot int
	for i, item := range list.Items() {
		if i%2 == 0 {
			slot = item.Int(0)
			if slot < 0 || slot >= count {
				item.Fail("slot %d is out of range: the armature has %d", slot, count)
			}
			continue
		}
		// Editors leave such moves behind when a slot is deleted.
		if place := slot + item.Int(0); place < 0 || place >= count || order[place] != None || moved[slot] {
			item.Warn("left out: the slot %s cannot move to place %d, which is taken or out of range", quote(a.Slots[slot].Name), place)
		} else {
			order[place], moved[slot] = slot, true
		}
	}
	next := 0
	for place := range order {
		for ; order[place] == None; next++ {
			if !moved[next] {
				order[place] = next
			}
		}
	}
	return order
}
