package render

import (
	"cmp"
	"fmt"
	"io"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/internal/base/sections"
	"github.com/downhill/downhill/internal/engine/posing"
	"github.com/downhill/downhill/internal/system/stored"
	"github.com/downhill/downhill/scenegraph"
)

// docs/file-formats.md describes the format.
var styleFormat = sections.Format{Signature: "DHSTYLES", Version: 1}

const (
	stylesTag    = "STYL"
	looksTag     = "LOOK"
	trianglesTag = "TRIS"
	surfacesTag  = "MESH"
	comparedTag  = "COMP"
)

type styleRecord struct {
	Node           stored.Node
	Alpha          float32
	Tint           Tint
	Region         affine.Rect
	Layer          int32
	Clip           affine.Rect
	Clipped, YSort bool
}

// looks is the rest of a style, which is stored only if it is not zero.
type looks struct {
	SortThrough, BehindParent, ScreenSpace, Scrolled, OwnColored bool

	BlendMode       BlendMode
	Texture, Groups uint32
	Scroll          affine.Vec
	OwnTint         Tint
	OwnAlpha        float32
}

func (r *styleRecord) with(l looks) Style {
	return Style{
		Alpha: r.Alpha, Tint: r.Tint, Region: r.Region, Layer: r.Layer, Clip: r.Clip, Clipped: r.Clipped, YSort: r.YSort,
		SortThrough: l.SortThrough, BehindParent: l.BehindParent, ScreenSpace: l.ScreenSpace, Scrolled: l.Scrolled, OwnColored: l.OwnColored,
		BlendMode: l.BlendMode, Texture: l.Texture, Groups: l.Groups, Scroll: l.Scroll, OwnTint: l.OwnTint, OwnAlpha: l.OwnAlpha,
	}
}

func split(n scenegraph.Node, s *Style) (styleRecord, looks) {
	return styleRecord{stored.NodeOf(n), s.Alpha, s.Tint, s.Region, s.Layer, s.Clip, s.Clipped, s.YSort},
		looks{s.SortThrough, s.BehindParent, s.ScreenSpace, s.Scrolled, s.OwnColored, s.BlendMode, s.Texture, s.Groups, s.Scroll, s.OwnTint, s.OwnAlpha}
}

// Save writes the style and the triangles of every node that was given any. Comparators and
// contents are code, and are left out, as is the current step. Handles stay valid when a graph is saved and loaded, so
// store this beside the graph, and [Scene.Load] it into a new scene of the loaded one.
func (s *Scene) Save(w io.Writer) error {
	s.checkOpen("Save")
	var styles, rest, meshes, surfaces, compared []byte
	numbers, written := map[*Triangles]uint32{}, uint32(0)
	for index := range s.graph.IndexLimit() {
		n := s.graph.NodeAt(index)
		if !s.graph.Alive(n) || !s.holds(n) {
			continue
		}
		record, more := split(n, s.styles.of(n))
		styles = sections.Append(styles, record)
		if more != (looks{}) {
			rest = sections.Append(sections.Append(rest, written), more)
		}
		if own := s.surfaces.of(n); own != nil {
			t := own.triangles
			if _, known := numbers[t]; !known {
				numbers[t] = uint32(len(numbers))
				meshes = sections.Append(meshes, [2]uint32{uint32(len(t.points)), uint32(len(t.indices))})
				meshes = sections.Append(sections.Append(sections.Append(meshes, t.points), t.uvs), t.indices)
			}
			surfaces = sections.Append(sections.Append(surfaces, [3]uint32{written, numbers[t], uint32(len(own.deformed))}), own.deformed)
		}
		if s.comparatorOf(n) != nil {
			compared = sections.Append(compared, written)
		}
		written++
	}
	file := []sections.Section{{Tag: stylesTag, Data: styles}}
	for _, section := range []sections.Section{
		{Tag: looksTag, Data: rest}, {Tag: trianglesTag, Data: meshes}, {Tag: surfacesTag, Data: surfaces}, {Tag: comparedTag, Data: compared},
	} {
		if len(section.Data) > 0 {
			file = append(file, section)
		}
	}
	return stored.Failure("render: Save", stored.Write(styleFormat, w, s.graph, file))
}

