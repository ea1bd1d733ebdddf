package anim

import (
	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/posing"
)

// solver turns the poses of up to eight figures of a rig into the local matrices of their nodes.
// It holds the memory for that, and the jobs that point into it.
type solver struct {
	poses                          []float32 // one after another
	beneath, result, sample, zeros []float32 // for mixing
	alphas                         []float32 // by bone
	points                         []float32 // of one mesh
	vertices                       []affine.Vec

	rows      []posing.Row // the poses' motion, transposed
	constants map[float32]*posing.Row
	frames    []posing.Frame // the figure's, and then by bone
	locals    posing.Locals

	channels    []posing.Local
	steps       []func(posing.Kernel)
	pending     []posing.Product // that the next step is to compose
	compensated []posing.Product
	slots       []posing.Product
}

func (s *solver) pose(lane int) []float32        { return entriesOf(s.poses, lane, len(s.sample)) }
func (s *solver) frame(bone int32) *posing.Frame { return &s.frames[bone+1] }

func (s *solver) solve(k posing.Kernel) {
	k.Transpose(s.rows, s.poses, len(s.sample))
	k.Locals(s.channels)
	for _, step := range s.steps {
		step(k)
	}
	k.Compensate(s.compensated)
	k.Compose(s.slots)
}

func newSolver(r *Rig) *solver {
	newPose := func() []float32 { return make([]float32, len(r.rest)) }
	s := &solver{
		poses:   make([]float32, posing.Lanes*len(r.rest)),
		beneath: newPose(), result: newPose(), sample: newPose(), zeros: newPose(), alphas: make([]float32, len(r.bones)),
		rows: make([]posing.Row, r.motionEnd), constants: map[float32]*posing.Row{},
		frames: make([]posing.Frame, 1+len(r.bones)), locals: posing.NewLocals(r.posedParts()),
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
	for number := range int32(len(r.bones)) {
		b, frame, local := &r.bones[number], s.frame(number), &s.locals.Parts[r.bonePart(number)]
		if b.loose {
			s.addStep(func(posing.Kernel) { *local = frame.Matrices })
		} else if b.solved() {
			s.compensated = append(s.compensated, posing.Product{World: &frame.Matrices, Parent: &s.frame(b.parent).Matrices, Local: local})
		}
	}
	s.flush()
	images := make([]posing.Matrices, len(r.slots))
	for i := range r.slots {
		bone, local := r.slots[i].placement(r.slots[i].shownAtRest)
		images[i].Fill(local)
		s.slots = append(s.slots, posing.Product{World: &s.locals.Parts[i], Parent: &s.frame(bone).Matrices, Local: &images[i]})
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
	frame, parent, local, c := s.frame(number), s.frame(b.parent), &s.locals.Parts[r.bonePart(number)], &b.channels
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
		scaleX, product := s.row(above.channels[boneScaleX]), above.parent != none && above.ignores&IgnoreScale == 0
		s.addStep(func(k posing.Kernel) { k.PlaceUnturned(frame, parent, scaleX, product, local) })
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
