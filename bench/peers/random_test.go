package main

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
)

type object = map[string]any

// author writes a random skeleton with all that both runtimes support, in one of three formats.
type author struct {
	*rand.Rand
	version      string
	bones, slots int
	frames       int
	plays        int
	meshes       []object // the names of each
	iks          int
}

const (
	randomImages = 6
	winterSlots  = 2
)

func randomFile(seed uint64) (skeleton, atlas object) {
	a := author{Rand: rand.New(rand.NewPCG(seed, 1)), version: []string{"4.5", "5.5", "5.6"}[seed%3], bones: 7, slots: 5}
	inner := object{"name": "inner", "bone": []object{{"name": "root"}}}
	return object{"version": a.version, "frameRate": 20 + a.IntN(20), "armature": []object{a.armature(), inner}}, a.atlas()
}

func (a *author) sometimes() bool { return a.IntN(4) == 0 }

func (a *author) between(low, high float64) float64 {
	return math.Round(100*(low+a.Float64()*(high-low))) / 100
}

func (a *author) numbers(count int, low, high float64) []float64 {
	numbers := make([]float64, count)
	for i := range numbers {
		numbers[i] = a.between(low, high)
	}
	return numbers
}

func named(kind string, i int) string { return fmt.Sprint(kind, i) }

func (a *author) atlas() object {
	var regions []object
	for i := range randomImages {
		region := object{"name": named("image", i), "x": 100 * i, "y": 3, "width": 20 + a.IntN(60), "height": 20 + a.IntN(60), "rotated": a.IntN(2) == 0}
		if a.IntN(2) == 0 {
			maps.Copy(region, object{"frameX": -a.IntN(9), "frameY": -a.IntN(9), "frameWidth": 90, "frameHeight": 100})
		}
		regions = append(regions, region)
	}
	return object{"SubTexture": regions, "scale": []float64{1, 1, 0.5, 2}[a.IntN(4)]}
}

func (a *author) transform(mirrors bool) object {
	turn := a.between(-200, 200)
	t := object{"x": a.between(-60, 60), "y": a.between(-60, 60), "skX": turn, "skY": turn}
	if a.sometimes() {
		t["skX"] = turn + a.between(-30, 30)
	}
	for _, axis := range []string{"scX", "scY"} {
		t[axis] = a.between(0.7, 1.3)
		if mirrors && a.IntN(6) == 0 {
			t[axis] = -a.between(0.7, 1.3)
		}
	}
	return t
}

func (a *author) color() object {
	return object{"aM": a.IntN(101), "rM": a.IntN(101), "gM": a.IntN(101), "bM": a.IntN(101)}
}

func (a *author) armature() object {
	var bones, iks, slots []object
	mirrored := map[string]bool{}
	for i := range a.bones {
		length, transform := a.between(20, 70), a.transform(true)
		bone := object{"name": named("bone", i), "length": length, "transform": transform}
		mirrored[named("bone", i)] = transform["scX"].(float64) < 0
		switch {
		case i == a.bones-1: // the target of the constraints
			bone["parent"] = named("bone", 0)
		case i > 0:
			bone["parent"] = named("bone", max(a.IntN(i), a.IntN(i)))
		}
		for _, flag := range []string{"inheritTranslation", "inheritRotation", "inheritScale", "inheritScale", "inheritReflection"} {
			if a.IntN(6) == 0 {
				bone[flag] = false
			}
		}
		if a.version == "5.6" && a.sometimes() {
			bone["alpha"] = a.between(0, 1)
		}
		if i > 0 && i < a.bones-1 && a.sometimes() {
			ik := object{"name": named("ik", len(iks)), "bone": bone["name"], "target": named("bone", a.bones-1), "bendPositive": a.IntN(2) == 0}
			if bone["parent"] != named("bone", 0) {
				ik["chain"] = min(1, a.IntN(3))
			}
			if a.sometimes() {
				ik["weight"] = a.between(0, 1)
			}
			iks = append(iks, ik)
		}
		bones = append(bones, bone)
	}
	for _, bone := range bones {
		// The runtime turns such a bone half round or not, by its parent's angle before the constraints.
		if parent, _ := bone["parent"].(string); iks != nil && mirrored[parent] {
			delete(bone, "inheritRotation")
		}
	}
	a.Shuffle(len(bones), func(i, j int) { bones[i], bones[j] = bones[j], bones[i] })
	a.iks = len(iks)
	for i := range a.slots {
		slot := object{"name": named("slot", i), "parent": named("bone", a.IntN(a.bones)), "displayIndex": a.IntN(5) - 1, "color": a.color()}
		if a.version == "5.6" {
			slot["alpha"], slot["zIndex"] = a.between(0.5, 1), a.IntN(3)
		}
		slots = append(slots, slot)
	}
	skins := []object{a.skin("", a.slots), a.skin("winter", winterSlots)}
	return object{
		"name": "outer", "bone": bones, "ik": append([]object{}, iks...), "slot": slots, "skin": skins,
		"animation": []object{a.animation("once", 1), a.animation("loop", 0), a.animation("thrice", 3)},
	}
}

