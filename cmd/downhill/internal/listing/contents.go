package listing

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"

	"github.com/downhill/downhill/dragonbones"
)

// Contents is what a DragonBones file holds.
type Contents struct {
	Version   string     `json:"version"`
	Atlases   []atlas    `json:"atlases"`
	Armatures []armature `json:"armatures"`
}

type atlas struct {
	Path   string   `json:"path"`
	Images []string `json:"images"`
}

type armature struct {
	Name             string      `json:"name"`
	Bones            []string    `json:"bones"`
	Slots            []string    `json:"slots"`
	Skins            []string    `json:"skins"`
	Animations       []animation `json:"animations"`
	DefaultAnimation string      `json:"defaultAnimation"`
}

type animation struct {
	Name     string  `json:"name"`
	Duration float32 `json:"duration"`
	Plays    int     `json:"plays"`
	FadeIn   float32 `json:"fadeIn"`
}

// ContentsOf lists a file's atlases, and some of its armatures.
func ContentsOf(file *dragonbones.File, armatures []dragonbones.Armature) Contents {
	c := Contents{Version: file.Version(), Atlases: []atlas{}}
	for _, a := range file.Atlases() {
		listed := atlas{a.Path, []string{}}
		for _, region := range a.Regions {
			listed.Images = append(listed.Images, region.Name)
		}
		c.Atlases = append(c.Atlases, listed)
	}
	for _, a := range armatures {
		listed := armature{a.Name, a.Bones, a.Slots, a.Skins, []animation{}, a.DefaultAnimation}
		for _, clip := range a.Animations {
			listed.Animations = append(listed.Animations, animation(clip))
		}
		c.Armatures = append(c.Armatures, listed)
	}
	return c
}

// JSON writes the contents as one object.
func (c Contents) JSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(c)
}

// Table writes the contents for people.
func (c Contents) Table(w io.Writer) error {
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "DragonBones %s\n", Printable(c.Version))
	for _, a := range c.Atlases {
		fmt.Fprintf(out, "\natlas %s\n", Printable(a.Path))
		writeCounted(out, "images", a.Images)
	}
	for _, a := range c.Armatures {
		fmt.Fprintf(out, "\narmature %s\n", Printable(a.Name))
		writeCounted(out, "bones", a.Bones)
		writeCounted(out, "slots", a.Slots)
		writeCounted(out, "skins", a.Skins)
		heading := fmt.Sprintf("animations (%d)", len(a.Animations))
		for _, clip := range a.Animations {
			plays := map[int]string{0: "loops", 1: "once"}[clip.Plays]
			if plays == "" {
				plays = fmt.Sprintf("%d times", clip.Plays)
			}
			if clip.Name == a.DefaultAnimation {
				plays += ", the default"
			}
			fmt.Fprintf(out, "  %-16s %-24s %6.2f s, %s\n", heading, Printable(clip.Name), clip.Duration, plays)
			heading = ""
		}
	}
	return out.Flush()
}

func writeCounted(w io.Writer, kind string, names []string) {
	writeNames(w, fmt.Sprintf("  %-16s ", fmt.Sprintf("%s (%d)", kind, len(names))), names)
}
