package stopwatch

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func ExampleFormat() {
	for _, ns := range []float64{1.234, 999.7, 45_678, 123e6, 7200e9} {
		fmt.Println(Format(ns))
	}
	// Output:
	// 1.23 ns
	// 1.00 µs
	// 45.7 µs
	// 123 ms
	// 7200 s
}

func TestMediansSetANoisyTurnAside(t *testing.T) {
	var clock time.Time
	var noise time.Duration
	costing := func(d time.Duration) func() { return func() { clock = clock.Add(d + noise) } }
	race := newRace(func() time.Time { return clock }, time.Millisecond,
		[]func(){costing(50), costing(3 * time.Millisecond)})
	noise = 500
	race.Round()
	noise = 0
	assert.Equal(t, []float64{50, 3e6}, race.Medians(3))
	assert.Equal(t, 3, race.Rounds())
	assert.Equal(t, 20_000, race.lanes[0].frames)
	assert.Equal(t, 1, race.lanes[1].frames)
}

func TestMediansKeepTheRatioWhenTheMachineSlowsMidRound(t *testing.T) {
	race := Race{lanes: []lane{{times: []float64{10, 10, 20}}, {times: []float64{30, 60, 60}}}}
	assert.Equal(t, []float64{10, 30}, race.Medians(3))
}

func TestQuantileLeavesItsInputAlone(t *testing.T) {
	values := []float64{5, 1, 4, 2, 3}
	assert.Equal(t, 3.0, Quantile(values, 0.5))
	assert.Equal(t, 5.0, Quantile(values, 1))
	assert.Equal(t, []float64{5, 1, 4, 2, 3}, values)
}
