package store_test

import (
	"context"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
)

func TestWorldsAreCreatedListedAndDeleted(t *testing.T) {
	onBoth(t, func(f fixture) {
		ctx := f.Context()
		assert.Equal(f, store.IsPostgres(f.location), f.db.Shared())
		assert.ErrorIs(f, f.db.Create(ctx, "w", snapshot(0, "other")), store.ErrExists)
		assert.ErrorIs(f, errorOf(f.db.World(ctx, "W")), store.ErrNotFound)
		f.ok(f.db.Create(ctx, "a", snapshot(7, "first")))
		f.ok(f.db.Create(ctx, "Z", snapshot(0, "first")))
		list := must(f.db.List(ctx))
		require.Len(f, list, 3)
		assert.Equal(f, []store.World{
			{ID: list[0].ID, Name: "Z"}, {ID: list[1].ID, Name: "a", Head: 7}, {ID: f.lease.World, Name: "w", Owner: "a", OwnerURL: "http://a"},
		}, list)

		last := f.create("last")
		f.ok(f.db.Append(ctx, last, 0, []store.Batch{batch(1, 1)}, []store.Receipt{receipt("k", 1)}))
		f.ok(f.db.AddToken(ctx, store.Token{Hash: []byte("t"), World: last.World, Player: "ada"}))
		f.ok(f.db.PutTrails(ctx, last, []store.Trail{{First: 1, Last: 1, Data: []byte("t")}}))
		f.ok(f.db.Delete(ctx, last))
		f.ok(f.db.Sweep(ctx)) // on a busy machine, Delete leaves rows to it
		for _, err := range []error{
			errorOf(f.db.World(ctx, "last")), errorOf(f.db.Token(ctx, []byte("t"))), errorOf(f.db.Receipt(ctx, last.World, []byte("k"))),
			errorOf(f.db.Oldest(ctx, last.World)), errorOf(f.db.Packs(ctx, last.World, "first")), errorOf(f.db.Trail(ctx, last.World, 1)),
		} {
			assert.ErrorIs(f, err, store.ErrNotFound)
		}
		f.lease = last
		assert.Empty(f, f.read(0, 1))
		assert.ErrorIs(f, errorOf(f.db.Acquire(ctx, "last", "a")), store.ErrFenced)
		assert.ErrorIs(f, f.db.AddToken(ctx, store.Token{Hash: []byte("t"), World: last.World, Player: "ada"}), store.ErrFenced)
		assert.Greater(f, f.create("last").World, last.World, "an ID is never used again")
	})
}

// A listener may hang up at any moment, also when a page has been read in part.
func TestAReadOfTheLogEndsAtItsError(t *testing.T) {
	onBoth(t, func(f fixture) {
		var all []store.Batch
		for seq := range uint64(1000) {
			all = append(all, batch(seq+1, seq+1))
		}
		f.append(0, all...)
		for patience, failed := 100*time.Microsecond, true; failed; patience += patience / 10 {
			ctx, cancel := context.WithTimeout(f.Context(), patience)
			failed = false
			for _, err := range f.db.Read(ctx, f.lease.World, 0, math.MaxUint64) {
				require.False(f, failed, "the read went on after its error")
				failed = err != nil
			}
			cancel()
			require.Less(f, patience, time.Minute, "no read succeeds")
		}
	})
}

func TestTheLogReadsBackAnyRange(t *testing.T) {
	onBoth(t, func(f fixture) {
		var all []store.Batch
		for first := uint64(1); first < 900; first += 3 {
			all = append(all, batch(first, first+2))
		}
		f.append(0, all[:200]...)
		f.append(600, all[200:]...)
		assert.EqualValues(f, 900, f.world().Head)
		assert.Equal(f, all, f.read(0, math.MaxUint64))
		assert.Equal(f, all[1:2], f.read(3, 4))
		assert.Equal(f, all[:2], f.read(2, 6))
		assert.Equal(f, all[:128], f.read(0, 384))
		assert.Empty(f, f.read(5, 5))
		assert.Empty(f, f.read(900, 1000))
		for got, err := range f.db.Read(f.Context(), f.lease.World, 0, 900) {
			f.ok(err)
			assert.Equal(f, all[0], got)
			break
		}

		f.append(900, batch(898, 950))
		assert.Equal(f, []store.Batch{all[298], batch(898, 950)}, f.read(896, 950), "the last batch is replaced")
		assert.EqualValues(f, 950, must(f.db.Acquire(f.Context(), "w", "a")).Head)
	})
}

