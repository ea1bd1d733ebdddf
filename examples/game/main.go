// Command game is a small top-down game on Ebitengine: a wizard on an island with thousands of
// walking mushrooms. Its keys are shown on the screen.
//
// This package is the window. The game itself is package world, and its pictures package art.
// To play it in a browser, run the command in the folder serve.
package main

import (
	"flag"
	"fmt"
	"log"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/downhill/downhill/dragonbones"
	"github.com/downhill/downhill/examples/game/art"
	"github.com/downhill/downhill/examples/game/world"
)

func main() {
	heroPath := flag.String("hero", "", "play the figure in this DragonBones `file`, such as hero_ske.json")
	enemies := flag.Int("enemies", 2000, "the `number` of mushrooms at the start")
	savePath := flag.String("save", defaultSavePath(), "the `file` of the saved game")
	log.SetFlags(0)
	log.SetPrefix("game: ")
	if err := parseFlags(); err != nil {
		fail(err)
	}
	if err := run(*heroPath, *enemies, *savePath); err != nil {
		fail(err)
	}
}

func run(heroPath string, enemies int, savePath string) error {
	if enemies < 0 || enemies > world.MaxEnemies {
		return fmt.Errorf("enemies must be from 0 to %d, not %d", world.MaxEnemies, enemies)
	}
	hero, textures, err := loadHero(heroPath)
	if err != nil {
		return err
	}
	ebiten.SetWindowTitle("downhill: mushroom island")
	ebiten.SetWindowSize(world.Width, world.Height)
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	ebiten.SetTPS(ebiten.SyncWithFPS) // The game keeps its own clock, so that it can draw between steps.
	return ebiten.RunGame(newGame(hero, enemies, textures, savePath))
}

// loadHero returns the hero of a DragonBones file, or with no path the wizard, and all the game's textures.
func loadHero(path string) (world.Hero, []*ebiten.Image, error) {
	textures := []*ebiten.Image{ebiten.NewImageFromImage(art.Atlas())}
	if path == "" {
		return world.Wizard, textures, nil
	}
	file, err := dragonbones.LoadFile(path, dragonbones.WithFirstTexture(uint32(len(textures))))
	if err != nil {
		return world.Hero{}, nil, err
	}
	rig, err := file.Rig("")
	if err != nil {
		return world.Hero{}, nil, err
	}
	for _, warning := range file.Warnings() {
		log.Print(warning)
	}
	for _, atlas := range file.Atlases() {
		var texture *ebiten.Image
		if picture, err := atlas.Picture(); err == nil {
			texture = ebiten.NewImageFromImage(picture)
		} else {
			log.Printf("%v; its parts are drawn as plain shapes", err)
		}
		textures = append(textures, texture)
	}
	hero, err := world.HeroOf(rig)
	return hero, textures, err
}
