package region

import (
	"context"
	"fmt"
)

// Work is counted in steps, each about a nanosecond of a fast core, so that a file
// is refused on every machine or on none.
const (
	StepsPerPoint = 100
	stepsPerShape = 1000
	stepsPerUse   = 10 // through which a shape is reached
)

// The limits on the work for one picture or one pick.
const (
	maxShapePoints = 2_000_000
	maxSteps       = 30_000_000_000
	// Through a <use> inside a <use>, a few lines can ask for hours. So such copies get
	// much less, though more in a large file.
	nestedSteps           = 500_000_000
	nestedStepsPerElement = 100_000
)

var (
	errShapePoints = fmt.Errorf("an outline has more than the limit of %d points", maxShapePoints)
	errSteps       = fmt.Errorf("the shapes take more than the limit of %d steps of work", int64(maxSteps))
)

// Budget counts the work done so far for one picture or one pick.
type Budget struct {
	ctx                context.Context
	shapePoints        int
	steps              int64
	isNested           bool // the present shape
	nested, mostNested int64
	// counted are the files whose elements have raised mostNested.
	counted map[*File]bool
}

// NewBudget returns a budget that ends with ctx, and allows copies within copies some extra steps.
func NewBudget(ctx context.Context, extraNestedSteps int64) *Budget {
	return &Budget{ctx: ctx, mostNested: nestedSteps + extraNestedSteps, counted: map[*File]bool{}}
}

func (b *Budget) beginShape(s *Shape) {
	b.shapePoints, b.isNested = 0, s.Uses > 1
	if b.isNested && !b.counted[s.File] {
		b.counted[s.File] = true
		b.mostNested += nestedStepsPerElement * int64(s.File.Originals)
	}
	b.Add(stepsPerShape + stepsPerUse*int64(s.Uses))
}

// Add counts work on the present shape.
func (b *Budget) Add(steps int64) {
	b.steps += steps
	if b.isNested {
		b.nested += steps
	}
}

func (b *Budget) addPoint() {
	b.shapePoints++
	b.Add(StepsPerPoint)
}

// Err says why the work has to stop, if it has to.
func (b *Budget) Err() error {
	switch {
	case b.shapePoints > maxShapePoints:
		return errShapePoints
	case b.steps > maxSteps:
		return errSteps
	case b.nested > b.mostNested:
		return fmt.Errorf("what <use> copies within <use> takes more than the limit of %d steps of work", b.mostNested)
	}
	return b.ctx.Err()
}
