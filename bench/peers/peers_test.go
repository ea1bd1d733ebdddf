package main

import (
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/internal/lab/shapes"
	"github.com/downhill/downhill/internal/lab/testenv"
)

func started(t *testing.T, script string) *pixi {
	t.Helper()
	testenv.Program(t, "node")
	if !installed(".") {
		testenv.Missing(t, "needs PixiJS: npm ci --prefix bench/peers")
	}
	p, err := startPixi(".", script)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, p.close()) })
	return p
}

func TestPixiGivesTheSameAnswers(t *testing.T) {
	p := started(t, "pixi.js")
	for _, kind := range kinds {
		for _, shape := range shapes.All() {
			require.NoError(t, kind(shape, 500).check(p), shape)
		}
	}
}

func TestCheckNoticesADifferentScene(t *testing.T) {
	m := kinds[0](shapes.Rigs, 100)
	m.pixi.Poses[40].Rotation += 0.01
	assert.ErrorContains(t, m.check(started(t, "pixi.js")), "node 40 is at")
}

func TestBadFlagsAreRefused(t *testing.T) {
	assert.ErrorContains(t, run(io.Discard, ".", 0, []string{"rigs"}), "-n is 0")
	assert.ErrorContains(t, run(io.Discard, ".", 10, []string{"round"}), `"round"`)
	assert.ErrorContains(t, run(io.Discard, t.TempDir(), 10, []string{"rigs"}), "top of the checkout")
}
