package history

import (
	"context"
	"iter"

	"github.com/sandboxctl/sandboxctl/engine"
)

// A Step is an input, with the states around it and what came of it.
type Step struct {
	Entry
	Before, After engine.WorldState
	Results       []engine.Result
}

// Steps replays from a state up to a seq. Each step is good until the next.
func (a Archive) Steps(ctx context.Context, from State, last uint64) iter.Seq2[*Step, error] {
	return func(yield func(*Step, error) bool) {
		replay := Replay{State: from, Library: a.Library}
		step := &Step{}
		keep := func(result engine.Result) { step.Results = append(step.Results, result) }
		for entry, err := range a.Entries(ctx, from.Seq, last) {
			*step = Step{Entry: entry, Before: replay.World, Results: step.Results[:0]}
			if err == nil {
				err = replay.Apply(entry, keep)
			}
			if err == nil {
				err = a.reserve(replay.World.Bytes())
			}
			step.After = replay.World
			if !yield(step, err) || err != nil {
				return
			}
		}
	}
}

// FirstSince returns the first input from one seq to another whose time is at least unixMS, or else the seq after them.
func (a Archive) FirstSince(ctx context.Context, first, last uint64, unixMS int64) (uint64, error) {
	for after := last + 1; first < after; {
		middle := first + (after-first)/2
		for entry, err := range a.Entries(ctx, middle-1, middle) {
			switch {
			case err != nil:
				return 0, err
			case entry.UnixMS >= unixMS:
				after = middle
			default:
				first = middle + 1
			}
		}
	}
	return first, nil
}
