package experiment

import (
	"fmt"
	"slices"

	graph "github.com/downhill/downhill/exercises/07_graph/solution"
	"github.com/downhill/downhill/internal/learn/report"
)

func twoParents(t *trial) (report.Report, error) {
	diamond := graph.TwoParents()
	example := report.Table{
		Caption: "1 and 2 hang from 0, and 3 hangs from both",
		Header:  []string{"order", "moved", "stale set", "one slice"},
	}
	for _, order := range graph.Orders(diamond) {
		for _, moved := range diamond[3] {
			stale := graph.Stale(diamond, moved)
			example.Add(fmt.Sprint(order), fmt.Sprint(moved), fmt.Sprint(stale), yesNo(graph.IsSlice(order, stale)))
		}
	}

	var trees, above, apart census
	for _, n := range steps(t, []int{2, 3, 4, 5, 6, 7}, nodes) {
		for _, tree := range allTrees(n) {
			trees.count(tree)
			withSecondParents(tree, func(g graph.Graph, a, b int) {
				if slices.Contains(graph.Stale(g, a), b) {
					above.count(g)
				} else {
					apart.count(g)
				}
			})
		}
	}
	all := report.Table{
		Caption: "Up to 7 nodes, at most one of them with two parents",
		Header:  []string{"graphs", "tried", "have a good order", "published"},
	}
	all.Add("trees", report.Count(trees.graphs), report.Count(trees.good), "all")
	all.Add("one parent above the other", report.Count(above.graphs), report.Count(above.good), "–")
	all.Add("neither above the other", report.Count(apart.graphs), report.Count(apart.good), "none")
	return report.Report{Tables: []report.Table{example, all}, Notes: []string{
		"A good order keeps parents first and makes every stale set one slice. Every order that keeps parents first was tried, until a good one turned up.",
	}}, nil
}

// census counts graphs, and those among them that have a good order.
type census struct{ graphs, good int }

func (c *census) count(g graph.Graph) {
	c.graphs++
	sets := make([][]int, len(g))
	for moved := range g {
		sets[moved] = graph.Stale(g, moved)
	}
	if slices.ContainsFunc(graph.Orders(g), func(order []int) bool {
		return !slices.ContainsFunc(sets, func(set []int) bool { return !graph.IsSlice(order, set) })
	}) {
		c.good++
	}
}

// allTrees returns every tree of n nodes in which parents have the lower numbers.
func allTrees(n int) []graph.Graph {
	if n == 1 {
		return []graph.Graph{{nil}}
	}
	var trees []graph.Graph
	for _, smaller := range allTrees(n - 1) {
		for parent := range smaller {
			trees = append(trees, append(slices.Clone(smaller), []int{parent}))
		}
	}
	return trees
}

// withSecondParents visits each graph that has one more link than tree, to a
// node whose parents are then a < b.
func withSecondParents(tree graph.Graph, visit func(g graph.Graph, a, b int)) {
	for node := 1; node < len(tree); node++ {
		for a, b := 0, tree[node][0]; a < b; a++ {
			g := slices.Clone(tree)
			g[node] = []int{a, b}
			visit(g, a, b)
		}
	}
}
