package tick

import "github.com/downhill/downhill/internal/system/lineup"

// unmount queues the Unmount of r's behavior, if it was mounted and wants one.
func (r *record) unmount(queue []lineup.Entry[Unmounter]) []lineup.Entry[Unmounter] {
	if u, ok := r.behavior.(Unmounter); ok && !r.mounting {
		queue = append(queue, lineup.Entry[Unmounter]{Value: u, Node: r.node})
	}
	r.behavior, r.mounting = nil, false
	return queue
}

// An event is struck out before it is delivered, so that after a handler's panic the
// next tick delivers the others, and no more.

func (l *Loop) deliverUnmounts() {
	for i, e := range l.unmounts {
		if !e.Hole() {
			l.unmounts[i] = lineup.Entry[Unmounter]{}
			e.Value.Unmount(e.Node)
		}
	}
	l.unmounts = l.unmounts[:0]
}

func (l *Loop) deliverMounts() {
	for _, e := range l.mounts {
		switch r := l.record(e.Node); {
		case !r.mounting:
		case l.present(r):
			r.mounting = false
			r.behavior.(Mounter).Mount(e.Node)
		case l.graph.Alive(e.Node):
			// An earlier handler took it away, and a later one may bring it back.
			r.replaced = true
			l.touch(l.numberOf(e.Node))
		}
	}
	l.mounts = l.mounts[:0]
}

func (l *Loop) unmountAll() {
	for i := range l.records.rows {
		if n := l.records.rows[i].node; l.graph.Alive(n) {
			l.Set(n, nil)
		}
	}
	l.followEdits()
	l.deliverUnmounts()
}
