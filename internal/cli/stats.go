package cli

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/hosting/history"
	"github.com/sandboxctl/sandboxctl/internal/stats"
)

type statsFlags struct {
	readFlags
	stored   storeFlags
	survey   surveyFlags
	from, to engine.Optional[uint64]
	json     bool
	player   string
	radius   float64
}

func (a *app) statsCommand() *cobra.Command {
	var f statsFlags
	command := &cobra.Command{
		Use:   "stats [WORLD]",
		Short: "Show who holds each item, now or over time",
		Long: `Count every item in the world once: with players, in placed chests, on the ground, and in chests within
any of those. Also show packs' metrics, the mobs near each player, and the rules' materials and craftables.

With --server, --data or --store, WORLD is a served world's name, and --every, --chart and --flows
go through its history.`,
		Example: `  sandboxctl stats --save world.json
  sandboxctl stats world.json --item crystal --item '#wood'
  sandboxctl stats --data sandbox-data --every 1200 --csv
  sandboxctl stats --server http://127.0.0.1:7777 --from 5000 --flows --chart items.svg`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeFiles("json", "toml"),
		RunE:              func(command *cobra.Command, args []string) error { return a.stats(command.Context(), &f, args) },
	}
	f.register(command)
	f.stored.register(command)
	flags := command.Flags()
	flags.BoolVar(&f.json, "json", false, "print one JSON object, or with --every one a line")
	f.survey.register(command)
	flags.StringVar(&f.player, "player", "", "show only the player with this `ID`")
	flags.Float64Var(&f.radius, "radius", stats.DefaultRadius, "count the mobs within `R` blocks")
	seqFlag(command, &f.from, "from", "go through the history from the state at `SEQ` (default: the oldest)")
	seqFlag(command, &f.to, "to", "end at the state at `SEQ` (default: the latest)")
	command.MarkFlagsMutuallyExclusive("at", "to")
	command.MarkFlagsMutuallyExclusive("server", "store")
	completeFlag(command, "player", cobra.NoFileCompletions)
	return command
}

func (a *app) stats(ctx context.Context, f *statsFlags, args []string) error {
	if math.IsNaN(f.radius) || f.radius < 0 {
		return fmt.Errorf("--radius is %v; it must be at least 0", f.radius)
	}
	s, err := a.newSurveyor(&f.survey, stats.Query{Radius: f.radius, Player: f.player}, f.json)
	if err != nil {
		return err
	}
	if f.remote.server != "" || f.stored != (storeFlags{}) {
		return a.servedStats(ctx, f, args, s)
	}
	_, hasFrom := f.from.Get()
	_, hasTo := f.to.Get()
	if s.IsOverTime() || hasFrom || hasTo {
		return errors.New("a save has no history; give --server or --data, or use --every, --chart and --flows with run")
	}
	world, err := a.readWorld(ctx, &f.readFlags, args)
	if err != nil {
		return err
	}
	if err := s.resolve(world); err != nil {
		return err
	}
	return s.finish(s.End(world, 0))
}

func (a *app) servedStats(ctx context.Context, f *statsFlags, args []string, s *surveyor) error {
	if err := f.checkNoContent(); err != nil {
		return err
	}
	served := servedFlags{f.stored, f.remote, f.World}
	if len(args) > 0 {
		served.world = args[0]
	}
	p, err := served.openPast(ctx, &history.Library{})
	if err != nil {
		return err
	}
	defer p.close()
	report, err := s.survey(ctx, p, f.from.Or(p.oldest), f.to.Or(f.at.Or(p.latest)))
	if err != nil {
		return err
	}
	return s.finish(report)
}

// survey reports on the state at one seq of a history, and if that was asked for, on the inputs since another.
func (s *surveyor) survey(ctx context.Context, p *past, from, to uint64) (stats.Report, error) {
	if err := p.checkRange(from, to); err != nil {
		return stats.Report{}, err
	}
	end, err := p.At(ctx, to)
	if err != nil {
		return stats.Report{}, err
	}
	if !s.IsOverTime() {
		err = s.resolve(end.World)
		return s.End(end.World, to), err
	}
	start, err := p.At(ctx, from)
	if err == nil {
		err = s.resolve(start.World, end.World)
	}
	if err != nil {
		return stats.Report{}, err
	}
	var report stats.Report
	err = s.scan(ctx, from, to, s.Every == 0, func(ctx context.Context, reach func(uint64)) error {
		report, err = p.library.Survey(ctx, p, start, to, &s.Survey, func(state history.State) error {
			reach(state.Seq)
			return nil
		})
		return err
	})
	return report, err
}
