package render

import (
	"encoding/binary"
	"fmt"
	"io"

	"github.com/downhill/downhill/internal/base/sections"
	"github.com/downhill/downhill/scenegraph"
)

// docs/file-formats.md describes the format.
var styleFormat = sections.Format{Signature: "DHSTYLES", Version: 1}

const stylesTag = "STYL"

type fileRecord struct {
	Node  [8]byte
	Style Style
}

// Save writes the style of every node that was given one. Comparators are code, and are
// left out. Handles stay valid when a graph is saved and loaded, so store this beside
// the graph, and [Scene.Load] it into a new scene of the loaded one.
func (s *Scene) Save(w io.Writer) error {
	s.checkOpen("Save")
	var records []fileRecord
	for index := range s.graph.IndexLimit() {
		if n := s.graph.NodeAt(index); s.graph.Alive(n) && s.styles.Ref(n).set {
			handle, err := n.MarshalBinary()
			if err != nil {
				return fmt.Errorf("render: Save: %w", err)
			}
			records = append(records, fileRecord{[8]byte(handle), *s.styleOf(n)})
		}
	}
	data, err := binary.Append(nil, binary.LittleEndian, records)
	if err == nil {
		err = styleFormat.Write(w, []sections.Section{{Tag: stylesTag, Data: data}})
	}
	if err != nil {
		return fmt.Errorf("render: Save: %w", err)
	}
	return nil
}

// Load reads what [Scene.Save] wrote, and no further, and sets those styles. If the data
// is damaged, or names a node that the graph lacks, it fails and changes nothing.
func (s *Scene) Load(r io.Reader) error {
	s.checkOpen("Load")
	records, err := readRecords(r)
	if err != nil {
		return fmt.Errorf("render: Load: %w", err)
	}
	nodes := make([]scenegraph.Node, len(records))
	for i := range records {
		if err := nodes[i].UnmarshalBinary(records[i].Node[:]); err != nil {
			return fmt.Errorf("render: Load: %w", err)
		}
		if !s.graph.Alive(nodes[i]) {
			return fmt.Errorf("render: Load: there is a style for node %v, which the graph does not have", nodes[i])
		}
	}
	for i, n := range nodes {
		s.SetStyle(n, records[i].Style)
	}
	return nil
}

func readRecords(r io.Reader) ([]fileRecord, error) {
	file, err := styleFormat.Read(r)
	if err != nil {
		return nil, err
	}
	var data []byte
	for _, s := range file {
		if s.Tag == stylesTag {
			data = s.Data
		} else if err := s.Unknown(); err != nil {
			return nil, err
		}
	}
	size := binary.Size(fileRecord{})
	if len(data)%size != 0 {
		return nil, fmt.Errorf("it is damaged: section %s has %d bytes, which is no multiple of %d", stylesTag, len(data), size)
	}
	records := make([]fileRecord, len(data)/size)
	_, err = binary.Decode(data, binary.LittleEndian, records)
	return records, err
}
