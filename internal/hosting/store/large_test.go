package store_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
)

const mebibyte = 1 << 20

func noise(size int) []byte {
	data := make([]byte, size)
	rand.Read(data)
	return data
}

func largeSnapshot(seq uint64, size, packsSize int) store.Snapshot {
	return store.Snapshot{Seq: seq, Data: noise(size), PacksDigest: rand.Text(), Packs: noise(packsSize)}
}

func (f fixture) number(query string) (n int) {
	f.Helper()
	db := raw(f.T, f.location)
	defer db.Close()
	f.ok(db.QueryRow(query).Scan(&n))
	return n
}

func (f fixture) run(statement string) {
	f.Helper()
	f.ok(errorOf(raw(f.T, f.location).Exec(statement)))
}

// refuse makes the database fail the changes to rows that meet a condition, as if the process had died there.
func (f fixture) refuse(change, table, condition string) (mend func()) {
	if !f.db.Shared() {
		f.run(fmt.Sprintf(`CREATE TRIGGER refuse_%s BEFORE %[1]s ON %s WHEN %s BEGIN SELECT RAISE(ABORT, 'refused'); END`, change, table, condition))
		return func() { f.run(`DROP TRIGGER refuse_` + change) }
	}
	f.run(`CREATE OR REPLACE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE ''refused''; END'`)
	f.run(fmt.Sprintf(`CREATE TRIGGER refuse_%s BEFORE %[1]s ON %s FOR EACH ROW WHEN (%s) EXECUTE FUNCTION refuse()`, change, table, condition))
	return func() { f.run(`DROP TRIGGER refuse_` + change + ` ON ` + table) }
}

// fillLog appends four batches that each fill a page.
func (f fixture) fillLog() {
	for seq := range uint64(4) {
		f.append(seq, store.Batch{First: seq + 1, Last: seq + 1, Data: noise(mebibyte)})
	}
}

func (f fixture) requireSnapshot(world int64, want store.Snapshot) {
	f.Helper()
	got := must(f.db.Snapshot(f.Context(), world, want.Seq))
	require.True(f, bytes.Equal(want.Data, got.Data), "the state")
	require.True(f, bytes.Equal(want.Packs, must(f.db.Packs(f.Context(), world, got.PacksDigest))), "the packs")
}

func TestALargeSnapshotIsKeptInPiecesThatGoWithIt(t *testing.T) {
	onBoth(t, func(f fixture) {
		ctx, large := f.Context(), largeSnapshot(1, 2*mebibyte+1, mebibyte+1)
		f.append(0, batch(1, 2))
		f.ok(f.db.PutSnapshot(ctx, f.lease, largeSnapshot(1, mebibyte, 1)))
		f.ok(f.db.PutSnapshot(ctx, f.lease, large))
		f.ok(f.db.Trim(ctx, f.lease, store.Retention{}))
		f.requireSnapshot(f.lease.World, large)
		assert.Equal(f, 5, f.number(`SELECT COUNT(*) FROM pieces`), "those of the replaced one are gone")
		assert.Equal(f, mebibyte, f.number(`SELECT MAX(length(data)) FROM (SELECT data FROM pieces UNION ALL SELECT data FROM snapshots) AS every`))

		other := newFixture(f.T, f.TempDir())
		f.ok(f.db.CopyTo(ctx, f.lease, other.db, "copy"))
		f.ok(other.db.CopyTo(ctx, must(other.db.Acquire(ctx, "copy", "a")), f.db, "back"))
		back := must(f.db.Acquire(ctx, "back", "a"))
		f.requireSnapshot(back.World, large)
		f.ok(f.db.Delete(ctx, back))
		f.ok(f.db.Sweep(ctx))

		f.run(`DELETE FROM pieces WHERE n = 1`)
		assert.Len(f, must(f.db.Snapshot(ctx, f.lease.World, 1)).Data, mebibyte, "a damaged one is left to its checksum")
		f.ok(f.db.PutSnapshot(ctx, f.lease, snapshot(2, "first")))
		f.ok(f.db.Trim(ctx, f.lease, store.Retention{Age: -time.Hour}))
		assert.Zero(f, f.number(`SELECT COUNT(*) FROM pieces`))
	})
}

func TestASnapshotIsReadWholeWhileItIsReplacedAndTrimmed(t *testing.T) {
	onBoth(t, func(f fixture) {
		writing, done := context.WithCancel(f.Context())
		put := func(fill byte) error {
			return f.db.PutSnapshot(f.Context(), f.lease, store.Snapshot{Data: bytes.Repeat([]byte{fill}, mebibyte+1), PacksDigest: "first"})
		}
		f.ok(put(0))
		var others sync.WaitGroup
		others.Go(func() {
			for writing.Err() == nil {
				assert.NoError(f, f.db.Trim(f.Context(), f.lease, store.Retention{}))
			}
		})
		others.Go(func() {
			defer done()
			for fill := range byte(10) {
				assert.NoError(f, put(fill))
			}
		})
		for writing.Err() == nil {
			data := must(f.db.Snapshot(f.Context(), f.lease.World, 0)).Data
			assert.Equal(f, mebibyte+1, bytes.Count(data, data[:min(len(data), 1)]))
		}
		others.Wait()
	})
}

