package crossover

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

const (
	formatName    = "downhill-profile"
	formatVersion = 2
	maxFileSize   = 1 << 20
)

type header struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
}

// Save writes p as JSON, with the name and version of the format.
func (p Profile) Save(w io.Writer) error {
	if err := p.Validate(); err != nil {
		return err
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(struct {
		header
		Profile
	}{header{formatName, formatVersion}, p})
}

// Load reads what [Profile.Save] wrote. It refuses a damaged profile, one from a
// newer release and one above a mebibyte, and says which. Costs that an older
// release did not measure get their built-in values.
func Load(r io.Reader) (Profile, error) {
	text, err := io.ReadAll(io.LimitReader(r, maxFileSize+1))
	if err != nil {
		return Profile{}, fmt.Errorf("reading profile: %w", err)
	}
	if len(text) > maxFileSize {
		return Profile{}, errors.New("not a downhill profile: larger than 1 MiB")
	}
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	var h header
	if err := json.Unmarshal(text, &h); err != nil {
		return Profile{}, fmt.Errorf("damaged profile: %w", err)
	}
	switch {
	case h.Format != formatName || h.Version < 1:
		return Profile{}, fmt.Errorf("not a downhill profile: its format is %q, version %d", h.Format, h.Version)
	case h.Version > formatVersion:
		return Profile{}, fmt.Errorf("profile has version %d, newer than the %d that this release reads", h.Version, formatVersion)
	}
	var file struct {
		header
		Profile
		Costs []struct {
			Costs
			Level float64 `json:"level"` // version 1 priced depth, which no longer costs
		} `json:"costs"`
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	// A misspelt cost must not pass as zero.
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&file); err != nil {
		return Profile{}, fmt.Errorf("damaged profile: %w", err)
	}
	for _, c := range file.Costs {
		file.Profile.Costs = append(file.Profile.Costs, c.Costs)
	}
	if err := file.Validate(); err != nil {
		return Profile{}, fmt.Errorf("damaged profile: %w", err)
	}
	return file.completed(), nil
}
