package scratch

import (
	"bytes"
	"regexp"
	"strings"
)

const (
	// crashStatus is the exit status with which the Go runtime ends a program.
	crashStatus = 2
	// The runtime names the cause first, so the rest of a longer report is of no use.
	maxReport = 128 << 10
	// maxUnfinished is how much of an unfinished line is held back, in case a report starts in it.
	maxUnfinished = 256
)

var (
	// A report may begin in the middle of the program's own line. After a tab comes a panic during another.
	reportStart = regexp.MustCompile(`runtime: goroutine stack exceeds |fatal error: |panic: `)
	reportCause = regexp.MustCompile(`(?m)(?:^|[^\t])(fatal error|panic): (.*)$`)
	// Frames in the temporary module have relative paths. Those of the kit are not the learner's.
	relativeFrame = regexp.MustCompile(`(?m)^\t(\w[^:\n]*\.go:\d+)`)
	kitFrame      = regexp.MustCompile(`^(scene|judge|watchdog)/`)
)

// crashFilter passes a program's output on, but holds back all from the point
// where the runtime seems to report a crash.
type crashFilter struct {
	out      *lineWriter
	held     []byte
	inReport bool
}

func (f *crashFilter) Write(data []byte) (int, error) {
	f.held = append(f.held, data...)
	if !f.inReport {
		end := max(bytes.LastIndexByte(f.held, '\n')+1, len(f.held)-maxUnfinished)
		if at := reportStart.FindIndex(f.held); at != nil {
			end, f.inReport = at[0], true
		}
		_, _ = f.out.Write(f.held[:end])
		f.held = f.held[end:]
	}
	f.held = f.held[:min(len(f.held), maxReport)]
	return len(data), nil
}

// finish returns the cause if the program crashed. Otherwise what was held back
// was ordinary output, and is passed on.
func (f *crashFilter) finish(crashed bool, relative func(string) string) *ExitError {
	report := relative(string(f.held))
	causes := reportCause.FindAllStringSubmatchIndex(report, -1)
	if !crashed || causes == nil {
		_, _ = f.out.Write(f.held)
		return nil
	}
	// Any before the last were the program's own words.
	last := causes[len(causes)-1]
	kind, cause, place := report[last[2]:last[3]], report[last[4]:last[5]], placeOf(report[last[1]:])
	if kind == "panic" {
		f.out.flush()
		_, _ = f.out.Write(f.held) // Its trace is short, and shows the callers.
		return &ExitError{Reason: "a panic" + place + ": " + cause}
	}
	own, _, _ := strings.Cut(report[:last[2]], "runtime: ")
	_, _ = f.out.Write([]byte(own))
	return explainFatal(cause, place)
}

func explainFatal(cause, place string) *ExitError {
	switch {
	case strings.Contains(cause, "deadlock"):
		return &ExitError{Reason: "a deadlock" + place + ": every goroutine is waiting, so none can wake another"}
	case strings.Contains(cause, "stack overflow"):
		return &ExitError{
			Reason: "endless recursion" + place + ": the calls overflowed the stack",
			Advice: "A function calls itself without end. Does each call get closer to a case that returns?",
		}
	case strings.Contains(cause, "memory"):
		return &ExitError{Reason: cause + place, Advice: "Is there a loop that appends and never ends?"}
	default:
		return &ExitError{Reason: "a fatal error" + place + ": " + cause}
	}
}

// placeOf names the innermost line of the learner's code in a trace.
func placeOf(trace string) string {
	for _, frame := range relativeFrame.FindAllStringSubmatch(trace, -1) {
		if !kitFrame.MatchString(frame[1]) {
			return " at " + frame[1]
		}
	}
	return ""
}
