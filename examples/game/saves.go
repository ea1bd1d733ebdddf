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
		g.world = loaded
	}
	return err
}

// report says on the screen and in the log how saving or loading went.
func (g *game) report(done string, err error) {
	g.notice, g.noticeUntil = done, time.Now().Add(3*time.Second)
	if err != nil {
		g.notice = "Failed: " + err.Error()
	}
	at := g.world.Graph.Position(g.world.Hero)
	log.Printf("%s (step %d, hero at %.0f %.0f, score %d, %d mushrooms)", g.notice, g.world.Steps, at.X, at.Y, g.world.Score, g.world.Enemies)
}
