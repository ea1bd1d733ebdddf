// Package sample holds the drawing and the figure that the commands use when they are given no file.
package sample

import (
	"embed"
	"io/fs"
)

// Name is what messages call the drawing.
const Name = "fair.svg"

//go:embed fair.svg
var fair string

// SVG returns the drawing: a fair of 800 by 600 pixels, in solid fills and plain
// strokes. Each group has its origin at its joint, and the parts have ids such as
// "wheel", "cabin-3", "mill-1-sails" and "walker-2-left-knee".
func SVG() []byte { return []byte(fair) }

// FigureName is the path of the figure's skeleton in [Figure].
const FigureName = "rambler/rambler_ske.json"

//go:generate go run ../../../cmd/downhill render rambler_tex.svg --transparent -o rambler/rambler_tex.png
//go:embed rambler
var rambler embed.FS

// Figure returns the DragonBones files of a rambler who faces right, about 200 units tall, with
// the origin between the feet. The legs reach for the feet by inverse kinematics, and the scarf is
// a skinned mesh. The animations are "idle", "walk" (with the event "step"), "jump" and "wave".
func Figure() fs.FS { return rambler }
