package main

import (
	"go/version"
	"os"
	"os/exec"
	"strings"
)

// vectorGo is a release of Go whose assembler has WebAssembly's vectors.
const vectorGo = "go1.27.3"

// toolchain returns the settings under which the go command builds the vector kernel, if there
// are any. Where GOTOOLCHAIN forbids fetching a release, one that was fetched before still serves.
func toolchain() (settings []string, vectors bool) {
	if version.Compare(goEnv(nil, "GOVERSION"), "go1.27") >= 0 {
		return nil, true
	}
	settings = []string{"GOTOOLCHAIN=" + vectorGo}
	trial := settings
	if !strings.HasSuffix(goEnv(nil, "GOTOOLCHAIN"), "auto") {
		trial = append(trial, "GOPROXY=off")
	}
	if goEnv(trial, "GOVERSION") != vectorGo {
		return nil, false
	}
	return settings, true
}

// goEnv returns "" if the go command fails.
func goEnv(settings []string, name string) string {
	output, _ := goCommand(settings, "env", name).Output()
	return strings.TrimSpace(string(output))
}

func goCommand(settings []string, args ...string) *exec.Cmd {
	command := exec.Command("go", args...)
	command.Env = append(os.Environ(), settings...)
	return command
}
