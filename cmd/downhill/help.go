package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// execute runs root, and fails on a help topic or a subcommand that does not exist.
// Left alone, cobra answers those with some help and succeeds.
func execute(ctx context.Context, root *cobra.Command) error {
	root.InitDefaultHelpCmd()
	subcommand(root, "help").Args = func(_ *cobra.Command, topic []string) error {
		if nearest, rest := descend(root, topic); len(rest) > 0 {
			return fmt.Errorf("unknown help topic %q; see %q", strings.Join(topic, " "), nearest.CommandPath()+" --help")
		}
		return nil
	}
	// Cobra turns to the help before it checks any argument, and the help cannot fail.
	printHelp := root.HelpFunc()
	root.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		if checkSubcommand(cmd) == nil {
			printHelp(cmd, args)
		}
	})
	cmd, err := root.ExecuteContextC(ctx)
	return cmp.Or(err, checkSubcommand(cmd))
}

// checkSubcommand refuses an argument that stands where a subcommand should.
func checkSubcommand(cmd *cobra.Command) error {
	if group, rest := descend(cmd, cmd.Flags().Args()); group.HasSubCommands() {
		return cobra.NoArgs(group, rest)
	}
	return nil
}

// descend follows words for as long as they name subcommands.
func descend(cmd *cobra.Command, words []string) (reached *cobra.Command, rest []string) {
	for len(words) > 0 && subcommand(cmd, words[0]) != nil {
		cmd, words = subcommand(cmd, words[0]), words[1:]
	}
	return cmd, words
}

func subcommand(cmd *cobra.Command, name string) *cobra.Command {
	all := cmd.Commands()
	if i := slices.IndexFunc(all, func(c *cobra.Command) bool { return c.Name() == name || c.HasAlias(name) }); i >= 0 {
		return all[i]
	}
	return nil
}
