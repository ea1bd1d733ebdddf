// Package sample holds the drawing that the commands use when they are given no file.
package sample

import _ "embed" // for the drawing

// Name is what messages call the drawing.
const Name = "fair.svg"

//go:embed fair.svg
var fair string

// SVG returns the drawing: a fair of 800 by 600 pixels, in solid fills and plain
// strokes. Each group has its origin at its joint, and the parts have ids such as
// "wheel", "cabin-3", "mill-1-sails" and "walker-2-left-knee".
func SVG() []byte { return []byte(fair) }
