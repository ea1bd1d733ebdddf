package dragonbones_test

import (
	"fmt"
	"log"

	"github.com/downhill/downhill/anim"
	"github.com/downhill/downhill/dragonbones"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
)

func Example() {
	file, err := dragonbones.LoadFile("../internal/lab/sample/rambler/rambler_ske.json")
	if err != nil {
		log.Fatal(err)
	}
	for _, warning := range file.Warnings() {
		log.Print(warning)
	}
	for _, atlas := range file.Atlases() {
		picture, err := atlas.Picture()
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println("texture", atlas.Texture, "is", picture.Bounds().Size()) // Give it to your renderer.
	}
	rig, err := file.Rig("")
	if err != nil {
		log.Fatal(err)
	}

	g := scenegraph.New()
	animator := anim.NewAnimator(g, render.NewScene(g))
	hero := animator.Spawn(rig, g.Root())
	if err := animator.Play(hero, "walk", 0); err != nil {
		log.Fatal(err)
	}
	animator.Advance(0.5)
	fmt.Printf("the foot is at %.0f\n", g.WorldPosition(animator.Bone(hero, "foot-front")))
	// Output:
	// texture 0 is (384,256)
	// the foot is at {-29 -14}
}
