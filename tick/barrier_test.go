package tick_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/scenegraph"
)

// guard runs its subtree twice, whatever panics.
type guard struct{ named }

func (b *guard) Drive(_ scenegraph.Node, dt float32, beneath func(float32)) {
	for range 2 {
		func() {
			defer func() {
				if recover() != nil {
					b.note("recovered by ", nil)
				}
			}()
			beneath(dt)
		}()
	}
	b.note("end of ", nil)
}

func TestABarrierMayRecoverFromAPanicBeneathIt(t *testing.T) {
	s := newStage()
	slow := s.g.Add(s.g.Root(), affine.Identity())
	top := s.g.Add(slow, affine.Identity())
	s.Set(top, &guard{named{stage: s, name: "guard"}})
	inner := s.g.Add(top, affine.Identity())
	s.SetTimeScale(slow, 0.5)
	s.SetTimeScale(inner, 2)
	_, faulty := s.add(inner, "faulty")
	s.add(top, "sibling")
	s.add(slow, "after")
	s.frame()

	faulty.onTick = func() {
		faulty.onTick = nil
		panic("once")
	}
	assert.Equal(t, []string{"guard", "faulty", "recovered by guard", "faulty", "sibling", "end of guard", "after"}, s.frame())
	assert.Equal(t, []string{"guard", "faulty", "sibling", "faulty", "sibling", "end of guard", "after"}, s.frame())
}
