package main

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"image/color"
	"math"
	"slices"

	"github.com/spf13/cobra"

	"github.com/downhill/downhill/affine"
	"github.com/downhill/downhill/cmd/downhill/internal/listing"
	"github.com/downhill/downhill/cmd/downhill/internal/paint"
	"github.com/downhill/downhill/dragonbones"
	"github.com/downhill/downhill/internal/lab/pose"
	"github.com/downhill/downhill/scenegraph"
)

// poseCommand holds the flags of "downhill pose".
type poseCommand struct {
	*rigFlags
	time, zoom                      float32
	rest, list, asJSON, transparent bool
	output                          string
}

func newPoseCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "pose [FILE.json]",
		Short: "Print or paint a pose of a DragonBones figure, or list what its file holds",
		Long: `Print the pose of a DragonBones or LoongBones figure at one moment of an animation:
each bone's matrix (A B C D TX TY), and what each slot shows, from back to front.
With -o, paint it with its atlas instead. With --list, say what the file holds.

FILE is the skeleton, often named NAME_ske.json, in a format from 4.5 to 5.6.
"-" is standard input, and no file means the sample. What is left out gets a
warning on standard error.`,
		Example: "  downhill pose hero_ske.json --list\n  downhill pose hero_ske.json --animation walk --time 0.4 --json\n  downhill pose --animation wave --time 0.5 --zoom 2 -o rambler.png",
		Args:    arguments(0, 1),
	}
	c := poseCommand{rigFlags: addRigFlags(cmd, "the armature's own default")}
	cmd.Flags().Float32Var(&c.time, "time", 0, "`seconds` for which the animation has played")
	cmd.Flags().BoolVar(&c.rest, "rest", false, "show the pose without any animation")
	cmd.Flags().BoolVar(&c.list, "list", false, "list the armatures, animations, bones, slots, skins and images")
	cmd.Flags().BoolVar(&c.asJSON, "json", false, "print JSON, with every digit")
	cmd.Flags().StringVarP(&c.output, "output", "o", "", "the PNG `file` to write, or - for standard output")
	cmd.Flags().Float32Var(&c.zoom, "zoom", 1, "`pixels` of the picture to a unit of the figure")
	cmd.Flags().BoolVar(&c.transparent, "transparent", false, "leave the picture's background clear instead of white")
	cmd.RunE = c.run
	return cmd
}

func (c *poseCommand) check(cmd *cobra.Command, files []string) error {
	for _, pair := range [...][2]string{{"rest", "animation"}, {"rest", "time"}, {"list", "output"}} {
		if cmd.Flags().Changed(pair[0]) && cmd.Flags().Changed(pair[1]) {
			return fmt.Errorf("--%s and --%s do not go together", pair[0], pair[1])
		}
	}
	switch {
	case !(c.time >= 0 && c.time <= math.MaxFloat32):
		return fmt.Errorf("--time %g is not a number of seconds from 0 up", c.time)
	case !(c.zoom > 0 && c.zoom <= math.MaxFloat32):
		return fmt.Errorf("--zoom %g is not a positive number", c.zoom)
	case c.output == "" && (cmd.Flags().Changed("output") || cmd.Flags().Changed("zoom") || c.transparent):
		return errors.New("say where the picture goes, as in -o out.png")
	case c.output == "-" && c.asJSON:
		return errors.New("--json and the picture cannot both go to standard output")
	case c.output != "":
		return checkPicturePath(cmd, c.output, files...)
	}
	return nil
}

func (c *poseCommand) run(cmd *cobra.Command, files []string) error {
	if err := c.check(cmd, files); err != nil {
		return err
	}
	file, err := c.load(cmd, files)
	if err != nil {
		return err
	}
	if c.list {
		return c.printContents(cmd, file)
	}
	armature, rig, err := c.choose(file, rigName(files))
	if err != nil {
		return err
	}
	if !c.rest {
		c.animation = cmp.Or(c.animation, armature.DefaultAnimation)
	}
	stage := pose.NewStage(file)
	figure, err := stage.Spawn(rig, c.animation, c.time)
	if err != nil {
		return err
	}
	if c.output != "" {
		if err := c.paint(cmd, rigName(files), file, stage, figure); err != nil || !c.asJSON {
			return err
		}
	}
	shown := stage.Read(figure)
	shown.Armature, shown.Time = armature.Name, c.time
	if c.asJSON {
		return listing.PoseJSON(cmd.OutOrStdout(), shown)
	}
	return listing.PoseTable(cmd.OutOrStdout(), shown, armature)
}

func (c *poseCommand) printContents(cmd *cobra.Command, file *dragonbones.File) error {
	armatures := file.Armatures()
	if c.armature != "" {
		armature, err := file.Armature(c.armature)
		if err != nil {
			return err
		}
		armatures = []dragonbones.Armature{armature}
	}
	contents := listing.ContentsOf(file, armatures)
	if c.asJSON {
		return contents.JSON(cmd.OutOrStdout())
	}
	return contents.Table(cmd.OutOrStdout())
}

func (c *poseCommand) paint(cmd *cobra.Command, name string, file *dragonbones.File, stage *pose.Stage, figure scenegraph.Node) error {
	atlases := file.Atlases()
	if len(atlases) == 0 {
		return fmt.Errorf("%s: there is no atlas to paint with; name one with --atlas", name)
	}
	for _, atlas := range atlases {
		picture, _ := atlas.PicturePath() // Painting reports a missing one, if it is needed.
		if err := checkPicturePath(cmd, c.output, atlas.Path, picture); err != nil {
			return err
		}
	}
	view, shows := stage.Scene.ShownBounds(figure)
	if !shows {
		warn(cmd, "the figure shows nothing in this pose, so the picture is blank")
		view = affine.Rect{}
	}
	margin := affine.Vec{X: 8 / c.zoom, Y: 8 / c.zoom}
	view = affine.Rect{Min: view.Min.Sub(margin), Max: view.Max.Add(margin)}
	background := color.Color(color.White)
	if c.transparent {
		background = color.Transparent
	}
	picture, err := paint.Scene(cmd.Context(), stage.Scene, view, c.zoom, texturesOf(atlases), background)
	if err != nil {
		return err
	}
	return writePicture(cmd, c.output, picture)
}

// texturesOf decodes each picture when it is first drawn with.
func texturesOf(atlases []dragonbones.Atlas) paint.Textures {
	pictures, pixels := map[uint32]*image.RGBA{}, 0
	return func(id uint32) (*image.RGBA, error) {
		if pictures[id] == nil {
			atlas := atlases[slices.IndexFunc(atlases, func(a dragonbones.Atlas) bool { return a.Texture == id })]
			picture, err := atlas.Picture()
			if err != nil {
				return nil, err
			}
			pixels += picture.Bounds().Dx() * picture.Bounds().Dy()
			if pixels > 2*paint.MaxPixels {
				return nil, fmt.Errorf("%s: the atlases' pictures pass the limit of %d pixels in all", atlas.Path, 2*paint.MaxPixels)
			}
			pictures[id] = paint.ToRGBA(picture)
		}
		return pictures[id], nil
	}
}
