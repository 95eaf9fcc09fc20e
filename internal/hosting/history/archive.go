package history

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/hosting/memory"
	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
)

// An Archive is one world's stored history.
type Archive struct {
	Store   store.Store
	World   int64
	Library *Library
	// Reserve, if given, is told how much memory the state that is being built takes. Its error ends the work.
	Reserve func(bytes int64) error
}

func (a Archive) reserve(bytes int64) error {
	if a.Reserve == nil {
		return nil
	}
	return a.Reserve(bytes)
}

// At returns the state after a seq that has been committed, by replay from a snapshot before it.
// If the error is a [*Divergence], the state is still what the engine makes of the log.
func (a Archive) At(ctx context.Context, seq uint64) (State, error) {
	start, err := a.Before(ctx, seq)
	if err != nil {
		return State{}, err
	}
	return a.Advance(ctx, start.State, seq)
}

// Advance replays from a state up to a seq, and checks the last hash that it passes. See At for the error.
func (a Archive) Advance(ctx context.Context, from State, seq uint64) (State, error) {
	var hashed State
	var last Entry
	end, err := a.replay(ctx, from, seq, func(state State, entry Entry) error {
		hashed = state
		last = entry
		return nil
	})
	if err != nil {
		return State{}, err
	}
	if divergence := hashed.Check(last); divergence != nil {
		return end, divergence
	}
	return end, nil
}

// replay calls hashed after each entry that has a hash.
func (a Archive) replay(ctx context.Context, from State, seq uint64, hashed func(State, Entry) error) (State, error) {
	replay := Replay{State: from, Library: a.Library}
	for entry, err := range a.Entries(ctx, from.Seq, seq) {
		if err == nil {
			err = replay.Apply(entry, func(engine.Result) {})
		}
		if err == nil {
			err = a.reserve(replay.World.Bytes())
		}
		if err == nil && entry.Hash != "" {
			err = hashed(replay.State, entry)
		}
		if err != nil {
			return State{}, err
		}
	}
	return replay.State, nil
}

// Salvage returns the latest state up to a seq that can be rebuilt and has its recorded hash, whatever
// damage or lack of memory comes after it.
func (a Archive) Salvage(ctx context.Context, seq uint64) (State, error) {
	start, err := a.Before(ctx, seq)
	if err != nil {
		return State{}, err
	}
	good := start.State
	_, err = a.replay(ctx, good, seq, func(state State, entry Entry) error {
		if divergence := state.Check(entry); divergence != nil {
			return divergence
		}
		good = state
		return nil
	})
	if errors.Is(err, ErrDamaged) || errors.Is(err, ErrDropped) || errors.Is(err, memory.ErrFull) {
		err = nil
	}
	return good, err
}

// Verify checks every snapshot, and then replays the whole log up to a seq. What it finds is [ErrDamaged].
func (a Archive) Verify(ctx context.Context, seq uint64) error {
	checked, err := a.CheckSnapshots(ctx, 0)
	if err != nil {
		return err
	}
	if len(checked.Damaged) > 0 {
		return fmt.Errorf("the history is %w: %s", ErrDamaged, strings.Join(checked.Damaged, "; "))
	}
	oldest, err := a.Store.Oldest(ctx, a.World)
	if err != nil {
		return err
	}
	start, err := a.Before(ctx, oldest)
	if err == nil {
		_, err = a.Library.RunAgain(start.State, a.Entries(ctx, oldest, seq), Variation{})
	}
	return err
}
