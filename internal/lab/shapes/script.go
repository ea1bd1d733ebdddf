package shapes

// Script deals out the moving nodes frame by frame, as an engine's own handles.
type Script[Handle any] struct {
	handles        []Handle
	perFrame, next int
}

// NewScript looks up every move ahead, so that a timed frame does not.
// The scene's i-th node is handles[i].
func NewScript[Handle any](moves Moves, handles []Handle) *Script[Handle] {
	s := &Script[Handle]{handles: make([]Handle, len(moves.draws)), perFrame: moves.perFrame}
	for i, node := range moves.draws {
		s.handles[i] = handles[node]
	}
	return s
}

// Next returns the nodes that move in the next frame.
func (s *Script[Handle]) Next() []Handle {
	if s.next == len(s.handles) {
		s.next = 0
	}
	s.next += s.perFrame
	return s.handles[s.next-s.perFrame : s.next]
}
