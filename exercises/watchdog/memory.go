package watchdog

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	maxMemory = 1 << 30
	maxStack  = 64 << 20
)

func limitMemory() {
	debug.SetMaxStack(maxStack)
	// Otherwise the heap could double between two collections.
	debug.SetMemoryLimit(maxMemory + maxMemory/8)
	checkAfterNextCollection()
}

func checkAfterNextCollection() {
	// The object holds a pointer, so that the runtime does not pack it with live ones.
	runtime.SetFinalizer(new(*int), func(**int) {
		used := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
		metrics.Read(used)
		if used[0].Value.Uint64()+used[1].Value.Uint64() > maxMemory {
			_, _ = os.Stderr.WriteString("fatal error: more than 1 GiB of memory is in use\n")
			os.Exit(2)
		}
		checkAfterNextCollection()
	})
}
