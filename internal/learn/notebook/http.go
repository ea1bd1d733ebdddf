package notebook

import (
	"encoding/json"
	"errors"
	"fmt"
	"html/template"
	"io"
	"net/http"

	"github.com/downhill/downhill/internal/learn/scratch"
)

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

func writeJSON[Body any](w http.ResponseWriter, body Body) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(body)
}

func writeHTML(w http.ResponseWriter, html template.HTML, err error) {
	if !refused(w, err, http.StatusInternalServerError) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = io.WriteString(w, string(html))
	}
}
