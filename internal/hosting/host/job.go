package host

import (
	"context"
	"time"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/batch"
	"github.com/sandboxctl/sandboxctl/internal/hosting/history"
	"github.com/sandboxctl/sandboxctl/internal/hosting/memory"
	"github.com/sandboxctl/sandboxctl/internal/hosting/search"
	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
)

// An Input is one request of a job.
type Input struct {
	batch.Entry
	Text []byte // the request as the log is to have it: JSON on one line
	Key  string // stands for its sender and its request_id, if it has one
}

// A Job is requests that run with no other between them, and are committed together.
type Job struct {
	Rules  *engine.GameRules // that the requests were read under
	From   history.Sender    // as the log is to have it
	Inputs []Input
	// Patience, unless it is 0, is how long the job may have run when another of its requests starts.
	Patience time.Duration
	// Cost, if it is given, is the requests that a player's allowance must pay for when the job is next in line.
	Cost   engine.Optional[int]
	Sender Sender
	Tab    *Tab // holds the results, until the caller releases it
}

// A Sender says what the one who sent a job may do and see.
type Sender interface {
	// CheckSelf gives up the job, if the sender may not act in a world.
	CheckSelf(world engine.WorldState) error
	// CheckID rejects a request, if the sender may not give a mob or a chest that ID.
	CheckID(id string) error
	// Result returns a result as the sender may see it. It gets the world after the request and its follow-ups.
	Result(world engine.WorldState, result engine.Result) engine.Result
}

// Rules returns the rules to read a job under.
func (w *World) Rules() *engine.GameRules { return w.feed.Latest().Packs.Rules }

// Submit runs a job, and returns once it is durable. If the context ends while it runs, none of it is applied.
// Under a context from [Allowance.Paying], that player pays for its time and its receipts, and has one job at a
// time in line for the world's turn. The error may then be an [*Overdrawn].
func (w *World) Submit(ctx context.Context, job Job) (reply Reply, err error) {
	payer := payerOf(ctx)
	leave, err := payer.lineUp(ctx, job.Cost)
	if err != nil {
		return reply, err
	}
	defer leave()
	p := &progress{Job: &job}
	defer func() { p.settle(payer, err) }()
	release, err := w.claim(ctx, p)
	if err != nil {
		return reply, err
	}
	defer release()
	wrote := false
	c, err := w.take(func(d *delta) (err error) {
		if job.Rules != d.end.Packs.Rules {
			return ErrReloaded
		}
		if job.From.By != "" && w.starved.Load() {
			return errStarved
		}
		p.started = time.Now()
		defer func() { payer.OweTime(time.Since(p.started)) }() // a script that finds no memory ends in a panic
		reply, err = w.run(ctx, d, p)
		wrote = len(d.steps) > 0
		return err
	})
	leave()
	if c != nil { // the wait outlives the caller, so that a retry cannot overtake the receipt
		if failure := c.wait(context.Background()); failure != nil {
			return Reply{}, failure
		}
	}
	if err == nil && !wrote {
		err = w.stillOwned() // the commit that it waited for may have passed the fence long before it came
	}
	return reply, err
}

// A delta is what one turn adds to the world.
type delta struct {
	end      history.State
	steps    []step
	journal  journal
	receipts []store.Receipt
	trail    search.Trail  // the world's, with the turn's inputs
	trails   []store.Trail // that have been cut from it
	marked   int64         // the bytes of the states that are to be snapshots
	quiet    bool          // nobody is waiting to hear of it
}

// A step is one entry of the log, with the state after it if that is to be a snapshot.
type step struct {
	history.Entry
	tick     bool
	snapshot *history.State
}

// take gives work the next turn, and returns the commit that makes its outcome durable, or all before it
// if it fails. The draft is replaced only at the end, so that even a panic leaves it whole.
func (w *World) take(work func(*delta) error) (*commit, error) {
	w.turn.Lock()
	defer w.turn.Unlock()
	if w.closing.Load() {
		return nil, ErrClosed
	}
	d := delta{end: w.draft, trail: w.trail}
	if err := w.attempt(work, &d); err != nil {
		_ = w.fit(w.draft.World.Bytes()) // that is no more than it holds
		return w.flush(), err
	}
	if d.end.Packs != w.draft.Packs {
		d.end = w.scripts.restart(d.end, true)
	}
	w.draft = d.end
	w.trail = d.trail
	w.wind()
	return w.add(&d), nil
}

