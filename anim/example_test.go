package anim_test

import (
	"fmt"
	"log"
	"math"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/anim"
	"github.com/downhill/downhill/scenegraph"
)

func Example() {
	rig, err := anim.NewRig(anim.RigData{
		Name: "arm",
		Bones: []anim.Bone{
			{Name: "arm", Rest: anim.At(affine.Vec{})},
			{Name: "hand", Parent: "arm", Rest: anim.At(affine.Vec{X: 40})},
		},
		Slots: []anim.Slot{
			{Name: "sleeve", Bone: "arm", Images: []anim.Image{{Bounds: affine.Rect{Max: affine.Vec{X: 40, Y: 8}}}}},
		},
		Clips: []anim.Clip{{
			Name: "swing",
			Tracks: []anim.Track{{Target: "arm", Property: anim.Rotation, Keys: []anim.Key{
				{Time: 0, Ease: anim.InOut(anim.Sine)},
				{Time: 1, Value: [3]float32{math.Pi / 2}},
			}}},
			Events: []anim.Event{{Time: 0.4, Name: "hit"}},
		}},
	})
	if err != nil {
		log.Fatal(err)
	}

	g := scenegraph.New()
	animator := anim.NewAnimator(g, nil)
	knight := animator.Spawn(rig, g.Root())
	sword := g.Add(animator.Bone(knight, "hand"), affine.Translate(affine.Vec{X: 10}))
	if err := animator.Play(knight, "swing", 0); err != nil {
		log.Fatal(err)
	}
	for range 2 {
		animator.Advance(0.5)
		for _, event := range animator.Events() {
			fmt.Println(event.Name)
		}
		at := g.WorldPosition(sword)
		fmt.Printf("the sword is %.0f down\n", at.Y)
	}
	// Output:
	// hit
	// the sword is 35 down
	// the sword is 50 down
}

func ExampleAnimator_Aim() {
	g := scenegraph.New()
	thigh := g.Add(g.Root(), affine.Identity())
	shin := g.Add(thigh, affine.Translate(affine.Vec{X: 30}))
	pedal := g.Add(g.Root(), affine.Translate(affine.Vec{X: 30, Y: 40}))

	animator := anim.NewAnimator(g, nil)
	if err := animator.Aim(shin, pedal, anim.Aim{TwoBones: true, Length: 40}); err != nil {
		log.Fatal(err)
	}
	animator.Advance(0)
	fmt.Printf("%.0f\n", g.World(shin).Apply(affine.Vec{X: 40}))
	// Output: {30 40}
}

func ExampleSequence() {
	g := scenegraph.New()
	panel := g.Add(g.Root(), affine.Identity())

	animator := anim.NewAnimator(g, nil)
	animator.Start(anim.Sequence(
		anim.Together(
			anim.MoveTo(panel, affine.Vec{X: 100}, 1, anim.Out(anim.Quad)),
			anim.FadeTo(panel, 0.5, 1, anim.Ease{}),
		),
		anim.Signal(panel, "arrived"),
	))
	for range 2 {
		animator.Advance(0.5)
		fmt.Println(g.Position(panel).X, len(animator.Events()))
	}
	// Output:
	// 75 0
	// 100 1
}