func TestReceiptsAreKeptByWorldAndTheFirstWins(t *testing.T) {
	onBoth(t, func(f fixture) {
		ctx, other := f.Context(), f.create("other")
		f.ok(f.db.Append(ctx, f.lease, 0, []store.Batch{batch(1, 2)}, []store.Receipt{receipt("\x00k", 1), receipt("l", 2)}))
		f.ok(f.db.Append(ctx, f.lease, 2, []store.Batch{batch(3, 3)}, []store.Receipt{receipt("l", 3)}))
		assert.Equal(f, receipt("\x00k", 1), must(f.db.Receipt(ctx, f.lease.World, []byte("\x00k"))))
		assert.Equal(f, receipt("l", 2), must(f.db.Receipt(ctx, f.lease.World, []byte("l"))))
		assert.ErrorIs(f, errorOf(f.db.Receipt(ctx, other.World, []byte("l"))), store.ErrNotFound)
	})
}

func TestSnapshotsAndTheirPacks(t *testing.T) {
	onBoth(t, func(f fixture) {
		ctx, world := f.Context(), f.lease.World
		f.append(0, batch(1, 20))
		second := snapshot(10, "second")
		f.ok(f.db.PutSnapshot(ctx, f.lease, second))
		second.Hash, second.Packs = "replaced", nil
		f.ok(f.db.PutSnapshot(ctx, f.lease, second))
		assert.Equal(f, second, must(f.db.Snapshot(ctx, world, 10)))
		assert.Equal(f, second, must(f.db.Snapshot(ctx, world, math.MaxUint64)))
		assert.Equal(f, "first", must(f.db.Snapshot(ctx, world, 9)).PacksDigest)
		assert.Equal(f, []byte("second\x00"), must(f.db.Packs(ctx, world, "second")))
		assert.ErrorIs(f, errorOf(f.db.Packs(ctx, world, "third")), store.ErrNotFound)
		assert.Zero(f, must(f.db.Oldest(ctx, world)))
	})
}

func TestTrimmingCutsOnlyAtSnapshotsAndKeepsWhatIsAsked(t *testing.T) {
	onBoth(t, func(f fixture) {
		ctx, world, other := f.Context(), f.lease.World, f.create("other")
		f.ok(f.db.Append(ctx, other, 0, []store.Batch{batch(1, 5)}, []store.Receipt{receipt("k", 5)}))
		f.ok(f.db.Append(ctx, f.lease, 0, []store.Batch{batch(1, 10), batch(11, 25), batch(26, 30)}, []store.Receipt{receipt("k", 5)}))
		f.ok(f.db.PutSnapshot(ctx, f.lease, snapshot(10, "second")))
		f.ok(f.db.PutSnapshot(ctx, f.lease, snapshot(20, "second")))
		oldestAfter := func(keep store.Retention) uint64 {
			time.Sleep(5 * time.Millisecond) // so that all is older than a millisecond
			f.ok(f.db.Trim(ctx, f.lease, keep))
			return must(f.db.Oldest(ctx, world))
		}
		for _, keep := range []store.Retention{{}, {Inputs: 21}, {Inputs: math.MaxUint64}, {Age: time.Hour}, {Inputs: 1, Age: time.Hour}} {
			keep.Receipts = time.Hour
			assert.Zero(f, oldestAfter(keep), "%+v", keep)
			assert.Len(f, f.read(0, 30), 3)
			f.ok(errorOf(f.db.Receipt(ctx, world, []byte("k"))))
		}

		assert.EqualValues(f, 10, oldestAfter(store.Retention{Inputs: 20, Receipts: time.Millisecond}))
		assert.ErrorIs(f, errorOf(f.db.Snapshot(ctx, world, 9)), store.ErrNotFound)
		assert.ErrorIs(f, errorOf(f.db.Packs(ctx, world, "first")), store.ErrNotFound)
		assert.ErrorIs(f, errorOf(f.db.Receipt(ctx, world, []byte("k"))), store.ErrNotFound)
		assert.EqualValues(f, 20, oldestAfter(store.Retention{Age: time.Millisecond}))
		assert.Equal(f, []store.Batch{batch(11, 25), batch(26, 30)}, f.read(0, 30), "a batch that reaches past the cut stays")
		f.ok(errorOf(f.db.Packs(ctx, world, "second")))

		f.lease = other
		assert.Len(f, f.read(0, 5), 1)
		f.ok(errorOf(f.db.Receipt(ctx, other.World, []byte("k"))))
		f.ok(errorOf(f.db.Packs(ctx, other.World, "first")))
	})
}

func TestTrailsAreFoundBySeqAndTrimmedWithTheLog(t *testing.T) {
	onBoth(t, func(f fixture) {
		ctx, world := f.Context(), f.lease.World
		early, late := store.Trail{First: 1, Last: 8, Data: []byte("early")}, store.Trail{First: 15, Last: 30, Data: []byte("late")}
		f.append(0, batch(1, 10), batch(11, 30))
		f.ok(f.db.PutTrails(ctx, f.lease, []store.Trail{early, late}))
		for seq, want := range map[uint64]store.Trail{0: early, 8: early, 9: late, 30: late} {
			assert.Equal(f, want, must(f.db.Trail(ctx, world, seq)), seq)
		}
		assert.ErrorIs(f, errorOf(f.db.Trail(ctx, world, math.MaxUint64)), store.ErrNotFound)
		assert.ErrorIs(f, errorOf(f.db.Trail(ctx, f.create("other").World, 1)), store.ErrNotFound)

		f.ok(f.db.PutSnapshot(ctx, f.lease, snapshot(10, "first")))
		f.ok(f.db.Trim(ctx, f.lease, store.Retention{Inputs: 20}))
		assert.Equal(f, late, must(f.db.Trail(ctx, world, 1)))
	})
}

