package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAnUnknownTopicOrSubcommandIsAnErrorThatNamesIt(t *testing.T) {
	for line, want := range map[string]string{
		"help bogus":            `unknown help topic "bogus"; see "downhill --help"`,
		"help learn bogus":      `unknown help topic "learn bogus"; see "downhill learn --help"`,
		"help learn read bogus": `unknown help topic "learn read bogus"; see "downhill learn read --help"`,
		"help completion bogus": `unknown help topic "completion bogus"; see "downhill completion --help"`,
		"bogus":                 `unknown command "bogus" for "downhill"`,
		"bogus --help":          `unknown command "bogus" for "downhill"`,
		"--help bogus":          `unknown command "bogus" for "downhill"`,
		"-- bogus":              `unknown command "bogus" for "downhill"`,
		"learn bogus":           `unknown command "bogus" for "downhill learn"`,
		"learn bogus --help":    `unknown command "bogus" for "downhill learn"`,
		"learn -h bogus":        `unknown command "bogus" for "downhill learn"`,
		"completion bogus":      `unknown command "bogus" for "downhill completion"`,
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
