package notebook

import (
	"errors"
	"fmt"
	"net/http"

	"github.com/downhill/downhill/book"
	"github.com/downhill/downhill/exercises"
	"github.com/downhill/downhill/internal/learn/workspace"
)

// documents returns what the editors may save, by name.
func documents() map[string]workspace.Document {
	all := map[string]workspace.Document{}
	for _, e := range exercises.All() {
		all[e.Folder] = workspace.Document{Name: e.Folder, Path: e.Path(), Original: e.Starter()}
	}
	for name, source := range book.Cells() {
		all[name] = workspace.Document{Name: name, Path: book.CellFile(name), Original: source}
	}
	return all
}

// withDocument passes a handler the document that the request's path names.
func (s *Server) withDocument(handle func(http.ResponseWriter, *http.Request, workspace.Document)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if d, ok := s.documents[r.PathValue("name")]; ok {
			handle(w, r, d)
		} else {
			http.Error(w, fmt.Sprintf("the book has no cell or exercise %q", r.PathValue("name")), http.StatusNotFound)
		}
	}
}

func (s *Server) load(w http.ResponseWriter, _ *http.Request, d workspace.Document) {
	if revision, err := s.workspace.Read(d); !refused(w, err, http.StatusInternalServerError) {
		writeJSON(w, revision)
	}
}

func (s *Server) save(w http.ResponseWriter, r *http.Request, d workspace.Document) {
	var edit workspace.Edit
	if !decode(w, r, &edit) {
		return
	}
	status := http.StatusInternalServerError
	revision, err := s.workspace.Save(d, edit)
	if errors.Is(err, workspace.ErrChanged) {
		status = http.StatusConflict
	}
	if !refused(w, err, status) {
		writeJSON(w, revision)
	}
}

func (s *Server) keepCopy(w http.ResponseWriter, r *http.Request, d workspace.Document) {
	var body struct{ Text string }
	if decode(w, r, &body) && !refused(w, s.workspace.KeepCopy(d, body.Text), http.StatusInternalServerError) {
		w.WriteHeader(http.StatusNoContent)
	}
}

func (s *Server) listCopies(w http.ResponseWriter, _ *http.Request, d workspace.Document) {
	html, err := render("copies", s.workspace.Copies(d))
	writeHTML(w, html, err)
}
