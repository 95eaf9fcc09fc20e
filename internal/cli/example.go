package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/sandboxctl/sandboxctl/worlds"
)

func (a *app) exampleCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "example",
		Short: "Print an example batch for the built-in game",
		Example: `  sandboxctl example | sandboxctl run --stats -
  sandboxctl example > story.jsonl`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		Run:               func(*cobra.Command, []string) { fmt.Fprint(a.out, worlds.Example) },
	}
}
