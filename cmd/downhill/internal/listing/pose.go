package listing

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/downhill/downhill/dragonbones"
	"github.com/downhill/downhill/internal/lab/pose"
)

// PoseJSON writes a pose with one bone or slot to a line.
func PoseJSON(w io.Writer, p pose.Pose) error {
	b := appendText([]byte("{"), "armature", p.Armature)
	b = appendText(append(b, ", "...), "animation", p.Animation)
	b = append(appendFloat(append(b, `, "time": `...), p.Time), `, "bones": [`...)
	begin := func(i int, name string) {
		if i > 0 {
			b = append(b, ',')
		}
		b = appendText(append(b, "\n  {"...), "name", name)
	}
	for i, bone := range p.Bones {
		begin(i, bone.Name)
		b = append(appendList(b, "matrix", bone.Matrix, appendFloat), '}')
	}
	b = append(b, "\n], \"slots\": ["...)
	for i, slot := range p.Slots {
		begin(i, slot.Name)
		if slot.Matrix != nil {
			b = appendList(appendText(append(b, ", "...), "armature", slot.Armature), "matrix", slot.Matrix, appendFloat)
		} else {
			b = appendList(appendText(append(b, ", "...), "image", slot.Image), "points", slot.Points, appendFloat)
			b = appendList(b, "color", slot.Color, appendFloat)
		}
		b = append(b, '}')
	}
	_, err := w.Write(append(b, "\n]}\n"...))
	return err
}

func appendText(b []byte, name, text string) []byte {
	quoted, _ := json.Marshal(text) // a string always has a JSON form
	return append(append(append(append(b, '"'), name...), `": `...), quoted...)
}

// PoseTable writes a pose for people, under a heading with the armature's other animations.
func PoseTable(w io.Writer, p pose.Pose, armature dragonbones.Armature) error {
	out := bufio.NewWriter(w)
	if p.Animation == "" {
		fmt.Fprintf(out, "%s, at rest\n", Printable(p.Armature))
	} else {
		fmt.Fprintf(out, "%s, %g s into %s\n", Printable(p.Armature), p.Time, Printable(p.Animation))
	}
	if len(armature.Animations) > 0 {
		names := make([]string, len(armature.Animations))
		for i, a := range armature.Animations {
			names[i] = a.Name
		}
		writeNames(out, "Its animations: ", names)
	}
	numbers := func(a, b, c, d, tx, ty string) string {
		return fmt.Sprintf("%8s %8s %8s %8s %9s %9s", a, b, c, d, tx, ty)
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "\nbone\t%s\n", numbers("A", "B", "C", "D", "TX", "TY"))
	for _, bone := range p.Bones {
		m := bone.Matrix
		fmt.Fprintf(table, "%s\t%s\n", cell(bone.Name), numbers(fixed(m[0], 4), fixed(m[1], 4), fixed(m[2], 4), fixed(m[3], 4), fixed(m[4], 2), fixed(m[5], 2)))
	}
	const row = "%s\t%s\t%s\t%s\n"
	fmt.Fprintf(table, "\n"+row, "slot, back to front", "shows", "colour", "box around it")
	for _, slot := range p.Slots {
		if c := slot.Color; slot.Matrix == nil {
			fmt.Fprintf(table, row, cell(slot.Name), cell(slot.Image), fmt.Sprintf("%.2f %.2f %.2f %.2f", c[0], c[1], c[2], c[3]), boxAround(slot.Points))
		} else {
			fmt.Fprintf(table, row, cell(slot.Name), cell(slot.Armature), "", "an armature at "+fixed(slot.Matrix[4], 1)+" "+fixed(slot.Matrix[5], 1))
		}
	}
	return cmp.Or(table.Flush(), out.Flush())
}

// cell shortens a name, so that one long one does not widen every row.
func cell(name string) string {
	const most = 60
	if letters := []rune(name); len(letters) > most {
		name = string(letters[:most]) + "…"
	}
	return Printable(name)
}

// fixed writes so many decimals, and no sign on a zero.
func fixed(x float32, decimals int) string {
	text := fmt.Sprintf("%.*f", decimals, x)
	if strings.Trim(text, "-0.") == "" {
		return strings.TrimPrefix(text, "-")
	}
	return text
}

func boxAround(points []float32) string {
	box := [4]float32{points[0], points[1], points[0], points[1]}
	for i, x := range points {
		box[i%2], box[2+i%2] = min(box[i%2], x), max(box[2+i%2], x)
	}
	return fixed(box[0], 1) + " " + fixed(box[1], 1) + " " + fixed(box[2], 1) + " " + fixed(box[3], 1)
}

// writeNames writes a list after a heading, in lines of 80 columns.
func writeNames(w io.Writer, heading string, names []string) {
	line := heading
	for i, name := range names {
		name = Printable(name)
		if i < len(names)-1 {
			name += ","
		}
		if i > 0 && len(line)+len(name) > 80 {
			fmt.Fprintln(w, strings.TrimSuffix(line, " "))
			line = strings.Repeat(" ", len(heading))
		}
		line += name + " "
	}
	fmt.Fprintln(w, strings.TrimRight(line, " "))
}