// attempt fails if the server lacks the memory for the work's scripts, or for the state that it ends in.
func (w *World) attempt(work func(*delta) error, d *delta) (err error) {
	defer memory.Catch(&err)
	if err := work(d); err != nil {
		return err
	}
	return w.fit(d.end.World.Bytes())
}

// apply runs a request once. It gets a seq, rejected or not, unless it only reads or meets a pause; with a
// key even those do, so that the receipt has an entry to go with. If allow is given and refuses the outcome, nothing happens.
func (w *World) apply(d *delta, input Input, from history.Sender, allow func(engine.WorldState, []engine.Result) bool) (results []engine.Result) {
	started := time.Now()
	before := d.end
	d.end.World = before.World.SubmitNow(engine.Origin{Line: input.Line}, input.Request, func(result engine.Result) { results = append(results, result) })
	if allow != nil && !allow(d.end.World, results) {
		d.end = before
		return nil
	}
	_, reads := input.Request.(engine.Inspect)
	if input.Key == "" && (reads || results[0].Code() == engine.Paused) && d.end.World.Same(before.World) {
		return results
	}
	w.record(d, before, history.Entry{Sender: from, Request: input.Text}, results, started)
	for i := range results {
		w.noteFailures(d.end, &results[i])
	}
	return results
}

// record gives an input that has just been applied its seq and its time, and notes it in the log, the journal and the trail.
func (w *World) record(d *delta, before history.State, entry history.Entry, results []engine.Result, started time.Time) {
	d.end.Seq++
	w.unixMS = max(w.unixMS, started.UnixMilli()) // a search takes the times to be in order
	entry.Seq, entry.Repeat, entry.UnixMS = d.end.Seq, 1, w.unixMS
	s := step{Entry: entry}
	if len(results) > 0 {
		_, s.tick = results[0].Request.(engine.Tick)
	}
	steps := len(d.steps)
	d.steps = appendStep(d.steps, s)
	if len(d.steps) > steps && !s.tick {
		w.cadence.bytes += len(s.Request) + len(s.Packs)
	}
	w.markSnapshot(d, time.Since(started))

	found := d.end.World.ChangesSince(before.World)
	d.journal.note(before, d.end, &found, results)
	d.trail.Note(&history.Step{Entry: entry, Before: before.World, After: d.end.World, Results: results}, &found)
	if d.trail.IsFull() || d.steps[len(d.steps)-1].snapshot != nil {
		d.trails = d.trail.Cut(d.trails)
	}
}

// appendStep folds a step into the last one if they are alike.
func appendStep(steps []step, s step) []step {
	if n := len(steps) - 1; n >= 0 && steps[n].snapshot == nil && isAlike(&steps[n].Entry, &s.Entry) {
		steps[n].Repeat, steps[n].LastUnixMS, steps[n].snapshot = steps[n].Repeat+s.Repeat, s.LastTime(), s.snapshot
		return steps
	}
	return append(steps, s)
}

// Reload swaps the world's packs between two requests. If the world cannot move to them, the error is a
// diag.Problems, and the old ones keep running. Packs that it has already change nothing.
func (w *World) Reload(packs *history.Packs) (state history.State, err error) {
	w.host.reloading.Lock()
	defer w.host.reloading.Unlock()
	c, err := w.take(func(d *delta) (err error) {
		started := time.Now()
		if packs.Digest != d.end.Packs.Digest {
			before := d.end
			d.end, err = w.host.Library.Under(d.end, packs)
			if err != nil {
				return err
			}
			w.cadence.force = true
			w.record(d, before, history.Entry{Sender: history.Sender{Operator: true}, Packs: packs.JSON}, nil, started)
		}
		state = d.end
		return nil
	})
	if err == nil {
		err = c.wait(context.Background())
	}
	return state, err
}
