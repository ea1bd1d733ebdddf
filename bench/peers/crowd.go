package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/anim"
	"github.com/downhill/downhill/dragonbones"
	"github.com/downhill/downhill/internal/lab/pose"
	"github.com/downhill/downhill/internal/lab/stopwatch"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
)

// usualRigs are a plain figure, one with inverse kinematics, and one with deformed meshes.
var usualRigs = []string{
	"../shared/cases/rigs/dragon/Dragon_ske.json",
	"../shared/cases/rigs/mecha-1406/mecha_1406_ske.json",
	"../shared/cases/rigs/ubbie-4.5/ubbie.json",
}

const crowdStep = 1.0 / 60

// cast describes a crowd to both runtimes.
type cast struct {
	Skeleton                  json.RawMessage
	Atlases                   []json.RawMessage
	Armature, Skin, Animation string
	Loop                      bool // whatever the animation says
	Figures                   []member
}

type member struct {
	Position affine.Vec
	Start    float32 // seconds
}

// crowd is a cast in downhill.
type crowd struct {
	cast
	*pose.Stage
	file  *dragonbones.File
	nodes []scenegraph.Node
	mesh  render.Mesh
}

// peerTimes are the two parts of a frame in PixiJS, in nanoseconds.
type peerTimes struct{ Runtime, Transforms float64 }

func runCrowds(out io.Writer, dir string, size int, paths []string) error {
	if size < 1 || size > 100_000 {
		return fmt.Errorf("-figures is %d, and must be from 1 to 100000", size)
	}
	fmt.Fprintf(out, "%d figures, each at its own time, kernel %s. Median frames, and how many times longer than downhill's.\n\n", size, scenegraph.Kernel())
	const row = "| %-20s | %5s | %8s | %20s | %24s |\n"
	fmt.Fprintf(out, row, "figure", "bones", "downhill", "DragonBones runtime", "with PixiJS's transforms")
	fmt.Fprintln(out, "|----------------------|------:|---------:|---------------------:|-------------------------:|")
	for _, path := range paths {
		c, err := walkers(path, size)
		if err != nil {
			return err
		}
		ours, theirs, err := c.race(dir)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		against := func(ns float64) string { return fmt.Sprintf("%s %6.1f×", stopwatch.Format(ns), ns/ours) }
		fmt.Fprintf(out, row, filepath.Base(filepath.Dir(path)), fmt.Sprint(len(c.Animator.Rig(c.nodes[0]).Bones())),
			stopwatch.Format(ours), against(theirs.Runtime), against(theirs.Runtime+theirs.Transforms))
	}
	return nil
}

// walkers returns a crowd of a file's main figure that walks, or else plays its default animation.
func walkers(path string, size int) (*crowd, error) {
	file, c, err := readCast(path)
	if err != nil {
		return nil, err
	}
	armature, _ := file.Armature("")
	c.Armature, c.Loop = armature.Name, true
	var duration float32
	for _, a := range armature.Animations {
		if a.Name == "walk" || a.Name == armature.DefaultAnimation && c.Animation == "" {
			c.Animation, duration = a.Name, a.Duration
		}
	}
	for i := range size {
		// Neighbours are far apart in time, as in a game.
		share := (float32(i*389%1000) + 0.37) / 1000
		c.Figures = append(c.Figures, member{affine.Vec{X: float32(i % 40 * 100), Y: float32(i / 40 * 100)}, share * duration})
	}
	return newCrowd(file, c)
}

// readCast returns a cast that has only its files.
func readCast(path string) (*dragonbones.File, cast, error) {
	file, err := dragonbones.LoadFile(path)
	if err != nil {
		return nil, cast{}, err
	}
	read := func(path string) json.RawMessage {
		text, readErr := os.ReadFile(path)
		text, _, decodeErr := transform.Bytes(unicode.BOMOverride(transform.Nop), text)
		err = errors.Join(err, readErr, decodeErr)
		return text
	}
	c := cast{Skeleton: read(path), Atlases: []json.RawMessage{}}
	for _, atlas := range file.Atlases() {
		if atlas.Path != path {
			c.Atlases = append(c.Atlases, read(atlas.Path))
		}
	}
	return file, c, err
}

func newCrowd(file *dragonbones.File, c cast) (*crowd, error) {
	rig, err := file.RigWithSkin(c.Armature, c.Skin)
	if err != nil {
		return nil, err
	}
	made := &crowd{cast: c, Stage: pose.NewStage(file), file: file}
	for _, m := range c.Figures {
		figure := made.Animator.Spawn(rig, made.Graph.Root())
		made.Graph.SetPosition(figure, m.Position)
		if err := made.Animator.Layer(figure, 0).Play(c.Animation, anim.Playback{Loop: c.Loop}); err != nil {
			return nil, err
		}
		made.Animator.Seek(figure, m.Start)
		made.nodes = append(made.nodes, figure)
	}
	return made, nil
}

// frame goes on to vertices, which the peer is spared, because a figure is posed only when it is seen.
func (c *crowd) frame() {
	c.Animator.Advance(crowdStep)
	camera := render.NewCamera(1920, 1080)
	camera.Zoom = 0.002
	c.Scene.Quads(&c.mesh, camera)
}

func runPeer(p *pixi, frames int) peerTimes {
	return call[peerTimes](p, "run", struct {
		Frames int
		Step   float64
	}{frames, crowdStep})
}

// check loads the crowd into the peer, plays some frames in both, and compares every bone, corner, vertex and colour.
func (c *crowd) check(p *pixi, frames int) error {
	call[int](p, "load", c.cast)
	for range frames {
		runPeer(p, 1)
		c.frame()
	}
	theirs := call[[]pose.Pose](p, "poses", 0)
	if p.err != nil {
		return p.err
	}
	if len(theirs) != len(c.nodes) {
		return fmt.Errorf("the peer has %d figures of %d", len(theirs), len(c.nodes))
	}
	for i, want := range theirs {
		if err := c.Read(c.nodes[i]).Compare(want); err != nil {
			return fmt.Errorf("figure %d, from %g s into %q, differs from the peer's: %w", i, c.Figures[i].Start, c.Animation, err)
		}
	}
	return nil
}

// race checks the crowd, and returns its median frames in nanoseconds. The peer gets a process of
// its own, so that Node compiles it for this rig alone.
func (c *crowd) race(dir string) (ours float64, theirs peerTimes, err error) {
	const checked, warmUp, perTurn, rounds = 7, 30, 3, 9
	p, err := startInstalled(dir, "rigs.js")
	if err != nil {
		return 0, theirs, err
	}
	defer func() { err = errors.Join(err, p.close()) }()
	if err := c.check(p, checked); err != nil {
		return 0, theirs, err
	}
	// The check has given every bone and slot a node.
	timed, err := newCrowd(c.file, c.cast)
	if err != nil {
		return 0, theirs, err
	}
	runPeer(p, warmUp)
	runtime.GC()
	race := stopwatch.NewRace(30*time.Millisecond, timed.frame)
	var runtimes, transforms []float64
	for range rounds {
		race.Round()
		runPeer(p, 1)
		times := runPeer(p, perTurn)
		runtimes, transforms = append(runtimes, times.Runtime), append(transforms, times.Transforms)
	}
	return race.Medians(rounds)[0], peerTimes{stopwatch.Quantile(runtimes, 0.5), stopwatch.Quantile(transforms, 0.5)}, p.err
}
