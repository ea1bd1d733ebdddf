package dragonbones_test

import (
	"fmt"
	"image"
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
	textures := map[uint32]image.Image{} // Each batch names its picture by such a number.
	for _, atlas := range file.Atlases() {
		textures[atlas.Texture], err = atlas.Picture()
		if err != nil {
			log.Fatal(err)
		}
	}
	rig, err := file.Rig("")
	if err != nil {
		log.Fatal(err)
	}

	g := scenegraph.New()
	scene := render.NewScene(g)
	animator := anim.NewAnimator(g, scene)
	hero := animator.Spawn(rig, g.Root())
	if err := animator.Play(hero, "walk", 0); err != nil {
		log.Fatal(err)
	}
	animator.Advance(0.5)
	fmt.Printf("the foot is at %.0f\n", g.WorldPosition(animator.Bone(hero, "foot-front")))

	var mesh render.Mesh
	scene.Quads(&mesh, render.NewCamera(800, 600))
	fmt.Println("it is drawn from a picture of", textures[mesh.Batches[0].Texture].Bounds().Size())
	// Output:
	// the foot is at {-29 -14}
	// it is drawn from a picture of (384,256)
}
