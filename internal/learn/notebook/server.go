package notebook

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"html/template"
	"io"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/downhill/downhill/book"
	"github.com/downhill/downhill/exercises"
	"github.com/downhill/downhill/internal/learn/experiment"
	"github.com/downhill/downhill/internal/learn/workspace"
)

// The browser may load nothing from another host, and run no inline script.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; " +
	"connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// Server is the notebook. Whoever can talk to it can run code as the user, so
// it answers only on loopback, to its own pages, under a secret path.
type Server struct {
	workspace *workspace.Workspace
	listener  net.Listener
	hosts     []string
	token     string
	routes    http.Handler
	documents map[string]document // what the editors may save, by name
	cellTime  time.Duration
	turn      chan struct{} // held while anything runs, since two timings would spoil each other
}

// document is a file of the workspace that has an editor.
type document struct{ Path, Original string }

// Listen opens the notebook on a loopback port; 0 picks a free one.
func Listen(w *workspace.Workspace, port int) (*Server, error) {
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		return nil, err
	}
	address := listener.Addr().String()
	// Browsers leave the default port out.
	host := strings.TrimSuffix(address, ":80")
	s := &Server{
		workspace: w, listener: listener, token: rand.Text(), documents: map[string]document{},
		hosts:    []string{host, strings.Replace(host, "127.0.0.1", "localhost", 1)},
		cellTime: CellTime, turn: make(chan struct{}, 1),
	}
	for _, e := range exercises.All() {
		s.documents[e.Folder] = document{e.Path(), e.Starter()}
	}
	for name, source := range book.Cells() {
		s.documents[name] = document{book.CellFile(name), source}
	}
	mux := http.NewServeMux()
	for _, chapter := range book.Chapters() {
		mux.Handle("GET /"+pageName(chapter.File), s.chapter(chapter))
	}
	mux.Handle("GET /{$}", s.chapter(book.Chapters()[0]))
	for folder, source := range static() {
		mux.Handle("GET /"+folder+"/", http.FileServerFS(source))
	}
	mux.HandleFunc("GET /api/document/{name}", s.load)
	mux.HandleFunc("PUT /api/document/{name}", s.save)
	mux.HandleFunc("POST /api/hint/{number}", s.hint)
	mux.HandleFunc("POST /api/cell", s.runCell)
	mux.HandleFunc("POST /api/check/{number}", s.runCheck)
	mux.HandleFunc("POST /api/experiment/{number}", s.runExperiment)
	s.routes = http.StripPrefix("/"+s.token, mux)
	return s, nil
}

// URL returns the address of the first page. The token is in its path rather
// than in a cookie, which browsers would also send to other ports of this host.
func (s *Server) URL() string { return "http://" + s.hosts[0] + "/" + s.token + "/" }

// Serve answers requests until ctx ends, and then stops whatever is running.
func (s *Server) Serve(ctx context.Context) error {
	server := &http.Server{
		Handler:           http.HandlerFunc(s.guard),
		ReadHeaderTimeout: 10 * time.Second,
		BaseContext:       func(net.Listener) context.Context { return ctx },
	}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(s.listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	s.turn <- struct{}{} // Wait for a cancelled run to remove its files.
	return nil
}

func (s *Server) guard(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Security-Policy", contentPolicy)
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Referrer-Policy", "same-origin")
	w.Header().Set("Cache-Control", "no-store")

	token, _, inside := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	switch origin := r.Header.Get("Origin"); {
	case !slices.Contains(s.hosts, r.Host):
		http.Error(w, fmt.Sprintf("Refused: the notebook answers only as %s.", strings.Join(s.hosts, " or ")), http.StatusForbidden)
	case origin != "" && origin != "http://"+r.Host:
		http.Error(w, "Refused: the request comes from a page of another site.", http.StatusForbidden)
	case subtle.ConstantTimeCompare([]byte(token), []byte(s.token)) != 1:
		http.Error(w, `Refused: the token is missing or old. Open the whole address that "downhill learn serve" printed.`, http.StatusForbidden)
	case !inside:
		http.Redirect(w, r, "/"+token+"/", http.StatusFound)
	default:
		s.routes.ServeHTTP(w, r)
	}
}

func (s *Server) chapter(chapter book.Chapter) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		view := pageView{Chapter: chapter, Folder: s.workspace.Dir(), Done: map[int]bool{}}
		for _, e := range exercises.All() {
			view.Done[e.Number] = s.workspace.Status(e) == workspace.Done
		}
		html, err := page(view, live{s})
		writeHTML(w, html, err)
	}
}

func writeHTML(w http.ResponseWriter, html template.HTML, err error) {
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = io.WriteString(w, string(html))
}

// live is the edition in which each block runs when the reader says so.
type live struct{ *Server }

type editorView struct {
	document
	Name, Text, Version string
	Unreadable          error
}

func (l live) editor(name string) editorView {
	d := l.documents[name]
	text, err := l.workspace.Read(d.Path, d.Original)
	return editorView{document: d, Name: name, Text: text, Version: workspace.Version(text), Unreadable: err}
}

func (l live) cell(name, _ string, sliders []experiment.Slider) (template.HTML, error) {
	return render("cell", struct {
		Editor  editorView
		Sliders []experiment.Slider
	}{l.editor(name), sliders})
}

func (l live) exercise(e exercises.Exercise) (template.HTML, error) {
	return render("exercise", struct {
		exercises.Exercise
		Editor   editorView
		Revealed []string
	}{e, l.editor(e.Folder), l.workspace.Hints(e)})
}

func (live) experiment(x experiment.Experiment) (template.HTML, error) {
	return render("experiment", x)
}
