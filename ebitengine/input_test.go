package ebitengine_test

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/ebitengine"
	"github.com/downhill/downhill/internal/lab/testenv"
	"github.com/downhill/downhill/pointer"
)

func TestARealMouseBecomesEvents(t *testing.T) {
	needScreen(t)
	xdotool := testenv.Program(t, "xdotool")
	s := newStage()
	router := pointer.NewRouter(s.g, s.scene)
	var heard []string
	router.On(s.box(s.g.Root(), affine.Identity(), square(10, 10, 40)), pointer.Press|pointer.Release|pointer.Click|pointer.Wheel, func(e *pointer.Event) {
		if e.Kind == pointer.Release && !e.Canceled {
			return
		}
		heard = append(heard, fmt.Sprint(e.Kind, " ", e.Pointer, " ", e.Button, " ", e.Screen, " ", e.Delta.Y > 0))
	})
	// The window is twice the size of the game's screen.
	for _, step := range []struct{ do, want string }{
		{"mousemove 40 60 mousedown 1", "press -1 1 {20 30} false"},
		{"mouseup 1 mousedown 1", "click -1 1 {20 30} false, press -1 1 {20 30} false"},
		{"mouseup 1", "click -1 1 {20 30} false"},
		{"click 3", "press -1 2 {20 30} false, click -1 2 {20 30} false"},
		{"click 4", "wheel -1 0 {20 30} true"},
		{"mousedown 1", "press -1 1 {20 30} false"},
		{"search --maxdepth 0 --name ^$ windowfocus", "release -1 1 {20 30} false"}, // The root window takes the focus.
		{"mouseup 1 click 3", "press -1 2 {20 30} false, click -1 2 {20 30} false"},
	} {
		heard = nil
		require.NoError(t, exec.Command(xdotool, strings.Fields(step.do)...).Run())
		for limit := time.Now().Add(10 * time.Second); strings.Join(heard, ", ") != step.want && time.Now().Before(limit); {
			inTick(func() { router.Update(ebitengine.AppendPointers(nil), s.camera) })
		}
		require.Equal(t, step.want, strings.Join(heard, ", "), step.do)
	}
}
