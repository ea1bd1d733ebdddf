package anim

import (
	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/posing"
)

// solver turns the poses of up to eight figures of a rig into the matrices of their bones and
// slots. It holds the memory for that, and the jobs that point into it.
type solver struct {
	rig   *Rig
	poses []float32 // one after another, each followed by as many zeros
	// segments has the lanes' own poses, or where a table has all that matters of one.
	segments posing.Segments

	rows      []posing.Row // the poses' motion, transposed
	constants map[float32]*posing.Row
	frames    []posing.Frame    // the figure's, and then by bone
	locals    []posing.Matrices // by bone
	slots     []posing.Matrices // in the figure's space, for the images at rest

	channels    []posing.Local
	steps       []func(posing.Kernel)
	pending     []posing.Product // that the next step is to compose
	compensated []posing.Product
	images      []posing.Product

	loose, steered []bool // by bone, of one lane
}

func (s *solver) pose(lane int) []float32 { return entriesOf(s.poses, 2*lane, s.segments.Width) }

// usePose has solve take a lane's channels from its pose.
func (s *solver) usePose(lane int) { s.segments.Set(lane, s.poses, 2*lane*s.segments.Width, 0) }

func (s *solver) frame(bone int32) *posing.Frame { return &s.frames[bone+1] }

// solve sets the frames and the slots. The locals of solved bones are left to compensate.
func (s *solver) solve(k posing.Kernel) {
	k.SampleRows(s.rows, &s.segments)
	k.Locals(s.channels)
	for _, step := range s.steps {
		step(k)
	}
	k.Compose(s.images)
}

// compensate finds the locals that put the solved bones in their frames.
func (s *solver) compensate(k posing.Kernel) { k.Compensate(s.compensated) }

// loosen finds the bones of a lane that must hang from the figure, because no local matrix under
// their parents would put them in their places. Their locals become their frames.
func (s *solver) loosen(lane int) {
	for _, number := range s.rig.solved {
		b := &s.rig.bones[number]
		s.loose[number] = b.apart || nearlyFlat(s.frame(b.parent).Get(lane))
		if s.loose[number] {
			s.locals[number].Set(lane, s.frame(number).Get(lane))
		}
	}
}

// nearlyFlat reports whether going through m's inverse would cost a hundredth of a pixel or so.
func nearlyFlat(m affine.Matrix) bool {
	x, y := affine.Vec{X: m.A, Y: m.B}, affine.Vec{X: m.C, Y: m.D}
	area := max(x.Cross(y), y.Cross(x))
	return !(area > 1e-12 && area > 2e-3*(x.Dot(x)+y.Dot(y)))
}

// place puts a slot where an image of it lies.
func (s *solver) place(lane int, slot, shown int32) {
	bone, local := s.rig.slots[slot].placement(shown)
	s.slots[slot].SetProduct(lane, &s.frame(bone).Matrices, local)
}

func newSolver(r *Rig) *solver {
	s := &solver{
		rig: r, poses: make([]float32, 2*posing.Lanes*len(r.rest)), rows: make([]posing.Row, r.motionEnd), constants: map[float32]*posing.Row{},
		frames: make([]posing.Frame, 1+len(r.bones)), locals: make([]posing.Matrices, len(r.bones)), slots: make([]posing.Matrices, len(r.slots)),
		loose: make([]bool, len(r.bones)), steered: make([]bool, len(r.bones)),
	}
	s.segments.Width = len(r.rest)
	for lane := range posing.Lanes {
		s.usePose(lane)
	}
	s.frame(none).Fill(affine.Identity())
	s.frame(none).Heading.X = posing.Filled(1)
	for _, task := range r.tasks {
		if int(task) < len(r.bones) {
			s.addBone(r, task)
		} else {
			s.addConstraint(r, &r.constraints[int(task)-len(r.bones)])
		}
	}
	s.flush()
	for number := range int32(len(r.bones)) {
		if b := &r.bones[number]; b.solved() {
			s.compensated = append(s.compensated, posing.Product{World: &s.frame(number).Matrices, Parent: &s.frame(b.parent).Matrices, Local: &s.locals[number]})
		}
	}
	images := make([]posing.Matrices, len(r.slots))
	for i := range r.slots {
		bone, local := r.slots[i].placement(r.slots[i].shownAtRest)
		images[i].Fill(*local)
		s.images = append(s.images, posing.Product{World: &s.slots[i], Parent: &s.frame(bone).Matrices, Local: &images[i]})
	}
	s.constants = nil
	return s
}

func (s *solver) row(c channel) *posing.Row {
	if c.at != none {
		return &s.rows[c.at]
	}
	if s.constants[c.rest] == nil {
		s.constants[c.rest] = new(posing.Filled(c.rest))
	}
	return s.constants[c.rest]
}

func (s *solver) flush() {
	if jobs := s.pending; jobs != nil {
		s.steps, s.pending = append(s.steps, func(k posing.Kernel) { k.Compose(jobs) }), nil
	}
}

func (s *solver) addStep(step func(posing.Kernel)) {
	s.flush()
	s.steps = append(s.steps, step)
}

func (s *solver) addBone(r *Rig, number int32) {
	b := &r.bones[number]
	frame, parent, local, c := s.frame(number), s.frame(b.parent), &s.locals[number], &b.channels
	job := posing.Local{
		X: s.row(c[boneX]), Y: s.row(c[boneY]), Rotation: s.row(c[boneRotation]),
		ScaleX: s.row(c[boneScaleX]), ScaleY: s.row(c[boneScaleY]), Matrix: local,
	}
	if c[boneSkew].varies() || c[boneSkew].rest != 0 {
		job.Skew = s.row(c[boneSkew])
	}
	switch {
	case b.ignores&IgnoreScale != 0 || b.parent == none && b.headed:
		job.Heading = new(posing.Directions)
		unscaled := &posing.Unscaled{Bone: frame, Parent: parent, Turner: parent, Local: local, Heading: job.Heading, Mirror: sideOf(b.ignores&IgnoreMirror == 0)}
		if b.ignores&IgnoreRotation != 0 {
			unscaled.Turner = s.frame(none)
		}
		s.addStep(func(k posing.Kernel) { k.PlaceUnscaled(unscaled) })
	case b.ignores&IgnoreRotation != 0:
		above := &r.bones[b.parent]
		unturned := &posing.Unturned{
			Bone: frame, Parent: parent, ParentScaleX: s.row(above.channels[boneScaleX]), Local: local,
			Product: above.parent != none && above.ignores&IgnoreScale == 0,
		}
		s.addStep(func(k posing.Kernel) { k.PlaceUnturned(unturned) })
	default:
		s.pending = append(s.pending, posing.Product{World: &frame.Matrices, Parent: &parent.Matrices, Local: local})
	}
	if b.headed && job.Heading == nil {
		s.addStep(func(k posing.Kernel) { k.Face(frame) })
	}
	if b.ignores&IgnorePosition != 0 {
		s.addStep(func(posing.Kernel) { frame.TX, frame.TY = local.TX, local.TY })
	}
	s.channels = append(s.channels, job)
}

func (s *solver) addConstraint(r *Rig, c *constraint) {
	job := &posing.Constraint{
		Upper: s.frame(c.upper), Target: s.frame(c.target), Above: s.frame(r.bones[c.upper].parent),
		Slack: s.row(c.channels[constraintSlack]), Bend: s.row(c.channels[constraintBend]),
	}
	if c.lower != none {
		job.Lower, job.Length = s.frame(c.lower), r.bones[c.lower].length
	}
	s.addStep(func(k posing.Kernel) { k.Constrain(job) })
}
