package cli

import (
	"context"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/text/suggest"
	"github.com/sandboxctl/sandboxctl/internal/ui/render"
)

type statsFlags struct {
	readFlags
	json   bool
	player string
	radius float64
}

func (a *app) statsCommand() *cobra.Command {
	var f statsFlags
	command := &cobra.Command{
		Use:   "stats [WORLD]",
		Short: "Show each player's items and the mobs near them",
		Long: `Show how many of each item every player holds (in the inventory, on the cursor, as gear and in
carried chests), the mobs near each, and the materials and craftables of the rules.`,
		Example: `  sandboxctl stats --save world.json
  sandboxctl stats world.json --player ada --radius 5 --json`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeFiles("json", "toml"),
		RunE:              func(command *cobra.Command, args []string) error { return a.stats(command.Context(), &f, args) },
	}
	f.register(command)
	command.Flags().BoolVar(&f.json, "json", false, "print one JSON object")
	command.Flags().StringVar(&f.player, "player", "", "show only the player with this `ID`")
	command.Flags().Float64Var(&f.radius, "radius", render.DefaultRadius, "count the mobs within `R` blocks")
	completeFlag(command, "player", cobra.NoFileCompletions)
	return command
}

func (a *app) stats(ctx context.Context, f *statsFlags, args []string) error {
	if math.IsNaN(f.radius) || f.radius < 0 {
		return fmt.Errorf("--radius is %v; it must be at least 0", f.radius)
	}
	world, err := a.readWorld(ctx, &f.readFlags, args)
	if err != nil {
		return err
	}
	stats := world.Statistics(f.radius)
	if f.player != "" {
		player, ok := stats.Players[f.player]
		if !ok {
			return fmt.Errorf("unknown player %q%s", f.player, suggest.Hint(f.player, slices.Values(slices.Sorted(maps.Keys(stats.Players)))))
		}
		stats.Players = map[string]engine.PlayerStatistics{f.player: player}
	}
	a.printStatistics(stats, f.radius, f.json)
	return nil
}

func (a *app) printStatistics(stats engine.Statistics, radius float64, asJSON bool) {
	if asJSON {
		a.printJSON(stats)
	} else {
		fmt.Fprint(a.out, a.style.Statistics(stats, radius))
	}
}

// printJSON prints one of our own types on one line, with the keys of maps in order.
func (a *app) printJSON(value any) { writeJSON(a.out, value) }

func writeJSON(w io.Writer, value any) {
	text, err := json.Marshal(value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		panic(err) // each of those types is plain data
	}
	fmt.Fprintf(w, "%s\n", text)
}
