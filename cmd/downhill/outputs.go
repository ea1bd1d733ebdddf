package main

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/downhill/downhill/internal/base/output"
)

// checkOutput refuses, before any time is spent, a file that cannot be written or that is one of
// the command's other files. An empty path is a flag that was not given, and "-" among the others is standard input.
func checkOutput(cmd *cobra.Command, path string, others ...string) error {
	switch path {
	case "":
		return nil
	case "-":
		return errors.New("cannot write to -: the report goes to standard output, so name a file")
	}
	for _, other := range others {
		if wouldReplace(cmd, path, other) {
			return fmt.Errorf("cannot write %s: it would replace %s, which the command also uses", path, inputName(other))
		}
	}
	return output.Check(path)
}

func wouldReplace(cmd *cobra.Command, path, other string) bool {
	target, err := os.Stat(path)
	if err != nil {
		return filepath.Clean(path) == filepath.Clean(other)
	}
	var used fs.FileInfo
	if stdin, isFile := cmd.InOrStdin().(fs.File); isFile && other == "-" {
		used, err = stdin.Stat()
	} else {
		used, err = os.Stat(other)
	}
	return err == nil && target.Mode().IsRegular() && os.SameFile(target, used)
}

// inputName returns what messages call a file that is read.
func inputName(path string) string {
	if path == "-" {
		return "<stdin>"
	}
	return path
}

// checkPicturePath is checkOutput for a PNG; the path "-" is standard output.
func checkPicturePath(cmd *cobra.Command, path string, inputs ...string) error {
	if path == "-" {
		return nil
	}
	if ext := filepath.Ext(path); ext != "" && !strings.EqualFold(ext, ".png") {
		return fmt.Errorf("%s: the picture is a PNG, so its name should end in .png", path)
	}
	return checkOutput(cmd, path, inputs...)
}

// writePicture writes a PNG; the path "-" is standard output.
func writePicture(cmd *cobra.Command, path string, picture image.Image) error {
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, picture); err != nil {
		return err
	}
	if path == "-" {
		_, err := encoded.WriteTo(cmd.OutOrStdout())
		return err
	}
	return output.Write(path, encoded.Bytes())
}
