package host_test

import (
	"context"
	"log/slog"
	"math"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/batch"
	"github.com/sandboxctl/sandboxctl/internal/hosting/access"
	"github.com/sandboxctl/sandboxctl/internal/hosting/history"
	"github.com/sandboxctl/sandboxctl/internal/hosting/host"
	"github.com/sandboxctl/sandboxctl/internal/hosting/memory"
	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
	"github.com/sandboxctl/sandboxctl/internal/packs/launch"
)

// withQuietWorld runs a test on the block game, with a clock that moves only while everybody sleeps.
func withQuietWorld(t *testing.T, test func(*testing.T, *host.World)) {
	opened, _, err := launch.Open(launch.Options{})
	require.NoError(t, err)
	synctest.Test(t, func(t *testing.T) {
		ctx, library := t.Context(), &history.Library{}
		db, err := store.Open(ctx, t.TempDir(), store.Options{Create: true})
		require.NoError(t, err)
		defer db.Close()
		h, err := host.Start(ctx, host.Options{
			Store: db, Library: library, Log: slog.New(slog.DiscardHandler), Memory: memory.NewPool(math.MaxInt64), Lease: time.Hour,
		})
		require.NoError(t, err)
		defer func() { assert.NoError(t, h.Close(context.Background())) }()
		require.NoError(t, h.Create(ctx, "main", history.State{World: opened.World, Packs: library.Adopt(opened.Packs)}))
		w, err := h.World(ctx, "main")
		require.NoError(t, err)
		test(t, w)
	})
}

func readFor(ctx context.Context, t *testing.T, w *host.World, took time.Duration) {
	assert.NoError(t, w.Read(ctx, func() error {
		time.Sleep(took)
		return nil
	}))
}

func TestAReaderWaitsForOneReadOfEachOtherAtMost(t *testing.T) {
	for pollers, wait := range map[int]time.Duration{0: 0, 1: time.Second, 5: 2 * time.Second} {
		withQuietWorld(t, func(t *testing.T, w *host.World) {
			payers := []context.Context{t.Context()} // the operator
			for range pollers {
				payers = append(payers, host.NewAllowance(100).Paying(t.Context()))
			}
			var reads sync.WaitGroup
			defer reads.Wait()
			for _, ctx := range payers {
				for range 30 {
					reads.Go(func() { readFor(ctx, t, w, time.Second) })
				}
			}
			synctest.Wait()
			started := time.Now()
			readFor(host.NewAllowance(100).Paying(t.Context()), t, w, 0)
			assert.LessOrEqual(t, time.Since(started), wait, "beside %d players", pollers)
		})
	}
}

func TestAPlayerPaysTwiceTheTimeOfARead(t *testing.T) {
	withQuietWorld(t, func(t *testing.T, w *host.World) {
		allowance := host.NewAllowance(100)
		readFor(allowance.Paying(t.Context()), t, w, 30*time.Second)
		assert.Equal(t, 50*time.Second, allowance.Debt(), "ten seconds were saved up")
	})
}

func TestAPlayerPaysForAReadThatIsCutShort(t *testing.T) {
	withQuietWorld(t, func(t *testing.T, w *host.World) {
		allowance := host.NewAllowance(100)
		assert.Panics(t, func() {
			_ = w.Read(allowance.Paying(t.Context()), func() error { // it does not return
				time.Sleep(30 * time.Second)
				panic("cut short")
			})
		})
		assert.Equal(t, 50*time.Second, allowance.Debt())
	})
}

func TestAJobIsPaidForWhenItIsNextInLine(t *testing.T) {
	withQuietWorld(t, func(t *testing.T, w *host.World) {
		allowance := host.NewAllowance(100)
		inspect := host.Input{Entry: batch.Entry{Request: engine.Inspect{}, Repeat: 1}}
		errs := make(chan error)
		for range 5 {
			job := host.Job{Rules: w.Rules(), Inputs: []host.Input{inspect}, Cost: engine.Some(1), Sender: slowSender{}, Tab: host.NewTab(w.Work, allowance)}
			go func() {
				_, err := w.Submit(allowance.Paying(t.Context()), job)
				errs <- err
			}()
		}
		ran := 0
		for range 5 {
			if err := <-errs; err == nil {
				ran++
			} else {
				assert.ErrorAs(t, err, new(*host.Overdrawn))
			}
		}
		assert.Equal(t, 1, ran)
	})
}

// A slowSender's results take longer than an allowance can pay for.
type slowSender struct{ access.Caller }

func (slowSender) Result(_ engine.WorldState, result engine.Result) engine.Result {
	time.Sleep(6 * time.Second)
	return result
}
