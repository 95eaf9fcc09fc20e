package history

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"slices"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/hosting/memory"
	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
	"github.com/sandboxctl/sandboxctl/internal/packs/save"
)

// A Start is the state in a snapshot, to replay from.
type Start struct {
	State
	Size
	Revision int            // that the snapshot was written under
	Passed   []*BadSnapshot // later ones, newest first
}

// A BadSnapshot is one that does not give the state that was recorded. It is [ErrDamaged].
type BadSnapshot struct {
	Seq   uint64
	Cause string
}

func (b *BadSnapshot) Error() string {
	return fmt.Sprintf("the snapshot at seq %d is damaged: %s", b.Seq, b.Cause)
}
func (b *BadSnapshot) Unwrap() error { return ErrDamaged }

// snapshots yields those at or before a seq, newest first.
func (a Archive) snapshots(ctx context.Context, seq uint64) iter.Seq2[store.Snapshot, error] {
	return func(yield func(store.Snapshot, error) bool) {
		for {
			snapshot, err := a.Store.Snapshot(ctx, a.World, seq)
			if errors.Is(err, store.ErrNotFound) || !yield(snapshot, err) || err != nil || snapshot.Seq == 0 {
				return
			}
			seq = snapshot.Seq - 1
		}
	}
}

// firstWhole gives use each snapshot at or before a seq, newest first, until it does not return a [*BadSnapshot].
func (a Archive) firstWhole(ctx context.Context, seq uint64, use func(store.Snapshot) error) (passed []*BadSnapshot, err error) {
	for snapshot, err := range a.snapshots(ctx, seq) {
		if err == nil {
			err = use(snapshot)
		}
		bad, isBad := errors.AsType[*BadSnapshot](err)
		if !isBad {
			return passed, err
		}
		passed = append(passed, bad)
	}
	if len(passed) == 0 {
		return nil, fmt.Errorf("seq %d: %w", seq, ErrDropped)
	}
	return passed, fmt.Errorf("%w, and there is no whole one before it", passed[0])
}

// Before returns the state in the latest snapshot at or before a seq that is whole.
func (a Archive) Before(ctx context.Context, seq uint64) (Start, error) {
	return a.start(ctx, seq, func(snapshot store.Snapshot) int { return snapshot.Revision })
}

// Resume is Before for a world that is to go on from a seq. If nothing is left to replay, the state is under
// the latest revision at once, whose loads have a budget.
func (a Archive) Resume(ctx context.Context, seq uint64) (Start, error) {
	return a.start(ctx, seq, func(snapshot store.Snapshot) int {
		if snapshot.Seq == seq {
			return max(engine.Revision, snapshot.Revision)
		}
		return snapshot.Revision
	})
}

func (a Archive) start(ctx context.Context, seq uint64, revision func(store.Snapshot) int) (start Start, err error) {
	start.Passed, err = a.firstWhole(ctx, seq, func(snapshot store.Snapshot) (err error) {
		start.Revision = snapshot.Revision
		start.State, start.Size, err = a.open(ctx, snapshot, revision(snapshot))
		return err
	})
	return start, err
}

// open loads a snapshot, and checks it against its hash.
func (a Archive) open(ctx context.Context, snapshot store.Snapshot, revision int) (state State, size Size, err error) {
	if err := cmp.Or(checkRevision(snapshot.Seq, revision), a.reserve(snapshot.Bytes)); err != nil {
		return state, size, err
	}
	packs, err := a.packs(ctx, snapshot)
	if err != nil {
		return state, size, err
	}
	size.Stored = len(snapshot.Data)
	world, err := a.Library.load(packs, revision, func(w io.Writer) error {
		return decompress(writerFunc(func(p []byte) (int, error) {
			size.Plain += len(p)
			return w.Write(p)
		}), snapshot.Data)
	})
	switch {
	case errors.Is(err, memory.ErrFull):
		return state, size, err
	case err != nil:
		return state, size, &BadSnapshot{snapshot.Seq, cmp.Or(decompress(io.Discard, snapshot.Data), err).Error()}
	case revision == snapshot.Revision && world.Hash() != snapshot.Hash:
		return state, size, &BadSnapshot{snapshot.Seq, fmt.Sprintf("it has the hash %s, but %s was recorded", world.Hash(), snapshot.Hash)}
	}
	return State{snapshot.Seq, world, packs}, size, a.reserve(world.Bytes())
}

