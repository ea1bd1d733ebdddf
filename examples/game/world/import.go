package world

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/downhill/downhill/anim"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
)

// HeroOf makes a hero of any rig. It guesses the clips and the hand by their names, and
// measures the figure to find its size and its feet.
func HeroOf(rig *anim.Rig) (Hero, error) {
	clips := rig.Clips()
	if len(clips) == 0 {
		return Hero{}, fmt.Errorf("the armature %q has no animation", rig.Name())
	}
	hero := Hero{Rig: rig, Idle: cmp.Or(named(clips, "idle", "stand"), clips[0]), Hand: named(rig.Bones(), "hand", "weapon")}
	hero.Walk = cmp.Or(named(clips, "walk", "run", "move"), hero.Idle)

	g := scenegraph.New()
	scene := render.NewScene(g)
	animator := anim.NewAnimator(g, scene)
	figure := animator.Spawn(rig, g.Root())
	must(animator.Play(figure, hero.Idle, 0))
	box, ok := scene.ShownBounds(figure)
	if !ok || box.Size().Y <= 0 {
		return Hero{}, fmt.Errorf("the armature %q shows nothing in %q", rig.Name(), hero.Idle)
	}
	hero.Scale, hero.Feet = heroHeight/box.Size().Y, vec(box.Center().X, box.Max.Y)
	return hero, nil
}

// named returns the first name that holds one of the words, or "".
func named(names []string, words ...string) string {
	for _, word := range words {
		for _, name := range names {
			if strings.Contains(strings.ToLower(name), word) {
				return name
			}
		}
	}
	return ""
}
