package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/downhill/downhill/internal/learn/report"
)

// warn prints one line on standard error. A file's name in it cannot command the terminal.
func warn(cmd *cobra.Command, format string, args ...any) {
	line := strings.ReplaceAll(report.Plain(fmt.Sprintf(format, args...)), "\n", "\ufffd")
	fmt.Fprintln(cmd.ErrOrStderr(), "downhill: warning:", line)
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
func printReport(cmd *cobra.Command, findings interface{ Print(io.Writer) }, asJSON bool) error {
	if !asJSON {
		findings.Print(cmd.OutOrStdout())
		return nil
	}
	encoder := json.NewEncoder(cmd.OutOrStdout())
	encoder.SetIndent("", "  ")
	return encoder.Encode(findings)
}
