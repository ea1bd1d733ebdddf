// Package scratch compiles a learner's code in a temporary module and runs it
// within limits of time, memory and output. The limits catch mistakes; they are
// no sandbox, and the code has all the rights of the user.
package scratch

import (
	"context"
	"errors"
	"fmt"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/downhill/downhill/exercises"
)

// MaxSource is the size of the largest file that a learner may hand in.
const MaxSource = 1 << 20

// CompileError is a fault of the learner's code that keeps it from compiling.
type CompileError struct{ Output string }

func (e *CompileError) Error() string { return e.Output }

// Program is a compiled program. Close removes it.
type Program struct{ dir string }

// Build compiles the main package in the folder named main, from files given by
// their slash-separated paths. They can import the standard library and the
// exercises' kit; nothing is downloaded. The error is a *CompileError only if
// the files are at fault, and not the machine.
func Build(ctx context.Context, files map[string]string, main string) (*Program, error) {
	goCommand, err := FindGo()
	if err != nil {
		return nil, err
	}
	imports, err := watchdogImports(files, main)
	if err != nil {
		return nil, err
	}
	p, err := newProgram()
	if err != nil {
		return nil, err
	}
	err = p.write(exercises.Sources("scene", "judge", "watchdog"), files, imports, map[string]string{"go.mod": exercises.GoMod})
	if err == nil {
		err = p.compile(ctx, goCommand, main)
	}
	if err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

func newProgram() (*Program, error) {
	// Commands run inside the folder, where a relative path would lead elsewhere.
	temp, err := filepath.Abs(os.TempDir())
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(temp, "downhill-learn-")
	if err != nil {
		return nil, fmt.Errorf("cannot make a temporary folder to compile in: %w", err)
	}
	return &Program{dir: dir}, nil
}

const startWatchdog = `package start

import "` + exercises.Module + `/watchdog"

func init() { watchdog.Start() }
`

// watchdogImports returns files that make every package wait for the watchdog
// to start, even with its variables. It refuses a main package of another name.
func watchdogImports(files map[string]string, main string) (map[string]string, error) {
	imports, positions := map[string]string{"watchdog/start/start.go": startWatchdog}, token.NewFileSet()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		file, err := parser.ParseFile(positions, name, files[name], parser.PackageClauseOnly)
		if err != nil {
			continue // The compiler will say why.
		}
		if path.Dir(name) == main && file.Name.Name != "main" {
			return nil, &CompileError{fmt.Sprintf("%v: only package main can run, and this is package %s", positions.Position(file.Name.Pos()), file.Name)}
		}
		imports[path.Join(path.Dir(name), "zz_watchdog.go")] = fmt.Sprintf("package %s\n\nimport _ %q\n", file.Name, exercises.Module+"/watchdog/start")
	}
	return imports, nil
}

// Close removes the program and its sources.
func (p *Program) Close() { _ = os.RemoveAll(p.dir) }

// Path returns the path of a file in the folder in which the program runs.
func (p *Program) Path(name string) string { return filepath.Join(p.dir, filepath.FromSlash(name)) }

// The suffix is needed on Windows and harmless elsewhere.
func (p *Program) executable() string { return p.Path("program.exe") }

func (p *Program) write(sets ...map[string]string) error {
	for _, files := range sets {
		for name, text := range files {
			if err := os.MkdirAll(filepath.Dir(p.Path(name)), 0o700); err != nil {
				return err
			}
			if err := os.WriteFile(p.Path(name), []byte(text), 0o600); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *Program) compile(ctx context.Context, goCommand, main string) error {
	err := p.goBuild(ctx, goCommand, main)
	complaint, failed := errors.AsType[*goBuildError](err)
	if !failed {
		return err
	}
	// The go command fails in the same way for a broken setup as for broken
	// code, so a program that is known to be right tells them apart.
	if err := p.write(map[string]string{"control/main.go": "package main\n\nimport _ \"fmt\"\n\nfunc main() {}\n"}); err != nil {
		return err
	}
	if err := p.goBuild(ctx, goCommand, "control"); err != nil {
		return fmt.Errorf("the go command cannot build any program here, whatever your code: %w", err)
	}
	return &CompileError{Output: forLearner(complaint.output)}
}

var toolPrefix = regexp.MustCompile(`(?m)^(# .*\n|runtime\.main_main·f: )`)

func forLearner(complaint string) string {
	text := toolPrefix.ReplaceAllString(complaint, "")
	if before, _, found := strings.Cut(text, "no required module provides package"); found {
		text = before + "only the standard library and " + exercises.Module + "/scene can be imported here"
	}
	return strings.TrimSpace(text)
}

// relative takes the temporary folder out of the paths in a message.
func (p *Program) relative(text string) string {
	return strings.ReplaceAll(text, filepath.ToSlash(p.dir)+"/", "")
}
