package history_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/hosting/history"
	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
)

func TestEveryPastStateComesBackWithOrWithoutSnapshots(t *testing.T) {
	for _, snapshots := range [][]uint64{nil, {3}, {4, 6, 8}} {
		r := recordSample(t)
		for _, seq := range snapshots {
			r.putSnapshot(r.snapshot(seq))
		}
		for _, want := range r.states {
			got, err := r.At(t.Context(), want.Seq)
			require.NoError(t, err)
			assert.Equal(t, want.Seq, got.Seq)
			assert.Equal(t, want.World.Hash(), got.World.Hash(), "seq %d", want.Seq)
			assert.Equal(t, want.Packs.Digest, got.Packs.Digest, "seq %d", want.Seq)
		}
		assert.Equal(t, engine.Number(320), total(r.head()))
	}
}

func TestBeforeGivesTheLatestSnapshotAndItsSize(t *testing.T) {
	r := recordSample(t)
	snapshot, size, err := r.states[3].Snapshot(false)
	require.NoError(t, err)
	assert.Nil(t, snapshot.Packs)
	assert.Len(t, snapshot.Data, size.Stored)
	r.putSnapshot(snapshot)
	r.putSnapshot(r.snapshot(8))

	got, gotSize, err := r.Before(t.Context(), 7)
	require.NoError(t, err)
	assert.EqualValues(t, 3, got.Seq)
	assert.Equal(t, snapshot.Hash, got.World.Hash())
	assert.Equal(t, size, gotSize)
}

func TestTrimmedHistoryIsDropped(t *testing.T) {
	r := recordSample(t)
	r.putSnapshot(r.snapshot(5))
	require.NoError(t, r.Store.Trim(t.Context(), r.lease, store.Retention{Inputs: 1}))

	_, err := r.At(t.Context(), 4)
	assert.ErrorIs(t, err, history.ErrDropped)
	_, err = r.entries(0, 8)
	assert.ErrorIs(t, err, history.ErrDropped)
	kept, err := r.At(t.Context(), 8)
	require.NoError(t, err)
	assert.Equal(t, r.head().World.Hash(), kept.World.Hash())
}

func TestADamagedSnapshotIsNamed(t *testing.T) {
	for want, damage := range map[string]func(*store.Snapshot){
		"the snapshot at seq 6 is damaged: gzip: invalid checksum": func(s *store.Snapshot) { s.Data[len(s.Data)-8] ^= 1 },
		"the snapshot at seq 6 is damaged: unexpected EOF":         func(s *store.Snapshot) { s.Data = s.Data[:len(s.Data)/2] },
		"cannot read the packs of a snapshot":                      func(s *store.Snapshot) { s.Packs = s.Packs[1:] },
		"the stored packs are damaged":                             func(s *store.Snapshot) { s.Packs = s.Data },
	} {
		r := recordSample(t)
		snapshot := r.snapshot(6)
		damage(&snapshot)
		r.putSnapshot(snapshot)

		_, err := r.At(t.Context(), 7)
		assert.ErrorContains(t, err, want)
		_, err = r.At(t.Context(), 5)
		assert.NoError(t, err, "earlier states do not need it")
	}
}

func TestAWrongHashIsADivergenceThatStillGivesTheState(t *testing.T) {
	for revision, isUpgrade := range map[int]bool{engine.Revision: false, engine.Revision - 1: true} {
		r := record(t)
		r.commit(r.play("ada", add, 1))
		batch := r.batch(r.play("ada", add, 1))
		batch.Hash = "wrong"
		batch.Revision = revision
		r.put(batch)
		r.commit(r.play("ada", add, 2))
		want := &history.Divergence{Seq: 2, Want: "wrong", Got: r.states[2].World.Hash(), Revision: revision}

		state, err := r.At(t.Context(), 3) // seq 3 has no hash, so that of seq 2 is the last
		require.Equal(t, want, err)
		assert.Equal(t, engine.Number(3), total(state))
		assert.Equal(t, isUpgrade, want.IsUpgrade())
		assert.ErrorContains(t, err, "the replay of seq 2 gives the hash "+want.Got)

		rerun, err := r.runAgain(nil)
		require.Equal(t, want, err)
		assert.Equal(t, 1, rerun.Hashes)
		assert.EqualValues(t, 2, rerun.Recorded.Seq)
	}
}
