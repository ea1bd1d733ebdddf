// Package inside lets package render read a graph's columns, without an exported
// method that would promise them to everyone.
package inside

import "github.com/downhill/downhill/internal/engine/store"

// Store returns the store of a *scenegraph.Graph. That package sets it, and lies
// below this one, so the argument cannot have its type. The node with ID id has
// the index id−1.
var Store func(graph any) *store.Store
