package history_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/hosting/history"
	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
	"github.com/sandboxctl/sandboxctl/internal/packs/save"
)

const add = `{"type":"add"}`

// adding is a script whose request adds a step to the pack's total.
func adding(step int) string {
	return fmt.Sprintf(`sandbox.request("add", function(ctx)
		ctx.data.total = (ctx.data.total or 0) + %d
		return ctx.data.total
	end)
	`, step)
}

// upgrade is a script for version 2, which adds 10 at a time and multiplies an older total by 100.
var upgrade = adding(10) + `sandbox.migrate("2", function(ctx) ctx.data.total = ctx.data.total * 100 end)`

func source(version, script string) []save.Pack {
	return []save.Pack{{Name: "counter", Files: map[string]string{
		"pack.toml":        fmt.Sprintf("version = %q\nsettings.pause_when_empty = false", version),
		"scripts/main.lua": script,
	}}}
}

func loadPacks(t *testing.T, version, script string) *history.Packs {
	t.Helper()
	packs, err := new(history.Library).Load(source(version, script))
	require.NoError(t, err)
	return packs
}

func total(s history.State) engine.Value { return s.World.Data("counter").Field("total") }

// A recording plays a world on the engine itself, and stores it as a server would.
type recording struct {
	history.Archive // its library starts empty, so it reads the stored packs

	t      *testing.T
	lease  store.Lease
	states []history.State // by seq
}

func record(t *testing.T) *recording {
	t.Helper()
	packs := loadPacks(t, "1", adding(1))
	world, err := engine.NewWorld(packs.Rules, engine.Layout{Width: 2, Height: 2})
	require.NoError(t, err)
	start := history.State{World: world, Packs: packs}
	first, _, err := start.Snapshot(true)
	require.NoError(t, err)

	db, err := store.Open(t.Context(), t.TempDir(), store.Options{Create: true})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	require.NoError(t, db.Join(t.Context(), store.Server{ID: "server"}, time.Hour))
	require.NoError(t, db.Create(t.Context(), "main", first))
	lease, err := db.Acquire(t.Context(), "main", "server")
	require.NoError(t, err)
	archive := history.Archive{Store: db, World: lease.World, Library: new(history.Library)}
	return &recording{Archive: archive, t: t, lease: lease, states: []history.State{start}}
}

// recordSample has 3 adds and 2 ticks, an upgrade at seq 6, and 2 more adds.
func recordSample(t *testing.T) *recording {
	r := record(t)
	r.commit(r.play("ada", add, 1), r.play("bob", add, 2))
	r.commit(r.play("", history.ClockTick, 2))
	r.commit(r.reload(loadPacks(t, "2", upgrade)))
	r.commit(r.play("ada", add, 2))
	return r
}

func (r *recording) head() history.State { return r.states[len(r.states)-1] }

// play runs a request some times, and returns the entry to commit.
func (r *recording) play(by, text string, times uint64) history.Entry {
	entry := history.Entry{Seq: r.head().Seq + 1, Repeat: times, Sender: history.Sender{By: by}, Request: []byte(text)}
	request, err := r.head().World.Rules().ParseRequest(entry.Request)
	require.NoError(r.t, err)
	for range times {
		next := r.head()
		next.Seq++
		next.World = next.World.Submit(engine.Origin{}, request, func(engine.Result) {})
		r.states = append(r.states, next)
	}
	return entry
}

// reload moves the world to other packs, and returns the entry to commit.
func (r *recording) reload(packs *history.Packs) history.Entry {
	next, err := r.Library.Under(r.head(), packs)
	require.NoError(r.t, err)
	next.Seq++
	r.states = append(r.states, next)
	return history.Entry{Seq: next.Seq, Packs: packs.JSON}
}

// batch returns entries that lead up to the head, as they are stored.
func (r *recording) batch(entries ...history.Entry) store.Batch {
	batch := store.Batch{First: entries[0].Seq, Last: r.head().Seq, Revision: r.head().World.Revision(), Hash: r.head().World.Hash()}
	for _, entry := range entries {
		batch.Data = entry.AppendLine(batch.Data)
	}
	return batch
}

func (r *recording) put(batch store.Batch) {
	require.NoError(r.t, r.Store.Append(r.t.Context(), r.lease, batch.First-1, []store.Batch{batch}, nil))
}

func (r *recording) commit(entries ...history.Entry) { r.put(r.batch(entries...)) }

// snapshot returns the state at a seq as it is stored.
func (r *recording) snapshot(seq uint64) store.Snapshot {
	snapshot, _, err := r.states[seq].Snapshot(true)
	require.NoError(r.t, err)
	return snapshot
}

func (r *recording) putSnapshot(snapshot store.Snapshot) {
	require.NoError(r.t, r.Store.PutSnapshot(r.t.Context(), r.lease, snapshot))
}

// entries reads up to the first error.
func (r *recording) entries(after, last uint64) (entries []history.Entry, err error) {
	for entry, err := range r.Entries(r.t.Context(), after, last) {
		if err != nil {
			return entries, err
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

// runAgain replays the whole log.
func (r *recording) runAgain(other *history.Packs) (history.Rerun, error) {
	return r.Library.RunAgain(r.states[0], r.Entries(r.t.Context(), 0, r.head().Seq), history.Variation{Packs: other})
}
