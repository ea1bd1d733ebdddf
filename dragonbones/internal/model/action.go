package model

// ActionKind says what an Action does. The values are the format's.
type ActionKind int

// The kinds of action.
const (
	Play  ActionKind = 0
	Event ActionKind = 10
	Sound ActionKind = 11
)

// Action is something that happens at a frame. Play starts the animation Name in the armature that
// Slot shows, or without a slot in the armature itself.
type Action struct {
	Kind       ActionKind
	Frame      int
	Name       string
	Bone, Slot int
	Ints       []int
	Floats     []float32
	Strings    []string
}

const actionCost = 512

// readFrameActions reads a key's actions, in the spellings of all formats.
func (a *animationReader) readFrameActions(frame value, start, bone, slot int) {
	if start > a.Frames {
		return
	}
	for _, member := range [...]struct {
		key  string
		kind ActionKind
	}{{"event", Event}, {"sound", Sound}, {"action", Play}, {"events", Event}, {"actions", Play}} {
		for _, action := range a.readActions(frame.Get(member.key), Action{Kind: member.kind, Frame: start, Bone: bone, Slot: slot}) {
			a.addAction(frame, action)
		}
	}
}

// addAction passes a Play that names only a bone to each of that bone's slots.
func (a *animationReader) addAction(at value, action Action) {
	if action.Kind != Play || action.Slot != None || action.Bone == None {
		a.Actions = append(a.Actions, action)
		return
	}
	a.spend(at, len(a.Slots), 1)
	for i, slot := range a.Slots {
		action.Slot = i
		if slot.Bone == action.Bone {
			a.spend(at, 1, actionCost)
			a.Actions = append(a.Actions, action)
		}
	}
}

// readClip returns the animation that a list of actions starts, or "".
func (a *armatureReader) readClip(v value) (clip string) {
	for _, action := range a.readActions(v, Action{Kind: Play, Bone: None, Slot: None}) {
		if action.Kind == Play && clip == "" { // The runtime queues them in reverse, so the first stays.
			clip = action.Name
		}
	}
	return clip
}

// readActions reads a name or a list. What an action does not say is as in usual.
func (a *armatureReader) readActions(v value, usual Action) (actions []Action) {
	switch {
	case v.IsHollow():
		return nil
	case v.IsObject():
		v.Warn("left out: want a name or a list of actions")
		return nil
	case !v.IsList() && v.Text("") == "":
		return nil
	case !v.IsList():
		a.spend(v, 1, actionCost)
		usual.Name = v.Text("")
		return []Action{usual}
	}
	for _, item := range v.Items() {
		a.spend(item, 1, actionCost+16*item.Size())
		switch action := a.readAction(item, usual); {
		case action.Kind != Play && action.Kind != Event && action.Kind != Sound:
			item.Warn("left out: actions of type %d are not supported", action.Kind)
		case action.Name != "" || action.Kind != Play:
			actions = append(actions, action)
		}
	}
	return actions
}

func (a *armatureReader) readAction(v value, action Action) Action {
	if v.IsList() && v.Len() == 2 && v.Item(0).Text("") == "gotoAndPlay" { // format 4.5
		action.Kind, action.Name = Play, v.Item(1).Text("")
		return action
	}
	if !v.IsObject() {
		v.Warn("left out: an action must be an object")
		return Action{}
	}
	action.Name = v.Get("name").Text("")
	switch clip, kind := v.Get("gotoAndPlay"), v.Get("type"); {
	case clip.Exists():
		action.Kind, action.Name = Play, clip.Text("")
	case kind.Exists():
		action.Kind = ActionKind(readKind(kind, []string{Play: "play", Event: "frame", Sound: "sound"}...))
	}
	if bone := v.Get("bone"); bone.Exists() {
		action.Bone = a.bones.find(bone.Text(""))
	}
	if slot := v.Get("slot"); slot.Exists() {
		action.Slot = a.slots.find(slot.Text(""))
	}
	for _, item := range v.Get("ints").Items() {
		action.Ints = append(action.Ints, int(item.Number(0)))
	}
	for _, item := range v.Get("floats").Items() {
		action.Floats = append(action.Floats, item.Float(0))
	}
	for _, item := range v.Get("strings").Items() {
		action.Strings = append(action.Strings, item.Text(""))
	}
	return action
}
