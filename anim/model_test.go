package anim_test

import (
	"math"
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/anim"
)

// The model poses a rig from its description, in float64 and with angles, track by track.

type matrix struct{ a, b, c, d, x, y float64 }

var identity = matrix{a: 1, d: 1}

func matrixOf(m affine.Matrix) matrix {
	return matrix{float64(m.A), float64(m.B), float64(m.C), float64(m.D), float64(m.TX), float64(m.TY)}
}

func (m matrix) mul(n matrix) matrix {
	x, y := m.apply(n.x, n.y)
	return matrix{m.a*n.a + m.c*n.b, m.b*n.a + m.d*n.b, m.a*n.c + m.c*n.d, m.b*n.c + m.d*n.d, x, y}
}

func (m matrix) apply(x, y float64) (float64, float64) {
	return m.a*x + m.c*y + m.x, m.b*x + m.d*y + m.y
}
func (m matrix) angle() float64     { return math.Atan2(m.b, m.a) }
func (m matrix) mirrors() bool      { return m.a*m.d < m.b*m.c }
func (m matrix) numbers() []float64 { return []float64{m.a, m.b, m.c, m.d, m.x, m.y} }

func (m matrix) turned(angle float64) matrix {
	turned := transform(angle, 0, 1, 1).mul(m)
	turned.x, turned.y = m.x, m.y
	return turned
}

func transform(rotation, skew, scaleX, scaleY float64) matrix {
	return matrix{scaleX * math.Cos(rotation), scaleX * math.Sin(rotation), -scaleY * math.Sin(rotation+skew), scaleY * math.Cos(rotation+skew), 0, 0}
}

func wrapped(angle float64) float64 { return math.Remainder(angle, 2*math.Pi) }

type subject struct {
	target   string
	property anim.Property
	image    int
}

// values is a pose. Offsets are an x and a y for each point.
type values map[subject][]float64

type modelPlay struct {
	clip       *anim.Clip // nil once stopped
	time, fade float64
	how        anim.Playback
	// These are how far each angle last had to turn, for the fade and for the weight.
	fadeWays, weightWays map[subject]float64
}

type model struct {
	data    *anim.RigData
	layers  [anim.Layers][]modelPlay
	weights [anim.Layers]float64

	pose   values
	frames map[string]matrix
	// touchy says that rounding could decide the answer, as for a limb that is just stretched.
	touchy bool
	// lost says that it has decided the way round of an angle, which stays.
	lost bool
}

func newModel(data *anim.RigData) *model {
	return &model{data: data, weights: [...]float64{1, 1, 1, 1}}
}

func floats(numbers ...float32) (wide []float64) {
	for _, x := range numbers {
		wide = append(wide, float64(x))
	}
	return wide
}

func (m *model) rest() values {
	v := values{}
	for _, b := range m.data.Bones {
		v[subject{b.Name, anim.Position, 0}] = floats(b.Rest.Position.X, b.Rest.Position.Y)
		v[subject{b.Name, anim.Scale, 0}] = floats(b.Rest.Scale.X, b.Rest.Scale.Y)
		v[subject{b.Name, anim.Rotation, 0}], v[subject{b.Name, anim.Skew, 0}] = floats(b.Rest.Rotation), floats(b.Rest.Skew)
		v[subject{b.Name, anim.BoneAlpha, 0}] = floats(1)
	}
	for i, s := range m.data.Slots {
		v[subject{s.Name, anim.Alpha, 0}], v[subject{s.Name, anim.Tint, 0}] = floats(s.Color.Alpha), floats(s.Color.Tint.R, s.Color.Tint.G, s.Color.Tint.B)
		v[subject{s.Name, anim.Shown, 0}], v[subject{s.Name, anim.Order, 0}] = floats(float32(s.Shown)), floats(float32(i))
		for j, image := range s.Images {
			if image.Mesh != nil {
				v[subject{s.Name, anim.Deform, j}] = make([]float64, 2*offsetsOf(image.Mesh))
			}
		}
	}
	for _, c := range m.data.Constraints {
		v[subject{c.Name, anim.Slack, 0}], v[subject{c.Name, anim.Bend, 0}] = floats(c.Slack), floats(1)
		if c.BendNegative {
			v[subject{c.Name, anim.Bend, 0}] = floats(-1)
		}
	}
	return v
}

