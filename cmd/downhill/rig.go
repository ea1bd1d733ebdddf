package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/downhill/downhill/anim"
	"github.com/downhill/downhill/dragonbones"
	"github.com/downhill/downhill/internal/lab/sample"
)

// rigFlags choose a figure and an animation from a DragonBones file.
type rigFlags struct {
	atlases                   []string
	armature, skin, animation string
}

var rigFlagNames = []string{"atlas", "armature", "skin", "animation"}

func addRigFlags(cmd *cobra.Command, usualAnimation string) *rigFlags {
	r := &rigFlags{}
	cmd.Flags().StringArrayVar(&r.atlases, "atlas", nil, "the atlas's JSON `file`; repeat it for several (default: those beside the skeleton)")
	cmd.Flags().StringVar(&r.armature, "armature", "", "the armature's `name` (default: the one with the most bones)")
	cmd.Flags().StringVar(&r.skin, "skin", "", "the skin's `name` (default: the armature's own default)")
	cmd.Flags().StringVar(&r.animation, "animation", "", "the animation's `name` (default: "+usualAnimation+")")
	return r
}

// load reads a file, and prints its warnings. The files hold at most one path:
// "-" is standard input, and none is the sample.
func (r *rigFlags) load(cmd *cobra.Command, files []string) (file *dragonbones.File, err error) {
	switch atlases := dragonbones.WithAtlas(r.atlases...); {
	case len(files) == 0 && len(r.atlases) > 0:
		return nil, fmt.Errorf("--atlas needs a skeleton; usage: %s", cmd.UseLine())
	case len(files) == 0:
		file, err = dragonbones.LoadFS(sample.Figure(), sample.FigureName)
	case files[0] == "-":
		file, err = dragonbones.Load(cmd.InOrStdin(), rigName(files), atlases)
	default:
		file, err = dragonbones.LoadFile(files[0], atlases)
	}
	if err != nil {
		return nil, err
	}
	for _, warning := range file.Warnings() {
		warn(cmd, "%s", warning)
	}
	return file, nil
}

// rigName returns what messages call the file that load reads.
func rigName(files []string) string {
	if len(files) == 0 {
		return sample.FigureName
	}
	return inputName(files[0])
}

// choose returns the armature that the flags name, after checking that it has their animation.
func (r *rigFlags) choose(file *dragonbones.File, name string) (dragonbones.Armature, *anim.Rig, error) {
	armature, err := file.Armature(r.armature)
	if err != nil {
		return armature, nil, err
	}
	rig, err := file.RigWithSkin(r.armature, r.skin)
	if err != nil {
		return armature, nil, err
	}
	if _, ok := rig.Duration(r.animation); !ok && r.animation != "" {
		return armature, nil, fmt.Errorf("%s: armature %q: there is no animation %q%s", name, armature.Name, r.animation, choices(rig.Clips()))
	}
	return armature, rig, nil
}

func choices(names []string) string {
	const mostNamed = 20
	if len(names) == 0 {
		return ", nor any other"
	}
	var quoted []string
	for _, name := range names[:min(len(names), mostNamed)] {
		quoted = append(quoted, strconv.Quote(name))
	}
	if len(names) > mostNamed {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(names)-mostNamed))
	}
	return "; choose from " + strings.Join(quoted, ", ")
}

// isRig tells a skeleton from a drawing: by the file's name, and else by how it begins.
func isRig(cmd *cobra.Command, files []string) bool {
	if len(files) == 0 {
		return slices.ContainsFunc(rigFlagNames, cmd.Flags().Changed)
	}
	const enough = 512
	var start []byte
	if ext := strings.ToLower(filepath.Ext(files[0])); ext == ".json" || ext == ".dbbin" {
		return true
	} else if files[0] == "-" {
		in := bufio.NewReader(cmd.InOrStdin())
		cmd.SetIn(in)
		start, _ = in.Peek(enough)
	} else if info, err := os.Stat(files[0]); err == nil && info.Mode().IsRegular() { // Reading a pipe would use it up.
		if file, err := os.Open(files[0]); err == nil {
			start, _ = io.ReadAll(io.LimitReader(file, enough))
			_ = file.Close()
		}
	}
	start, _ = io.ReadAll(asUTF8(bytes.NewReader(start)))
	return bytes.HasPrefix(bytes.TrimSpace(start), []byte("{")) || bytes.HasPrefix(start, []byte("DBDT"))
}

// asUTF8 decodes text that begins with a byte order mark, as Windows' tools write it.
func asUTF8(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}
