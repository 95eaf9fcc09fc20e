package host_test

import (
	"context"
	"log/slog"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/batch"
	"github.com/sandboxctl/sandboxctl/internal/hosting/access"
	"github.com/sandboxctl/sandboxctl/internal/hosting/history"
	"github.com/sandboxctl/sandboxctl/internal/hosting/host"
	"github.com/sandboxctl/sandboxctl/internal/hosting/memory"
	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
	"github.com/sandboxctl/sandboxctl/internal/packs/launch"
)

// A lateStore is a shared store as a frozen server finds it: appends and renewals are answered only on waking.
type lateStore struct {
	store.Store
	woken chan struct{}
}

func (lateStore) Shared() bool { return true }

func (s lateStore) Append(ctx context.Context, lease store.Lease, after uint64, batches []store.Batch, receipts []store.Receipt) error {
	defer func() { <-s.woken }()
	return s.Store.Append(ctx, lease, after, batches, receipts)
}

func (s lateStore) Renew(ctx context.Context, _ store.Server, _ time.Duration) error {
	<-s.woken
	<-ctx.Done()
	return ctx.Err()
}

func TestACommitFromBeforeAFreezeVouchesForNoLaterRead(t *testing.T) {
	opened, _, err := launch.Open(launch.Options{})
	require.NoError(t, err)
	synctest.Test(t, func(t *testing.T) {
		ctx, library := t.Context(), &history.Library{}
		db, err := store.Open(ctx, t.TempDir(), store.Options{Create: true})
		require.NoError(t, err)
		defer db.Close()
		late := lateStore{db, make(chan struct{})}
		h, err := host.Start(ctx, host.Options{Store: late, Library: library, Log: slog.New(slog.DiscardHandler), Lease: time.Second, Memory: memory.NewPool(1 << 30)})
		require.NoError(t, err)
		defer h.Close(ctx)
		wake := sync.OnceFunc(func() { close(late.woken) })
		defer wake()
		require.NoError(t, h.Create(ctx, "w", history.State{World: opened.World, Packs: library.Adopt(opened.Packs)}))
		w, err := h.World(ctx, "w")
		require.NoError(t, err)
		submit := func(text string) <-chan error {
			request, err := w.Rules().ParseRequest([]byte(text))
			require.NoError(t, err)
			done := make(chan error, 1)
			go func() {
				_, err := w.Submit(ctx, host.Job{Rules: w.Rules(), Sender: access.Caller{Operator: true}, Tab: host.NewTab(w.Work, nil), Inputs: []host.Input{{Entry: batch.Entry{Request: request, Repeat: 1}, Text: []byte(text)}}})
				done <- err
			}()
			synctest.Wait()
			return done
		}

		write := submit(`{"type": "join", "actor": "ada"}`)
		time.Sleep(1500 * time.Millisecond) // by now another server may have acknowledged more
		read := submit(`{"type": "inspect", "view": "ada"}`)
		wake()
		assert.NoError(t, <-write)
		assert.ErrorIs(t, <-read, host.ErrUnavailable)
	})
}