func (a Archive) packs(ctx context.Context, snapshot store.Snapshot) (*Packs, error) {
	if packs := a.Library.known(snapshot.PacksDigest); packs != nil {
		return packs, nil
	}
	text, err := a.packsJSON(ctx, snapshot)
	if err != nil {
		return nil, err
	}
	packs, err := a.Library.loadJSON(text)
	if err != nil && !errors.Is(err, memory.ErrFull) {
		return nil, &BadSnapshot{snapshot.Seq, "its packs do not load: " + err.Error()}
	}
	return packs, err
}

func (a Archive) packsJSON(ctx context.Context, snapshot store.Snapshot) ([]byte, error) {
	data, err := a.Store.Packs(ctx, a.World, snapshot.PacksDigest)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return nil, err
	}
	var text bytes.Buffer
	if err := cmp.Or(err, decompress(&text, data)); err != nil {
		return nil, &BadSnapshot{snapshot.Seq, "cannot read its packs: " + err.Error()}
	}
	return text.Bytes(), nil
}

// A SnapshotCheck is what came of reading a world's snapshots.
type SnapshotCheck struct {
	Snapshots int      `json:"snapshots"`
	Damaged   []string `json:"damaged_snapshots,omitzero"` // a sentence for each, oldest first
}

// CheckSnapshots opens every snapshot from a seq on, and compares it with the hash that the log has for its seq.
func (a Archive) CheckSnapshots(ctx context.Context, from uint64) (check SnapshotCheck, err error) {
	fresh := a
	fresh.Library = &Library{Gate: a.Library.Gate} // so that the stored packs are read too
	for snapshot, err := range a.snapshots(ctx, math.MaxInt64) {
		if err == nil && snapshot.Seq < from {
			break
		}
		if err == nil {
			err = fresh.checkSnapshot(ctx, snapshot, from)
		}
		if bad, isBad := errors.AsType[*BadSnapshot](err); isBad {
			check.Damaged = append(check.Damaged, bad.Error())
		} else if err != nil {
			return check, err
		}
		check.Snapshots++
	}
	slices.Reverse(check.Damaged)
	return check, nil
}

func (a Archive) checkSnapshot(ctx context.Context, snapshot store.Snapshot, from uint64) error {
	_, _, err := a.open(ctx, snapshot, snapshot.Revision)
	if err != nil || snapshot.Seq == from { // the log up to there is not asked about
		return err
	}
	for batch, err := range a.Store.Read(ctx, a.World, snapshot.Seq-1, snapshot.Seq) {
		if err == nil && batch.Last == snapshot.Seq && batch.Revision == snapshot.Revision && batch.Hash != snapshot.Hash {
			err = &BadSnapshot{snapshot.Seq, fmt.Sprintf("it has the hash %s, but the log has %s", snapshot.Hash, batch.Hash)}
		}
		return err
	}
	return nil
}

// A Sealed is a snapshot that has not been loaded, for a world that does not fit in memory or whose packs do not load.
type Sealed struct {
	store.Snapshot // with its Packs
	packsJSON      []byte
}

// Sealed returns the latest snapshot at or before a seq whose checksums are right.
func (a Archive) Sealed(ctx context.Context, seq uint64) (sealed Sealed, err error) {
	_, err = a.firstWhole(ctx, seq, func(snapshot store.Snapshot) (err error) {
		if err := decompress(io.Discard, snapshot.Data); err != nil {
			return &BadSnapshot{snapshot.Seq, err.Error()}
		}
		sealed.Snapshot = snapshot
		sealed.packsJSON, err = a.packsJSON(ctx, snapshot)
		if err == nil {
			sealed.Packs, err = a.Store.Packs(ctx, a.World, snapshot.PacksDigest)
		}
		return err
	})
	return sealed, err
}

// Save writes the snapshot as a save file.
func (s Sealed) Save(w io.Writer) error {
	return save.Stream(w, s.packsJSON, func(w io.Writer) error { return decompress(w, s.Data) })
}
