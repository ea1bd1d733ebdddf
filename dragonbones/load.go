package dragonbones

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/downhill/downhill/dragonbones/internal/document"
	"github.com/downhill/downhill/dragonbones/internal/model"
)

// Option changes how a file is read.
type Option func(*settings)

type settings struct {
	atlases      []string
	firstTexture *uint32
}

// WithAtlas names the JSON files of the atlases, in place of those that lie beside the
// skeleton. The paths are of the same kind as the skeleton's, and may lead anywhere.
// Each atlas's picture must lie in or beneath that atlas's folder.
func WithAtlas(paths ...string) Option {
	return func(s *settings) { s.atlases = append(s.atlases, paths...) }
}

// WithFirstTexture chooses the texture number of the first atlas; further ones count on from it.
// Without it, see [Atlas.Texture].
func WithFirstTexture(id uint32) Option { return func(s *settings) { s.firstTexture = &id } }

// LoadFile reads a skeleton, and the atlases that lie beside it: for hero_ske.json, that
// is hero_tex.json, or hero_tex_0.json and those that follow, or texture.json. If there is
// none, it warns, and the rigs show no images. An error names the file, the place and the cause.
func LoadFile(path string, options ...Option) (*File, error) {
	return load(onDisk(path), onDisk, options)
}

// LoadFS is [LoadFile] for a file of fsys, such as an [embed.FS].
func LoadFS(fsys fs.FS, name string, options ...Option) (*File, error) {
	return load(inFS(fsys, name), func(name string) source { return inFS(fsys, name) }, options)
}

// Load is [LoadFile] for a skeleton that lies in no folder, and that messages call name.
// It opens no file but those of [WithAtlas], which are on the disk, and their pictures.
func Load(r io.Reader, name string, options ...Option) (*File, error) {
	return load(inReader(r, name), onDisk, options)
}

func load(skeleton source, locate func(path string) source, options []Option) (*File, error) {
	var s settings
	for _, option := range options {
		option(&s)
	}
	f := &File{path: skeleton.path, regions: map[string]placedRegion{}}
	if err := f.read(skeleton, func(v document.Value) { f.model = model.Read(v) }); err != nil {
		return nil, err
	}
	var atlases []source
	for _, path := range s.atlases {
		atlases = append(atlases, locate(path))
	}
	if len(atlases) == 0 {
		for _, atlas := range f.model.Atlases {
			f.addAtlas(atlas, skeleton, s.firstTexture)
		}
	}
	if len(atlases)+len(f.atlases) == 0 {
		atlases = findAtlases(skeleton, f.model.Name)
	}
	for _, from := range atlases {
		var atlas model.Atlas
		if err := f.read(from, func(v document.Value) { atlas = model.ReadAtlas(v) }); err != nil {
			return nil, err
		}
		f.addAtlas(atlas, from, s.firstTexture)
		if len(f.regions) > model.MaxRegions {
			return nil, fmt.Errorf("%s: the atlases have more than the limit of %d regions", from.path, model.MaxRegions)
		}
	}
	f.warnOfMissingImages(skeleton)
	return f, nil
}

// read reads one of the JSON files, which share the limit on size.
func (f *File) read(from source, read func(document.Value)) error {
	text, err := from.read(document.MaxBytes - f.size)
	switch {
	case errors.Is(err, errTooLarge) && f.size > 0:
		return fmt.Errorf("%s: the skeleton and its atlases are larger than the limit of %d MiB", from.path, document.MaxBytes>>20)
	case errors.Is(err, errTooLarge):
		return fmt.Errorf("%s: the file is larger than the limit of %d MiB", from.path, document.MaxBytes>>20)
	case err != nil:
		return err
	case bytes.HasPrefix(text, []byte("DBDT")):
		return fmt.Errorf("%s: the binary format of DragonBones is not supported; export the file as JSON", from.path)
	case bytes.HasPrefix(text, []byte("\x89PNG")):
		return fmt.Errorf("%s: this is a picture; give the JSON file that was exported with it", from.path)
	case bytes.HasPrefix(text, []byte("PK\x03\x04")):
		return fmt.Errorf("%s: this is a ZIP archive; unpack it, and give the JSON file in it", from.path)
	}
	f.size += len(text)
	warnings, err := document.Read(from.path, text, read)
	for _, w := range warnings {
		f.warnings = append(f.warnings, Warning(w))
	}
	return err
}

// stem returns "hero" for hero_ske.json.
func stem(name string) string {
	return strings.TrimSuffix(strings.TrimSuffix(name, path.Ext(name)), "_ske")
}

// findAtlases tries the names that editors give: after the skeleton's file, after the name inside it, and the plain one.
func findAtlases(skeleton source, dataName string) []source {
	stems := []string{stem(skeleton.name) + "_tex", stem(skeleton.name) + "_texture"}
	if dataName != "" && filepath.Base(dataName) == dataName {
		stems = append(stems, dataName+"_tex", dataName+"_texture")
	}
	for _, stem := range append(stems, "texture") {
		if one := skeleton.beside(stem + ".json"); one.exists() {
			return []source{one}
		}
		var pages []source
		for page := 0; len(pages) < model.MaxAtlases; page++ {
			if next := skeleton.beside(stem + "_" + strconv.Itoa(page) + ".json"); next.exists() {
				pages = append(pages, next)
			} else if page > 0 { // Some editors count from 1.
				break
			}
		}
		if pages != nil {
			return pages
		}
	}
	return nil
}

func (f *File) warnOfMissingImages(skeleton source) {
	missing := map[string]bool{}
	var names []string
	for _, a := range f.model.Armatures {
		for d := range a.AllDisplays() {
			if _, found := f.regions[d.Path]; !found && !missing[d.Path] && (d.Kind == model.Image || d.Kind == model.Meshed) {
				missing[d.Path], names = true, append(names, d.Path)
			}
		}
	}
	switch {
	case len(missing) == 0:
	case len(f.atlases) == 0:
		f.warnings = append(f.warnings, Warning{File: f.path, Message: "left out: all images, since no atlas was named, and none such as " + stem(skeleton.name) + "_tex.json lies beside the file"})
	default:
		f.warnings = append(f.warnings, Warning{File: f.path, Message: "left out: images that are not in the atlas: " + listNames(names)})
	}
}
