package anim

import (
	"fmt"
	"math"
	"slices"

	"github.com/downhill/downhill/internal/engine/posing"
)

// channel is one number of a property. A pose holds only those that some clip takes away from rest.
type channel struct {
	at      int32 // in a pose, or none
	rest    float32
	span    // of the rest and all that its tracks come to
	tracked bool
}

func setRest(channels []channel, values ...float32) {
	for i, value := range values {
		channels[i] = channel{at: none, rest: value, span: span{value, value}}
	}
}

func (c channel) varies() bool { return c.least != c.most }

func (c *channel) in(pose []float32) float32 {
	if c.at == none {
		return c.rest
	}
	return pose[c.at]
}

// layout is the order of a pose: what moves bones, then colours, then what cannot be blended.
// Each of the three is padded to whole vectors.
type layout struct {
	// wide counts the first channels: the angles that range over half a turn or more, and so have
	// two ways from one value to another.
	wide                int
	motionEnd, colorEnd int
	rest, ones          []float32
	owners              []int32 // by channel: its bone, or none
}

func (l *layout) restLooks() []float32 { return l.rest[l.motionEnd:] }

// channelsOf returns the number of a track's target, and the channels of its property.
func (r *Rig) channelsOf(t *Track) (target int32, channels []channel, err error) {
	spans := [...][2]int{
		Position: {boneX, 2}, Rotation: {boneRotation, 1}, Scale: {boneScaleX, 2}, Skew: {boneSkew, 1}, BoneAlpha: {boneAlpha, 1},
		Alpha: {slotAlpha, 1}, Tint: {slotRed, 3}, Shown: {slotShown, 1}, Order: {slotOrder, 1}, Deform: {},
		Slack: {constraintSlack, 1}, Bend: {constraintBend, 1},
	}
	switch {
	case t.Property <= BoneAlpha:
		target, err = r.boneNames.find(t.Target)
		if err == nil {
			channels = r.bones[target].channels[:]
		}
	case t.Property <= Deform:
		target, err = r.slotNames.find(t.Target)
		if err == nil {
			channels = r.slots[target].channels[:]
		}
	case t.Property <= Bend:
		target, err = r.constraintNames.find(t.Target)
		if err == nil {
			channels = r.constraints[target].channels[:]
		}
	default:
		err = invalid("there is no Property %d", t.Property)
	}
	if err != nil {
		return none, nil, err
	}
	return target, channels[spans[t.Property][0]:][:spans[t.Property][1]], nil
}

// surveyClips checks the clips, and finds the range of every channel.
func (r *Rig) surveyClips(data *RigData) error {
	checked := easeSpans{}
	for i := range data.Clips {
		if err := r.surveyClip(&data.Clips[i], checked); err != nil {
			return r.clipNames.fault(data.Clips[i].Name, err)
		}
	}
	return nil
}

func (r *Rig) surveyClip(clip *Clip, checked easeSpans) error {
	if err := r.clipNames.add(clip.Name); err != nil {
		return err
	}
	if !finite(clip.FadeIn) {
		return errNotFinite
	}
	if !finite(clip.Duration) || clip.Duration < 0 || clip.Times < 0 || clip.Times > math.MaxInt32 {
		return invalid("it cannot last %v seconds and play %d times", clip.Duration, clip.Times)
	}
	type subject struct {
		target   string
		property Property
		image    int
	}
	seen := map[subject]bool{}
	for i := range clip.Tracks {
		t := &clip.Tracks[i]
		what := subject{target: t.Target, property: t.Property}
		if t.Property == Deform {
			what.image = t.Image
		}
		err := r.surveyTrack(t, checked)
		if err == nil && seen[what] {
			err = invalid("an earlier track has the same target and property")
		}
		if err != nil {
			return fmt.Errorf("track %d (%q): %w", i, t.Target, err)
		}
		seen[what] = true
	}
	for _, e := range clip.Events {
		if !finite(e.Time) || e.Time < 0 || clip.Duration > 0 && e.Time > clip.Duration {
			return invalid("event %q at %v seconds lies outside the clip", e.Name, e.Time)
		}
		if _, err := r.slotNames.find(e.Slot); err != nil && e.Slot != "" && e.Play != "" {
			return fmt.Errorf("event %q: %w", e.Name, err)
		}
	}
	return nil
}

