package host

import (
	"context"
	"slices"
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
func (c *cadence) isDue(took time.Duration, worldBytes int64, last *snapshotCost, keep store.Retention) bool {
	const (
		minBytes      = 128 << 10
		minInputs     = 8000
		inputsPerByte = 4 // so idle ticks cost a quarter of a byte each
		usualInput    = 500 * time.Microsecond
		minSlow       = 250 * time.Millisecond
		minKept       = 100
		bytesPerKept  = 4 << 10
	)
	c.inputs++
	c.slow += max(took-usualInput, 0)
	return c.force || c.bytes >= max(minBytes, last.Plain) || c.inputs >= uint64(max(minInputs, inputsPerByte*last.Stored)) ||
		c.slow >= max(minSlow, 10*last.took) || (keep.Inputs > 0 && c.inputs >= max(keep.Inputs, minKept, uint64(worldBytes/bytesPerKept)))
}

// A state that waits to be written may be all that keeps its memory alive. So one turn, and the backlog, each
// hold only so many, and so many bytes besides their first. Skipping one only makes some replays longer.
const (
	maxBacklog      = 256
	maxBacklogBytes = 32 << 20
)

// markSnapshot counts a turn's last input, and has the state after it written if that is due.
func (w *World) markSnapshot(d *delta, took time.Duration) {
	bytes := d.end.World.Bytes()
	if !w.cadence.isDue(took, bytes, w.snapshots.last.Load(), w.host.Keep) || (d.marked > 0 && d.marked+bytes > maxBacklogBytes) {
		return
	}
	w.cadence = cadence{}
	d.marked += bytes + 1
	d.steps[len(d.steps)-1].snapshot = new(d.end)
}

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
	failure error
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
		for len(s.backlog) > 1 && !s.hasRoomFor(step.snapshot) {
			s.backlog = slices.Delete(s.backlog, len(s.backlog)-1, len(s.backlog))
		}
		s.backlog = append(s.backlog, *step.snapshot)
		if len(s.backlog) == 1 {
			s.writing.Go(w.writeSnapshots)
		}
	}
}

func (s *snapshots) hasRoomFor(state *history.State) bool {
	bytes := state.World.Bytes()
	for _, waiting := range s.backlog[1:] {
		bytes += waiting.World.Bytes()
	}
	return len(s.backlog) < maxBacklog && bytes <= maxBacklogBytes
}

func (w *World) writeSnapshots() {
	s := &w.snapshots
	s.mu.Lock()
	defer s.mu.Unlock()
	for len(s.backlog) > 0 {
		state := s.backlog[0]
		s.mu.Unlock()
		w.snapshotNow(w.ctx, state)
		s.mu.Lock()
		s.backlog = slices.Delete(s.backlog, 0, 1)
	}
	s.backlog = nil
}

// snapshotNow only warns of a failure, since the log has all that a snapshot does.
func (w *World) snapshotNow(ctx context.Context, state history.State) {
	err := w.putSnapshot(ctx, state)
	w.snapshots.failure = err
	if err != nil && w.ctx.Err() == nil {
		w.log.Warn("cannot write a snapshot", "seq", state.Seq, "error", err)
	}
}

func (w *World) putSnapshot(ctx context.Context, state history.State) error {
	s := &w.snapshots
	started := time.Now()
	keep := w.host.Keep
	archive, release := w.PaidArchive()
	defer release()
	snapshot, size, err := archive.SnapshotOf(state, state.Packs.Digest != s.packs)
	if err != nil {
		return err
	}
	s.last.Store(&snapshotCost{size, time.Since(started)})
	ctx, cancel := context.WithTimeout(ctx, time.Minute+time.Duration(size.Stored)*2*time.Microsecond)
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
