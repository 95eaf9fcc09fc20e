package store_test

import (
	"bytes"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
)

func TestACopyHasEveryRow(t *testing.T) {
	onBoth(t, func(f fixture) {
		ctx, between := f.Context(), open(f.T, f.TempDir())
		var batches []store.Batch
		var receipts []store.Receipt
		for seq := uint64(1); seq <= 300; seq++ {
			batches, receipts = append(batches, batch(seq, seq)), append(receipts, receipt(fmt.Sprint(seq), seq))
		}
		batches[150].Data = bytes.Repeat([]byte{0xff}, 2<<20)
		f.ok(f.db.Append(ctx, f.lease, 0, batches, receipts))
		f.ok(f.db.PutSnapshot(ctx, f.lease, snapshot(200, "second")))
		f.ok(f.db.AddToken(ctx, store.Token{Hash: []byte("t"), World: f.lease.World, Player: "ada"}))
		f.ok(f.db.PutSeat(ctx, f.lease, store.Seat{Player: "ada", Operator: true}))
		f.ok(f.db.AddToken(ctx, store.Token{Hash: []byte("old"), World: f.lease.World, Player: "eve"}))
		must(f.db.Revoke(ctx, f.lease, "eve", "why"))

		f.lease = must(f.db.Acquire(ctx, "w", "a"))
		f.ok(f.db.CopyTo(ctx, f.lease, between, "there"))
		_, there, release, err := between.Hold(ctx, "there")
		f.ok(err)
		defer release()
		assert.ErrorIs(f, between.AddToken(ctx, store.Token{Hash: []byte("late"), World: there.World, Player: "bob"}), store.ErrFenced)
		assert.ErrorContains(f, between.CopyTo(ctx, there, f.db, "back"), `its tokens are good for the world "w" there already`)
		f.ok(f.db.Delete(ctx, f.lease))
		f.create("taken")
		assert.ErrorIs(f, between.CopyTo(ctx, there, f.db, "taken"), store.ErrExists)
		f.ok(between.CopyTo(ctx, there, f.db, "back"))

		f.lease = must(f.db.Acquire(ctx, "back", "a"))
		world := f.lease.World
		assert.Equal(f, []store.Seat{{Player: "ada", Operator: true}}, must(f.db.Seats(ctx, world)))
		assert.Equal(f, &store.Revoked{Reason: "why"}, errorOf(f.db.Token(ctx, []byte("old"))))
		assert.EqualValues(f, 300, f.lease.Head)
		assert.True(f, assert.ObjectsAreEqual(batches, f.read(0, 300)))
		for _, r := range receipts {
			assert.Equal(f, r, must(f.db.Receipt(ctx, world, r.Key)))
		}
		for _, want := range []store.Snapshot{snapshot(0, "first"), snapshot(200, "second")} {
			got := must(f.db.Snapshot(ctx, world, want.Seq))
			got.Packs = must(f.db.Packs(ctx, world, got.PacksDigest))
			assert.Equal(f, want, got)
		}
		assert.Equal(f, store.Token{Hash: []byte("t"), World: world, WorldName: "back", Player: "ada"}, must(f.db.Token(ctx, []byte("t"))))
	})
}

func TestHoldAsksALiveOwnerAndOutwaitsADeadOne(t *testing.T) {
	onPostgres(t, func(f fixture) {
		ctx, held := f.Context(), make(chan store.Lease)
		hold := func() {
			_, lease, release, err := f.db.Hold(ctx, "w")
			if assert.NoError(f, err) {
				release()
			}
			held <- lease
		}
		go hold()
		var mover string
		for ; mover == ""; time.Sleep(10 * time.Millisecond) {
			servers, _, err := f.db.Census(ctx)
			f.ok(err)
			for _, server := range servers {
				if server.Wants == "w" {
					mover = server.ID
				}
			}
		}
		f.append(0, batch(1, 5))
		f.ok(f.db.HandOver(ctx, f.lease, mover))
		assert.EqualValues(f, 5, (<-held).Head)

		f.join("dying", 300*time.Millisecond)
		must(f.db.Acquire(ctx, "w", "dying"))
		go hold()
		assert.EqualValues(f, 5, (<-held).Head)
		owned, _ := f.census()
		assert.Equal(f, map[string]int{"a": 0}, owned)

		_, _, _, err := f.db.Hold(ctx, "missing")
		assert.ErrorIs(f, err, store.ErrNotFound)
	})
}