func (r *Rig) surveyTrack(t *Track, checked easeSpans) error {
	target, channels, err := r.channelsOf(t)
	if err != nil {
		return err
	}
	if len(t.Keys) == 0 {
		return invalid("it has no keys")
	}
	offsets := 0
	if t.Property == Deform {
		images := r.slots[target].images
		if t.Image < 0 || t.Image >= len(images) || images[t.Image].mesh == nil {
			return invalid("image %d of the slot is no mesh", t.Image)
		}
		m := images[t.Image].mesh
		m.keyed, offsets = true, max(m.vertices, len(m.weights))
	}
	earliest := float32(0)
	for i := range t.Keys {
		key := &t.Keys[i]
		if err := checkKey(key, earliest, offsets, checked); err != nil {
			return fmt.Errorf("key %d: %w", i, err)
		}
		earliest = key.Time
		checked.of(key.Ease)
	}
	for j := range channels {
		c := &channels[j]
		c.span, c.tracked = c.union(checked.ofValues(t, j)), true
	}
	if t.Property == Deform {
		m := r.slots[target].images[t.Image].mesh
		m.offsets = m.offsets.Union(checked.ofOffsets(t))
	}
	return nil
}

func checkKey(key *Key, earliest float32, offsets int, checked easeSpans) error {
	switch {
	case !finite(key.Time) || !finite(key.Value[:]...) || !finitePoints(key.Offsets...):
		return errNotFinite
	case key.Time < earliest:
		return invalid("its time %v lies before %v", key.Time, earliest)
	case len(key.Offsets) > offsets:
		return invalid("it has %d offsets for %d points", len(key.Offsets), offsets)
	}
	if _, known := checked[key.Ease]; known {
		// Many keys may share one long polyline.
		return nil
	}
	return key.Ease.check()
}

func (r *Rig) layOut(data *RigData) error {
	for i := range r.bones {
		for _, angle := range boneAngles {
			if c := r.bones[i].channels[angle:][:1]; c[0].most-c[0].least >= math.Pi {
				r.place(c, int32(i))
			}
		}
	}
	r.wide = len(r.rest)
	for i := range r.bones {
		r.place(r.bones[i].channels[:boneAlpha], int32(i))
	}
	for i := range r.constraints {
		c := &r.constraints[i]
		if c.lower == none {
			r.place(c.channels[:], c.upper)
		} else {
			r.place(c.channels[:], c.lower)
		}
	}
	r.motionEnd = r.pad()
	for i := range r.bones {
		r.place(r.bones[i].channels[boneAlpha:], int32(i))
	}
	for i := range r.slots {
		r.place(r.slots[i].channels[:slotShown], r.slots[i].bone)
	}
	r.colorEnd = r.pad()
	for i := range r.slots {
		r.place(r.slots[i].channels[slotShown:], r.slots[i].bone)
	}
	r.ones = slices.Repeat([]float32{1}, r.pad())
	if columns := len(r.rest) + r.meshes; columns > 0 && len(data.Clips) > maxTable/columns {
		return invalid("its %d clips of %d channels are more than %d in all", len(data.Clips), columns, maxTable)
	}
	return nil
}

func (l *layout) place(channels []channel, owner int32) {
	for i := range channels {
		if c := &channels[i]; c.varies() && c.at == none {
			c.at = int32(len(l.rest))
			l.extend(c.rest, owner)
		}
	}
}

func (l *layout) extend(rest float32, owner int32) {
	l.rest, l.owners = append(l.rest, rest), append(l.owners, owner)
}

func (l *layout) pad() int {
	for len(l.rest)%posing.Lanes != 0 {
		l.extend(0, none)
	}
	return len(l.rest)
}
