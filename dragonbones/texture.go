package dragonbones

import (
	"crypto/sha256"
	"fmt"
	"hash/crc32"
	"sync"
)

const (
	// Default texture numbers leave the low ones to the program, and still fit in a slice.
	firstDefaultTexture = 4096
	defaultTextures     = 1<<16 - firstDefaultTexture

	// maxComparedBytes bounds the time that a load spends on each picture.
	maxComparedBytes = 8 << 20
)

// pictureSum tells pictures apart.
type pictureSum [sha256.Size]byte

// pictures holds the picture that each default number stands for. A renderer may serve any
// number of files and scenes, so it is the process's.
var pictures = struct {
	sync.Mutex
	byTexture map[uint32]pictureSum
}{byTexture: map[uint32]pictureSum{}}

// defaultTexture derives a number from names alone, so that a saved scene finds the atlas again
// whatever the order of loading, and after its art has changed. It passes over the numbers of other pictures.
func (a Atlas) defaultTexture(skeleton string) uint32 {
	texture := firstDefaultTexture + crc32.ChecksumIEEE(fmt.Append(nil, skeleton, "/", a.from.name, "/", a.picture))%defaultTextures
	sum := a.pictureSum()
	pictures.Lock()
	defer pictures.Unlock()
	for ; ; texture++ {
		if owner, taken := pictures.byTexture[texture]; !taken || owner == sum {
			pictures.byTexture[texture] = sum
			return texture
		}
	}
}

// pictureSum goes by the atlas's path and regions if the picture is missing or large.
func (a Atlas) pictureSum() pictureSum {
	if from, err := a.findPicture(); err == nil {
		if content, err := from.read(maxComparedBytes); err == nil {
			return sha256.Sum256(content)
		}
	}
	return sha256.Sum256(fmt.Append(nil, a.Path, a.Regions))
}
