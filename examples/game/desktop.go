//go:build !js

package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
)

func parseFlags() error {
	flag.Parse()
	if flag.NArg() > 0 {
		return fmt.Errorf("%q is no flag; to play a DragonBones file, use -hero", flag.Arg(0))
	}
	return nil
}

func fail(err error) { log.Fatal(err) }

func defaultSavePath() string {
	dir, _ := os.UserConfigDir() // Without one, the game is saved beneath the working folder.
	return filepath.Join(dir, "downhill", "mushrooms.save")
}

func readSave(path string) ([]byte, error) { return os.ReadFile(path) }

func writeSave(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	// The old game stays until the new one is complete.
	if err := os.WriteFile(path+".new", data, 0o644); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}
