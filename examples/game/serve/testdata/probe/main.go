// Command probe logs what a router makes of a browser's pointers.
package main

import (
	"fmt"
	"log"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/downhill/downhill/ebitengine"
	"github.com/downhill/downhill/pointer"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
)

type probe struct {
	router  *pointer.Router
	started bool
}

func (p *probe) Update() error {
	pointers := ebitengine.AppendPointers(nil)
	if !p.started {
		fmt.Println("pointers at the start:", len(pointers))
	}
	p.started = true
	p.router.Update(pointers, render.NewCamera(100, 100))
	return nil
}

func (*probe) Draw(*ebiten.Image) {}

func (*probe) Layout(int, int) (width, height int) { return 100, 100 }

func main() {
	g := scenegraph.New()
	router := pointer.NewRouter(g, render.NewScene(g))
	router.On(g.Root(), pointer.Press|pointer.Release|pointer.Click|pointer.Wheel, func(e *pointer.Event) {
		switch {
		case e.Canceled:
			fmt.Println("canceled")
		case e.Kind == pointer.Wheel:
			fmt.Println("wheel", e.Delta.Y)
		default:
			fmt.Println(e.Kind)
		}
	})
	log.Fatal(ebiten.RunGame(&probe{router: router}))
}
