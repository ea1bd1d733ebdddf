//go:build !amd64 || purego

package posing

import "github.com/downhill/downhill/affine"

const noVectors = "posing: this build has no vector loops"

func sampleAVX2(_, _ []float32, _ float32)        { panic(noVectors) }
func addScaledAVX2(_, _ []float32, _ float32)     { panic(noVectors) }
func transposeAVX2(_ []Row, _ []float32, _ int)   { panic(noVectors) }
func localsAVX2(_ []Local)                        { panic(noVectors) }
func composeAVX2(_ []Product)                     { panic(noVectors) }
func compensateAVX2(_ []Product)                  { panic(noVectors) }
func placeUnscaledAVX2(_ *Unscaled)               { panic(noVectors) }
func faceAVX2(_ *Frame)                           { panic(noVectors) }
func lookAVX2(_ *Constraint)                      { panic(noVectors) }
func reachAVX2(_ *Constraint)                     { panic(noVectors) }
func boxAVX2(_ *affine.Rect, _ []affine.Vec) bool { panic(noVectors) }
