package store

import "github.com/downhill/downhill/internal/engine/kernel"

// Link is embedded in a graph, so that [Of] can reach its store with no exported method.
type Link struct{ store *Store }

// Link returns the link to s.
func (s *Store) Link() Link { return Link{s} }

func (l Link) linked() *Store { return l.store }

// Linked is a type that embeds a [Link].
type Linked interface{ linked() *Store }

// Of returns a graph's store, for the systems that read its columns.
func Of(graph Linked) *Store { return graph.linked() }

// Columns returns the store's own, which must not be changed. Worlds and boxes are those of the
// last update, and the slices last until the next edit.
func (s *Store) Columns() *kernel.Columns { return &s.c }

// Kernel returns the kernel that the store runs.
func (s *Store) Kernel() kernel.Kernel { return s.kernel }
