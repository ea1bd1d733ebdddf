package tick

import "github.com/downhill/downhill/scenegraph"

// scales yields the pauses and time scales, for the other systems that obey them.
func (l *Loop) scales(yield func(scenegraph.Node, float32) bool) {
	for i := range l.records.rows {
		r := &l.records.rows[i]
		if r.paced && r.pace.speed() != 1 && l.graph.Alive(r.node) && !yield(r.node, r.pace.speed()) {
			return
		}
	}
}
