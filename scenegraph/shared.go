package scenegraph

// Shared returns g's one value of type T, which begins as zero and lives as long as g. Through it
// systems that were made apart find each other, as an animator finds a loop's pauses. Snapshots,
// clones and files leave it alone.
func Shared[T any](g *Graph) *T {
	for _, value := range g.shared {
		if found, ok := value.(*T); ok {
			return found
		}
	}
	made := new(T)
	g.shared = append(g.shared, made)
	return made
}
