package workspace

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/downhill/downhill/exercises"
	"github.com/downhill/downhill/internal/learn/report"
)

// Polling a few small files works alike for every editor and file system.
const pollInterval = 200 * time.Millisecond

// Watch checks the first unfinished exercise, and from then on whichever one is
// saved. It reads one-letter commands from in, and returns when told to quit or
// when ctx ends.
func (w *Workspace) Watch(ctx context.Context, in io.Reader, out io.Writer) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	commands := readLines(ctx, in)
	poll := time.NewTicker(pollInterval)
	defer poll.Stop()

	s := watcher{Workspace: w, out: out, seen: map[int]string{}, current: exercises.All()[0]}
	s.saved()
	s.advance(ctx)
	for {
		select {
		case <-ctx.Done():
			return
		case <-poll.C:
			for _, e := range s.saved() {
				s.check(ctx, e)
			}
		case command := <-commands:
			switch command {
			case "q", "quit":
				return
			case "h", "hint":
				s.hint()
			case "n", "next":
				s.advance(ctx)
			case "c", "check":
				s.check(ctx, s.current)
			default:
				s.prompt()
			}
		}
	}
}

func readLines(ctx context.Context, in io.Reader) <-chan string {
	lines := make(chan string)
	go func() {
		for scanner := bufio.NewScanner(in); scanner.Scan(); {
			select {
			case lines <- strings.ToLower(strings.TrimSpace(scanner.Text())):
			case <-ctx.Done():
				return
			}
		}
	}()
	return lines
}

type watcher struct {
	*Workspace
	out     io.Writer
	seen    map[int]string // each exercise's version at the last poll
	current exercises.Exercise
}

// saved returns the exercises that changed since it was last called.
func (s *watcher) saved() []exercises.Exercise {
	var changed []exercises.Exercise
	for _, e := range exercises.All() {
		if version := s.version(e); version != s.seen[e.Number] {
			s.seen[e.Number] = version
			changed = append(changed, e)
		}
	}
	return changed
}

func (s *watcher) advance(ctx context.Context) {
	if next, ok := s.Next(); ok {
		s.check(ctx, next)
		return
	}
	s.PrintNext(s.out)
	s.prompt()
}

func (s *watcher) check(ctx context.Context, e exercises.Exercise) {
	s.current = e
	fmt.Fprintf(s.out, "Checking %s …\n", e.Path())
	verdict, err := s.Check(ctx, e, StepLimit)
	if ctx.Err() != nil {
		return
	}
	fmt.Fprintf(s.out, "%s%s\n\n", report.PainterFor(s.out).Clear(), report.Wrap("", e.Question))
	if err != nil {
		fmt.Fprintf(s.out, "%s\n\n", report.Indent("", err.Error()))
	} else {
		verdict.Print(s.out)
	}
	if verdict.Passed() {
		s.PrintNext(s.out)
	} else {
		s.PrintProgress(s.out)
	}
	s.prompt()
}

func (s *watcher) hint() {
	hints, err := s.Hint(s.current)
	PrintHints(s.out, s.current, hints)
	if err != nil {
		fmt.Fprintln(s.out, "Progress was not saved:", err)
	}
	s.prompt()
}

func (s *watcher) prompt() {
	fmt.Fprintln(s.out, report.PainterFor(s.out).Faint("Save a file to check it, or enter h (hint), n (next), c (check) or q (quit)."))
}
