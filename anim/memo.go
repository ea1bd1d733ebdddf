package anim

import "github.com/downhill/downhill/internal/base/grow"

// memo holds a value for some indices, and forgets them all in constant time.
type memo[T any] struct {
	values []T
	rounds []uint64 // in which each value was set
	round  uint64
}

func (m *memo[T]) reset(indices int) {
	m.grow(indices)
	m.round++
}

// grow makes room for more indices, and forgets nothing.
func (m *memo[T]) grow(indices int) {
	m.values, m.rounds = grow.AtLeast(m.values, indices), grow.AtLeast(m.rounds, indices)
}

func (m *memo[T]) has(i int) bool { return m.rounds[i] == m.round }

func (m *memo[T]) set(i int, value T) { m.values[i], m.rounds[i] = value, m.round }
