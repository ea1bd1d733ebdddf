package dragonbones

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	_ "image/jpeg" // for Atlas.Picture
	_ "image/png"  // for Atlas.Picture
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/dragonbones/internal/document"
	"github.com/downhill/downhill/dragonbones/internal/model"
)

const (
	maxPictureBytes  = 128 << 20
	maxPicturePixels = 8192 * 8192
)

// Atlas is one picture that holds many images.
type Atlas struct {
	// Texture is the number that [render.Batch] and [render.Item] give for its images. Unless
	// [WithFirstTexture] chose it, it is at least 4096, follows from the names in the file, and
	// stands for no other picture.
	Texture uint32
	// Path is that of the JSON file that describes it.
	Path    string
	Regions []Region

	from    source
	picture string
}

// Region is one image of an atlas.
type Region struct {
	Name string
	// Box is where it lies in the picture, in pixels.
	Box affine.Rect
	// Turned says that it lies there turned clockwise by a quarter. A rig turns it back.
	Turned bool
}

// placedRegion is a region, and the index of the atlas that it is in.
type placedRegion struct {
	model.Region
	atlas int
}

// addAtlas adds the next atlas. Of two images with one name, the first counts.
func (f *File) addAtlas(read model.Atlas, from source, firstTexture *uint32) {
	atlas := Atlas{Path: from.path, from: from, picture: read.Picture}
	for _, r := range read.Regions {
		if _, taken := f.regions[r.Name]; !taken {
			f.regions[r.Name] = placedRegion{r, len(f.atlases)}
			atlas.Regions = append(atlas.Regions, Region{r.Name, r.Box, r.Turned})
		}
	}
	if firstTexture != nil {
		atlas.Texture = *firstTexture + uint32(len(f.atlases))
	} else {
		atlas.Texture = atlas.defaultTexture(f.model.Name)
	}
	f.atlases = append(f.atlases, atlas)
}

// Atlases returns the file's atlases, in the order in which they were read.
func (f *File) Atlases() []Atlas {
	atlases := slices.Clone(f.atlases)
	for i := range atlases {
		atlases[i].Regions = slices.Clone(atlases[i].Regions)
	}
	return atlases
}

// PicturePath returns the path of the atlas's picture. It is the file that the atlas names,
// or if that is not in the atlas's folder, the PNG with the atlas's own name.
func (a Atlas) PicturePath() (string, error) {
	from, err := a.findPicture()
	return from.path, err
}

// Picture reads and decodes the file at [Atlas.PicturePath]: a PNG, a JPEG, or any
// other format that the program has registered with package image.
func (a Atlas) Picture() (image.Image, error) {
	from, err := a.findPicture()
	if err != nil {
		return nil, err
	}
	content, err := from.read(maxPictureBytes)
	if errors.Is(err, errTooLarge) {
		return nil, fmt.Errorf("%s: the file is larger than the limit of %d MiB", from.path, maxPictureBytes>>20)
	}
	if err != nil {
		return nil, err
	}
	picture, err := decode(content)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", from.path, err)
	}
	return picture, nil
}

func (a Atlas) findPicture() (source, error) {
	if a.from.folder.use == nil {
		return source{}, errors.New("dragonbones: the Atlas is not from a File")
	}
	named := path.Clean(strings.ReplaceAll(a.picture, `\`, "/"))
	namesake := strings.TrimSuffix(a.from.name, path.Ext(a.from.name)) + ".png"
	for _, name := range [...]string{named, path.Base(named), namesake} {
		if name != "." && fs.ValidPath(name) && a.from.beside(name).exists() {
			return a.from.beside(name), nil
		}
	}
	switch {
	case named == ".":
		named = namesake
	case !fs.ValidPath(named):
		return source{}, fmt.Errorf("%s: imagePath: %s lies outside the atlas's folder, so it is not opened", a.from.path, document.Quote(a.picture))
	}
	return source{}, fmt.Errorf("%s: its picture %s: %w", a.from.path, document.Quote(named), fs.ErrNotExist)
}

func decode(content []byte) (image.Image, error) {
	config, _, err := image.DecodeConfig(bytes.NewReader(content))
	if errors.Is(err, image.ErrFormat) {
		return nil, errors.New("not a PNG or JPEG picture")
	}
	if err != nil {
		return nil, fmt.Errorf("the picture is damaged: %w", err)
	}
	most := int64(maxPicturePixels)
	if config.ColorModel == color.RGBA64Model || config.ColorModel == color.NRGBA64Model {
		most /= 2
	}
	if int64(config.Width)*int64(config.Height) > most {
		return nil, fmt.Errorf("a picture of %dx%d pixels passes the limit of %d in all", config.Width, config.Height, most)
	}
	picture, _, err := image.Decode(bytes.NewReader(content))
	if err != nil {
		return nil, fmt.Errorf("the picture is damaged: %w", err)
	}
	return picture, nil
}