func (a *author) skin(name string, slots int) object {
	var entries []object
	for slot := range slots {
		var displays []object
		for i := range 1 + a.IntN(3) {
			// Meshes may share a name, except with those that the other skin replaces.
			d := object{"name": fmt.Sprint(name, slot < winterSlots, i), "path": named("image", a.IntN(randomImages+1)), "transform": a.transform(true)}
			switch a.IntN(6) {
			case 0:
				d["type"], d["path"] = "armature", "inner"
			case 1:
				d["pivot"] = object{"x": a.between(0, 1), "y": a.between(0, 1)}
			case 2, 3:
				a.addMesh(d)
				d["path"] = named("image", a.IntN(randomImages))
				a.meshes = append(a.meshes, object{"skin": name, "slot": named("slot", slot), "name": d["name"]})
			}
			displays = append(displays, d)
		}
		entries = append(entries, object{"name": named("slot", slot), "display": displays})
	}
	return object{"name": name, "slot": entries}
}

func (a *author) addMesh(d object) {
	maps.Copy(d, object{"type": "mesh", "vertices": a.numbers(8, -50, 50), "uvs": a.numbers(8, 0, 1), "triangles": []int{0, 1, 2, 2, 3, 0}})
	if a.IntN(2) == 0 {
		return
	}
	matrix := func() []float64 {
		return []float64{a.between(0.7, 1.2), a.between(-0.5, 0.5), a.between(-0.5, 0.5), a.between(0.7, 1.2), a.between(-40, 40), a.between(-40, 40)}
	}
	bones := a.Perm(a.bones)[:3]
	var poses, weights []float64
	for _, bone := range bones {
		poses = append(append(poses, float64(bone)), matrix()...)
	}
	for range 4 {
		count := 1 + a.IntN(3)
		weights = append(weights, float64(count))
		for _, i := range a.Perm(3)[:count] {
			weights = append(weights, float64(bones[i]), a.between(0, 0.7))
		}
	}
	maps.Copy(d, object{"slotPose": matrix(), "bonePose": poses, "weights": weights})
}

// keys returns frames whose durations come to that of the animation.
func (a *author) keys(key func() object) (frames []object) {
	for left := a.frames; ; {
		frame := key()
		duration := min(left, a.IntN(9))
		frame["duration"] = duration
		switch a.IntN(7) {
		case 0:
			frame["tweenEasing"] = nil
		case 1:
			frame["tweenEasing"] = a.between(-1, 2)
		case 2:
			frame["curve"] = []float64{a.between(0, 1), a.between(-0.3, 1.3), a.between(0, 1), a.between(-0.3, 1.3)}
		case 3:
			frame["curve"] = []float64{0.1, 0.3, 0.2, 0.4, 0.3, a.between(0, 1), 0.4, 0.2, 0.5, 0.9, 0.6, a.between(0, 1), 0.7, 0.3, 0.9, 1}
		default:
			frame["tweenEasing"] = 0
		}
		frames = append(frames, frame)
		left -= max(1, duration)
		if left < 0 || a.IntN(8) == 0 || left == 0 && a.IntN(2) == 0 {
			return frames
		}
	}
}

// timeline sometimes gives a timeline its own start or pace.
func (a *author) timeline(members object) object {
	if a.IntN(8) == 0 && a.plays <= 1 {
		members["offset"] = a.between(0, 0.9)
	}
	if a.IntN(8) == 0 && a.plays <= 1 {
		members["scale"] = []float64{0.5, 0.25}[a.IntN(2)]
	}
	return members
}

