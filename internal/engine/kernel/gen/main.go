// Command gen writes the vector loops of the engine's packages, for each instruction set. Each
// loop is described once, with package vec, after its specification in plain Go. It imports those
// packages for their types, so it runs without the assembly that it replaces:
//
//	go generate ./internal/engine/kernel
package main

import (
	"log"

	"github.com/downhill/downhill/internal/engine/kernel/gen/probe"
	"github.com/downhill/downhill/internal/engine/kernel/gen/vec"
)

// packages lists the routines of each folder, as seen from package kernel.
var packages = map[string][]vec.Routine{
	".":             kernelRoutines,
	"../broadphase": broadphaseRoutines,
	"../draw":       drawRoutines,
	"../posing":     posingRoutines,
	"gen/probe":     {probe.Everything},
}

func main() {
	for dir, routines := range packages {
		if err := vec.Write(dir, routines...); err != nil {
			log.Fatal(err)
		}
	}
}
