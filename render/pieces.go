package render

import (
	"fmt"
	"image/color"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/engine/draw"
)

// Pieces is many quads in columns, for [Emitter.Quads]. A column has an entry for each quad, or a
// single one for all. Each but Bounds may be left out.
type Pieces struct {
	// Count is the number of quads. Columns may be longer.
	Count int
	// Bounds are boxes in the quads' own spaces. An empty one shows nothing.
	Bounds []affine.Rect
	// Regions are the parts of the texture that fill them: by default from (0, 0) to (1, 1).
	Regions []affine.Rect
	// Colors are premultiplied, and multiply the node's.
	Colors []color.RGBA
	// Matrices lead from the quads' spaces to the node's.
	Matrices []affine.Matrix
	// Lanes, if it has numbers, takes the place of Matrices.
	Lanes Lanes
	// Positions take the place of the matrices' TX and TY.
	Positions []affine.Vec
}

// Lanes is matrices as vector code leaves them, with those of Width nodes side by side. Number k of
// matrix i, in the order A, B, C, D, TX, TY, is Numbers[(6*i+k)*Width+Lane].
type Lanes struct {
	Numbers     []float32
	Width, Lane int
}

var opaqueWhite = color.RGBA{R: 255, G: 255, B: 255, A: 255}

// fill points a job at the columns, or panics if one is too short. There must be a quad.
func (p *Pieces) fill(job *draw.PieceJob) {
	count := p.Count
	job.Count = count
	if len(p.Bounds) == 0 || !job.Bounds.Set(p.Bounds, count, nil) || !job.Regions.Set(p.Regions, count, &defaultStyle.Region) ||
		!job.Colors.Set(p.Colors, count, &opaqueWhite) {
		p.refuse()
	}
	if l := &p.Lanes; len(l.Numbers) > 0 {
		if !job.SetLanes(l.Numbers, l.Width, l.Lane) {
			p.refuse()
		}
	} else if !job.SetMatrices(p.Matrices) {
		p.refuse()
	}
	if len(p.Positions) > 0 && !job.SetPositions(p.Positions) {
		p.refuse()
	}
}

func (p *Pieces) refuse() {
	panic(fmt.Sprintf("render: Emitter.Quads: a column is too short for %d quads: there are %d Bounds, %d Regions, %d Colors, %d Matrices, "+
		"%d Positions, and %d Numbers for lane %d of %d", p.Count, len(p.Bounds), len(p.Regions), len(p.Colors), len(p.Matrices),
		len(p.Positions), len(p.Lanes.Numbers), p.Lanes.Lane, p.Lanes.Width))
}