func offsetsOf(mesh *anim.Mesh) int { return max(len(mesh.UVs), len(slices.Concat(mesh.Weights...))) }

func keyValue(key anim.Key, i int, property anim.Property) float64 {
	switch {
	case property != anim.Deform:
		return float64(key.Value[i])
	case i/2 < len(key.Offsets):
		return floats(key.Offsets[i/2].X, key.Offsets[i/2].Y)[i%2]
	}
	return 0
}

func sampleTrack(t anim.Track, time float64, numbers int) (value []float64) {
	from, to, share := t.Keys[0], t.Keys[0], 0.0
	for i, key := range t.Keys {
		if float64(key.Time) > time {
			break
		}
		from, to, share = key, key, 0
		if i+1 < len(t.Keys) && float64(t.Keys[i+1].Time) > time {
			to = t.Keys[i+1]
			share = float64(key.Ease.At(float32((time - float64(key.Time)) / float64(to.Time-key.Time))))
		}
	}
	if t.Property == anim.Shown || t.Property == anim.Order || t.Property == anim.Bend {
		share = 0
	}
	for i := range numbers {
		value = append(value, keyValue(from, i, t.Property)*(1-share)+keyValue(to, i, t.Property)*share)
	}
	return value
}

// mixed turns an angle the way that is nearest to the last one in ways, unless that is nil.
func (m *model) mixed(what subject, from, to []float64, weight float64, ways map[subject]float64) (value []float64) {
	if what.property == anim.Shown || what.property == anim.Order {
		weight = math.Round(weight)
	}
	for i := range from {
		way := to[i] - from[i]
		if ways != nil && (what.property == anim.Rotation || what.property == anim.Skew) {
			change := wrapped(way - ways[what])
			// Only an additive layer takes a narrow angle so far, and it then goes straight.
			m.lost = m.lost || math.Abs(change) > math.Pi-1e-3 || math.Abs(way-ways[what]) > math.Pi && m.narrow(what)
			ways[what] += change
			way = ways[what]
		}
		value = append(value, from[i]+way*weight)
	}
	return value
}

func (m *model) narrow(what subject) bool {
	all := m.rest()[what]
	for _, clip := range m.data.Clips {
		for _, t := range clip.Tracks {
			for i := 0; t.Target == what.target && t.Property == what.property && i < len(t.Keys); i++ {
				all = append(all, float64(t.Keys[i].Value[0]))
			}
		}
	}
	return slices.Max(all)-slices.Min(all) < math.Pi
}

func (m *model) bone(name string) anim.Bone {
	return m.data.Bones[slices.IndexFunc(m.data.Bones, func(b anim.Bone) bool { return b.Name == name })]
}

func (m *model) masked(target string, tops []string) bool {
	for _, s := range m.data.Slots {
		if s.Name == target {
			target = s.Bone
		}
	}
	for _, c := range m.data.Constraints {
		if c.Name == target {
			target = c.Bone
		}
	}
	for ; target != "" && !slices.Contains(tops, target); target = m.bone(target).Parent {
		continue
	}
	return tops != nil && target == ""
}

func (m *model) over(what subject, beneath, rest []float64, p modelPlay, layer int) []float64 {
	for i := 0; p.clip != nil && i < len(p.clip.Tracks); i++ {
		t := p.clip.Tracks[i]
		if what != (subject{t.Target, t.Property, t.Image}) || m.masked(t.Target, p.how.Bones) {
			continue
		}
		value := sampleTrack(t, p.clipTime(), len(rest))
		if p.how.Additive && t.Property != anim.Shown && t.Property != anim.Order {
			for j := range value {
				value[j] += beneath[j] - rest[j]
			}
		}
		if weight := m.weights[layer]; p.how.Additive || weight == 0 || weight == 1 {
			clear(p.weightWays)
			return m.mixed(what, beneath, value, weight, nil)
		}
		return m.mixed(what, beneath, value, m.weights[layer], p.weightWays)
	}
	return beneath
}

