package anim

import (
	"slices"

	"github.com/downhill/downhill/internal/base/grow"
)

// ordering puts numbered tasks after those that they depend on, without recursion.
type ordering struct {
	order []int32
	marks []mark
	stack []int32
}

type mark uint8

const (
	unseen mark = iota
	entered
	ordered
)

func (o *ordering) reset(tasks int) {
	o.order, o.marks = o.order[:0], grow.Scratch(o.marks, tasks)
	clear(o.marks)
}

// add orders a task and all that it depends on, which appendNeeds lists. It ignores a dependency
// that closes a cycle. If name is not nil, it stops there instead, and returns the cycle as an error.
func (o *ordering) add(task int32, appendNeeds func(dst []int32, task int32) []int32, name func(task int32) string) error {
	for o.stack = append(o.stack[:0], task); len(o.stack) > 0; {
		last := len(o.stack) - 1
		switch task := o.stack[last]; {
		case task < 0:
			o.stack, o.order, o.marks[^task] = o.stack[:last], append(o.order, ^task), ordered
		case o.marks[task] == unseen:
			// The complement stays on the stack until all above it is ordered.
			o.stack[last], o.marks[task] = ^task, entered
			o.stack = appendNeeds(o.stack, task)
		case o.marks[task] == entered && name != nil:
			return o.cycle(task, name)
		default:
			o.stack = o.stack[:last]
		}
	}
	return nil
}

func (o *ordering) cycle(start int32, name func(int32) string) error {
	const mostNames = 12
	text, names := name(start)+" depends on ", 0
	for _, task := range o.stack[slices.Index(o.stack, ^start)+1:] {
		if task >= 0 {
			continue
		}
		if names++; names > mostNames {
			text += "others that depend on "
			break
		}
		text += name(^task) + ", which depends on "
	}
	return kindError{ErrCycle, "there is a cycle: " + text + name(start)}
}
