// Package sections reads and writes a file of tagged, checksummed sections.
//
// A file is a signature, a version, its sections, and an end section that counts
// them. A section is a tag of four bytes, a length, that many bytes, and the CRC-32
// of all three. Numbers are little-endian: the length has 64 bits, the others 32.
package sections

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
)

const (
	endTag   = "END "
	tagSize  = 4
	headSize = tagSize + 8
	// maxSections keeps a stream of empty sections from going on for ever.
	maxSections = 1024
)

// Section is one part of a file.
type Section struct {
	Tag  string
	Data []byte
}

// Unknown returns the error for a section that the reader does not know, or nil if its
// tag begins with a small letter, which says that it may be ignored.
func (s Section) Unknown() error {
	if 'a' <= s.Tag[0] && s.Tag[0] <= 'z' {
		return nil
	}
	return fmt.Errorf("it has a section %q that only a newer release knows", s.Tag)
}

// Format is a kind of file, at the newest version that is known.
type Format struct {
	Signature string
	Version   uint32
}

// Write writes a whole file.
func (f Format) Write(w io.Writer, sections []Section) error {
	le := binary.LittleEndian
	if _, err := w.Write(le.AppendUint32([]byte(f.Signature), f.Version)); err != nil {
		return err
	}
	end := Section{endTag, le.AppendUint32(nil, uint32(len(sections)))}
	for _, s := range append(sections[:len(sections):len(sections)], end) {
		head := le.AppendUint64([]byte(s.Tag), uint64(len(s.Data)))
		for _, part := range [][]byte{head, s.Data, le.AppendUint32(nil, checksum(head, s.Data))} {
			if _, err := w.Write(part); err != nil {
				return err
			}
		}
	}
	return nil
}

func checksum(head, data []byte) uint32 {
	return crc32.Update(crc32.ChecksumIEEE(head), crc32.IEEETable, data)
}

// Read reads a whole file, and not a byte beyond it. No tag comes twice.
func (f Format) Read(r io.Reader) ([]Section, error) {
	start, err := read(r, uint64(len(f.Signature))+4)
	if known := min(len(start), len(f.Signature)); string(start[:known]) != f.Signature[:known] {
		return nil, fmt.Errorf("it does not begin with %q, so it is another kind of file", f.Signature)
	}
	if err != nil {
		return nil, fmt.Errorf("in the header: %w", err)
	}
	switch version := binary.LittleEndian.Uint32(start[len(f.Signature):]); {
	case version == 0:
		return nil, errors.New("it is damaged: there is no version 0")
	case version > f.Version:
		return nil, fmt.Errorf("it has version %d, newer than the %d that this release reads", version, f.Version)
	}

	var sections []Section
	for seen := map[string]bool{}; len(sections) <= maxSections; {
		s, err := readSection(r)
		switch {
		case err != nil:
			return nil, err
		case seen[s.Tag]:
			return nil, fmt.Errorf("it is damaged: section %q comes twice", s.Tag)
		case s.Tag != endTag:
			sections, seen[s.Tag] = append(sections, s), true
		case len(s.Data) != 4 || binary.LittleEndian.Uint32(s.Data) != uint32(len(sections)):
			return nil, errors.New("it is damaged: its end counts other sections than it has")
		default:
			return sections, nil
		}
	}
	return nil, fmt.Errorf("it is damaged: it has more than %d sections", maxSections)
}

func readSection(r io.Reader) (Section, error) {
	head, err := read(r, headSize)
	if err != nil {
		return Section{}, fmt.Errorf("before its end section: %w", err)
	}
	s := Section{Tag: string(head[:tagSize])}
	var sum []byte
	s.Data, err = read(r, binary.LittleEndian.Uint64(head[tagSize:]))
	if err == nil {
		sum, err = read(r, 4)
	}
	if err != nil {
		return Section{}, fmt.Errorf("in section %q: %w", s.Tag, err)
	}
	if binary.LittleEndian.Uint32(sum) != checksum(head, s.Data) {
		return Section{}, fmt.Errorf("it is damaged: section %q fails its checksum", s.Tag)
	}
	return s, nil
}

// read grows its buffer as the bytes arrive, since a declared size may be a lie.
func read(r io.Reader, size uint64) ([]byte, error) {
	var buffer bytes.Buffer
	got, err := io.CopyN(&buffer, r, int64(min(size, math.MaxInt64)))
	if errors.Is(err, io.EOF) {
		err = fmt.Errorf("it is cut short after %d of %d bytes: %w", got, size, io.ErrUnexpectedEOF)
	}
	return buffer.Bytes(), err
}
