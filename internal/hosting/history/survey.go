package history

import (
	"context"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/stats"
)

// Survey replays a history once, from a state up to a seq, and returns the survey's last report. It calls step after
// each input, and stops at its error.
func (l *Library) Survey(ctx context.Context, past Past, start State, last uint64, survey *stats.Survey, step func(State) error) (stats.Report, error) {
	replay := Replay{State: start, Library: l, Audited: true}
	observe := func(result engine.Result) { survey.Observe(&result, replay.Seq) }
	for entry, err := range past.Entries(ctx, start.Seq, last) {
		before := replay.World
		if err == nil {
			err = replay.Apply(entry, observe)
		}
		if err == nil {
			err = step(replay.State)
		}
		if err != nil {
			return stats.Report{}, err
		}
		if entry.Packs != nil {
			survey.ObserveReload(before, replay.World)
		}
	}
	return survey.End(replay.World, replay.Seq), nil
}
