package ebitengine_test

import (
	"errors"
	"log"
	"os"
	"os/exec"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/downhill/downhill/internal/lab/testenv"
)

// onScreenEnv is set once the test program has been started again on an X server of its own.
const onScreenEnv = "EBITENGINE_TEST_SCREEN"

// ticks takes functions to run in the game's Update, where alone input can be read.
var ticks = make(chan func())

func TestMain(m *testing.M) {
	if os.Getenv(onScreenEnv) != "" {
		game := &testGame{m: m, status: make(chan int)}
		ebiten.SetWindowSize(320, 240)
		ebiten.SetWindowPosition(0, 0)
		if err := ebiten.RunGame(game); err != nil {
			log.Fatal(err)
		}
		return
	}
	xvfbRun, err := exec.LookPath("xvfb-run")
	if err != nil {
		os.Exit(m.Run())
	}
	again := exec.Command(xvfbRun, append([]string{"-a", "-s", "-screen 0 320x240x24"}, os.Args...)...)
	again.Env = append(os.Environ(), onScreenEnv+"=1", "LIBGL_ALWAYS_SOFTWARE=1")
	again.Stdout, again.Stderr = os.Stdout, os.Stderr
	var failed *exec.ExitError
	if err := again.Run(); errors.As(err, &failed) {
		os.Exit(failed.ExitCode())
	} else if err != nil {
		log.Fatal(err)
	}
}

// testGame runs the tests beside a game, since pixels can be read only while one runs.
type testGame struct {
	m      *testing.M
	status chan int
}

func (g *testGame) Update() error {
	if m := g.m; m != nil {
		g.m = nil
		go func() { g.status <- m.Run() }()
	}
	select {
	case status := <-g.status:
		os.Exit(status)
	case tick := <-ticks:
		tick()
	}
	return nil
}

func (*testGame) Draw(*ebiten.Image) {}

func (*testGame) Layout(int, int) (width, height int) { return 160, 120 }

// inTick runs f in the game's next Update. The game waits between such calls.
func inTick(f func()) {
	done := make(chan struct{})
	ticks <- func() {
		defer close(done)
		f()
	}
	<-done
}

func needScreen(t testing.TB) {
	t.Helper()
	if os.Getenv(onScreenEnv) == "" {
		testenv.Missing(t, "needs xvfb-run on PATH")
	}
}
