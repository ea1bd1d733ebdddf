// Package damage makes broken files, for the tests of their readers.
package damage

import (
	"bytes"
	"iter"
	"slices"

	"github.com/downhill/downhill/internal/base/sections"
)

// All yields a file cut short at each length, and with one bit flipped in each byte.
func All(file []byte) iter.Seq[*bytes.Reader] {
	return func(yield func(*bytes.Reader) bool) {
		for i := range file {
			flipped := slices.Clone(file)
			flipped[i] ^= 1 << (i % 8)
			if !yield(bytes.NewReader(file[:i])) || !yield(bytes.NewReader(flipped)) {
				return
			}
		}
	}
}

// Sections returns the sections of a sound file, and panics at any other.
func Sections(file []byte) []sections.Section {
	parts, err := formatOf(file).Read(bytes.NewReader(file))
	if err != nil {
		panic(err)
	}
	return parts
}

// With returns a sound file with other data in its first sections. The checksums are right,
// so the data gets past them.
func With(file []byte, data ...[]byte) *bytes.Buffer {
	parts, rewritten := Sections(file), new(bytes.Buffer)
	for i := range data {
		parts[i].Data = data[i]
	}
	if err := formatOf(file).Write(rewritten, parts); err != nil {
		panic(err)
	}
	return rewritten
}

// Patched is [With] for a few bytes of one section.
func Patched(file []byte, section, offset int, patch ...byte) *bytes.Buffer {
	var data [][]byte
	for _, part := range Sections(file) {
		data = append(data, part.Data)
	}
	copy(data[section][offset:], patch)
	return With(file, data...)
}

func formatOf(file []byte) sections.Format {
	return sections.Format{Signature: string(file[:8]), Version: uint32(file[8])}
}
