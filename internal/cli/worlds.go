package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/sandboxctl/sandboxctl/content"
	"github.com/sandboxctl/sandboxctl/games"
)

func (a *app) worldsCommand() *cobra.Command {
	var f choreFlags
	var asJSON bool
	command := &cobra.Command{
		Use:   "worlds",
		Short: "List, create and remove a server's worlds",
		Long:  `List the worlds of a running server. This and the commands below it need the operator's token.`,
		Example: `  sandboxctl worlds
  sandboxctl worlds create cards --game gwentstone
  sandboxctl worlds remove cards --yes --server https://example.org:7777`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return a.listWorlds(command.Context(), &f, asJSON) },
	}
	f.register(command)
	command.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	command.AddCommand(a.createWorldCommand(&f), a.removeWorldCommand(&f))
	return command
}

func (a *app) listWorlds(ctx context.Context, f *choreFlags, asJSON bool) error {
	c, err := f.dial(ctx, "")
	if err != nil {
		return err
	}
	list, err := c.Worlds(ctx)
	if err != nil {
		return err
	}
	if asJSON {
		a.printJSON(list)
		return nil
	}
	rows := [][]string{{"WORLD", "SEQ", "SERVER", "PROBLEM"}}
	for _, world := range list.Worlds {
		rows = append(rows, []string{world.Name, strconv.FormatUint(world.Seq, 10), world.Server, world.Problem})
	}
	return a.printTable(rows)
}

// printTable lines rows up under the first, and shows an empty cell as a dash.
func (a *app) printTable(rows [][]string) error {
	table := tabwriter.NewWriter(a.out, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, text := range row {
			cells[i] = a.style.Plain(cmp.Or(text, "-"))
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	return table.Flush()
}

func (a *app) createWorldCommand(f *choreFlags) *cobra.Command {
	var game string
	var seed *uint64
	command := &cobra.Command{
		Use:               "create NAME",
		Short:             "Create a world",
		Long:              `Create a world from a built-in game, or else from the packs that the server was started with.`,
		Example:           `  sandboxctl worlds create caves --game base --seed 7`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, args []string) error {
			c, err := f.dial(command.Context(), args[0])
			if err != nil {
				return err
			}
			world, err := c.Create(command.Context(), game, seed)
			if err == nil {
				fmt.Fprintln(a.out, a.style.Plain("created "+world.Name+", which runs "+strings.Join(world.Packs, ", ")))
			}
			return err
		},
	}
	names := append([]string{content.Name}, games.Names()...)
	command.Flags().StringVar(&game, "game", "", "run the built-in game `NAME`: "+strings.Join(names, ", "))
	command.Flags().Func("seed", "seed the world's random numbers with `N` (default: a secret one for a built-in game)", func(text string) error {
		n, err := strconv.ParseUint(text, 10, 64)
		if err != nil {
			return errors.New("a seed is a whole number, 0 or more")
		}
		seed = &n
		return nil
	})
	completeFlag(command, "game", cobra.FixedCompletions(names, cobra.ShellCompDirectiveNoFileComp))
	return command
}

func (a *app) removeWorldCommand(f *choreFlags) *cobra.Command {
	var sure bool
	command := &cobra.Command{
		Use:               "remove NAME",
		Short:             "Remove a world for good",
		Long:              `Remove a world with its history and its players' tokens. Only a backup can bring it back.`,
		Example:           `  sandboxctl worlds remove caves --yes`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, args []string) error {
			if !sure {
				return fmt.Errorf("this removes the world %q and its history for good; add --yes if you mean that", args[0])
			}
			c, err := f.dial(command.Context(), args[0])
			if err != nil {
				return err
			}
			err = c.Remove(command.Context())
			if err == nil {
				fmt.Fprintln(a.out, a.style.Plain("removed "+c.World))
			}
			return err
		},
	}
	command.Flags().BoolVar(&sure, "yes", false, "confirm that the world is to go")
	return command
}
