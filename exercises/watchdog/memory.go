package watchdog

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	maxMemory = 1 << 30
	maxStack  = 64 << 20

	pollInterval = 20 * time.Millisecond
	// quietPolls is how many polls in a row must see no growth before polling pauses.
	quietPolls = 25
)

func limitMemory() {
	debug.SetMaxStack(maxStack)
	// This brings on a collection, and so a poll, by the time that the limit is reached.
	debug.SetMemoryLimit(maxMemory)
	go pollWhileGrowing()
}

// pollWhileGrowing ends the program if it takes too much memory. Once that has
// stopped growing it returns, and the next collection starts it again.
func pollWhileGrowing() {
	samples := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	var last uint64
	for quiet := 0; quiet < quietPolls; quiet++ {
		metrics.Read(samples)
		used := samples[0].Value.Uint64() + samples[1].Value.Uint64()
		if used > maxMemory {
			_, _ = os.Stderr.WriteString("fatal error: more than 1 GiB of memory is in use\n")
			os.Exit(2)
		}
		if used > last {
			quiet = 0
		}
		last = used
		time.Sleep(pollInterval)
	}
	// The object holds a pointer, so that the runtime does not pack it with live ones.
	runtime.SetFinalizer(new(*int), func(**int) { go pollWhileGrowing() })
}
