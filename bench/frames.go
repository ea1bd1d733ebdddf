package bench

import (
	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/lab/shapes"
)

// Contender is one engine, set up to play one kind of frame again and again.
type Contender struct {
	Frame func()
	World func(node int) affine.Matrix // by index in the scene
}

// Phases is the number of frames after which a [Motion] repeats.
const Phases = 16

// Motion holds a new position and rotation for every node in every frame, so
// that a timed frame does not compute them. In frame f, node i takes those at
// i + f%Phases.
type Motion struct {
	Positions []affine.Vec
	Rotations []float32
}

// NewMotion returns a seeded motion for n nodes.
func NewMotion(n int) Motion {
	var m Motion
	for _, pose := range shapes.SingleChain.Scene(n + Phases).Poses {
		m.Positions, m.Rotations = append(m.Positions, pose.Position), append(m.Rotations, pose.Rotation)
	}
	return m
}

// play returns a frame that hands each phase of the motion to apply in turn.
func (m Motion) play(apply func(positions []affine.Vec, rotations []float32)) func() {
	n, phase := len(m.Positions)-Phases, 0
	return func() {
		apply(m.Positions[phase:phase+n], m.Rotations[phase:phase+n])
		phase = (phase + 1) % Phases
	}
}

// EngineAnimating gives every node a new position and rotation by single setters.
func EngineAnimating(scene shapes.Scene, motion Motion) Contender {
	g, nodes := scene.BuildPosed()
	return Contender{
		Frame: motion.play(func(positions []affine.Vec, rotations []float32) {
			for i, n := range nodes {
				g.SetPosition(n, positions[i])
				g.SetRotation(n, rotations[i])
			}
			g.Update()
		}),
		World: func(i int) affine.Matrix { return g.World(nodes[i]) },
	}
}

// EngineAnimatingInBulk is [EngineAnimating] by the bulk calls.
func EngineAnimatingInBulk(scene shapes.Scene, motion Motion) Contender {
	g, nodes := scene.BuildPosed()
	return Contender{
		Frame: motion.play(func(positions []affine.Vec, rotations []float32) {
			g.SetPositions(nodes, positions)
			g.SetRotations(nodes, rotations)
			g.Update()
		}),
		World: func(i int) affine.Matrix { return g.World(nodes[i]) },
	}
}

// PointerAnimating is [EngineAnimating] on an empty pointer tree.
func PointerAnimating(tree *Pointer, scene shapes.Scene, motion Motion) Contender {
	nodes := tree.Load(scene)
	return Contender{
		Frame: motion.play(func(positions []affine.Vec, rotations []float32) {
			for i, n := range nodes {
				tree.SetPosition(n, positions[i])
				tree.SetRotation(n, rotations[i])
			}
			tree.Update()
		}),
		World: func(i int) affine.Matrix { return nodes[i].world },
	}
}

// EngineMoving gives the workload's moving nodes a new position.
func EngineMoving(w shapes.Workload) Contender {
	g, nodes := w.BuildPosed()
	return Contender{
		Frame: w.Play(g, nodes).Frame,
		World: func(i int) affine.Matrix { return g.World(nodes[i]) },
	}
}

// PointerMoving is [EngineMoving] on an empty pointer tree.
func PointerMoving(tree *Pointer, w shapes.Workload) Contender {
	nodes := tree.Load(w.Scene)
	script, frame := shapes.NewScript(w.Moves, nodes), 0
	return Contender{
		Frame: func() {
			position := shapes.Position(frame)
			for _, n := range script.Next() {
				tree.SetPosition(n, position)
			}
			frame++
			tree.Update()
		},
		World: func(i int) affine.Matrix { return nodes[i].world },
	}
}
