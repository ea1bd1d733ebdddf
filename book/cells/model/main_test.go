package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestPlanSweepsWhenAllIsStaleEvenIfJumpsAreFree(t *testing.T) {
	_, sweep := costs{node: 3.3}.plan(1000, 1000, 1)
	assert.True(t, sweep)
}

func TestPlanTurnsWhereJumpsCostWhatTheySkip(t *testing.T) {
	c := costs{node: 2, jump: 6}
	predicted, sweep := c.plan(1000, 249, 249)
	assert.Equal(t, 1992.0, predicted)
	assert.False(t, sweep)
	_, sweep = c.plan(1000, 250, 250)
	assert.True(t, sweep)
}

func TestJumpBelowTheNoiseIsNotGivenAsZero(t *testing.T) {
	assert.Equal(t, "a node costs 2.0 ns, and a jump too little to measure", costs{node: 2, jump: 0.04}.String())
	assert.Equal(t, "a node costs 2.0 ns, and a jump 6.0 ns", costs{node: 2, jump: 6}.String())
}
