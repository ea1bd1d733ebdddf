package main

import (
	"encoding/json"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/downhill/downhill/internal/base/output"
)

// checkOutputs refuses, before any time is spent, the files that flags name and that cannot be written.
func checkOutputs(paths ...string) error {
	for _, path := range paths {
		switch path {
		case "":
		case "-":
			return errors.New("cannot write to -: the report goes to standard output, so name a file")
		default:
			if err := output.Check(path); err != nil {
				return err
			}
		}
	}
	return nil
}

// watchedWriter remembers its first failure, so that what prints a table need not check each line.
type watchedWriter struct {
	to  io.Writer
	err error
}

func (w *watchedWriter) Write(p []byte) (n int, err error) {
	if w.err == nil {
		n, w.err = w.to.Write(p)
	}
	return n, w.err
}

// printReport writes a command's findings as its table, or as JSON.
func printReport(cmd *cobra.Command, report interface{ Print(io.Writer) }, asJSON bool) error {
	if !asJSON {
		report.Print(cmd.OutOrStdout())
		return nil
	}
	encoder := json.NewEncoder(cmd.OutOrStdout())
	encoder.SetIndent("", "  ")
	return encoder.Encode(report)
}
