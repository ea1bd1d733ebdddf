package main

import (
	"bytes"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/downhill/downhill/crossover"
	"github.com/downhill/downhill/internal/base/output"
	"github.com/downhill/downhill/scenegraph"
)

// profileFlag is the path of a saved profile, or empty for the built-in costs.
type profileFlag struct{ path string }

// addProfileFlag gives cmd the flag --profile.
func addProfileFlag(cmd *cobra.Command) *profileFlag {
	p := &profileFlag{}
	cmd.Flags().StringVar(&p.path, "profile", "", "plan with the costs in `FILE`, from downhill crossover --save")
	return p
}

func (p *profileFlag) options(cmd *cobra.Command) ([]scenegraph.Option, error) {
	if p.path == "" {
		return nil, nil
	}
	file, err := os.Open(p.path)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // The file is only read.
	profile, err := crossover.Load(asUTF8(file))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", p.path, err)
	}
	if !profile.MeasuredHere(scenegraph.Kernel()) {
		warn(cmd, "%s was measured on %q with kernel %q, and this is %q with %q",
			p.path, profile.CPU, profile.Kernel, crossover.CPU(), scenegraph.Kernel())
	}
	return []scenegraph.Option{scenegraph.WithProfile(profile)}, nil
}

func saveProfile(path string, profile crossover.Profile) error {
	var text bytes.Buffer
	if err := profile.Save(&text); err != nil {
		return err
	}
	return output.Write(path, text.Bytes())
}
