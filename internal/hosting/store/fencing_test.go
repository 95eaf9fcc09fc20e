package store_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/dev/pgtest"
	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
)

func TestALostLeaseWritesNothing(t *testing.T) {
	onBoth(t, func(f fixture) {
		ctx := f.Context()
		for name, lose := range map[string]func(store.Lease) error{
			"acquired_again": func(store.Lease) error { return errorOf(f.db.Acquire(ctx, "acquired_again", "a")) },
			"given_up":       func(lease store.Lease) error { return f.db.HandOver(ctx, lease, "") },
			"given_to_self":  func(lease store.Lease) error { return f.db.HandOver(ctx, lease, "a") },
			"removed": func(store.Lease) error {
				defer f.join("a", time.Hour)
				return f.db.Leave(ctx, "a")
			},
		} {
			f.lease = f.create(name)
			world, token := f.lease.World, []byte(name)
			f.ok(f.db.Append(ctx, f.lease, 0, []store.Batch{batch(1, 5)}, []store.Receipt{receipt("old", 5)}))
			f.ok(f.db.AddToken(ctx, store.Token{Hash: token, World: world, Player: "ada"}))
			f.ok(lose(f.lease))
			for i, err := range []error{
				f.db.Append(ctx, f.lease, 5, []store.Batch{batch(6, 6)}, []store.Receipt{receipt("new", 6)}),
				f.db.PutSnapshot(ctx, f.lease, snapshot(5, "second")),
				f.db.Trim(ctx, f.lease, store.Retention{Receipts: -time.Hour}),
				errorOf(f.db.Revoke(ctx, f.lease, "ada", "")),
				f.db.PutSeat(ctx, f.lease, store.Seat{Player: "ada"}),
				f.db.DropSeat(ctx, f.lease, "ada"),
				f.db.HandOver(ctx, f.lease, ""),
				f.db.Delete(ctx, f.lease),
			} {
				assert.ErrorIs(f, err, store.ErrFenced, "%s, write %d", name, i)
			}
			assert.Equal(f, []store.Batch{batch(1, 5)}, f.read(0, 9), name)
			assert.EqualValues(f, 5, must(f.db.World(ctx, name)).Head, name)
			assert.Zero(f, must(f.db.Snapshot(ctx, world, 5)).Seq, name)
			assert.ErrorIs(f, errorOf(f.db.Receipt(ctx, world, []byte("new"))), store.ErrNotFound, name)
			f.ok(errorOf(f.db.Receipt(ctx, world, []byte("old"))))
			f.ok(errorOf(f.db.Token(ctx, token)))
		}
	})
}

func TestAnAppendIsWholeAndFollowsTheHead(t *testing.T) {
	onBoth(t, func(f fixture) {
		f.append(0, batch(1, 5))
		for _, after := range []uint64{0, 4, 6} {
			assert.ErrorIs(f, f.db.Append(f.Context(), f.lease, after, []store.Batch{batch(after+1, 9)}, nil), store.ErrFenced)
		}
		broken := batch(7, 9)
		broken.Data = nil
		require.Error(f, f.db.Append(f.Context(), f.lease, 5, []store.Batch{batch(6, 6), broken}, []store.Receipt{receipt("k", 6)}))
		assert.Equal(f, []store.Batch{batch(1, 5)}, f.read(0, 9))
		assert.EqualValues(f, 5, f.world().Head)
		assert.ErrorIs(f, errorOf(f.db.Receipt(f.Context(), f.lease.World, []byte("k"))), store.ErrNotFound)
		f.append(5, batch(6, 6))
	})
}

func TestAWorldIsHandedOnlyToAServerThatTakesIt(t *testing.T) {
	onPostgres(t, func(f fixture) {
		ctx := f.Context()
		for _, server := range []store.Server{{ID: "b"}, {ID: "stopping", Draining: true}, {ID: "mover", Draining: true, Wants: "w"}, {ID: "other mover", Draining: true, Wants: "x"}} {
			f.ok(f.db.Join(ctx, server, time.Hour))
		}
		for to, owner := range map[string]string{"b": "b", "gone": "", "stopping": "", "mover": "mover", "other mover": ""} {
			f.ok(f.db.HandOver(ctx, must(f.db.Acquire(ctx, "w", "a")), to))
			assert.Equal(f, owner, f.world().Owner, to)
			if owner != "" {
				assert.ErrorIs(f, errorOf(f.db.Acquire(ctx, "w", "a")), store.ErrFenced)
				f.ok(f.db.HandOver(ctx, must(f.db.Acquire(ctx, "w", owner)), "a"))
			}
		}
	})
}

