package judge

import (
	"cmp"
	"fmt"
	"regexp"
	"runtime"
	"strings"
	"time"
)

var (
	// The learner's files are compiled in the place of the solution.
	learnerFrame = regexp.MustCompile(`/solution/([^/\n]+\.go:\d+)`)
	blocked      = regexp.MustCompile(`^goroutine \d+ \[(chan |select|sync\.)`)
)

// stacks returns the trace of every goroutine, the calling one first.
func stacks() string {
	buffer := make([]byte, 1<<20)
	return string(buffer[:runtime.Stack(buffer, true)])
}

// placeIn names the innermost line of the learner's code in a trace.
func placeIn(trace string) string {
	frame := learnerFrame.FindStringSubmatch(trace)
	if frame == nil {
		return ""
	}
	return " at " + frame[1]
}

// overdue says why a step has not ended: it loops, or all of the learner's code is blocked.
func overdue(limit time.Duration) *Failure {
	expected, running, waiting := fmt.Sprintf("an answer within %v", limit), "", ""
	for goroutine := range strings.SplitSeq(stacks(), "\n\n") {
		if blocked.MatchString(goroutine) {
			waiting = cmp.Or(waiting, placeIn(goroutine))
		} else {
			running = cmp.Or(running, placeIn(goroutine))
		}
	}
	if running == "" && waiting != "" {
		return &Failure{Expected: expected, Got: "still waiting" + waiting,
			Advice: "Is it a deadlock? Look for what should send, receive or unlock, and never does."}
	}
	return &Failure{Expected: expected, Got: "still running" + running,
		Advice: "Is there a loop that never ends? Look for a variable in its condition that the body does not change."}
}
