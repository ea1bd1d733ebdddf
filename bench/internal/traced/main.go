// Command traced sweeps each shape once with each kernel and with Scalar, between two calls of mark.
// scripts/figures runs it in an emulator, and counts the instructions between the marks. It
// prints a table whose cells, in the order of the sweeps, hold the number of nodes to divide by.
package main

import (
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/downhill/downhill/bench"
	"github.com/downhill/downhill/internal/lab/shapes"
	"github.com/downhill/downhill/scenegraph"
)

const nodes = 2400

//go:noinline
func mark() {}

func row(name string, sweepOf func(shapes.Scene) func()) {
	fmt.Print("| ", name, " |")
	for _, shape := range shapes.All() {
		sweep := sweepOf(shape.Scene(nodes))
		mark()
		sweep()
		mark()
		fmt.Print(" ", nodes, " |")
	}
	fmt.Println()
}

func main() {
	fmt.Print("| instructions for each node |")
	for _, shape := range shapes.All() {
		fmt.Print(" ", shape, " |")
	}
	fmt.Println("\n|---|" + strings.Repeat("--:|", len(shapes.All())))
	for _, kernel := range []string{scenegraph.Kernel(), "go"} {
		if err := os.Setenv("DOWNHILL_KERNEL", kernel); err != nil {
			log.Fatal(err)
		}
		row("kernel "+kernel, func(scene shapes.Scene) func() {
			g, _ := scene.Build()
			g.Update()
			return func() { g.UpdateWith(scenegraph.Full) }
		})
	}
	row("Scalar", func(scene shapes.Scene) func() { return bench.NewScalar(scene).Sweep })
}