// Servers take the world from each other as fast as they can, by removing its owner.
func TestTakeoversLoseNoAppend(t *testing.T) {
	onPostgres(t, func(f fixture) {
		ctx := f.Context()
		var acknowledged sync.Map
		var servers sync.WaitGroup
		for server := range 4 {
			servers.Go(func() {
				for term := range 25 {
					id := fmt.Sprint(server, "/", term)
					assert.NoError(f, errors.Join(f.db.Join(ctx, store.Server{ID: id}, time.Hour), f.db.Leave(ctx, f.world().Owner)))
					lease, err := f.db.Acquire(ctx, "w", id)
					for head := lease.Head; err == nil && head < lease.Head+10; head++ {
						err = f.db.Append(ctx, lease, head, []store.Batch{{First: head + 1, Last: head + 1, Data: []byte(id)}}, nil)
						if err == nil {
							_, twice := acknowledged.Swap(head+1, id)
							assert.False(f, twice, "seq %d", head+1)
						}
					}
					if err != nil {
						assert.ErrorIs(f, err, store.ErrFenced)
					}
				}
			})
		}
		servers.Wait()
		log := f.read(0, 1<<20)
		require.NotEmpty(f, log)
		assert.Len(f, log, int(f.world().Head))
		for _, b := range log {
			id, _ := acknowledged.Load(b.First)
			assert.Equal(f, id, string(b.Data))
		}
	})
}

func TestARenewalDoesNotWaitBehindCommits(t *testing.T) {
	onPostgres(t, func(f fixture) {
		ctx, blocker := f.Context(), pgtest.Connect(f, f.location)
		must(blocker.Exec(ctx, `BEGIN; SELECT * FROM worlds FOR UPDATE`))
		var commits sync.WaitGroup
		for range 20 {
			commits.Go(func() { _ = f.db.Append(ctx, f.lease, 0, []store.Batch{batch(1, 1)}, nil) })
		}
		f.awaitBlocked(8) // the whole pool
		renewing, cancel := context.WithTimeout(ctx, 20*time.Second)
		defer cancel()
		assert.NoError(f, f.db.Renew(renewing, store.Server{ID: "a"}, time.Hour))
		must(blocker.Exec(ctx, `ROLLBACK`))
		commits.Wait()
		assert.Len(f, f.read(0, 9), 1)
	})
}

func TestAppendsThatShareACommitStayApart(t *testing.T) {
	onBoth(t, func(f fixture) {
		const worlds, appends = 24, 20
		ctx, leases := f.Context(), make([]store.Lease, worlds)
		own := func(world int, seq uint64) ([]store.Batch, store.Receipt) {
			batches := []store.Batch{batch(seq+1, seq+1), batch(seq+2, seq+2)}
			batches[0].Data = bytes.Repeat([]byte{byte(world)}, 1+world*1000) // the last few are too large for a group
			return batches, store.Receipt{Key: []byte{byte(seq)}, Seq: seq + 2, Results: []byte{byte(world)}}
		}
		var writers sync.WaitGroup
		for world := range leases {
			leases[world] = f.create(fmt.Sprint("w", world))
		}
		for world := range leases {
			deposed := leases[world]
			leases[world] = must(f.db.Acquire(ctx, fmt.Sprint("w", world), "a"))
			writers.Go(func() {
				for seq := uint64(0); seq < 2*appends; seq += 2 {
					batches, r := own(world, seq)
					errs := make(chan error, 2)
					for range 2 {
						go func() { errs <- f.db.Append(ctx, leases[world], seq, batches, []store.Receipt{r}) }()
					}
					assert.ErrorIs(f, f.db.Append(ctx, deposed, seq, []store.Batch{batch(seq+1, seq+2)}, nil), store.ErrFenced)
					assert.ElementsMatch(f, []error{nil, store.ErrFenced}, []error{<-errs, <-errs})
				}
			})
		}
		writers.Wait()
		for world := range leases {
			f.lease = leases[world]
			for seq := uint64(0); seq < 2*appends; seq += 2 {
				batches, r := own(world, seq)
				require.Equal(f, batches, f.read(seq, seq+2))
				require.Equal(f, r, must(f.db.Receipt(ctx, f.lease.World, r.Key)))
			}
		}
	})
}

func TestALockedWorldKeepsNoOtherWaiting(t *testing.T) {
	onPostgres(t, func(f fixture) {
		ctx, other, blocker := f.Context(), f.create("other"), pgtest.Connect(f, f.location)
		must(blocker.Exec(ctx, `BEGIN; UPDATE worlds SET epoch = epoch + 1 WHERE name = 'w'`))
		blocked := make(chan error, 4)
		for range cap(blocked) {
			go func() { blocked <- f.db.Append(ctx, f.lease, 0, []store.Batch{batch(1, 1)}, nil) }()
		}
		f.awaitBlocked(cap(blocked))
		f.ok(f.db.Append(ctx, other, 0, []store.Batch{batch(1, 1)}, nil))
		must(blocker.Exec(ctx, `COMMIT`))
		for range cap(blocked) {
			assert.ErrorIs(f, <-blocked, store.ErrFenced, "the takeover that it waited for")
		}
	})
}

func (f fixture) awaitBlocked(statements int) {
	watcher := pgtest.Connect(f, f.location)
	for waiting, started := 0, time.Now(); waiting < statements; time.Sleep(10 * time.Millisecond) {
		require.Less(f, time.Since(started), time.Minute, "%d statements wait for a lock", waiting)
		f.ok(watcher.QueryRow(f.Context(), `SELECT COUNT(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`).Scan(&waiting))
	}
}
