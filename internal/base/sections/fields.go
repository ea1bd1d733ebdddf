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