func TestTokensAreRevokedByWorldAndPlayer(t *testing.T) {
	onBoth(t, func(f fixture) {
		ctx, other := f.Context(), f.create("other")
		tokens := []store.Token{
			{Hash: []byte{0, 1}, World: f.lease.World, WorldName: "w", Player: "ada'); --"},
			{Hash: []byte{0, 2}, World: f.lease.World, WorldName: "w", Player: "ada'); --"},
			{Hash: []byte{0, 3}, World: f.lease.World, WorldName: "w", Player: "böb"},
			{Hash: []byte{0, 4}, World: other.World, WorldName: "other", Player: "ada'); --"},
		}
		for _, token := range tokens {
			f.ok(f.db.AddToken(ctx, token))
		}
		assert.Equal(f, map[string]int{"ada'); --": 2, "böb": 1}, must(f.db.Invited(ctx, f.lease.World)))
		assert.Equal(f, 2, must(f.db.Revoke(ctx, f.lease, "ada'); --", "cheating")))
		assert.Zero(f, must(f.db.Revoke(ctx, f.lease, "ada'); --", "")))
		for _, token := range tokens[:2] {
			assert.ErrorIs(f, errorOf(f.db.Token(ctx, token.Hash)), store.ErrNotFound)
			assert.Equal(f, &store.Revoked{Reason: "cheating"}, errorOf(f.db.Token(ctx, token.Hash)))
		}
		for _, token := range tokens[2:] {
			assert.Equal(f, token, must(f.db.Token(ctx, token.Hash)))
		}
	})
}

func TestSeatsAreKeptByWorldAndPlayer(t *testing.T) {
	onBoth(t, func(f fixture) {
		ctx, other := f.Context(), f.create("other")
		f.ok(f.db.PutSeat(ctx, other, store.Seat{Player: "bob"}))
		for _, seat := range []store.Seat{{Player: "ada"}, {Player: "bob"}, {Player: "ada", Operator: true}} {
			f.ok(f.db.PutSeat(ctx, f.lease, seat))
		}
		f.ok(f.db.DropSeat(ctx, f.lease, "bob"))
		assert.Equal(f, []store.Seat{{Player: "ada", Operator: true}}, must(f.db.Seats(ctx, f.lease.World)))
		assert.Equal(f, []store.Seat{{Player: "bob"}}, must(f.db.Seats(ctx, other.World)))
	})
}

func TestServersComeAndGo(t *testing.T) {
	onBoth(t, func(f fixture) {
		ctx := f.Context()
		f.ok(f.db.Create(ctx, "ownerless", snapshot(0, "first")))
		f.ok(f.db.Renew(ctx, store.Server{ID: "a", Draining: true}, time.Hour))
		f.ok(f.db.Renew(ctx, store.Server{ID: "a"}, -time.Hour)) // an earlier renewal that comes late undoes nothing
		f.ok(f.db.Expire(ctx))
		servers, worlds, err := f.db.Census(ctx)
		f.ok(err)
		assert.Equal(f, []store.Server{{ID: "a", URL: "http://a", Operator: "op", Draining: true, Worlds: 1}}, servers)
		assert.Equal(f, 2, worlds)

		f.ok(f.db.Leave(ctx, "a"))
		assert.Empty(f, f.world().Owner)
		assert.ErrorIs(f, f.db.Renew(ctx, store.Server{ID: "a"}, time.Hour), store.ErrFenced)
		assert.ErrorIs(f, errorOf(f.db.Acquire(ctx, "w", "a")), store.ErrFenced)

		f.join("late", -time.Second)
		f.ok(f.db.Renew(ctx, store.Server{ID: "late"}, -time.Second))
		f.ok(errorOf(f.db.Acquire(ctx, "w", "late")))
		f.ok(f.db.Expire(ctx))
		owned, worlds := f.census()
		assert.Empty(f, owned)
		assert.Equal(f, 2, worlds)
	})
}

func TestOnlyASharedStoreKeepsEarlierServers(t *testing.T) {
	onBoth(t, func(f fixture) {
		f.join("b", time.Hour)
		owned, _ := f.census()
		_, err := f.db.Acquire(f.Context(), "w", "b")
		if f.db.Shared() {
			assert.Equal(f, map[string]int{"a": 1, "b": 0}, owned)
			assert.ErrorIs(f, err, store.ErrFenced)
		} else {
			assert.Equal(f, map[string]int{"b": 0}, owned)
			assert.NoError(f, err)
		}
	})
}
