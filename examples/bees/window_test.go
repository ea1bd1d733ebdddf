package main

import (
	"bytes"
	"encoding/binary"
	"flag"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/lab/testenv"
)

var screenshotPath = flag.String("screenshot", "", "write the window's picture to this PNG file")

// windowEnv makes the test program be the example itself, until its input ends.
const windowEnv = "BEES_WINDOW"

func TestMain(m *testing.M) {
	if os.Getenv(windowEnv) != "" {
		go func() {
			_, _ = io.Copy(io.Discard, os.Stdin)
			os.Exit(0)
		}()
		main()
	}
	os.Exit(m.Run())
}

func TestARealWindowShowsTheBeesTheArmAndTheOverlay(t *testing.T) {
	xvfbRun, dir := testenv.Program(t, "xvfb-run"), t.TempDir()
	self, err := os.Executable()
	require.NoError(t, err)
	window := exec.Command(xvfbRun, "-a", "-s", fmt.Sprintf("-screen 0 %dx%dx24 -fbdir .", windowWidth, windowHeight), self)
	var output bytes.Buffer
	window.Dir, window.Stdout, window.Stderr = dir, &output, &output
	window.Env = append(os.Environ(), windowEnv+"=1", "WAYLAND_DISPLAY=none", "LIBGL_ALWAYS_SOFTWARE=1")
	input, err := window.StdinPipe()
	require.NoError(t, err)
	require.NoError(t, window.Start())
	ended := make(chan error, 1)
	go func() { ended <- window.Wait() }()

	expected, fault := newBench(), "there is no picture"
	var first, picture *image.NRGBA
	for tries := 0; fault != "" && tries < 250 && len(ended) == 0; tries++ {
		time.Sleep(100 * time.Millisecond)
		picture = readScreen(filepath.Join(dir, "Xvfb_screen0"))
		if picture == nil {
			continue
		}
		fault = expected.faultIn(picture)
		if fault == "" && (first == nil || bytes.Equal(first.Pix, picture.Pix)) {
			first, fault = picture, "nothing moves"
		}
	}
	_ = input.Close() // It is closed already if the window has ended.
	require.NoError(t, <-ended, "%s", &output)
	if *screenshotPath != "" && picture != nil {
		var file bytes.Buffer
		require.NoError(t, (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&file, picture))
		require.NoError(t, os.WriteFile(*screenshotPath, file.Bytes(), 0o644))
	}
	require.Empty(t, fault, "%s", &output)
}

// faultIn compares a picture with the draw list of a game that has no window.
func (b *bench) faultIn(picture *image.NRGBA) string {
	near := func(x, y int, want color.NRGBA) bool {
		got := picture.NRGBAAt(x, y)
		far := func(a, b uint8) bool { return max(a, b)-min(a, b) > 24 }
		return !far(got.R, want.R) && !far(got.G, want.G) && !far(got.B, want.B)
	}
	for i := range b.arm {
		if at := b.limbMiddle(i); !near(int(at.X), int(at.Y), colorOf(limbTints[i])) {
			return fmt.Sprintf("limb %d is not at %v", i, at)
		}
	}
	// Of the bees in the swarm beside the arm, which is at rest, nearly all have honey at their neck.
	found := 0
	for _, n := range b.bees[9*swarmSize:][:swarmSize] {
		neck := b.scene.ScreenMatrix(b.camera, n).Apply(affine.Vec{X: 2})
		if x, y := int(neck.X-0.5), int(neck.Y-0.5); near(x, y, honey) || near(x+1, y, honey) || near(x, y+1, honey) || near(x+1, y+1, honey) {
			found++
		}
	}
	if found < swarmSize*9/10 {
		return fmt.Sprintf("only %d bees of a swarm are in their places", found)
	}
	ranges, y := 0, windowHeight-int(overlayHeight)+45
	for x := range windowWidth {
		if near(x, y, stale) && !near(x-1, y, stale) {
			ranges++
		}
	}
	if ranges != 4 {
		return fmt.Sprintf("the overlay shows %d stale ranges", ranges)
	}
	return ""
}

// readScreen reads Xvfb's frame buffer, which is an XWD file, or returns nil until there is one.
func readScreen(path string) *image.NRGBA {
	const atHeaderSize, atColorCount, colorSize = 0, 76, 12
	data, err := os.ReadFile(path)
	if err != nil || len(data) < 4*windowWidth*windowHeight {
		return nil
	}
	pixels := data[binary.BigEndian.Uint32(data[atHeaderSize:])+colorSize*binary.BigEndian.Uint32(data[atColorCount:]):]
	picture := image.NewNRGBA(image.Rect(0, 0, windowWidth, windowHeight))
	for i := 0; i < len(picture.Pix); i += 4 {
		copy(picture.Pix[i:], []byte{pixels[i+2], pixels[i+1], pixels[i], 0xff})
	}
	return picture
}