func (a *author) animation(name string, plays int) object {
	a.frames, a.plays = 5+a.IntN(20), plays
	animation := object{"name": name, "duration": a.frames, "playTimes": plays, "scale": []float64{1, 1, 0.5, 1.5}[a.IntN(4)]}
	add := func(kind string, timeline object) {
		if list, _ := animation[kind].([]object); !a.sometimes() {
			animation[kind] = append(list, a.timeline(timeline))
		}
	}
	for i := range a.bones {
		a.boneTimelines(named("bone", i), add)
	}
	for i := range a.slots {
		a.slotTimelines(named("slot", i), add)
	}
	for _, mesh := range a.meshes {
		timeline := maps.Clone(mesh)
		timeline["frame"] = a.keys(func() object { return object{"offset": a.IntN(4), "vertices": a.numbers(a.IntN(6), -20, 20)} })
		add("ffd", timeline)
	}
	for i := range a.iks {
		// The runtime reads only those keys of a constraint that ease.
		if key := func(duration int) object {
			return object{"duration": duration, "tweenEasing": 0, "weight": a.between(0, 1), "bendPositive": a.IntN(2) == 0}
		}; plays == 0 {
			add("ik", object{"name": named("ik", i), "frame": []object{key(3), key(a.frames - 3)}})
		}
	}
	if a.version != "5.6" {
		animation["zOrder"] = object{"frame": a.keys(a.moves)}
	}
	return animation
}

func (a *author) moves() object {
	slots, places, moves := a.Perm(a.slots)[:a.IntN(4)], a.Perm(a.slots), []int{}
	slices.Sort(slots)
	for i, slot := range slots {
		moves = append(moves, slot, places[i]-slot)
	}
	return object{"zOrder": moves}
}

func (a *author) pair(low, high float64) func() object {
	return func() object { return object{"x": a.between(low, high), "y": a.between(low, high)} }
}

func (a *author) alpha() object { return object{"value": a.between(0, 1)} }

func (a *author) boneTimelines(name string, add func(string, object)) {
	turns := func() int { return []int{0, 0, 0, 0, 1, -1, 2, -2}[a.IntN(8)] }
	switch a.version {
	case "4.5":
		add("bone", object{"name": name, "frame": a.keys(func() object { return object{"transform": a.transform(false), "tweenRotate": turns()} })})
	case "5.5":
		add("bone", object{
			"name": name, "translateFrame": a.keys(a.pair(-30, 30)), "scaleFrame": a.keys(a.pair(0.7, 1.3)),
			"rotateFrame": a.keys(func() object {
				return object{"rotate": 45 * (a.IntN(9) - 4), "skew": a.between(-15, 15), "clockwise": turns()}
			}),
		})
	default:
		add("timeline", object{"name": name, "type": 11, "frame": a.keys(a.pair(-30, 30))})
		add("timeline", object{"name": name, "type": 12, "frame": a.keys(func() object { return object{"x": a.between(-400, 400), "y": a.between(-15, 15)} })})
		add("timeline", object{"name": name, "type": 13, "frame": a.keys(a.pair(0.7, 1.3))})
		add("timeline", object{"name": name, "type": 60, "frame": a.keys(a.alpha)})
	}
}

func (a *author) slotTimelines(name string, add func(string, object)) {
	shown := func() object { return object{"value": a.IntN(5) - 1} }
	colored := func() object { return object{"value": a.color()} }
	switch a.version {
	case "4.5":
		add("slot", object{"name": name, "frame": a.keys(func() object { return object{"displayIndex": a.IntN(5) - 1, "color": a.color()} })})
	case "5.5":
		add("slot", object{"name": name, "displayFrame": a.keys(shown), "colorFrame": a.keys(colored)})
	default:
		add("timeline", object{"name": name, "type": 20, "frame": a.keys(shown)})
		add("timeline", object{"name": name, "type": 21, "frame": a.keys(colored)})
		add("timeline", object{"name": name, "type": 24, "frame": a.keys(a.alpha)})
		add("timeline", object{"name": name, "type": 23, "frame": []object{{"duration": 3, "value": a.IntN(4)}, {"value": a.IntN(4)}}})
	}
}
