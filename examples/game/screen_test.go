package main

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/lab/testenv"
)

// screen is an X server of the test's own, with a real mouse and keyboard for a program on it.
type screen struct {
	*testing.T
	dir, xdotool string
	env          []string
	size         image.Point
	ended        chan struct{} // closed once the program has
}

func newScreen(t *testing.T, width, height int) *screen {
	s := &screen{T: t, dir: t.TempDir(), xdotool: testenv.Program(t, "xdotool"), size: image.Pt(width, height)}
	server := exec.Command(testenv.Program(t, "Xvfb"), "-displayfd", "1", "-nolisten", "tcp", "-noreset",
		"-screen", "0", fmt.Sprintf("%dx%dx24", width, height), "-fbdir", s.dir)
	output, err := server.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, server.Start())
	t.Cleanup(func() {
		_ = server.Process.Signal(os.Interrupt) // It may have ended.
		_ = server.Wait()
	})
	display, err := bufio.NewReader(output).ReadString('\n')
	require.NoError(t, err, "Xvfb did not start")
	s.env = append(os.Environ(), "DISPLAY=:"+strings.TrimSpace(display), "LIBGL_ALWAYS_SOFTWARE=1")
	return s
}

// run starts a program, and stops it when the test ends.
func (s *screen) run(program *exec.Cmd, env ...string) {
	var output bytes.Buffer
	program.Env, program.Stdout, program.Stderr = slices.Concat(s.env, env), &output, &output
	require.NoError(s, program.Start())
	s.ended = make(chan struct{})
	go func() {
		_ = program.Wait() // It is killed.
		close(s.ended)
	}()
	s.Cleanup(func() {
		_ = program.Process.Kill()
		<-s.ended
		if s.Failed() {
			s.Logf("the program said:\n%s", &output)
		}
	})
}

// do runs xdotool.
func (s *screen) do(format string, args ...any) {
	s.Helper()
	command := exec.Command(s.xdotool, strings.Fields(fmt.Sprintf(format, args...))...)
	command.Env = s.env
	output, err := command.CombinedOutput()
	require.NoError(s, err, "%s", output)
}

func (s *screen) moveMouse(to affine.Vec) { s.do("mousemove %.0f %.0f", to.X, to.Y) }

// await ends as soon as its condition holds, so it can wait long enough for a loaded machine.
func (s *screen) await(what string, condition func() bool) {
	s.Helper()
	for limit := time.Now().Add(40 * time.Second); !condition(); {
		select {
		case <-s.ended:
			s.Fatalf("the program ended before %s", what)
		case <-time.After(30 * time.Millisecond):
			require.True(s, time.Now().Before(limit), "waited in vain until %s", what)
		}
	}
}

func (s *screen) awaitColor(what string, at affine.Vec, want color.RGBA) {
	s.Helper()
	s.await(fmt.Sprintf("%s shows at %v", what, at), func() bool { return near(s.picture().RGBAAt(int(at.X), int(at.Y)), want) })
}

// awaitFrames returns once the game has drawn a few frames, and so has read what came before.
func (s *screen) awaitFrames() {
	for range 3 {
		before := s.picture()
		s.await("the picture changes", func() bool { return !bytes.Equal(before.Pix, s.picture().Pix) })
	}
}

func count(picture *image.RGBA, within image.Rectangle, want color.RGBA) (found int) {
	for y := within.Min.Y; y < within.Max.Y; y++ {
		for x := within.Min.X; x < within.Max.X; x++ {
			if near(picture.RGBAAt(x, y), want) {
				found++
			}
		}
	}
	return found
}

func near(a, b color.RGBA) bool {
	within := func(a, b uint8) bool { return max(a, b)-min(a, b) <= 8 }
	return within(a.R, b.R) && within(a.G, b.G) && within(a.B, b.B)
}

// picture reads Xvfb's frame buffer, which is an XWD file.
func (s *screen) picture() *image.RGBA {
	const atHeaderSize, atColorCount, colorSize = 0, 76, 12
	data, err := os.ReadFile(filepath.Join(s.dir, "Xvfb_screen0"))
	require.NoError(s, err)
	pixels := data[binary.BigEndian.Uint32(data[atHeaderSize:])+colorSize*binary.BigEndian.Uint32(data[atColorCount:]):]
	picture := image.NewRGBA(image.Rectangle{Max: s.size})
	for i := 0; i < len(picture.Pix); i += 4 {
		copy(picture.Pix[i:], []byte{pixels[i+2], pixels[i+1], pixels[i], 0xff})
	}
	return picture
}