func (p modelPlay) laps() float64 {
	switch {
	case p.how.Once:
		return 1
	case p.how.Loop || p.clip.Loop:
		return math.Inf(1)
	}
	return float64(max(p.clip.Times, 1))
}

func (p modelPlay) clipTime() float64 {
	duration := float64(p.clip.Duration)
	if p.time >= p.laps()*duration {
		return duration
	}
	return p.time - duration*math.Floor(p.time/duration)
}

func (p *modelPlay) seek(time float64) {
	p.time = time
	if !math.IsInf(p.laps(), 1) {
		p.time = min(max(time, 0), p.laps()*float64(p.clip.Duration))
	}
}

func (m *model) play(layer int, clip *anim.Clip, how anim.Playback) {
	p := modelPlay{clip: clip, how: how, fadeWays: map[subject]float64{}, weightWays: map[subject]float64{}}
	if clip != nil {
		p.seek(float64(how.Start))
	}
	m.layers[layer] = append(m.layers[layer], p)
	m.advance(0)
}

func (m *model) advance(dt float64) {
	for layer, plays := range m.layers {
		for i := range plays {
			p := &plays[i]
			if p.clip != nil {
				p.seek(p.time + dt)
			}
			p.fade = min(1, p.fade+math.Abs(dt)/float64(p.how.Fade))
			if p.how.Fade == 0 || p.fade == 1 {
				p.fade, m.layers[layer] = 1, plays[i:]
			}
		}
	}
}

func (m *model) solve() {
	m.pose, m.frames, m.touchy = m.rest(), map[string]matrix{"": identity}, false
	for what, rest := range m.rest() {
		for layer, plays := range m.layers {
			beneath := m.pose[what]
			for _, p := range plays {
				if result := m.over(what, beneath, rest, p, layer); p.fade == 1 {
					m.pose[what] = result
				} else {
					m.pose[what] = m.mixed(what, m.pose[what], result, p.fade, p.fadeWays)
				}
			}
		}
	}
}

func (m *model) value(target string, property anim.Property) []float64 {
	return m.pose[subject{target, property, 0}]
}

func (m *model) placed(b anim.Bone, parent matrix) (world matrix) {
	at, scale := m.value(b.Name, anim.Position), m.value(b.Name, anim.Scale)
	rotation, skew := m.value(b.Name, anim.Rotation)[0], m.value(b.Name, anim.Skew)[0]
	m.touchy = m.touchy || min(math.Abs(scale[0]), math.Abs(scale[1]), math.Abs(math.Cos(skew))) < 0.2
	switch ignores := b.Ignores & (anim.IgnoreRotation | anim.IgnoreScale); {
	case b.Parent == "" || ignores == 0:
		world = parent.mul(transform(rotation, skew, scale[0], scale[1]))
	case ignores == anim.IgnoreRotation:
		above := m.bone(b.Parent)
		if m.value(b.Parent, anim.Scale)[0] < 0 && (above.Parent == "" || above.Ignores&anim.IgnoreScale != 0 || parent.a < 0) {
			rotation += math.Pi
		}
		world = parent.mul(transform(rotation-parent.angle(), skew, scale[0], scale[1]))
	case ignores == anim.IgnoreScale:
		if parent.mirrors() {
			rotation = -rotation
			if b.Ignores&anim.IgnoreMirror == 0 {
				skew += math.Pi
			}
		}
		rotation += parent.angle()
		fallthrough
	default:
		world = transform(rotation, skew, scale[0], scale[1])
	}
	world.x, world.y = parent.apply(at[0], at[1])
	if b.Ignores&anim.IgnorePosition != 0 {
		world.x, world.y = at[0], at[1]
	}
	return world
}

