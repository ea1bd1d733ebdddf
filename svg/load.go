package svg

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"

	"github.com/downhill/downhill/scenegraph"
	"github.com/downhill/downhill/svg/internal/report"
	"github.com/downhill/downhill/svg/internal/value"
	"github.com/downhill/downhill/svg/internal/xmltree"
)

// Option changes how a drawing is read.
type Option func(*settings)

type settings struct {
	name     string
	viewport value.Size
	language string
}

// WithViewport sets the size in pixels of the window that shows the drawing, to
// which the root's percentages refer. The default is 800 by 600.
func WithViewport(width, height float32) Option {
	return func(s *settings) { s.viewport = value.Size{W: float64(width), H: float64(height)} }
}

// WithName sets the name that errors and warnings give the file. The default is
// the path, or "svg" for a reader.
func WithName(name string) Option { return func(s *settings) { s.name = name } }

// WithLanguage sets the reader's language, by which <switch> chooses. The default is "en".
func WithLanguage(tag string) Option { return func(s *settings) { s.language = tag } }

func settle(name string, options []Option) settings {
	s := settings{name: name, viewport: value.Size{W: 800, H: 600}, language: "en"}
	for _, option := range options {
		option(&s)
	}
	return s
}

// Load reads a drawing, plain or gzipped, and adds it to g as the last child of
// parent. An error names the file, the line and the cause, and leaves g as it was.
// A dead parent panics, as in the graph's own calls.
func Load(g *scenegraph.Graph, parent scenegraph.Node, r io.Reader, options ...Option) (*Drawing, error) {
	checkAlive("Load", g, parent)
	return settle("svg", options).load(g, parent, r)
}

// LoadFile is [Load] for the file at path.
func LoadFile(g *scenegraph.Graph, parent scenegraph.Node, path string, options ...Option) (*Drawing, error) {
	checkAlive("LoadFile", g, parent)
	s := settle(path, options)
	file, err := os.Open(path)
	if err != nil {
		return nil, s.locate(err, "")
	}
	defer file.Close() //nolint:errcheck // The file is only read.
	if info, err := file.Stat(); err == nil && info.Size() > xmltree.MaxBytes {
		return nil, s.locate(xmltree.ErrTooLarge, "")
	}
	return s.load(g, parent, file)
}

func checkAlive(call string, g *scenegraph.Graph, n scenegraph.Node) {
	if !g.Alive(n) {
		panic(fmt.Sprintf("svg: %s: node %v is dead", call, n))
	}
}

func (s settings) load(g *scenegraph.Graph, parent scenegraph.Node, r io.Reader) (*Drawing, error) {
	if w, h := s.viewport.W, s.viewport.H; !(w > 0 && h > 0) || math.IsInf(w+h, 0) {
		return nil, fmt.Errorf("%s: the viewport %gx%g is not a positive size", s.name, w, h)
	}
	var log report.Log
	text, size, err := xmltree.ReadText(r, &log)
	if err != nil {
		return nil, s.locate(err, text)
	}
	tree, err := xmltree.Parse(text, &log)
	if err != nil {
		return nil, s.locate(err, text)
	}
	plan, err := build(tree, size, s, &log)
	if err != nil {
		return nil, s.locate(err, text)
	}
	for _, note := range log.Notes(text) {
		plan.warnings = append(plan.warnings, Warning{s.name, note.Line, note.Message})
	}
	return plan.addTo(g, parent), nil
}

// locate puts the file's name, and the line if there is one, before an error.
func (s settings) locate(err error, text string) error {
	if fault, ok := errors.AsType[*report.Error](err); ok {
		return fmt.Errorf("%s:%d: %w", s.name, report.Line(text, fault.Offset), err)
	}
	if fault, ok := errors.AsType[*fs.PathError](err); ok {
		err = fault.Err
	}
	return fmt.Errorf("%s: %w", s.name, err)
}

// Warning tells of something in a file that was ignored or estimated.
type Warning struct {
	File    string
	Line    int
	Message string
}

// String returns the warning as "file:line: message".
func (w Warning) String() string { return fmt.Sprintf("%s:%d: %s", w.File, w.Line, w.Message) }
