package notebook

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/downhill/downhill/book"
	"github.com/downhill/downhill/exercises"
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
	documents map[string]workspace.Document
	cellTime  time.Duration
	turn      chan struct{} // held while anything runs, since two timings would spoil each other
}

// Listen opens the notebook on a loopback port. With 0 it picks a free one,
// the same for a workspace each time if it can.
func Listen(w *workspace.Workspace, port int) (*Server, error) {
	listener, err := listen(port, w.Dir())
	if err != nil {
		return nil, err
	}
	address := listener.Addr().String()
	// Browsers leave the default port out.
	host := strings.TrimSuffix(address, ":80")
	s := &Server{
		workspace: w, listener: listener, token: rand.Text(), documents: documents(),
		hosts:    []string{host, strings.Replace(host, "127.0.0.1", "localhost", 1)},
		cellTime: CellTime, turn: make(chan struct{}, 1),
	}
	mux := http.NewServeMux()
	for _, chapter := range book.Chapters() {
		mux.Handle("GET /"+pageName(chapter.File), s.chapter(chapter))
	}
	mux.Handle("GET /{$}", s.chapter(book.Chapters()[0]))
	mux.HandleFunc("GET /", s.notFound)
	for folder, source := range static() {
		mux.Handle("GET /"+folder+"/", http.FileServerFS(source))
	}
	mux.HandleFunc("GET /api/document/{name}", s.withDocument(s.load))
	mux.HandleFunc("PUT /api/document/{name}", s.withDocument(s.save))
	mux.HandleFunc("GET /api/document/{name}/copies", s.withDocument(s.listCopies))
	mux.HandleFunc("POST /api/document/{name}/copies", s.withDocument(s.keepCopy))
	mux.HandleFunc("GET /api/progress", func(w http.ResponseWriter, _ *http.Request) { writeJSON(w, s.statuses()) })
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
		html, err := page(pageView{Chapter: chapter, Folder: s.workspace.Dir(), Command: s.command(), Statuses: s.statuses()}, live{s})
		writeHTML(w, html, err)
	}
}

func (s *Server) notFound(w http.ResponseWriter, _ *http.Request) {
	html, err := render("not-found", "/"+s.token+"/")
	if !refused(w, err, http.StatusInternalServerError) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.WriteHeader(http.StatusNotFound)
		_, _ = io.WriteString(w, string(html))
	}
}

var plainWord = regexp.MustCompile(`^[\w./:-]+$`)

// command returns the line for a shell that serves the same folder on the same port.
func (s *Server) command() string {
	folder := s.workspace.Dir()
	if runtime.GOOS == "windows" {
		folder = `"` + folder + `"`
	} else if !plainWord.MatchString(folder) {
		folder = "'" + strings.ReplaceAll(folder, "'", `'\''`) + "'"
	}
	_, port, _ := net.SplitHostPort(s.listener.Addr().String()) // A listener's address has a port.
	return "downhill learn serve --port " + port + " " + folder
}

// statuses returns how far the learner is with each exercise, by its number.
func (s *Server) statuses() map[int]workspace.Status {
	all := map[int]workspace.Status{}
	for _, e := range exercises.All() {
		all[e.Number] = s.workspace.Status(e)
	}
	return all
}
