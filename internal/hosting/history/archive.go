package history

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
)

// An Archive is one world's stored history.
type Archive struct {
	Store   store.Store
	World   int64
	Library *Library
}

// At returns the state after a seq that has been committed, by replay from the snapshot before it.
// If the error is a [*Divergence], the state is still what today's engine makes of the log.
func (a Archive) At(ctx context.Context, seq uint64) (State, error) {
	start, _, err := a.Before(ctx, seq)
	if err != nil {
		return start, err
	}
	return a.Advance(ctx, start, seq)
}

// Before returns the state in the latest snapshot at or before a seq, and that snapshot's size.
func (a Archive) Before(ctx context.Context, seq uint64) (State, Size, error) {
	snapshot, err := a.Store.Snapshot(ctx, a.World, seq)
	if errors.Is(err, store.ErrNotFound) {
		err = fmt.Errorf("seq %d: %w", seq, ErrDropped)
	}
	if err != nil {
		return State{}, Size{}, err
	}
	packs, err := a.packs(ctx, snapshot.PacksDigest)
	if err != nil {
		return State{}, Size{}, err
	}
	saved, err := decompress(snapshot.Data)
	if err != nil {
		return State{}, Size{}, fmt.Errorf("the snapshot at seq %d is damaged: %w", snapshot.Seq, err)
	}
	state, err := load(snapshot.Seq, packs, saved)
	return state, Size{len(saved), len(snapshot.Data)}, err
}

func (a Archive) packs(ctx context.Context, digest string) (*Packs, error) {
	if packs := a.Library.known(digest); packs != nil {
		return packs, nil
	}
	data, err := a.Store.Packs(ctx, a.World, digest)
	if err == nil {
		data, err = decompress(data)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the packs of a snapshot: %s", err.Error())
	}
	return a.Library.loadJSON(data)
}

// Advance replays from a state up to a seq, and checks the last hash that it passes. See At for the error.
func (a Archive) Advance(ctx context.Context, from State, seq uint64) (State, error) {
	replay := Replay{State: from, Library: a.Library}
	var hashed State
	var last Entry
	for entry, err := range a.Entries(ctx, from.Seq, seq) {
		if err == nil {
			err = replay.Apply(entry, func(engine.Result) {})
		}
		if err != nil {
			return State{}, err
		}
		if entry.Hash != "" {
			hashed, last = replay.State, entry
		}
	}
	if divergence := hashed.Check(last); divergence != nil {
		return replay.State, divergence
	}
	return replay.State, nil
}

// A Size is that of a snapshot, in bytes.
type Size struct{ Plain, Stored int }

// Snapshot returns a state as the store keeps it, with the source of its packs if that is asked for.
func (s State) Snapshot(withPacks bool) (store.Snapshot, Size, error) {
	saved, err := s.World.MarshalJSON()
	if err != nil {
		return store.Snapshot{}, Size{}, err
	}
	snapshot := store.Snapshot{Seq: s.Seq, Revision: engine.Revision, Hash: s.World.Hash(), Data: compress(saved), PacksDigest: s.Packs.Digest}
	if withPacks {
		snapshot.Packs = compress(s.Packs.JSON)
	}
	return snapshot, Size{len(saved), len(snapshot.Data)}, nil
}

// A gzip writer takes a megabyte to make.
var compressors = sync.Pool{New: func() any { return gzip.NewWriter(nil) }}

func compress(data []byte) []byte {
	var packed bytes.Buffer
	w := compressors.Get().(*gzip.Writer)
	defer compressors.Put(w)
	w.Reset(&packed)
	_, _ = w.Write(data) // a buffer takes anything
	_ = w.Close()
	return packed.Bytes()
}

// decompress also checks the data's CRC.
func decompress(data []byte) ([]byte, error) {
	r, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(r)
}