// frame returns where a bone is in the figure. No bone is in more than one constraint.
func (m *model) frame(name string) matrix {
	if world, ok := m.frames[name]; ok {
		return world
	}
	b := m.bone(name)
	above := m.frame(b.Parent)
	if world, ok := m.frames[name]; ok {
		return world
	}
	world := m.placed(b, above)
	for _, c := range m.data.Constraints {
		weight := min(max(1-m.value(c.Name, anim.Slack)[0], 0), 1)
		if !c.TwoBones && c.Bone == name {
			world = world.turned(weight * m.turn(m.bearing(world, m.frame(c.Target))-world.angle()))
		} else if c.TwoBones && m.bone(c.Bone).Parent == name {
			world, m.frames[c.Bone] = m.reach(c, above, world, weight)
		}
	}
	m.frames[name] = world
	return world
}

func (m *model) bearing(from, to matrix) float64 {
	m.touchy = m.touchy || math.Hypot(to.y-from.y, to.x-from.x) < 3
	return math.Atan2(to.y-from.y, to.x-from.x)
}

func (m *model) turn(angle float64) float64 {
	m.touchy = m.touchy || math.Abs(wrapped(angle)) > math.Pi-1e-2
	return wrapped(angle)
}

func (m *model) reach(c anim.Constraint, above, upper matrix, weight float64) (matrix, matrix) {
	lower, target := m.placed(m.bone(c.Bone), upper), m.frame(c.Target)
	first, second := math.Hypot(lower.x-upper.x, lower.y-upper.y), float64(m.bone(c.Bone).Length)*math.Hypot(lower.a, lower.b)
	way := math.Hypot(target.x-upper.x, target.y-upper.y)
	cos, bend := (first*first+way*way-second*second)/(2*first*way), m.value(c.Name, anim.Bend)[0]
	m.touchy = m.touchy || math.Abs(math.Abs(cos)-1) < 1e-2 || math.Abs(bend) < 1e-3
	opening := math.Acos(min(max(cos, -1), 1))
	if bend > 0 != above.mirrors() {
		opening = -opening
	}
	arm := m.bearing(upper, lower)
	turn := m.turn(m.bearing(upper, target) + opening - arm)
	lower.x, lower.y = upper.x+first*math.Cos(arm+weight*turn), upper.y+first*math.Sin(arm+weight*turn)
	return upper.turned(weight * turn), lower.turned(weight * (turn + m.turn(m.bearing(lower, target)-turn-lower.angle())))
}

func (m *model) alpha(s anim.Slot) float64 {
	alpha := m.value(s.Name, anim.Alpha)[0]
	for bone := s.Bone; bone != ""; bone = m.bone(bone).Parent {
		alpha *= m.value(bone, anim.BoneAlpha)[0]
	}
	return alpha
}

// points returns the x and y of each vertex of a slot's mesh, in the figure's space.
func (m *model) points(s anim.Slot, shown int) (points []float64) {
	image, offsets := s.Images[shown], m.pose[subject{s.Name, anim.Deform, shown}]
	next := func(frame matrix, p affine.Vec) (x, y float64) {
		x, y = frame.apply(float64(p.X)+offsets[0], float64(p.Y)+offsets[1])
		offsets = offsets[2:]
		return x, y
	}
	for _, p := range image.Mesh.Points {
		x, y := next(m.frame(s.Bone).mul(matrixOf(image.Transform)), p)
		points = append(points, x, y)
	}
	for _, weights := range image.Mesh.Weights {
		var sumX, sumY float64
		for _, w := range weights {
			x, y := next(m.frame(w.Bone), w.Point)
			sumX, sumY = sumX+x*float64(w.Weight), sumY+y*float64(w.Weight)
		}
		points = append(points, sumX, sumY)
	}
	return points
}
