package main

import (
	"errors"
	"io/fs"
	"log"
	"time"

	"github.com/downhill/downhill/examples/game/world"
)

func (g *game) save() error {
	data, err := g.world.Save()
	if err != nil {
		return err
	}
	return writeSave(g.savePath, data)
}

func (g *game) load() error {
	data, err := readSave(g.savePath)
	if errors.Is(err, fs.ErrNotExist) {
		return errors.New("no game has been saved")
	} else if err != nil {
		return err
	}
	loaded, err := world.Load(data, g.hero)
	if err == nil {
		g.enter(loaded)
	}
	return err
}

// report says on the screen and in the log how saving or loading went.
func (g *game) report(notice string, err error) {
	if err != nil {
		notice = "Failed: " + err.Error()
	}
	g.hud.notify(notice, 3*time.Second)
	w := g.world
	at := w.Graph.Position(w.Hero)
	log.Printf("%s (step %d, hero at %.0f %.0f, score %d, %d mushrooms, armed %t)", notice, w.Steps, at.X, at.Y, w.Score, w.Enemies, w.Armed())
}
