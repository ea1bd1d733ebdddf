package anim

import "slices"

// ordering puts numbered tasks after those that they depend on, without recursion.
type ordering struct {
	order []int32
	marks memo[mark]
	stack []int32
}

type mark uint8

const (
	entered mark = iota
	ordered
)

func (o *ordering) reset(tasks int) {
	o.order = o.order[:0]
	o.marks.reset(tasks)
}

// add orders a task and all that it depends on, which appendNeeds lists. It ignores a dependency
// that closes a cycle. If name is not nil, it stops there instead, and returns the cycle as an error.
func (o *ordering) add(task int32, appendNeeds func(dst []int32, task int32) []int32, name func(task int32) string) error {
	for o.stack = append(o.stack[:0], task); len(o.stack) > 0; {
		last := len(o.stack) - 1
		switch task := o.stack[last]; {
		case task < 0:
			o.stack, o.order = o.stack[:last], append(o.order, ^task)
			o.marks.set(int(^task), ordered)
		case !o.marks.has(int(task)):
			// The complement stays on the stack until all above it is ordered.
			o.stack[last] = ^task
			o.marks.set(int(task), entered)
			o.stack = appendNeeds(o.stack, task)
		case o.marks.values[task] == entered && name != nil:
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
		names++
		if names > mostNames {
			text += "others that depend on "
			break
		}
		text += name(^task) + ", which depends on "
	}
	return kindError{ErrCycle, "there is a cycle: " + text + name(start)}
}
