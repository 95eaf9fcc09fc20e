package host_test

import (
	"context"
	"fmt"
	"log/slog"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
	"weak"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/batch"
	"github.com/sandboxctl/sandboxctl/internal/hosting/access"
	"github.com/sandboxctl/sandboxctl/internal/hosting/history"
	"github.com/sandboxctl/sandboxctl/internal/hosting/host"
	"github.com/sandboxctl/sandboxctl/internal/hosting/memory"
	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
	"github.com/sandboxctl/sandboxctl/internal/packs/save"
)

const noisyScript = `
sandbox.request("shout", function(ctx, req) ctx.emit("shouted", { text = string.rep("x", req.bytes) }) end)
sandbox.request("fail", function(ctx, req) failures[req.line](string.rep("é", 100000)) end)
`

// A loadCounter counts the snapshots that are read, each of which is a whole world.
type loadCounter struct {
	store.Store
	loads atomic.Int32
}

func (s *loadCounter) Snapshot(ctx context.Context, world int64, seq uint64) (store.Snapshot, error) {
	s.loads.Add(1)
	time.Sleep(time.Second) // so that others who want it are waiting by then
	return s.Store.Snapshot(ctx, world, seq)
}

// A noisyWorld is hosted on a fake clock.
type noisyWorld struct {
	*host.World
	t     *testing.T
	host  *host.Host
	store *loadCounter
	pool  *memory.Pool
}

func withNoisyWorld(t *testing.T, test func(*testing.T, *noisyWorld)) {
	library := &history.Library{}
	script := "local failures = {\n" + strings.Repeat("function(text) error(text) end,\n", 100) + "}" + noisyScript
	packs, err := library.Load([]save.Pack{{Name: "noisy", Files: map[string]string{"pack.toml": "settings.pause_when_empty = false", "scripts/main.lua": script}}})
	require.NoError(t, err)
	start, err := engine.NewWorld(packs.Rules, engine.Layout{Width: 8, Height: 8})
	require.NoError(t, err)
	synctest.Test(t, func(t *testing.T) {
		db, err := store.Open(t.Context(), t.TempDir(), store.Options{Create: true})
		require.NoError(t, err)
		defer db.Close()
		w := &noisyWorld{t: t, store: &loadCounter{Store: db}, pool: memory.NewPool(1 << 30)}
		w.start(library)
		defer func() { assert.NoError(t, w.host.Close(t.Context())) }()
		require.NoError(t, w.host.Create(t.Context(), "w", history.State{World: start, Packs: packs}))
		w.open()
		test(t, w)
	})
}

func (w *noisyWorld) start(library *history.Library) {
	var err error
	w.host, err = host.Start(w.t.Context(), host.Options{Store: w.store, Library: library, Log: slog.New(slog.DiscardHandler), Lease: time.Hour, Memory: w.pool})
	require.NoError(w.t, err)
}

func (w *noisyWorld) open() {
	var err error
	w.World, err = w.host.World(w.t.Context(), "w")
	require.NoError(w.t, err)
	w.store.loads.Store(0)
}

func (w *noisyWorld) restart() {
	require.NoError(w.t, w.host.Close(w.t.Context()))
	w.start(w.host.Library)
	w.open()
}

// send submits some requests so many times over as one job, and waits until listeners have been told.
func (w *noisyWorld) send(times int, texts ...string) uint64 {
	job := host.Job{Rules: w.Rules(), Sender: access.Caller{Operator: true}, Tab: host.NewTab(w.Work, nil)}
	defer job.Tab.Release()
	for range times {
		for _, text := range texts {
			request, err := w.Rules().ParseRequest([]byte(text))
			require.NoError(w.t, err)
			job.Inputs = append(job.Inputs, host.Input{Entry: batch.Entry{Request: request, Repeat: 1}, Text: []byte(text)})
		}
	}
	reply, err := w.Submit(w.t.Context(), job)
	require.NoError(w.t, err)
	time.Sleep(10 * time.Millisecond)
	return reply.Seq
}

func (w *noisyWorld) shout(times, bytes int) uint64 {
	return w.send(times, fmt.Sprintf(`{"type": "shout", "bytes": %d}`, bytes))
}

func (w *noisyWorld) listen(from uint64) *host.Listener {
	l, err := w.Listen(w.t.Context(), from)
	require.NoError(w.t, err)
	return l
}

type heard struct {
	from, to uint64
	host.Changes
	events []host.Event
}

// drain returns all the updates that a listener has waiting.
func (w *noisyWorld) drain(l *host.Listener) (all []*heard) {
	for {
		u, found, err := l.Next(w.t.Context())
		require.NoError(w.t, err)
		if !found {
			return all
		}
		shared, err := u.Shared(func(changes host.Changes, events []host.Event) (any, int64) {
			return &heard{u.From, u.After.Seq, changes, events}, 0
		})
		require.NoError(w.t, err)
		all = append(all, shared.(*heard))
		l.Sent()
	}
}

func (w *noisyWorld) resume(from uint64) []*heard {
	l := w.listen(from)
	defer l.Close()
	return w.drain(l)
}

// assertEveryShout is for updates of inputs that each have one event.
func assertEveryShout(t *testing.T, updates []*heard, from, to uint64) {
	t.Helper()
	for _, u := range updates {
		assert.Equal(t, from, u.from)
		for _, event := range u.events {
			from++
			assert.Equal(t, from, event.Seq)
		}
		assert.Equal(t, from, u.to)
	}
	assert.Equal(t, to, from)
}

