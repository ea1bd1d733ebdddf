package tick

import (
	"math"
	"reflect"

	"github.com/downhill/downhill/internal/base/deep"
	"github.com/downhill/downhill/scenegraph"
)

// kind is what a behavior's type says about its state.
type kind struct {
	typ           reflect.Type
	stateful      bool // it has a struct, a slice or a map of its own
	hashed, local bool
}

// kinds remembers the kind of each type, and that which was last asked for.
type kinds struct {
	known map[reflect.Type]kind
	last  kind
}

func (k *kinds) of(b any) *kind {
	if t := reflect.TypeOf(b); t != k.last.typ {
		k.lookUp(t)
	}
	return &k.last
}

func (k *kinds) lookUp(t reflect.Type) {
	found, ok := k.known[t]
	if !ok && t != nil {
		if k.known == nil {
			k.known = map[reflect.Type]kind{}
		}
		found = kindOf(t)
		k.known[t] = found
	}
	k.last = found
}

func kindOf(t reflect.Type) kind {
	own := t
	if t.Kind() == reflect.Pointer {
		own = t.Elem()
	}
	plan, shared := deep.Of(own), embeds(own, reflect.TypeFor[Shared]())
	return kind{
		typ: t, stateful: !shared && (own != t && own.Size() > 0 || plan.HasParts()),
		hashed: !shared && plan.Hashable(), local: embeds(own, reflect.TypeFor[Local]()),
	}
}

// embeds reports whether a struct has the marker, itself or in a struct that it embeds by value.
func embeds(t, marker reflect.Type) bool {
	for i := 0; t.Kind() == reflect.Struct && i < t.NumField(); i++ {
		if f := t.Field(i); f.Type == marker || f.Anonymous && embeds(f.Type, marker) {
			return true
		}
	}
	return false
}

// savedLoop is a loop in a snapshot.
type savedLoop struct {
	state
	behaviors deep.Memory
}

func (l *Loop) snapshot(into *savedLoop) {
	l.hear()
	l.copyTo(&into.state)
	save := func(owner int, b Behavior) {
		if l.kinds.of(b).stateful {
			l.saver.SaveTarget(owner, b)
		}
	}
	l.saver.Begin(&into.behaviors)
	for i := range l.records.rows {
		r := &l.records.rows[i]
		save(i, r.asked)
		if r.active && (r.replaced || r.asked == nil) {
			save(i, r.behavior)
		}
	}
	for _, e := range l.unmounts {
		save(0, e.Value)
	}
	l.saver.End()
}

func (l *Loop) restore(from *savedLoop) {
	l.watcher.Changes()
	l.rates.Invalidate()
	if from.scopes == nil {
		l.state = newState()
	} else {
		from.copyTo(&l.state)
	}
	from.behaviors.Restore()
}

func (l *Loop) busy() string {
	if l.ticking {
		return "a tick"
	}
	return ""
}

func (l *Loop) holds(n scenegraph.Node) bool { return l.record(n).paced || l.record(n).asked != nil }

func (l *Loop) cloneFrom(from *Loop, originals, clones []scenegraph.Node) {
	// Originals that share a behavior have clones that share its copy.
	var copies map[Behavior]Behavior
	for i, clone := range clones {
		original := *from.record(originals[i])
		if original.paced {
			*l.pace("Clone", clone) = original.pace
		}
		b := original.asked
		cloner, makesItsOwn := b.(Cloner)
		switch kind := l.kinds.of(b); {
		case b == nil:
			continue
		case makesItsOwn:
			b = cloner.Clone(clone)
		case !kind.stateful:
		case kind.typ.Kind() != reflect.Pointer || len(clones) == 1:
			b = deep.CloneTarget(b).(Behavior)
		case copies[b] != nil:
			b = copies[b]
		default:
			if copies == nil {
				copies = map[Behavior]Behavior{}
			}
			b = deep.CloneTarget(b).(Behavior)
			copies[original.asked] = b
		}
		l.Set(clone, b)
	}
}

func (l *Loop) localChecksum(d *scenegraph.Digest) {
	var sum uint64
	for i := range l.records.rows {
		if r := &l.records.rows[i]; l.kinds.of(r.asked).stateful && l.graph.Alive(r.node) {
			sum = deep.Mix(sum, l.hasher.Fingerprint(r.asked))
		}
	}
	d.Add(scenegraph.Node{}, l.calls, sum)
}

func (l *Loop) checksum(d *scenegraph.Digest) {
	for i := range l.records.rows {
		r := &l.records.rows[i]
		if !l.graph.Alive(r.node) {
			continue
		}
		if r.paced && r.pace != evenPace {
			d.Add(r.node, uint64(math.Float32bits(r.pace.scale)), uint64(math.Float32bits(r.pace.speed())), uint64(r.pace.groups))
		}
		switch kind := l.kinds.of(r.asked); {
		case r.asked == nil, kind.local:
		case kind.hashed:
			d.AddValue(r.node, r.asked)
		default:
			d.Add(r.node)
		}
	}
}

// compact builds the state anew, as if it were saved and loaded.
func (l *Loop) compact() {
	l.mustCompact = l.ticking
	if !l.ticking {
		l.adopt(l.summary())
		l.saver = deep.Saver{}
	}
}
