package cli

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/hosting/history"
	"github.com/sandboxctl/sandboxctl/internal/packs/launch"
	"github.com/sandboxctl/sandboxctl/internal/ui/render"
)

type replayFlags struct {
	servedFlags
	other worldFlags
	from  uint64
	json  bool
}

func (a *app) replayCommand() *cobra.Command {
	var f replayFlags
	command := &cobra.Command{
		Use:   "replay [NAME]",
		Short: "Run a served world's log again, and check it or try other packs on it",
		Long: `Run a served world's log again and check each recorded hash and each snapshot. It changes nothing, and the server may be running.

With --pack, also run it under those packs, and show the first result that differs and how the
final inventories differ. The status is 1 if a hash is wrong, a snapshot is damaged, or anything differs.`,
		Example: `  sandboxctl replay
  sandboxctl replay --server http://127.0.0.1:7777 --pack mypack`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) > 0 {
				f.world = args[0]
			}
			return a.replay(command.Context(), &f)
		},
	}
	f.register(command)
	f.other.registerPacks(command)
	command.Flags().Uint64Var(&f.from, "from", 0, "start from the state at `SEQ` (default: the oldest)")
	command.Flags().BoolVar(&f.json, "json", false, "print one JSON object")
	return command
}

// A replayReport is what replay --json prints.
type replayReport struct {
	World      string `json:"world"`
	From       uint64 `json:"from"`
	Seq        uint64 `json:"seq"`
	Hashes     int    `json:"hashes"`
	Hash       string `json:"hash"`
	Divergence string `json:"divergence,omitzero"`
	history.SnapshotCheck

	Other *otherReport `json:"other,omitzero"`
}

type otherReport struct {
	Differing   int              `json:"differing"`
	First       *firstDifference `json:"first,omitzero"`
	Inventories []countChange    `json:"inventories"`
	SameState   bool             `json:"same_state"`
}

type firstDifference struct {
	Seq      uint64          `json:"seq"`
	Request  engine.Value    `json:"request"`
	Recorded []engine.Result `json:"recorded"`
	Other    []engine.Result `json:"other"`
}

type countChange struct {
	Player   string `json:"player"`
	Item     string `json:"item"`
	Recorded int    `json:"recorded"`
	Other    int    `json:"other"`
}

func (a *app) replay(ctx context.Context, f *replayFlags) error {
	library := &history.Library{}
	other, err := loadOther(library, f.other.Options)
	if err != nil {
		return err
	}
	p, err := f.openPast(ctx, library)
	if err != nil {
		return err
	}
	defer p.close()
	report := replayReport{World: p.name, From: max(f.from, p.oldest)}
	report.SnapshotCheck, err = p.CheckSnapshots(ctx, report.From)
	if err != nil {
		return err
	}
	if err := report.rerun(ctx, p, library, other); err != nil {
		return err
	}
	if f.json {
		a.printJSON(report)
	} else {
		a.printReplay(&report)
	}
	differs := report.Other != nil && (report.Other.Differing > 0 || len(report.Other.Inventories) > 0)
	if differs || report.Divergence != "" || len(report.Damaged) > 0 {
		return errFound
	}
	return nil
}

// rerun fills in the rest of the report. Damage is a finding, and no error.
func (r *replayReport) rerun(ctx context.Context, p *past, library *history.Library, other *history.Packs) error {
	var rerun history.Rerun
	start, err := p.stateAt(ctx, r.From)
	if err == nil {
		rerun, err = library.RunAgain(start, p.Entries(ctx, start.Seq, p.latest), other)
	}
	switch {
	case errors.Is(err, history.ErrDamaged):
		r.Divergence = err.Error()
	case err != nil:
		return err
	case other != nil:
		r.Other = compareRerun(&rerun)
	}
	if rerun.Recorded.Packs != nil {
		r.Seq = rerun.Recorded.Seq
		r.Hashes = rerun.Hashes
		r.Hash = rerun.Recorded.World.Hash()
	}
	return nil
}

// loadOther returns nil if no pack is named.
func loadOther(library *history.Library, options launch.Options) (*history.Packs, error) {
	if len(options.Packs) == 0 && options.Game == "" {
		return nil, nil
	}
	sources, problems, err := launch.FindPacks(options)
	if err != nil {
		return nil, err
	}
	packs, _, err := library.Build(sources, problems)
	return packs, err
}

func compareRerun(r *history.Rerun) *otherReport {
	report := &otherReport{Differing: r.Differing, SameState: r.Recorded.World.Hash() == r.Other.World.Hash()}
	if r.First != nil {
		request, _ := engine.ParseJSON(r.First.Request) // it has been replayed
		report.First = &firstDifference{r.First.Seq, request, r.First.Recorded, r.First.Other}
	}
	recorded := r.Recorded.World.Statistics(0).Players
	other := r.Other.World.Statistics(0).Players
	for _, player := range keysOfEither(recorded, other) {
		was, is := recorded[player].Items, other[player].Items
		for _, item := range keysOfEither(was, is) {
			if was[item] != is[item] {
				report.Inventories = append(report.Inventories, countChange{player, item, was[item], is[item]})
			}
		}
	}
	return report
}

func keysOfEither[V any](a, b map[string]V) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}

func (a *app) printReplay(r *replayReport) {
	for _, damage := range r.Damaged {
		a.printf("%s: %s", r.World, damage)
	}
	if r.Divergence != "" {
		a.printf("%s: %s", r.World, r.Divergence)
		return
	}
	a.printf("%s: replayed %s, up to seq %d; all %s recorded hashes match", r.World, render.Count(int(r.Seq-r.From), "input"), r.Seq, render.Number(r.Hashes))
	if r.Other == nil {
		return
	}
	if first := r.Other.First; first == nil {
		a.printf("Under the other packs, every result is the same.")
	} else {
		a.printf("Under the other packs, the results of %s differ. The first is seq %d:", render.Count(r.Other.Differing, "input"), first.Seq)
		a.printf("  %s", engine.AppendJSON(nil, first.Request))
		for _, result := range first.Recorded {
			a.printf("  was: %s", render.Story(result))
		}
		for _, result := range first.Other {
			a.printf("  now: %s", render.Story(result))
		}
	}
	switch {
	case r.Other.SameState:
		a.printf("The final state is the same.")
	case len(r.Other.Inventories) == 0:
		a.printf("The final state differs, but no inventory does.")
	default:
		a.printf("The final inventories differ:")
	}
	for _, change := range r.Other.Inventories {
		a.printf("  %s: %s %d -> %d", change.Player, change.Item, change.Recorded, change.Other)
	}
}
