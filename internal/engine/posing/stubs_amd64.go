//go:build !purego

package posing

import "github.com/downhill/downhill/affine"

//go:noescape
func sampleAVX2(pose, segment []float32, progress float32)

//go:noescape
func addScaledAVX2(sum, values []float32, weight float32)

//go:noescape
func transposeAVX2(rows []Row, poses []float32, stride int)

//go:noescape
func localsAVX2(jobs []Local)

//go:noescape
func composeAVX2(jobs []Product)

//go:noescape
func compensateAVX2(jobs []Product)

//go:noescape
func placeUnscaledAVX2(job *Unscaled)

//go:noescape
func faceAVX2(job *Frame)

//go:noescape
func lookAVX2(job *Constraint)

//go:noescape
func reachAVX2(job *Constraint)

//go:noescape
func boxAVX2(box *affine.Rect, points []affine.Vec) (ordered bool)
