package main

import (
	"errors"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"time"

	"github.com/downhill/downhill/examples/game/world"
)

// saves keeps one saved game: in a file, or without a path, as in a browser, in memory.
type saves struct {
	path string
	data []byte
}

func defaultSavePath() string {
	dir, err := os.UserConfigDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "downhill", "mushrooms.save")
}

func (g *game) save() (err error) {
	s := &g.saves
	if s.data, err = g.world.Save(); err != nil || s.path == "" {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(s.path), 0o755); err != nil {
		return err
	}
	// The old game stays until the new one is complete.
	if err := os.WriteFile(s.path+".new", s.data, 0o644); err != nil {
		return err
	}
	return os.Rename(s.path+".new", s.path)
}

func (g *game) load() (err error) {
	s := &g.saves
	if s.path != "" {
		if s.data, err = os.ReadFile(s.path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if s.data == nil {
		return errors.New("no game has been saved")
	}
	loaded, err := world.Load(s.data, g.hero)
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
