// Lockstep plays a duel on two peers that hear of each other's keys late. Each guesses, and
// rolls back when it was wrong, and both end with one checksum. The network is a queue.
//
//	go run ./lockstep
package main

import (
	"fmt"
	"math/rand/v2"
	"os"
)

func main() {
	peers := duel(script(1, 600), window)
	for _, p := range peers {
		fmt.Printf("peer %d: %d rollbacks, scores %v, checksum %016x\n", p.player, p.rollbacks, p.scores(), p.graph.Checksum())
	}
	if n, differs := peers[0].graph.FirstDifference(peers[1].graph.AppendChecksums(nil)); differs {
		fmt.Fprintln(os.Stderr, "the peers differ, first in node", n)
		os.Exit(1)
	}
}

// script returns the keys of two restless players in each frame.
func script(seed uint64, frames int) [][players]input {
	random, keys := rand.NewPCG(seed, 0), make([][players]input, frames)
	var held [players]input
	for frame := range keys {
		for player := range held {
			if bits := random.Uint64(); bits%12 == 0 {
				held[player] = input{turn: int8(bits>>8%3) - 1, thrust: bits>>16%2 == 0, fire: bits>>24%4 != 0}
			}
		}
		keys[frame] = held
	}
	return keys
}

// duel plays the keys on two peers. Inputs arrive in order, each up to lag frames late.
func duel(keys [][players]input, lag int) [players]*peer {
	peers := [players]*peer{{game: newGame(), player: 0}, {game: newGame(), player: 1}}
	network := rand.NewPCG(2, 0)
	deliver := func(to *peer, upTo int) {
		from := peers[1-to.player]
		if known := len(to.inputs[from.player]); upTo > known {
			to.receive(from.inputs[from.player][known:upTo])
		}
	}
	for frame := range keys {
		for _, p := range peers {
			deliver(p, frame-int(network.Uint64()%uint64(lag)))
			p.advance(keys[frame][p.player])
		}
	}
	for _, p := range peers {
		deliver(p, len(keys))
	}
	return peers
}
