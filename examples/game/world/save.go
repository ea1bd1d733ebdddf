package world

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/binary"
	"encoding/gob"
	"fmt"
	"io"

	"github.com/downhill/downhill/anim"
	"github.com/downhill/downhill/scenegraph"
)

type header struct {
	State State
	Parts Parts
	Zoom  float32
}

// Save returns the game as bytes. Handles stay valid, so each system saves its own part.
func (w *World) Save() ([]byte, error) {
	var data bytes.Buffer
	out, _ := gzip.NewWriterLevel(&data, gzip.BestSpeed) // Only a wrong level fails.
	err := cmp.Or(
		scenegraph.Save(out, w.Graph),
		gob.NewEncoder(out).Encode(&header{w.State, w.Parts, w.Camera.Zoom}),
		w.Scene.Save(out),
		w.bodies.Save(out),
		w.animator.Save(out),
		w.actors.Save(out, func(a actor) ([]byte, error) {
			if a.Kind == scenery {
				return nil, nil
			}
			return binary.Append(nil, binary.LittleEndian, a)
		}),
		out.Close(),
	)
	return data.Bytes(), err
}

// Load returns the game that [World.Save] gave as data. It needs the same hero.
func Load(data []byte, hero Hero) (*World, error) {
	// All is unpacked first, since the checksum comes at the end.
	packed, err := gzip.NewReader(bytes.NewReader(data))
	if err == nil {
		data, err = io.ReadAll(packed)
	}
	if err != nil {
		return nil, fmt.Errorf("this is no saved game, or a damaged one: %w", err)
	}
	in := bytes.NewReader(data)
	g, err := scenegraph.Load(in)
	if err != nil {
		return nil, err
	}
	w := attachTo(g, hero)
	h := header{Zoom: w.Camera.Zoom}
	err = cmp.Or( // the first that is not nil
		gob.NewDecoder(in).Decode(&h),
		w.Scene.Load(in),
		w.bodies.Load(in),
		w.animator.Load(in, append([]*anim.Rig{hero.Rig}, mushrooms[:]...)...),
		w.actors.Load(in, func(data []byte) (a actor, err error) {
			_, err = binary.Decode(data, binary.LittleEndian, &a)
			return a, err
		}),
	)
	if err != nil {
		return nil, err
	}
	w.State, w.Parts, w.Camera.Zoom = h.State, h.Parts, h.Zoom
	if w.Crowd == (scenegraph.Node{}) {
		w.upgrade()
	}
	w.wire()
	return w, nil
}