func TestAnUnfinishedSnapshotIsNotSeenAndIsTrimmed(t *testing.T) {
	onBoth(t, func(f fixture) {
		f.refuse("INSERT", "pieces", "NEW.n = 1")
		require.ErrorContains(f, f.db.PutSnapshot(f.Context(), f.lease, largeSnapshot(0, 2*mebibyte, 1)), "refused")
		f.requireSnapshot(f.lease.World, snapshot(0, "first"))
		f.ok(f.db.Trim(f.Context(), f.lease, store.Retention{}))
		assert.Zero(f, f.number(`SELECT COUNT(*) FROM pieces`))
	})
}

func TestTheLogIsFetchedAMebibyteAtATime(t *testing.T) {
	onBoth(t, func(f fixture) {
		f.fillLog()
		var hashes []string
		for batch, err := range f.db.Read(f.Context(), f.lease.World, 0, 4) {
			f.ok(err)
			hashes = append(hashes, batch.Hash)
			f.run(fmt.Sprintf(`UPDATE log SET hash = 'after %d'`, batch.Last))
		}
		assert.Equal(f, []string{"", "after 1", "after 2", "after 3"}, hashes)
	})
}

func TestACopyThatDiesMidwayIsNeverSeenAndIsSwept(t *testing.T) {
	onBoth(t, func(f fixture) {
		ctx, source := f.Context(), newFixture(f.T, f.TempDir())
		source.fillLog()
		f.ok(source.db.AddToken(ctx, store.Token{Hash: []byte("t"), World: source.lease.World, Player: "ada"}))
		allowRows, allowCleaning := f.refuse("INSERT", "log", "NEW.first_seq = 3"), f.refuse("UPDATE", "worlds", "TRUE")
		require.ErrorContains(f, source.db.CopyTo(ctx, source.lease, f.db, "moved"), "refused")
		allowRows()
		allowCleaning()
		f.ok(f.db.Sweep(ctx))
		assert.Equal(f, 2, f.number(`SELECT COUNT(*) FROM log`), "each page was a commit, and its writer may still be alive")
		_, worlds := f.census()
		assert.Equal(f, 1, worlds)
		assert.Len(f, must(f.db.List(ctx)), 1)
		assert.ErrorIs(f, errorOf(f.db.Token(ctx, []byte("t"))), store.ErrNotFound)

		f.ok(source.db.CopyTo(ctx, source.lease, f.db, "moved"))
		f.run(`UPDATE worlds SET hidden_until = hidden_until - 60000`)
		f.ok(f.db.Sweep(ctx))
		assert.Equal(f, 4, f.number(`SELECT COUNT(*) FROM log`))
		assert.Equal(f, 2, f.number(`SELECT COUNT(*) FROM worlds`))
	})
}

func TestADeletionThatDiesMidwayIsNeverSeenAndIsSwept(t *testing.T) {
	onBoth(t, func(f fixture) {
		ctx := f.Context()
		f.fillLog()
		mend := f.refuse("DELETE", "log", "OLD.first_seq = 3")
		f.ok(f.db.Delete(ctx, f.lease))
		assert.Empty(f, must(f.db.List(ctx)))
		require.ErrorContains(f, f.db.Sweep(ctx), "refused")
		assert.Equal(f, 2, f.number(`SELECT COUNT(*) FROM log`), "each page was a commit")
		f.create("w")
		mend()
		f.ok(f.db.Sweep(ctx))
		assert.Zero(f, f.number(`SELECT COUNT(*) FROM log`))
		assert.Equal(f, 1, f.number(`SELECT COUNT(*) FROM worlds`))
	})
}

func TestTrimmingCommitsAPageAtATime(t *testing.T) {
	onBoth(t, func(f fixture) {
		ctx, keep := f.Context(), store.Retention{Age: -time.Hour, Receipts: -time.Hour}
		f.fillLog()
		var receipts []store.Receipt
		for i := range 2500 {
			receipts = append(receipts, receipt(fmt.Sprint(i), 5))
		}
		f.ok(f.db.Append(ctx, f.lease, 4, []store.Batch{batch(5, 5)}, receipts))
		f.ok(f.db.PutSnapshot(ctx, f.lease, snapshot(4, "first")))
		mend := f.refuse("DELETE", "log", "OLD.first_seq = 3")
		require.ErrorContains(f, f.db.Trim(ctx, f.lease, keep), "refused")
		assert.Len(f, f.read(0, 5), 3)
		assert.EqualValues(f, 4, must(f.db.Oldest(ctx, f.lease.World)), "no snapshot is left without its log")
		mend()
		f.ok(f.db.Trim(ctx, f.lease, keep))
		assert.Equal(f, []store.Batch{batch(5, 5)}, f.read(0, 5))
		assert.Zero(f, f.number(`SELECT COUNT(*) FROM receipts`))
	})
}
