package sections_test

import (
	"bytes"
	"fmt"

	"github.com/downhill/downhill/internal/base/sections"
)

func Example() {
	format := sections.Format{Signature: "NOTES", Version: 1}
	var file bytes.Buffer
	if err := format.Write(&file, []sections.Section{{Tag: "TEXT", Data: []byte("hello")}}); err != nil {
		fmt.Println(err)
	}
	file.Bytes()[22] ^= 1
	_, err := format.Read(&file)
	fmt.Println(err)
	// Output: it is damaged: section "TEXT" fails its checksum
}
