package svg_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/render"
	"github.com/downhill/downhill/scenegraph"
	"github.com/downhill/downhill/svg"
)

const arm = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 400 300">
  <g id="shoulder" transform="translate(100 50)">
    <path id="hand" transform="translate(40)" d="M0 0h10v5z" fill="teal" stroke-width="thick"/>
  </g>
</svg>`

func Example() {
	g := scenegraph.New()
	drawing, err := svg.Load(g, g.Root(), strings.NewReader(arm), svg.WithName("arm.svg"))
	if err != nil {
		log.Fatal(err)
	}
	for _, warning := range drawing.Warnings() {
		fmt.Println(warning)
	}

	shoulder, _ := drawing.Find("shoulder")
	hand, _ := drawing.Find("hand")
	fmt.Println(g.World(hand.Node()).Offset())
	g.SetPosition(shoulder.Node(), affine.Vec{X: 0, Y: 50})
	fmt.Println(g.World(hand.Node()).Offset())
	// Output:
	// arm.svg:3: stroke-width="thick" is ignored: not a length
	// {280 100}
	// {80 100}
}

// A renderer walks the graph, and asks the drawing what each node looks like.
func ExampleDrawing_Element() {
	g := scenegraph.New()
	drawing, err := svg.Load(g, g.Root(), strings.NewReader(arm))
	if err != nil {
		log.Fatal(err)
	}
	for n := range g.DrawOrder() {
		e, ok := drawing.Element(n)
		if !ok || e.IsGroup() {
			continue
		}
		fmt.Println(e.ID(), e.Fill().Color)
		for segment := range e.Outline() {
			fmt.Println(g.World(n).Apply(segment.To))
		}
	}
	// Output:
	// hand {0 128 128 255}
	// {280 100}
	// {300 100}
	// {300 110}
	// {280 100}
}

// A click finds a line by its stroke, and a clone of the line as well.
func ExamplePicker() {
	const road = `<svg xmlns="http://www.w3.org/2000/svg">
	  <line id="road" x1="10" y1="50" x2="200" y2="50" stroke="gray" stroke-width="20"/>
	</svg>`
	g := scenegraph.New()
	drawing, err := svg.Load(g, g.Root(), strings.NewReader(road))
	if err != nil {
		log.Fatal(err)
	}
	picker := svg.NewPicker(g, render.NewScene(g))
	picker.Add(drawing)

	original, _ := drawing.Find("road")
	clone := g.Clone(original.Node(), drawing.Root(), nil)
	g.SetPosition(clone, affine.Vec{Y: 100})

	camera := render.NewCamera(800, 600)
	for _, click := range []affine.Vec{{X: 100, Y: 58}, {X: 100, Y: 62}, {X: 100, Y: 158}} {
		hits, err := picker.Pick(context.Background(), nil, camera, click)
		if err != nil {
			log.Fatal(err)
		}
		for _, hit := range hits {
			if e, ok := picker.Element(hit.Node); ok {
				fmt.Println(click, e.ID(), "clone:", hit.Node == clone)
			}
		}
	}
	// Output:
	// {100 58} road clone: false
	// {100 158} road clone: true
}
