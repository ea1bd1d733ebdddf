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
	c := &l.catchUp
	for i, e := range c.unmounts {
		if !e.Hole() {
			c.unmounts[i] = lineup.Entry[Unmounter]{}
			e.Value.Unmount(e.Node)
		}
	}
	c.unmounts = c.unmounts[:0]
}

func (l *Loop) deliverMounts() {
	c := &l.catchUp
	for _, e := range c.mounts {
		r := l.record(e.Node)
		if r == nil || !r.mounting {
			continue
		}
		if l.present(r) {
			r.mounting = false
			r.behavior.(Mounter).Mount(e.Node)
		} else if l.graph.Alive(e.Node) {
			// An earlier handler took it away, and a later one may bring it back.
			r.replaced = true
			l.touch(l.setting(e.Node))
		}
	}
	c.mounts = c.mounts[:0]
}

func (l *Loop) unmountAll() {
	for _, r := range l.records.rows {
		if n := r.node; l.graph.Alive(n) {
			l.Set(n, nil)
		}
	}
	l.followEdits()
	l.deliverUnmounts()
}
