package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/bench"
	"github.com/downhill/downhill/internal/lab/shapes"
)

// pixi is a Node process that runs pixi.js or rigs.js. After an error its calls do nothing.
type pixi struct {
	cmd     *exec.Cmd
	stdin   io.WriteCloser
	answers *json.Decoder
	err     error
}

// pixiScene is a scene with either a motion of all nodes, or the moves of some.
type pixiScene struct {
	shapes.Scene
	Motion *bench.Motion
	Phases int
	Moves  [][]int32
}

func installed(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "node_modules", "pixi.js"))
	_, errRuntime := os.Stat(filepath.Join(dir, "node_modules", "pixi-dragonbones-runtime"))
	return err == nil && errRuntime == nil
}

func install(dir string) error {
	if _, err := os.Stat(filepath.Join(dir, "pixi.js")); err != nil {
		return fmt.Errorf("run this from the top of the checkout, or pass -dir: %w", err)
	}
	fmt.Fprintln(os.Stderr, "Installing PixiJS in", dir)
	cmd := exec.Command("npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund")
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, os.Stderr, os.Stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("npm ci: %w", err)
	}
	return nil
}

// startInstalled is startPixi, after installing what is missing.
func startInstalled(dir, script string) (*pixi, error) {
	if !installed(dir) {
		if err := install(dir); err != nil {
			return nil, err
		}
	}
	return startPixi(dir, script)
}

func startPixi(dir, script string) (*pixi, error) {
	cmd := exec.Command("node", script)
	cmd.Dir, cmd.Stderr = dir, os.Stderr
	stdin, errIn := cmd.StdinPipe()
	stdout, errOut := cmd.StdoutPipe()
	if err := errors.Join(errIn, errOut, cmd.Start()); err != nil {
		return nil, fmt.Errorf("starting Node: %w", err)
	}
	return &pixi{cmd: cmd, stdin: stdin, answers: json.NewDecoder(stdout)}, nil
}

func (p *pixi) close() error { return errors.Join(p.stdin.Close(), p.cmd.Wait()) }

func call[Answer, Argument any](p *pixi, name string, argument Argument) (answer Answer) {
	if p.err != nil {
		return answer
	}
	err := json.NewEncoder(p.stdin).Encode(struct {
		Call     string
		Argument Argument
	}{name, argument})
	if err == nil {
		err = p.answers.Decode(&answer)
	}
	if err != nil {
		p.err = fmt.Errorf("PixiJS: %s: %w", name, err)
	}
	return answer
}

func (p *pixi) load(scene pixiScene) { call[int](p, "load", scene) }

// run returns the mean time of the frames in nanoseconds, by Node's own clock,
// so that the pipe between the processes costs PixiJS nothing.
func (p *pixi) run(frames int) float64 { return call[float64](p, "run", frames) }

func (p *pixi) worlds() []affine.Matrix { return call[[]affine.Matrix](p, "worlds", 0) }
