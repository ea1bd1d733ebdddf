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
	"github.com/downhill/downhill/internal/learn/workspace"
)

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
	switch html, err := run(r.Context(), send); {
	case r.Context().Err() != nil:
		// If it is the server that stops, the page learns that from the missing outcome.
	case err != nil:
		send(event{HTML: html, Outcome: "failed", Status: err.Error()})
	default:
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
		// The page shows the starter for a deleted file, so that is what is checked.
		if d := s.documents[e.Folder]; s.workspace.Status(e) == workspace.Missing {
			if _, err := s.workspace.Save(d, workspace.Edit{Text: d.Original}); err != nil {
				return "", err
			}
		}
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
