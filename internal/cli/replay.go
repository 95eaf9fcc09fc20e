package cli

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/hosting/history"
	"github.com/sandboxctl/sandboxctl/internal/hosting/host"
	"github.com/sandboxctl/sandboxctl/internal/hosting/view"
	"github.com/sandboxctl/sandboxctl/internal/packs/launch"
	"github.com/sandboxctl/sandboxctl/internal/stats"
	"github.com/sandboxctl/sandboxctl/internal/ui/render"
)

type replayFlags struct {
	servedFlags
	other         worldFlags
	from          uint64
	without, fork string
	json          bool
}

func (a *app) replayCommand() *cobra.Command {
	var f replayFlags
	command := &cobra.Command{
		Use:   "replay [NAME]",
		Short: "Run a served world's log again, and check it, try other packs, or leave a player out",
		Long: `Run a served world's log again and check each recorded hash and each snapshot. It changes nothing, and the server may be running.

With --pack, also run it under those packs, and show the first result that differs and how the
final inventories differ. With --without, do so without what one player sent, but for join and leave.
With --fork, the outcome becomes a new world.

The status is 1 if a hash is wrong, a snapshot is damaged, or, without --fork, anything differs.`,
		Example: `  sandboxctl replay
  sandboxctl replay --server http://127.0.0.1:7777 --pack mypack
  sandboxctl replay --without mallory --from 5000 --fork mended`,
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
	command.Flags().StringVar(&f.without, "without", "", "leave out what the player with this `ID` sent")
	command.Flags().StringVar(&f.fork, "fork", "", "with --without or --pack, make the outcome a new world with this `NAME`")
	completeFlag(command, "without", cobra.NoFileCompletions)
	completeFlag(command, "fork", cobra.NoFileCompletions)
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
	Fork  string       `json:"fork,omitzero"`
}

// maxReplayDifferences is how many differences between the final states replay lists.
const maxReplayDifferences = 200

type otherReport struct {
	Without     string            `json:"without,omitzero"`
	Dropped     int               `json:"dropped,omitzero"` // inputs
	Differing   int               `json:"differing"`
	First       *firstDifference  `json:"first,omitzero"`
	Inventories []countChange     `json:"inventories"`
	SameState   bool              `json:"same_state"`
	Differences []view.Difference `json:"differences"`
	More        bool              `json:"more_differences,omitzero"`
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
	packs, err := loadOther(library, f.other.Options)
	if err != nil {
		return err
	}
	variation := history.Variation{Packs: packs, Without: f.without}
	p, err := f.openPast(ctx, library)
	if err != nil {
		return err
	}
	defer p.close()
	if err := checkVariation(ctx, p, variation, f.fork); err != nil {
		return err
	}
	report := replayReport{World: p.name, From: max(f.from, p.oldest)}
	report.SnapshotCheck, err = p.CheckSnapshots(ctx, report.From)
	if err != nil {
		return err
	}
	outcome, err := a.rerun(ctx, &report, p, variation)
	if err != nil {
		return err
	}
	if f.fork != "" && report.Other != nil {
		if err := p.fork(ctx, f.fork, outcome); err != nil {
			return err
		}
		report.Fork = f.fork
	}
	if f.json {
		a.printJSON(report)
	} else {
		a.printReplay(&report)
	}
	if (report.Other.differs() && report.Fork == "") || report.Divergence != "" || len(report.Damaged) > 0 {
		return errFound
	}
	return nil
}

func (r *otherReport) differs() bool {
	return r != nil && (r.Differing > 0 || len(r.Inventories) > 0 || (r.Without != "" && !r.SameState))
}

// checkVariation finds what is wrong with a variation or its fork before the long work.
func checkVariation(ctx context.Context, p *past, variation history.Variation, fork string) error {
	if variation.Without != "" {
		latest, err := p.At(ctx, p.latest)
		if err == nil {
			err = stats.CheckPlayer(latest.World, variation.Without)
		}
		if err != nil {
			return err
		}
	}
	switch {
	case fork == "":
		return nil
	case variation == history.Variation{}:
		return errors.New("--fork needs --without or --pack, or the new world would be the same as this one")
	}
	if err := host.CheckName(fork); err != nil {
		return err
	}
	return p.checkIsFree(ctx, fork)
}

// rerun fills in the rest of the report, and returns the variation's last state. Damage is a finding, and no error.
func (a *app) rerun(ctx context.Context, r *replayReport, p *past, variation history.Variation) (history.State, error) {
	var rerun history.Rerun
	start, err := p.stateAt(ctx, r.From)
	if err == nil {
		err = a.scan(ctx, start.Seq, p.latest, true, func(ctx context.Context, reach func(uint64)) (err error) {
			entries := func(yield func(history.Entry, error) bool) {
				p.Entries(ctx, start.Seq, p.latest)(func(entry history.Entry, err error) bool {
					reach(entry.Seq)
					return yield(entry, err)
				})
			}
			rerun, err = p.library.RunAgain(start, entries, variation)
			return err
		})
	}
	switch {
	case errors.Is(err, history.ErrDamaged):
		r.Divergence = err.Error()
	case err != nil:
		return history.State{}, err
	case variation != history.Variation{}:
		r.Other = compareRerun(&rerun)
		r.Other.Without = variation.Without
	}
	if rerun.Recorded.Packs != nil {
		r.Seq = rerun.Recorded.Seq
		r.Hashes = rerun.Hashes
		r.Hash = rerun.Recorded.World.Hash()
	}
	return rerun.Other, nil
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
	report := &otherReport{Dropped: r.Dropped, Differing: r.Differing, SameState: r.Recorded.World.Hash() == r.Other.World.Hash()}
	report.Differences, report.More = view.Differences(r.Recorded.World, r.Other.World, maxReplayDifferences)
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
	if r.Other != nil {
		a.printVariation(r.Other)
	}
	if r.Fork != "" {
		a.printf("The outcome is the new world %s. Its players need new invitations.", r.Fork)
	}
}

func (a *app) printVariation(r *otherReport) {
	condition, results := "Under the other packs", "result"
	if r.Without != "" {
		condition, results = "Without the "+render.Count(r.Dropped, "input")+" that "+r.Without+" sent", "other result"
	}
	if first := r.First; first == nil {
		a.printf("%s, every %s is the same.", condition, results)
	} else {
		a.printf("%s, the results of %s differ. The first is seq %d:", condition, render.Count(r.Differing, "input"), first.Seq)
		a.printf("  %s", engine.AppendJSON(nil, first.Request))
		for _, result := range first.Recorded {
			a.printf("  was: %s", render.Story(result))
		}
		for _, result := range first.Other {
			a.printf("  now: %s", render.Story(result))
		}
	}
	switch {
	case r.SameState:
		a.printf("The final state is the same.")
	case len(r.Inventories) == 0:
		a.printf("The final state differs, but no inventory does.")
	default:
		a.printf("The final inventories differ:")
	}
	for _, change := range r.Inventories {
		a.printf("  %s: %s %d -> %d", change.Player, change.Item, change.Recorded, change.Other)
	}
	if r.Without != "" && len(r.Differences) > 0 {
		a.printf("All that would differ now:")
		for _, difference := range r.Differences {
			a.printf("  %v", difference)
		}
		if r.More {
			a.printf("  and more; use --fork to look at it all")
		}
	}
}
