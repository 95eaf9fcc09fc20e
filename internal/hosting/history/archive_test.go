package history_test

import (
	"fmt"
	"slices"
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

	got, err := r.Before(t.Context(), 7)
	require.NoError(t, err)
	assert.EqualValues(t, 3, got.Seq)
	assert.Equal(t, snapshot.Hash, got.World.Hash())
	assert.Equal(t, size, got.Size)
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

func TestADamagedSnapshotIsNamedAndPassedOver(t *testing.T) {
	for want, damage := range map[string]func(*recording, *store.Snapshot){
		"gzip: invalid checksum": func(_ *recording, s *store.Snapshot) { s.Data[len(s.Data)-8] ^= 1 },
		"unexpected EOF":         func(_ *recording, s *store.Snapshot) { s.Data = s.Data[:len(s.Data)/2] },
		"cannot read its packs":  func(_ *recording, s *store.Snapshot) { s.Packs = s.Packs[1:] },
		"its packs do not load":  func(_ *recording, s *store.Snapshot) { s.Packs = s.Data },
		"it has the hash":        func(r *recording, s *store.Snapshot) { s.Data = r.snapshot(7).Data },
	} {
		r := recordSample(t)
		snapshot := r.snapshot(6)
		damage(r, &snapshot)
		r.putSnapshot(snapshot)

		start, err := r.Before(t.Context(), 7)
		require.NoError(t, err)
		assert.Zero(t, start.Seq, want)
		state, err := r.At(t.Context(), 7)
		require.NoError(t, err)
		assert.Equal(t, r.states[7].World.Hash(), state.World.Hash())

		check, err := r.CheckSnapshots(t.Context(), 0)
		require.NoError(t, err)
		assert.Equal(t, 2, check.Snapshots)
		require.Len(t, check.Damaged, 1)
		assert.Contains(t, check.Damaged[0], "the snapshot at seq 6 is damaged: "+want)
		assert.ErrorIs(t, r.Verify(t.Context(), 8), history.ErrDamaged)
	}
}

func TestASnapshotOfAnotherStateThanTheLogsIsFound(t *testing.T) {
	r := recordSample(t)
	require.NoError(t, r.Verify(t.Context(), 8))
	snapshot := r.snapshot(7)
	snapshot.Seq = 6
	r.putSnapshot(snapshot)
	assert.ErrorContains(t, r.Verify(t.Context(), 8), "but the log has")
}

func TestAWrongHashIsADivergenceThatStillGivesTheState(t *testing.T) {
	r := record(t)
	r.commit(r.play("ada", add, 1))
	batch := r.batch(r.play("ada", add, 1))
	batch.Hash = "wrong"
	r.put(batch)
	r.commit(r.play("ada", add, 2))
	want := &history.Divergence{Seq: 2, Want: "wrong", Got: r.states[2].World.Hash()}

	state, err := r.At(t.Context(), 3) // seq 3 has no hash, so that of seq 2 is the last
	require.Equal(t, want, err)
	assert.Equal(t, engine.Number(3), total(state))
	assert.ErrorContains(t, err, "the replay of seq 2 gives the hash "+want.Got)

	rerun, err := r.runAgain(nil)
	require.Equal(t, want, err)
	assert.Equal(t, 1, rerun.Hashes)
	assert.EqualValues(t, 2, rerun.Recorded.Seq)

	salvaged, err := r.Salvage(t.Context(), 4)
	require.NoError(t, err)
	assert.EqualValues(t, 1, salvaged.Seq)
}

func TestEachInputReplaysUnderItsOwnRevision(t *testing.T) {
	r := record(t)
	for _, step := range []struct {
		revision int
		actor    string
	}{{1, "ada"}, {1, "ada "}, {2, " ada"}} {
		head, err := r.Library.AtRevision(r.head(), step.revision)
		require.NoError(t, err)
		r.states[len(r.states)-1] = head
		r.commit(r.play("", fmt.Sprintf(`{"type":"join","actor":%q}`, step.actor), 1))
	}
	state, err := r.At(t.Context(), 3)
	require.NoError(t, err)
	assert.Equal(t, []string{"ada", "ada "}, slices.Collect(state.World.PlayerIDs()))

	batch := r.batch(r.play("", add, 1))
	batch.Revision = engine.Revision + 1
	r.put(batch)
	_, err = r.At(t.Context(), 4)
	assert.ErrorContains(t, err, "use a later version")
}
