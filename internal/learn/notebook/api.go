package notebook

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"html/template"
	"net/http"
	"time"

	"github.com/downhill/downhill/exercises"
	"github.com/downhill/downhill/internal/learn/experiment"
	"github.com/downhill/downhill/internal/learn/scratch"
	"github.com/downhill/downhill/internal/learn/workspace"
)

// revision is the text of a document, and the version on disk that it is or started from.
type revision struct {
	Text    string `json:"text"`
	Version string `json:"version"`
}

// decode reads a JSON request into body, or answers with the reason why not.
func decode[Body any](w http.ResponseWriter, r *http.Request, body *Body) bool {
	err := json.NewDecoder(http.MaxBytesReader(w, r.Body, scratch.MaxSource)).Decode(body)
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		http.Error(w, fmt.Sprintf("the text is larger than the limit of %d KiB", scratch.MaxSource>>10), http.StatusRequestEntityTooLarge)
		return false
	}
	return !refused(w, err, http.StatusBadRequest)
}

// refused answers with err, if there is one.
func refused(w http.ResponseWriter, err error, status int) bool {
	if err != nil {
		http.Error(w, err.Error(), status)
	}
	return err != nil
}

func (s *Server) document(r *http.Request) (document, error) {
	d, ok := s.documents[r.PathValue("name")]
	if !ok {
		return d, fmt.Errorf("the book has no cell or exercise %q", r.PathValue("name"))
	}
	return d, nil
}

func writeRevision(w http.ResponseWriter, text string) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(revision{text, workspace.Version(text)})
}

func (s *Server) load(w http.ResponseWriter, r *http.Request) {
	d, err := s.document(r)
	if refused(w, err, http.StatusNotFound) {
		return
	}
	if text, err := s.workspace.Read(d.Path, d.Original); !refused(w, err, http.StatusInternalServerError) {
		writeRevision(w, text)
	}
}

func (s *Server) save(w http.ResponseWriter, r *http.Request) {
	var edit revision
	d, err := s.document(r)
	if refused(w, err, http.StatusNotFound) || !decode(w, r, &edit) {
		return
	}
	status := http.StatusInternalServerError
	if err = s.workspace.Save(d.Path, d.Original, edit.Version, edit.Text); errors.Is(err, workspace.ErrChanged) {
		status = http.StatusConflict
	}
	if !refused(w, err, status) {
		writeRevision(w, edit.Text)
	}
}

func (s *Server) hint(w http.ResponseWriter, r *http.Request) {
	e, err := exercises.Find(r.PathValue("number"))
	if refused(w, err, http.StatusNotFound) {
		return
	}
	hints, err := s.workspace.Hint(e)
	if !refused(w, err, http.StatusInternalServerError) {
		html, err := render("hints", hints)
		writeHTML(w, html, err)
	}
}

// event is one line of the answer to a run. The last one has an Outcome.
type event struct {
	Status   string        `json:"status,omitempty"`
	Progress float64       `json:"progress,omitempty"` // from 0 to 1
	Output   string        `json:"output,omitempty"`   // text that the code printed
	HTML     template.HTML `json:"html,omitempty"`
	Outcome  string        `json:"outcome,omitempty"` // "ok" or "failed"
}

// A job sends events as it goes, and returns its results. Closing the request stops it.
type job func(ctx context.Context, send func(event)) (template.HTML, error)

func (s *Server) stream(w http.ResponseWriter, r *http.Request, run job) {
	w.Header().Set("Content-Type", "application/x-ndjson")
	encoder, controller := json.NewEncoder(w), http.NewResponseController(w)
	send := func(e event) {
		// A reader who has gone, or does not read, ends the run through the request's context.
		_ = controller.SetWriteDeadline(time.Now().Add(10 * time.Second))
		_ = encoder.Encode(e)
		_ = controller.Flush()
		_ = controller.SetWriteDeadline(time.Time{})
	}
	if len(s.turn) > 0 {
		send(event{Status: "waiting for another run"})
	}
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-r.Context().Done():
		return
	}
	send(event{Status: "running"})
	start := time.Now()
	if html, err := run(r.Context(), send); err != nil {
		send(event{HTML: html, Outcome: "failed", Status: err.Error()})
	} else {
		send(event{HTML: html, Outcome: "ok", Status: fmt.Sprintf("done in %.1f s", time.Since(start).Seconds())})
	}
}

func (s *Server) runCell(w http.ResponseWriter, r *http.Request) {
	request := struct {
		Source string
		experiment.Settings
	}{Settings: experiment.Defaults()}
	if !decode(w, r, &request) || refused(w, experiment.Validate(request.Settings), http.StatusBadRequest) {
		return
	}
	s.stream(w, r, func(ctx context.Context, send func(event)) (template.HTML, error) {
		plot, runErr := runCell(ctx, request.Source, request.Settings, s.cellTime, func(text string) { send(event{Output: text}) })
		html, err := render("report", plot)
		return html, errors.Join(runErr, err)
	})
}

func (s *Server) runCheck(w http.ResponseWriter, r *http.Request) {
	e, err := exercises.Find(r.PathValue("number"))
	if refused(w, err, http.StatusNotFound) || !decode(w, r, &struct{}{}) {
		return
	}
	s.stream(w, r, func(ctx context.Context, _ func(event)) (template.HTML, error) {
		verdict, err := s.workspace.Check(ctx, e, workspace.StepLimit)
		if err != nil {
			return "", err
		}
		html, err := render("verdict", verdict)
		if err == nil && !verdict.Passed() {
			err = errors.New("not solved yet")
		}
		return html, err
	})
}

func (s *Server) runExperiment(w http.ResponseWriter, r *http.Request) {
	x, err := experiment.Find(r.PathValue("number"))
	settings := x.Defaults
	if refused(w, err, http.StatusNotFound) || !decode(w, r, &settings) || refused(w, experiment.Validate(settings), http.StatusBadRequest) {
		return
	}
	s.stream(w, r, func(ctx context.Context, send func(event)) (template.HTML, error) {
		result, err := x.Run(ctx, settings, func(done, total int, doing string) {
			send(event{Status: doing, Progress: float64(done) / float64(total)})
		})
		if err != nil {
			return "", err
		}
		return render("report", result)
	})
}