func TestResumingAfterLongPlayLoadsNothingAndKeepsLittle(t *testing.T) {
	withNoisyWorld(t, func(t *testing.T, w *noisyWorld) {
		joined := w.send(1, `{"type": "join", "actor": "ada", "at": [1, 1]}`)
		before := w.pool.Used()
		var last uint64
		for range 20 {
			last = w.send(1000, `{"type": "move", "actor": "ada", "at": [2, 1]}`, `{"type": "tick"}`, `{"type": "move", "actor": "ada", "at": [1, 1]}`)
			time.Sleep(time.Minute)
		}
		assert.Less(t, w.pool.Used()-before, int64(64<<10))
		for _, from := range []uint64{joined, last - 1500, last - 1} {
			want := &heard{from: from, to: last, Changes: host.Changes{Entities: []host.EntityChange{{ID: "ada", Moved: true}}}}
			assert.Equal(t, []*heard{want}, w.resume(from))
		}
		assert.Zero(t, w.store.loads.Load())
	})
}

func TestListenersWhoAreLevelShareAnUpdate(t *testing.T) {
	withNoisyWorld(t, func(t *testing.T, w *noisyWorld) {
		first, second, slow := w.listen(0), w.listen(0), w.listen(0)
		for range 3 {
			w.shout(1, 10)
			assert.Same(t, w.drain(first)[0], w.drain(second)[0])
		}
		merged := w.drain(slow)
		assert.Len(t, merged, 1)
		assertEveryShout(t, merged, 0, 3)
		w.shout(1, 10)
		assert.Same(t, w.drain(first)[0], w.drain(slow)[0])
	})
}

func TestAStalledListenerKeepsNoOldState(t *testing.T) {
	withNoisyWorld(t, func(t *testing.T, w *noisyWorld) {
		reload := func(n int) weak.Pointer[history.Packs] {
			packs, err := new(history.Library).Load([]save.Pack{{Name: "noisy", Files: map[string]string{"pack.toml": fmt.Sprint("# ", n)}}})
			require.NoError(t, err)
			_, err = w.Reload(packs)
			require.NoError(t, err)
			time.Sleep(time.Second)
			return weak.Make(packs)
		}
		stalled := w.listen(0)
		old := reload(1)
		_, found, err := stalled.Next(t.Context())
		require.NoError(t, err)
		require.True(t, found)
		reload(2)
		reload(3)
		runtime.GC()
		assert.Nil(t, old.Value())
		stalled.Sent()
		assert.Equal(t, host.Changes{Reloaded: true, Stale: true}, w.drain(stalled)[0].Changes)
	})
}

func TestTheJournalIsBoundedPaidForAndShrinksWithAge(t *testing.T) {
	withNoisyWorld(t, func(t *testing.T, w *noisyWorld) {
		before := w.pool.Used()
		kept := func() float64 { return float64(w.pool.Used()-before) / (1 << 20) }
		stalled := w.listen(0)
		var last uint64
		for range 10 {
			last = w.shout(40, 100<<10)
		}
		assert.InDelta(t, 16, kept(), 0.2)
		time.Sleep(time.Minute)
		assert.InDelta(t, 4, kept(), 0.2)
		assertEveryShout(t, w.resume(last-30), last-30, last)
		assert.Zero(t, w.store.loads.Load())
		time.Sleep(5 * time.Minute)
		assert.InDelta(t, 0, kept(), 0.1)

		pieces := w.drain(stalled)
		assertEveryShout(t, pieces, 0, last)
		for _, piece := range pieces {
			assert.LessOrEqual(t, len(piece.events), 11, "a piece has about 1 MiB")
		}
		w.shout(40, 100<<10)
		stalled.Close()
		require.NoError(t, w.Delete(t.Context()))
		synctest.Wait()
		assert.Zero(t, w.pool.Used())
	})
}

func TestEventsThatTheJournalCannotKeepComeFromTheLog(t *testing.T) {
	withNoisyWorld(t, func(t *testing.T, w *noisyWorld) {
		l := w.listen(0)
		last := w.shout(200, 100<<10)
		assertEveryShout(t, w.drain(l), 0, last)

		others := w.pool.NewAccount().NewHold()
		for size := w.pool.Limit(); others.Resize(size) != nil; {
			size -= 1 << 20
		}
		greedy := w.Work.NewHold()
		for size := w.pool.Limit() - w.pool.Used(); greedy.Resize(size) != nil; {
			size -= 1 << 10
		}
		full, from := w.pool.Used(), last
		for range 100 {
			last = w.shout(1, 8<<10)
		}
		assert.Less(t, w.pool.Used()-full, int64(64<<10))
		others.Release()
		greedy.Release()
		assertEveryShout(t, w.drain(l), from, last)
	})
}

func TestThoseWhoResumeTogetherAfterARestartLoadTheWorldOnce(t *testing.T) {
	withNoisyWorld(t, func(t *testing.T, w *noisyWorld) {
		last := w.shout(50, 10)
		w.restart()
		assert.Empty(t, w.resume(last))
		var resumers sync.WaitGroup
		for from := range uint64(8) {
			resumers.Go(func() { assertEveryShout(t, w.resume(from), from, last) })
			synctest.Wait()
		}
		resumers.Wait()
		assert.EqualValues(t, 1, w.store.loads.Load())
	})
}

func TestFailuresAreKeptWithinABoundInBytes(t *testing.T) {
	withNoisyWorld(t, func(t *testing.T, w *noisyWorld) {
		for line := range 100 {
			w.send(1, fmt.Sprintf(`{"type": "fail", "line": %d}`, line+1))
		}
		failures := w.Scripts().Failures
		require.NotEmpty(t, failures)
		assert.Equal(t, 101, failures[len(failures)-1].Line)
		assert.Less(t, len(fmt.Sprint(failures)), 64<<10)
	})
}
