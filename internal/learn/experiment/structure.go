package experiment

import (
	"fmt"
	"slices"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/bench"
	byLevel "github.com/downhill/downhill/exercises/02_levels/solution"
	subtree "github.com/downhill/downhill/exercises/04_slices/solution"
	"github.com/downhill/downhill/exercises/scene"
	"github.com/downhill/downhill/internal/lab/shapes"
	"github.com/downhill/downhill/internal/lab/stopwatch"
	"github.com/downhill/downhill/internal/learn/report"
	"github.com/downhill/downhill/scenegraph"
)

func arm(t *trial) (report.Report, error) {
	names, offsets := []string{"shoulder", "elbow", "hand"}, []float32{0, 2, 1}
	published := []string{"0 → 0", "2 → 5", "3 → 6"}
	g := scenegraph.New()
	joints, before := []scenegraph.Node{g.Root()}, []float32{}
	for i := range steps(t, names, func(name string) string { return name }) {
		joints = append(joints, g.Add(joints[i], affine.At(affine.Vec{X: offsets[i]}).Matrix()))
		before = append(before, g.World(joints[i+1]).TX)
	}
	if err := t.ctx.Err(); err != nil {
		return report.Report{}, err
	}
	g.SetPosition(joints[2], affine.Vec{X: 5})
	g.Update()

	table := report.Table{
		Caption: "The elbow's offset goes from +2 to +5",
		Header:  []string{"joint", "offset", "our position", "published", "changed"},
	}
	for i, joint := range joints[1:] {
		after := g.World(joint).TX
		table.Add(names[i], fmt.Sprintf("%+g", g.Local(joint).TX), fmt.Sprintf("%g → %g", before[i], after), published[i], yesNo(after != before[i]))
	}
	return report.Report{Tables: []report.Table{table}, Notes: []string{
		"The hand moved although nobody touched its offset. A change reaches the node that was set and all beneath it, and no other.",
	}}, nil
}

func yesNo(yes bool) string {
	if yes {
		return "yes"
	}
	return "no"
}

func levels(t *trial) (report.Report, error) {
	table := report.Table{
		Caption: nodes(t.Size) + " in five shapes, swept one level at a time",
		Header:  []string{"shape", "levels", "widest", "late parents", "same bits", "published"},
	}
	for _, shape := range steps(t, shapes.All(), shapes.Shape.String) {
		s := shape.Scene(t.Size)
		parents := make([]int, s.Len())
		for i, p := range s.Parents {
			parents[i] = int(p)
		}
		grouped := byLevel.Group(byLevel.Depths(parents))
		widest, late := 0, 0
		final := make([]bool, s.Len())
		for _, level := range grouped {
			widest = max(widest, len(level))
			for _, i := range level {
				if parents[i] != shapes.Root && !final[parents[i]] {
					late++
				}
			}
			// A batch may run in any order, so none of it counts as final until all is.
			for _, i := range level {
				final[i] = true
			}
		}
		batched, same := bench.NewLevels(s), true
		for i, world := range s.Worlds() {
			same = same && batched.World(int32(i)) == world
		}
		table.Add(shape.String(), report.Count(len(grouped)), report.Count(widest), report.Count(late), yesNo(same), "same bits")
	}
	return report.Report{Tables: []report.Table{table}, Notes: []string{
		aboutShapes,
		"A late parent is one that was not final when its child's level began. \"Same bits\" compares every world transform with a loop over the nodes.",
		"The number of batches is the depth of the tree, however many nodes it has.",
	}}, nil
}

func subtrees(t *trial) (report.Report, error) {
	tree := scene.Random(t.Size)
	children := make([][]int, tree.Len())
	slots := make([]int, tree.Len())
	for i := 1; i < tree.Len(); i++ {
		children[tree.Parent[i]], slots[i] = append(children[tree.Parent[i]], i), i
	}
	var found []int
	var walk func(int)
	walk = func(node int) {
		found = append(found, node)
		for _, child := range children[node] {
			walk(child)
		}
	}
	agree := 0
	for node := range slots {
		found = found[:0]
		walk(node)
		if slices.Equal(found, subtree.Of(slots, tree.Size, node)) {
			agree++
		}
	}

	agreement := report.Table{Caption: "Subtrees that are exactly one slice", Header: []string{"tree", "ours", "published"}}
	agreement.Add("random", report.Count(agree)+" of "+report.Count(tree.Len()), "all")
	timing := report.Table{Caption: "Time to list a subtree", Header: []string{"nodes in it", "walk", "slice"}}
	chart := &report.Chart{X: report.Log("nodes in the subtree"), Y: report.Log("nanoseconds to list it")}
	var slice []int
	for _, node := range steps(t, ofEverySize(tree), func(node int) string { return nodes(tree.Size[node]) }) {
		ns := t.time(func() { found = found[:0]; walk(node) }, func() { slice = subtree.Of(slots, tree.Size, node) })
		timing.Add(report.Count(len(slice)), stopwatch.Format(ns[0]), stopwatch.Format(ns[1]))
		chart.Add("walk", float64(tree.Size[node]), ns[0])
		chart.Add("slice", float64(tree.Size[node]), ns[1])
	}
	return report.Report{Tables: []report.Table{agreement, timing}, Chart: chart, Notes: []string{
		"The walk visits every node that it lists. The slice is one addition, so marking a subtree stale costs the same whatever its size.",
	}}, nil
}

// ofEverySize returns nodes whose subtrees hold about 1, 10, 100 nodes and so on, and then the root.
func ofEverySize(tree *scene.Tree) []int {
	var chosen []int
	for want := 1; want < tree.Len(); want *= 10 {
		best := 0
		for node, size := range tree.Size {
			if size >= want && size < tree.Size[best] {
				best = node
			}
		}
		chosen = append(chosen, best)
	}
	return slices.Compact(append(chosen, 0))
}
