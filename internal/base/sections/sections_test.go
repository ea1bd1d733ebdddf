package sections_test

import (
	"bytes"
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/internal/base/sections"
)

var format = sections.Format{Signature: "TESTFILE", Version: 1}

func fileOf(t *testing.T, tags ...string) *bytes.Buffer {
	var parts []sections.Section
	for _, tag := range tags {
		parts = append(parts, sections.Section{Tag: tag, Data: []byte(tag)})
	}
	file := new(bytes.Buffer)
	require.NoError(t, format.Write(file, parts))
	return file
}

func TestOnlyASmallLetterLetsAnUnknownSectionPass(t *testing.T) {
	data, err := format.ReadKnown(fileOf(t, "note", "TWO "), "ONE ", "TWO ")
	require.NoError(t, err)
	assert.Equal(t, [][]byte{nil, []byte("TWO ")}, data)
	_, err = format.ReadKnown(fileOf(t, "NOTE", "TWO "), "ONE ", "TWO ")
	assert.ErrorContains(t, err, `a section "NOTE" that only a newer release knows`)
}

func TestAFileHasAtMost1024Sections(t *testing.T) {
	var tags []string
	for i := range 1025 {
		tags = append(tags, fmt.Sprintf("%04d", i))
	}
	_, err := format.Read(fileOf(t, tags[1:]...))
	require.NoError(t, err)
	_, err = format.Read(fileOf(t, tags...))
	assert.ErrorContains(t, err, "more than 1024 sections")
}

func TestAFileThatLostAWholeSectionIsRefused(t *testing.T) {
	const header, section = 12, 20
	file := fileOf(t, "ONE ", "TWO ").Bytes()
	_, err := format.Read(bytes.NewReader(append(file[:header], file[header+section:]...)))
	assert.ErrorContains(t, err, "its end counts other sections than it has")
}

var errFull = errors.New("the disk is full")

// disk has room for so many bytes.
type disk int

func (d *disk) Write(p []byte) (int, error) {
	*d -= disk(len(p))
	if *d < 0 {
		return 0, errFull
	}
	return len(p), nil
}

func TestEveryFailedWriteIsReported(t *testing.T) {
	for room := range disk(fileOf(t, "ONE ").Len()) {
		require.ErrorIs(t, format.Write(&room, []sections.Section{{Tag: "ONE ", Data: []byte("ONE ")}}), errFull)
	}
}
