package host

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"time"

	"github.com/sandboxctl/sandboxctl/internal/hosting/history"
	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
)

// A commit is the turns that go to the store in one transaction.
type commit struct {
	end      history.State
	steps    []step
	journal  paidJournal
	receipts []store.Receipt
	trails   []store.Trail
	quiet    bool // nobody is waiting to hear of it

	done chan struct{}
	err  error
}

// wait returns once the commit is durable and published. A nil commit is so already.
func (c *commit) wait(ctx context.Context) error {
	if c == nil {
		return nil
	}
	select {
	case <-c.done:
		return c.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

type committer struct {
	mu      sync.Mutex
	open    *commit // takes the next turns
	writing *commit
	running bool

	// Only the goroutine that writes uses these.
	head    uint64
	tickRun tickRun
}

// add puts a turn in the open commit. For one that wrote nothing, it returns the commit of all before it.
func (w *World) add(d *delta) *commit {
	if len(d.steps) == 0 {
		return w.flush()
	}
	m := &w.committer
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.open == nil {
		m.open = &commit{journal: paidJournal{hold: w.Work.NewHold()}, quiet: true, done: make(chan struct{})}
	}
	c := m.open
	for _, s := range d.steps {
		c.steps = appendStep(c.steps, s)
	}
	c.end = d.end
	c.journal.extend(&d.journal)
	c.journal.compactIfDue()
	c.journal.pay(quietJournal)
	c.receipts = append(c.receipts, d.receipts...)
	c.trails = append(c.trails, d.trails...)
	if !d.quiet {
		w.start()
	}
	return c
}

// flush has everything so far written, and returns the last commit, or nil if all are done.
func (w *World) flush() *commit {
	m := &w.committer
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.open == nil {
		return m.writing
	}
	w.start()
	return m.open
}

// hurry has quiet ticks written, and returns their commit, or nil if none is held back.
func (w *World) hurry() *commit {
	m := &w.committer
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.open == nil || !m.open.quiet {
		return nil
	}
	w.start()
	return m.open
}

// start needs the committer's lock.
func (w *World) start() {
	m := &w.committer
	m.open.quiet = false
	if !m.running {
		m.running = true
		go w.writeAll()
	}
}

func (w *World) writeAll() {
	for c := w.nextCommit(); c != nil; c = w.nextCommit() {
		c.err = unavailable(w.write(c))
		if c.err == nil {
			w.feed.publish(c.end, &c.journal)
			w.putTrails(c.trails)
			w.snapshotLater(c.steps)
		}
		c.journal.release()
		close(c.done)
	}
}

func (w *World) nextCommit() *commit {
	// Callers who are ready to run get to join this commit, which on a busy server makes for fewer and larger ones.
	runtime.Gosched()
	m := &w.committer
	m.mu.Lock()
	defer m.mu.Unlock()
	m.writing = nil
	if m.open != nil && !m.open.quiet {
		m.writing, m.open = m.open, nil
	}
	m.running = m.writing != nil
	return m.writing
}

// write appends a commit. After a failure nobody knows what the store holds, so the world closes, and is
// read from the store again when it is next asked for.
func (w *World) write(c *commit) error {
	if w.ctx.Err() != nil {
		return context.Cause(w.ctx)
	}
	m := &w.committer
	started := time.Now()
	batches, size := m.batches(c)
	ctx, cancel := context.WithTimeout(context.Background(), storeTimeout+time.Duration(size)*time.Microsecond)
	defer cancel()
	err := w.host.Store.Append(ctx, w.lease, m.head, batches, c.receipts)
	if w.host.Committed != nil {
		w.host.Committed(int(c.end.Seq-m.head), time.Since(started), err)
	}
	w.host.failing.Store(err != nil && !errors.Is(err, store.ErrFenced))
	if err != nil {
		w.log.Error("cannot commit; nothing was acknowledged", "error", err)
		w.fail(err)
		return err
	}
	m.head = c.end.Seq
	return nil
}

// batches cuts a commit at its snapshots, so that a replay from one reads no more than it runs.
func (m *committer) batches(c *commit) (batches []store.Batch, size int) {
	from := 0
	for i, s := range c.steps {
		end := s.snapshot
		if i == len(c.steps)-1 {
			end = &c.end
		}
		if end == nil {
			continue
		}
		steps := c.steps[from : i+1]
		from = i + 1
		switch {
		case len(steps) > 1 || !s.tick:
			m.tickRun = tickRun{}
		case len(batches) == 0 && m.tickRun.extend(s.Entry):
			steps = []step{{Entry: m.tickRun.entry}}
		default:
			m.tickRun = newTickRun(s.Entry)
		}
		batch := store.Batch{First: steps[0].Seq, Last: end.Seq, Revision: end.World.Revision(), Hash: end.World.Hash()}
		batch.Data = appendLines(nil, steps)
		batches = append(batches, batch)
		size += len(batch.Data)
	}
	for _, receipt := range c.receipts {
		size += 100 + len(receipt.Results)
	}
	return batches, size
}

// appendLines leaves out each time that is the same as the one before it.
func appendLines(b []byte, steps []step) []byte {
	var unixMS int64
	for i := range steps {
		entry := steps[i].Entry
		if entry.LastTime() == unixMS {
			entry.UnixMS, entry.LastUnixMS = 0, 0
		}
		unixMS = steps[i].LastTime()
		b = entry.AppendLine(b)
	}
	return b
}
