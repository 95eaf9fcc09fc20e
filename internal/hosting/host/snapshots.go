package host

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sandboxctl/sandboxctl/internal/hosting/history"
	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
)

// A cadence counts what a replay from the last snapshot would have to do.
type cadence struct {
	inputs uint64
	bytes  int           // of the log
	slow   time.Duration // spent on inputs beyond what a usual one takes
	force  bool
}

type snapshotCost struct {
	history.Size
	took time.Duration
}

// isDue counts an input, and reports whether to take a snapshot after it. Each threshold grows with the
// cost of a snapshot, so that they take a bounded share of the time and the disk however large the world is.
func (c *cadence) isDue(took time.Duration, last *snapshotCost, keep store.Retention) bool {
	const (
		minBytes      = 128 << 10
		minInputs     = 8000
		inputsPerByte = 4 // so idle ticks cost a quarter of a byte each
		usualInput    = 500 * time.Microsecond
		minSlow       = 250 * time.Millisecond
		minKept       = 100
	)
	c.inputs++
	c.slow += max(took-usualInput, 0)
	due := c.force || c.bytes >= max(minBytes, last.Plain) || c.inputs >= uint64(max(minInputs, inputsPerByte*last.Stored)) ||
		c.slow >= max(minSlow, 10*last.took) || (keep.Inputs > 0 && c.inputs >= max(keep.Inputs, minKept))
	if due {
		*c = cadence{}
	}
	return due
}

// maxBacklog bounds the states that wait to be written. Skipping one only makes some replays longer.
const maxBacklog = 256

// snapshots are written beside the commits, since a state never changes.
type snapshots struct {
	mu      sync.Mutex
	backlog []history.State // the first is being written
	writing sync.WaitGroup
	last    atomic.Pointer[snapshotCost]

	// Of the last one. Only whoever is writing uses these.
	seq     uint64
	packs   string
	trimmed time.Time
}

// snapshotLater takes steps that have been committed.
func (w *World) snapshotLater(steps []step) {
	s := &w.snapshots
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, step := range steps {
		if step.snapshot == nil {
			continue
		}
		s.backlog = append(s.backlog[:min(len(s.backlog), maxBacklog-1)], *step.snapshot)
		if len(s.backlog) == 1 {
			s.writing.Go(w.writeSnapshots)
		}
	}
}

func (w *World) writeSnapshots() {
	s := &w.snapshots
	s.mu.Lock()
	defer s.mu.Unlock()
	for len(s.backlog) > 0 {
		state := s.backlog[0]
		s.mu.Unlock()
		if err := w.putSnapshot(w.ctx, state); err != nil && w.ctx.Err() == nil {
			w.log.Warn("cannot write a snapshot", "seq", state.Seq, "error", err)
		}
		s.mu.Lock()
		s.backlog = s.backlog[1:]
	}
	s.backlog = nil
}

func (w *World) putSnapshot(ctx context.Context, state history.State) error {
	s := &w.snapshots
	started := time.Now()
	keep := w.host.Keep
	snapshot, size, err := state.Snapshot(state.Packs.Digest != s.packs)
	if err != nil {
		return err
	}
	s.last.Store(&snapshotCost{size, time.Since(started)})
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	if err := w.host.Store.PutSnapshot(ctx, w.lease, snapshot); err != nil {
		return err
	}
	s.seq, s.packs = state.Seq, state.Packs.Digest
	if keep.Inputs == 0 && keep.Age == 0 && time.Since(s.trimmed) < time.Minute {
		return nil
	}
	s.trimmed = time.Now()
	return w.host.Store.Trim(ctx, w.lease, keep)
}