// loadedNode is all that a file holds for one node.
type loadedNode struct {
	surface
	record   styleRecord
	looks    looks
	compared bool
}

// Load reads what [Scene.Save] wrote, and no further, and replaces all styles and triangles. If
// the data is damaged, or is another graph's, it fails and changes nothing.
//
// It leaves comparators and contents as they are. A node that had a comparator needs
// [Scene.SetSort] again, before or after: until then, ordering its children panics.
func (s *Scene) Load(r io.Reader) error {
	s.checkOpen("Load")
	nodes, err := s.read(r)
	if err != nil {
		return stored.Failure("render: Load", err)
	}
	for index := range s.graph.IndexLimit() {
		if n := s.graph.NodeAt(index); s.graph.Alive(n) && s.holds(n) {
			s.SetStyle(n, defaultStyle)
			s.setSurface(n, nil, nil)
		}
	}
	for i := range nodes {
		n := &nodes[i]
		s.SetStyle(n.node, n.record.with(n.looks))
		s.setSurface(n.node, n.triangles, n.deformed)
		if n.compared && s.comparatorOf(n.node) == nil {
			s.setComparator(n.node, s.askForComparator)
		}
	}
	return nil
}

func (s *Scene) askForComparator(child, _ scenegraph.Node) int {
	panic(fmt.Sprintf("render: node %v had a comparator when the scene was saved, which no file holds; call SetSort for it again", s.graph.Parent(child)))
}

func (s *Scene) read(r io.Reader) ([]loadedNode, error) {
	data, err := stored.Read(styleFormat, r, s.graph, stylesTag, looksTag, trianglesTag, surfacesTag, comparedTag)
	if err != nil {
		return nil, err
	}
	var nodes []loadedNode
	styles := sections.NewFields(stylesTag, data[0])
	for styles.More() {
		record := sections.Next[styleRecord](styles)
		nodes = append(nodes, loadedNode{surface: surface{node: stored.Live(styles, s.graph, record.Node)}, record: record})
	}
	nodeOf := func(f *sections.Fields) *loadedNode {
		number := sections.Next[uint32](f)
		if uint64(number) >= uint64(len(nodes)) {
			f.Fail("names style %d of %d", number, len(nodes))
			return new(loadedNode)
		}
		return &nodes[number]
	}
	rest := sections.NewFields(looksTag, data[1])
	for rest.More() {
		n := nodeOf(rest)
		n.looks = sections.Next[looks](rest)
	}
	meshes, surfaces := sections.NewFields(trianglesTag, data[2]), sections.NewFields(surfacesTag, data[3])
	for shared := readTriangles(meshes); surfaces.More(); {
		n, header := nodeOf(surfaces), sections.Next[[2]uint32](surfaces)
		n.deformed = sections.NextSlice[affine.Vec](surfaces, header[1])
		if uint64(header[0]) >= uint64(len(shared)) {
			surfaces.Fail("names triangles %d of %d", header[0], len(shared))
			break
		}
		n.triangles = shared[header[0]]
		if len(n.deformed) > 0 && len(n.deformed) != len(n.triangles.points) {
			surfaces.Fail("has %d points for triangles that have %d", len(n.deformed), len(n.triangles.points))
		}
	}
	compared := sections.NewFields(comparedTag, data[4])
	for compared.More() {
		nodeOf(compared).compared = true
	}
	return nodes, cmp.Or(styles.Err(), rest.Err(), meshes.Err(), surfaces.Err(), compared.Err())
}

func readTriangles(f *sections.Fields) (shared []*Triangles) {
	for f.More() {
		counts := sections.Next[[2]uint32](f)
		points, uvs := sections.NextSlice[affine.Vec](f, counts[0]), sections.NextSlice[affine.Vec](f, counts[0])
		indices := sections.NextSlice[uint32](f, counts[1])
		if err := checkTriangles(points, uvs, indices); err != nil {
			f.Fail("has triangles in which %v", err)
		}
		shared = append(shared, &Triangles{points, uvs, indices, posing.Kernel{}.Box(points)})
	}
	return shared
}
