package spatial

import (
	"io"

	"github.com/downhill/downhill/internal/base/sections"
	"github.com/downhill/downhill/internal/system/stored"
	"github.com/downhill/downhill/scenegraph"
)

// docs/file-formats.md describes the format.
var indexFormat = sections.Format{Signature: "DHBODIES", Version: 1}

const bodiesTag, contactsTag = "BODY", "MEET"

type storedBody struct {
	Node   stored.Node
	Filter Filter
	Shape  Shape
}

func (x *Index) storedBodies() (bodies []storedBody) {
	for _, b := range x.liveBodies() {
		bodies = append(bodies, storedBody{stored.NodeOf(b.node), b.filter, b.shape.unpack()})
	}
	return bodies
}

// Save writes the bodies with their filters and shapes, and the pairs that met at the last
// [Index.Contacts]. Store it beside the graph, and [Index.Load] it into an index of the loaded one.
func (x *Index) Save(w io.Writer) error {
	x.checkOpen("Save")
	var contacts []byte
	for _, pair := range x.lastPairs {
		contacts = sections.Append(contacts, [2]stored.Node{stored.NodeOf(pair.A), stored.NodeOf(pair.B)})
	}
	file := []sections.Section{{Tag: bodiesTag, Data: sections.Append(nil, x.storedBodies())}, {Tag: contactsTag, Data: contacts}}
	return stored.Failure("spatial: Save", stored.Write(indexFormat, w, x.graph, file))
}

// Load reads what [Index.Save] wrote, and no further, and replaces all bodies and contacts with
// it. If the data is damaged, is another graph's, or has a body that the graph lacks, it fails and changes nothing.
func (x *Index) Load(r io.Reader) error {
	x.checkOpen("Load")
	data, err := stored.Read(indexFormat, r, x.graph, bodiesTag, contactsTag)
	if err != nil {
		return stored.Failure("spatial: Load", err)
	}
	bodies, err := x.readBodies(sections.NewFields(bodiesTag, data[0]))
	if err != nil {
		return stored.Failure("spatial: Load", err)
	}
	pairs, err := readContacts(sections.NewFields(contactsTag, data[1]))
	if err == nil {
		x.rebuild(bodies, pairs)
	}
	return stored.Failure("spatial: Load", err)
}

func (x *Index) readBodies(fields *sections.Fields) (bodies []body, err error) {
	for last := -1; fields.More(); {
		b := sections.Next[storedBody](fields)
		n := stored.Live(fields, x.graph, b.Node)
		if err := b.Shape.check(); err != nil {
			fields.Fail("has a shape for node %v: %w", n, err)
		}
		if n.Index() <= last {
			fields.Fail("has node %v twice, or out of order", n)
		}
		bodies, last = append(bodies, body{n, b.Filter, b.Shape.pack()}), n.Index()
	}
	return bodies, fields.Err()
}

func readContacts(fields *sections.Fields) (pairs []Pair, err error) {
	for seen := map[Pair]bool{}; fields.More(); {
		nodes := sections.Next[[2]stored.Node](fields)
		pair := Pair{nodes[0].Node(), nodes[1].Node()}
		if pair.A == pair.B || pair.A == (scenegraph.Node{}) || pair.B == (scenegraph.Node{}) {
			fields.Fail("has a contact of %v with %v", pair.A, pair.B)
		}
		if seen[pair] || seen[Pair{pair.B, pair.A}] {
			fields.Fail("has the contact of %v with %v twice", pair.A, pair.B)
		}
		pairs, seen[pair] = append(pairs, pair), true
	}
	return pairs, fields.Err()
}
