package scratch

import "bytes"

// lineWriter emits whole lines until it has no more room.
type lineWriter struct {
	room     int
	full     bool
	pending  []byte
	emit     func(text string)
	overflow func()
}

func (w *lineWriter) Write(data []byte) (int, error) {
	if w.full {
		return len(data), nil
	}
	kept := data[:min(len(data), w.room)]
	w.room -= len(kept)
	w.pending = append(w.pending, kept...)
	if end := bytes.LastIndexByte(w.pending, '\n') + 1; end > 0 {
		w.emit(string(w.pending[:end]))
		w.pending = w.pending[end:]
	}
	if len(kept) < len(data) {
		w.full = true
		w.flush()
		w.overflow()
	}
	return len(data), nil
}

func (w *lineWriter) flush() {
	if len(w.pending) > 0 {
		w.emit(string(w.pending) + "\n")
		w.pending = nil
	}
}
