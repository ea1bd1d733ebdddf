package store_test

import (
	"fmt"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/kernel"
	"github.com/downhill/downhill/internal/engine/store"
	"github.com/downhill/downhill/layout"
)

// patient never stops marking.
type patient struct{}

func (patient) WillSettle()   {}
func (patient) Patience() int { return 1000 }

func Example() {
	var s store.Store
	s.Init(kernel.Chosen(), patient{})
	step := affine.Translate(affine.Vec{X: 2})
	for id := range layout.ID(3) {
		s.Fill(s.Tree.Insert(id+1, id, layout.None), &step, 0)
	}
	s.Settle()
	spans, _, _ := s.StaleSpans()
	fmt.Println(s.Compose(spans, 1), s.WorldOf(s.Tree.Slot(3)).TX)
	// Output: 3 6
}
