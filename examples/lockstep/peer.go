package main

import "github.com/downhill/downhill/scenegraph"

// window is how many frames a peer may play ahead of the other's inputs.
const window = 16

// peer is one player's machine. It plays each frame at once, guesses that the other player
// still holds the same keys, and plays again from the first frame that it guessed wrong.
type peer struct {
	*game
	player int

	frame     int                         // the next to play
	inputs    [players][]input            // by frame, as far as they are known
	guesses   [window]input               // what each of the last frames took for the other's
	snapshots [window]scenegraph.Snapshot // from before each of those
	rollbacks int
}

// advance plays the next frame with the player's own input.
func (p *peer) advance(own input) {
	p.inputs[p.player] = append(p.inputs[p.player], own)
	p.play()
}

// receive takes the other player's next inputs, none of which is more than window frames late.
func (p *peer) receive(inputs []input) {
	other, present := 1-p.player, p.frame
	first := len(p.inputs[other])
	p.inputs[other] = append(p.inputs[other], inputs...)
	for frame := first; frame < min(present, len(p.inputs[other])); frame++ {
		if p.guesses[frame%window] != p.inputs[other][frame] {
			p.graph.Restore(&p.snapshots[frame%window])
			p.frame = frame
			p.rollbacks++
			break
		}
	}
	for p.frame < present {
		p.play()
	}
}

func (p *peer) play() {
	var keys [players]input
	for player, known := range p.inputs {
		if len(known) > 0 {
			keys[player] = known[min(p.frame, len(known)-1)]
		}
	}
	p.graph.Snapshot(&p.snapshots[p.frame%window])
	p.guesses[p.frame%window] = keys[1-p.player]
	p.step(keys)
	p.frame++
}
