package scenegraph

import (
	"errors"
	"fmt"

	"github.com/downhill/downhill/internal/engine/store"
	"github.com/downhill/downhill/internal/slot"
)

// Validate checks every invariant, in linear time, and changes nothing. After an
// Update that includes each stored world and box. An error is a fault in this
// module, or the trace of a data race.
func (g *Graph) Validate() error {
	err := g.store.Validate()
	if err == nil {
		err = g.validateNodes()
	}
	if err != nil {
		return fmt.Errorf("scenegraph: %w", err)
	}
	return nil
}

func (g *Graph) validateNodes() error {
	if g.tree.FirstChild(none) != store.Root {
		return errors.New("the root is not the first node")
	}
	for id := g.hidden.Next(0); id >= 0; id = g.hidden.Next(id + 1) {
		if !g.tree.Has(slot.ID(id)) {
			return fmt.Errorf("the dead ID %d is hidden", id)
		}
	}
	for id := store.Root; id != none; id = g.tree.Next(id, none, true) {
		if got := g.store.Presence(g.tree.Slots[id]); got != g.presence(id) {
			return fmt.Errorf("node %v has the presence %08b, not %08b", g.node(id), got, g.presence(id))
		}
		if err := g.order.Validate(id); err != nil {
			return err
		}
	}
	return nil
}
