package sections

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
)

// ReadKnown reads a file, and returns the data of the sections with the given tags, in that
// order. One that is missing is empty, and an unknown one is refused or ignored as its tag says.
func (f Format) ReadKnown(r io.Reader, tags ...string) ([][]byte, error) {
	file, err := f.Read(r)
	if err != nil {
		return nil, err
	}
	data := make([][]byte, len(tags))
	for _, s := range file {
		if i := slices.Index(tags, s.Tag); i >= 0 {
			data[i] = s.Data
		} else if err := s.Unknown(); err != nil {
			return nil, err
		}
	}
	return data, nil
}

// Owner says whose a system's file is.
type Owner struct {
	// Graph is the generation of the graph's root.
	Graph uint32
	// Ordinal counts the earlier systems of the same type, where files could be mixed up.
	Ordinal uint32
}

const ownerTag = "ownr"

// WriteOwned is [Format.Write] with a last section for the owner.
func (f Format) WriteOwned(w io.Writer, owner Owner, sections []Section) error {
	return f.Write(w, append(slices.Clip(sections), Section{ownerTag, Append(nil, owner)}))
}

// ReadOwned is [Format.ReadKnown], and refuses a file that names another owner.
func (f Format) ReadOwned(r io.Reader, owner Owner, tags ...string) ([][]byte, error) {
	data, err := f.ReadKnown(r, append(slices.Clip(tags), ownerTag)...)
	if err != nil {
		return nil, err
	}
	fields, named := NewFields(ownerTag, data[len(tags)]), owner
	if fields.More() {
		named = Next[Owner](fields)
	}
	switch {
	case fields.Err() != nil:
		return nil, fields.Err()
	case named.Graph != owner.Graph:
		return nil, errors.New("it was saved from another graph; load that graph's file first, and make the systems for it")
	case named.Ordinal != owner.Ordinal:
		return nil, fmt.Errorf("it was saved from number %d of this kind, and this is number %d; make and load them in the order that they had",
			uint64(named.Ordinal)+1, owner.Ordinal+1)
	}
	return data[:len(tags)], nil
}

// Append appends a value of fixed size, in little-endian order and without padding.
func Append[T any](data []byte, value T) []byte {
	data, err := binary.Append(data, binary.LittleEndian, value)
	if err != nil {
		panic(err) // T has no fixed size.
	}
	return data
}

// AppendBytes appends a length of 32 bits, and so many bytes.
func AppendBytes(data, bytes []byte) []byte {
	return append(binary.LittleEndian.AppendUint32(data, uint32(len(bytes))), bytes...)
}

// Fields reads a section's data piece by piece. After the first fault it yields zeros.
type Fields struct {
	tag  string
	data []byte
	err  error
}

// NewFields starts to read the data of a section.
func NewFields(tag string, data []byte) *Fields { return &Fields{tag: tag, data: data} }

// More reports whether data is left, and all was well so far.
func (f *Fields) More() bool { return f.err == nil && len(f.data) > 0 }

// Err returns the first fault.
func (f *Fields) Err() error { return f.err }

// Fail notes a fault, unless there was one before.
func (f *Fields) Fail(format string, args ...any) {
	if f.err == nil {
		f.err = fmt.Errorf("it is damaged: section %s %w", f.tag, fmt.Errorf(format, args...))
	}
}

var errCutShort = errors.New("ends in the middle of a record")

func (f *Fields) take(size uint64) []byte {
	if size > uint64(len(f.data)) {
		f.Fail("%w", errCutShort)
	}
	if f.err != nil {
		return nil
	}
	taken := f.data[:size:size]
	f.data = f.data[size:]
	return taken
}

// Next reads what [Append] wrote.
func Next[T any](f *Fields) (value T) {
	if data := f.take(uint64(binary.Size(value))); data != nil {
		_, _ = binary.Decode(data, binary.LittleEndian, &value)
	}
	return value
}

// NextSlice reads count such values. It checks the count before it allocates.
func NextSlice[T any](f *Fields, count uint32) (values []T) {
	if data := f.take(uint64(count) * uint64(binary.Size(new(T)))); len(data) > 0 {
		values = make([]T, count)
		_, _ = binary.Decode(data, binary.LittleEndian, values)
	}
	return values
}

// Bytes reads what [AppendBytes] wrote.
func (f *Fields) Bytes() []byte { return f.take(uint64(Next[uint32](f))) }
