package store_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/dev/pgtest"
	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
)

func accept(*store.DB) error { return nil }

func TestABackupIsOneMomentOfABusyStore(t *testing.T) {
	onBoth(t, func(f fixture) {
		ctx, folder, large := f.Context(), filepath.Join(f.TempDir(), "new"), largeSnapshot(4, mebibyte+1, 1)
		f.fillLog()
		f.ok(f.db.PutSnapshot(ctx, f.lease, large))
		f.ok(f.db.AddToken(ctx, store.Token{Hash: []byte("t"), World: f.lease.World, Player: "ada"}))
		busy, stop := context.WithCancel(ctx)
		var writer sync.WaitGroup
		writer.Go(func() {
			for seq := uint64(5); busy.Err() == nil; seq++ {
				assert.NoError(f, f.db.Append(ctx, f.lease, seq-1, []store.Batch{batch(seq, seq)}, []store.Receipt{receipt(fmt.Sprint(seq), seq)}))
			}
		})
		err := store.Backup(ctx, f.location, folder, accept)
		stop()
		writer.Wait()
		f.ok(err)

		require.Len(f, must(os.ReadDir(folder)), 1)
		if runtime.GOOS != "windows" {
			assert.Zero(f, (must(os.Stat(folder)).Mode()|must(os.Stat(filepath.Join(folder, store.SQLiteFile))).Mode())&0o077)
		}
		copied := fixture{T: f.T, db: open(f.T, folder), location: folder, lease: f.lease}
		head := copied.world().Head
		assert.Empty(f, copied.world().Owner)
		assert.True(f, assert.ObjectsAreEqual(f.read(0, head), copied.read(0, 1<<30)))
		assert.Equal(f, int(head)-4, copied.number(`SELECT COUNT(*) FROM receipts`))
		copied.requireSnapshot(f.lease.World, large)
		assert.Equal(f, "ada", must(copied.db.Token(ctx, []byte("t"))).Player)
	})
}

func TestABackupMigratesNeitherTheStoreNorTheCopy(t *testing.T) {
	onBoth(t, func(f fixture) {
		folder := f.TempDir()
		f.run(backToSchema1)
		f.ok(store.Backup(f.Context(), f.location, folder, func(copied *store.DB) error {
			return errorOf(copied.Snapshot(f.Context(), f.lease.World, 0))
		}))
		assert.Len(f, must(os.ReadDir(folder)), 1)
		for _, f.location = range []string{f.location, folder} {
			assert.Equal(f, 1, f.number(`SELECT MAX(version) FROM sandboxctl_schema`))
		}
	})
}

func TestAFailedBackupLeavesNothingAndReplacesNothing(t *testing.T) {
	f, folder := newFixture(t, t.TempDir()), t.TempDir()
	file, failure := filepath.Join(folder, store.SQLiteFile), errors.New("interrupted")
	assert.ErrorIs(t, store.Backup(t.Context(), f.location, folder, func(*store.DB) error {
		assert.NoFileExists(t, file, "it has no name until it is checked")
		return failure
	}), failure)
	assert.Empty(t, must(os.ReadDir(folder)))

	assert.ErrorIs(t, store.Backup(t.Context(), f.location, folder, func(*store.DB) error { return os.WriteFile(file, []byte("theirs"), 0o600) }), os.ErrExist)
	assert.Equal(t, "theirs", string(must(os.ReadFile(file))))
	assert.Len(t, must(os.ReadDir(folder)), 1)

	assert.ErrorContains(t, store.Backup(t.Context(), pgtest.Database(t), t.TempDir(), accept), "holds no server's data")
}
