package raster

import (
	"context"
	"fmt"

	"github.com/downhill/downhill/svg"
)

// The limits on a picture.
const (
	MaxSide   = 16_384
	MaxPixels = 64 << 20
)

// Work is counted in steps, each about a nanosecond of a fast core, so that a file
// is refused on every machine or on none.
const (
	stepsPerShape = 1000
	stepsPerUse   = 10 // through which a shape is reached
	stepsPerPoint = 100
	stepsPerCell  = 16 // a pixel that an edge crosses
	stepsPerPixel = 3
)

// The limits on the work for one picture or one pick.
const (
	maxShapePoints = 2_000_000
	maxSteps       = 30_000_000_000
	// Through a <use> inside a <use>, a few lines can ask for hours. So such copies get
	// much less, though more in a large file or a large picture.
	nestedSteps           = 500_000_000
	nestedStepsPerElement = 100_000
	nestedStepsPerPixel   = 4 * stepsPerPixel
)

var (
	errShapePoints = fmt.Errorf("an outline has more than the limit of %d points", maxShapePoints)
	errSteps       = fmt.Errorf("the shapes take more than the limit of %d steps of work", int64(maxSteps))
)

// budget counts the work done so far.
type budget struct {
	ctx                context.Context
	shapePoints        int
	steps              int64
	isNested           bool // the present shape
	nested, mostNested int64
}

func (s *Stage) newBudget(ctx context.Context, pixels float64) *budget {
	return &budget{ctx: ctx, mostNested: nestedSteps + nestedStepsPerElement*int64(s.originals) + nestedStepsPerPixel*int64(pixels)}
}

func (b *budget) beginShape(e svg.Element) {
	uses := len(e.Via())
	b.shapePoints, b.isNested = 0, uses > 1
	b.add(stepsPerShape + stepsPerUse*int64(uses))
}

func (b *budget) add(steps int64) {
	if b.steps += steps; b.isNested {
		b.nested += steps
	}
}

func (b *budget) addPoints(n int) {
	b.shapePoints += n
	b.add(stepsPerPoint * int64(n))
}

// err says why the work has to stop, if it has to.
func (b *budget) err() error {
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
