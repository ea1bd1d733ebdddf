package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAnUnknownTopicOrSubcommandIsAnErrorThatNamesIt(t *testing.T) {
	for line, want := range map[string]string{
		"help nope":            `unknown help topic "nope"; see "downhill --help"`,
		"help learn nope":      `unknown help topic "learn nope"; see "downhill learn --help"`,
		"help learn read nope": `unknown help topic "learn read nope"; see "downhill learn read --help"`,
		"help completion nope": `unknown help topic "completion nope"; see "downhill completion --help"`,
		"nope":                 `unknown command "nope" for "downhill"`,
		"nope --help":          `unknown command "nope" for "downhill"`,
		"--help nope":          `unknown command "nope" for "downhill"`,
		"-- nope":              `unknown command "nope" for "downhill"`,
		"learn nope":           `unknown command "nope" for "downhill learn"`,
		"learn nope --help":    `unknown command "nope" for "downhill learn"`,
		"learn -h nope":        `unknown command "nope" for "downhill learn"`,
		"completion nope":      `unknown command "nope" for "downhill completion"`,
	} {
		assert.Equal(t, outcome{status: 1, stderr: "downhill: " + want + "\n"}, outcomeOf(t, strings.Fields(line)...), line)
	}
}

func TestHelpOnWhatExistsSucceeds(t *testing.T) {
	for line, usage := range map[string]string{
		"help": "downhill [command]", "--help": "downhill [command]", "--help world": "downhill [command]",
		"help help": "downhill help [command]", "help learn read": "downhill learn read [N]", "learn": "downhill learn [command]",
		"world a.svg --help": "downhill world [FILE.svg]", "help completion bash": "downhill completion bash",
	} {
		got := outcomeOf(t, strings.Fields(line)...)
		assert.Zero(t, got.status, line)
		assert.Contains(t, got.stdout, usage, line)
		assert.Empty(t, got.stderr, line)
	}
}
