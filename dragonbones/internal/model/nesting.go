package model

import (
	"slices"
	"strings"
)

// extent is how much a figure holds, with all that is nested in it.
type extent struct{ parts, depth int }

// nesting measures figures. A nested armature always wears its default skin.
type nesting struct {
	armatures []*Armature
	sources   []value
	measured  map[int]extent
	path      []int
}

// checkNesting refuses armatures that hold each other, or that multiply past the limits.
func checkNesting(armatures []*Armature, sources []value) {
	n := nesting{armatures: armatures, sources: sources, measured: map[int]extent{}}
	for i, a := range armatures {
		plain := n.measure(i)
		for s, skin := range a.Skins {
			if s != a.DefaultSkin {
				n.add(i, plain, skin)
			}
		}
	}
}

func (n *nesting) measure(armature int) extent {
	if e, ok := n.measured[armature]; ok {
		return e
	}
	if start := slices.Index(n.path, armature); start >= 0 {
		var cycle []string
		for _, i := range append(n.path[start:], armature) {
			cycle = append(cycle, quote(n.armatures[i].Name))
		}
		n.sources[armature].Fail("the armatures form a cycle: %s", strings.Join(cycle, " holds "))
	}
	if len(n.path) > MaxNesting {
		n.failOnDepth(n.path[0])
	}
	a := n.armatures[armature]
	e := extent{parts: 1 + len(a.Bones) + len(a.Slots)}
	if a.DefaultSkin != None {
		n.path = append(n.path, armature)
		e = n.add(armature, e, a.Skins[a.DefaultSkin])
		n.path = n.path[:len(n.path)-1]
	}
	n.measured[armature] = e
	return e
}

// add returns an armature's extent with the displays of a skin.
func (n *nesting) add(armature int, e extent, skin Skin) extent {
	for _, slot := range skin.Slots {
		for _, d := range slot.Displays {
			e.parts++
			if d.Kind == Nested {
				inner := n.measure(d.Armature)
				e = extent{e.parts + inner.parts, max(e.depth, inner.depth+1)}
			}
			if e.parts > MaxParts {
				n.sources[armature].Fail("with all that it holds, it has more than the limit of %d bones, slots and displays", MaxParts)
			}
		}
	}
	if e.depth > MaxNesting {
		n.failOnDepth(armature)
	}
	return e
}

func (n *nesting) failOnDepth(armature int) {
	n.sources[armature].Fail("armatures are nested in it deeper than the limit of %d", MaxNesting)
}
