package tick_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/downhill/downhill/tick"
)

func TestAClockCarriesTheRestOverAndDropsWhatIsTooMuch(t *testing.T) {
	fixed, now := tick.NewClock(8*time.Millisecond, 3), time.Unix(1e9, 0)
	for _, frame := range []struct {
		millis int
		steps  int
		blend  float32
	}{{0, 0, 0}, {6, 0, 0.75}, {6, 1, 0.5}, {20, 3, 0}, {8002, 3, 0.25}, {-100, 0, 0.25}, {6, 1, 0}} {
		now = now.Add(time.Duration(frame.millis) * time.Millisecond)
		assert.Equal(t, frame.steps, fixed.Steps(now))
		assert.Equal(t, frame.blend, fixed.Blend())
	}
	assert.Equal(t, 3, fixed.Steps(now.AddDate(1000, 0, 0)))
	assert.PanicsWithValue(t, "tick: NewClock: step 0s and most 1 must both be positive", func() { tick.NewClock(0, 1) })
}
