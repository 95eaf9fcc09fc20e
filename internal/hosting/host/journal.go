package host

import (
	"math"
	"slices"
	"sort"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/hosting/history"
	"github.com/sandboxctl/sandboxctl/internal/hosting/memory"
)

// maxJournal is the most bytes in a journal. What it drops to stay within them is still in the log.
const maxJournal = 16 << 20

// An Event is one of the engine's, with the seq of the input that caused it.
type Event struct {
	Seq uint64
	engine.Event
}

func (e *Event) bytes() int64 { return engine.Result{Events: []engine.Event{e.Event}}.Bytes() }

// A journal says what some inputs in a row did: their events, and what they changed, though not into what. With the
// state after the last input, that makes an update from any seq within it. Only a thing's last change matters for
// that, so a mob that walks for an hour takes no more room than one step, and a plain tick takes none.
type journal struct {
	dropped uint64  // the last seq of which something is missing
	marks   []mark  // in order of seq
	events  []Event // likewise
	bytes   int64

	distinct int // how many marks the last compaction left
}

// note adds what one input did.
func (j *journal) note(before, after history.State, found *engine.Changes, results []engine.Result) {
	j.noteChanges(before, after, found)
	for i := range results {
		j.noteEvents(after.Seq, results[i].Events)
	}
	j.compactIfDue()
	j.shrink(maxJournal)
}

func (j *journal) noteChanges(before, after history.State, found *engine.Changes) {
	known := len(j.marks)
	j.marks = appendMarks(j.marks, before, after, found)
	for _, m := range j.marks[known:] {
		j.bytes += m.bytes()
	}
}

func (j *journal) noteEvents(seq uint64, events []engine.Event) {
	for i := range events {
		event := Event{seq, events[i]}
		j.events = append(j.events, event)
		j.bytes += event.bytes()
	}
}

// isEmpty reports whether the inputs changed nothing but the time.
func (j *journal) isEmpty() bool { return j.bytes == 0 && j.dropped == 0 }

// extend adds the journal of the inputs that came next.
func (j *journal) extend(next *journal) {
	if next.dropped > 0 {
		*j = journal{dropped: next.dropped}
	}
	j.marks = append(j.marks, next.marks...)
	j.events = append(j.events, next.events...)
	j.bytes += next.bytes
}

// marksIn returns the marks after one seq and up to another. They are good until the journal changes.
func (j *journal) marksIn(from, to uint64) []mark {
	past := func(seq uint64) int {
		return sort.Search(len(j.marks), func(i int) bool { return j.marks[i].seq > seq })
	}
	return j.marks[past(from):past(to)]
}

// eventsIn is marksIn for events.
func (j *journal) eventsIn(from, to uint64) []Event {
	past := func(seq uint64) int {
		return sort.Search(len(j.events), func(i int) bool { return j.events[i].Seq > seq })
	}
	return j.events[past(from):past(to)]
}

// compactIfDue compacts the marks whenever they have doubled, which costs a constant for each.
func (j *journal) compactIfDue() {
	const few = 256
	if len(j.marks) > 2*j.distinct+few {
		j.compact()
	}
}

// compact keeps the last mark of each change. Whoever has missed more than maxChanges is not told which, so one
// mark stands for all before those.
func (j *journal) compact() {
	seen := make(map[change]bool, j.distinct)
	kept := make([]mark, 0, j.distinct)
	for _, m := range slices.Backward(j.marks) {
		j.bytes -= m.bytes()
		if len(kept) >= maxChanges && m.kind != reloaded {
			m.change = change{kind: tooMuch}
		}
		if !seen[m.change] {
			seen[m.change] = true
			kept = append(kept, m)
			j.bytes += m.bytes()
		}
	}
	slices.Reverse(kept)
	j.marks = kept
	j.distinct = len(kept)
}

// shrink drops the oldest inputs until the journal has no more than so many bytes.
func (j *journal) shrink(limit int64) { j.shrinkUpTo(math.MaxUint64, limit) }

// shrinkUpTo is shrink, but drops no input after a seq.
func (j *journal) shrinkUpTo(last uint64, limit int64) {
	var marks, events int
	for j.bytes > limit {
		oldest := uint64(math.MaxUint64)
		if marks < len(j.marks) {
			oldest = j.marks[marks].seq
		}
		if events < len(j.events) {
			oldest = min(oldest, j.events[events].Seq)
		}
		if oldest > last {
			break
		}
		for ; marks < len(j.marks) && j.marks[marks].seq == oldest; marks++ {
			j.bytes -= j.marks[marks].bytes()
		}
		for ; events < len(j.events) && j.events[events].Seq == oldest; events++ {
			j.bytes -= j.events[events].bytes()
		}
		j.dropped = oldest
	}
	j.marks = dropFirst(j.marks, marks)
	j.events = dropFirst(j.events, events)
	j.distinct = min(j.distinct, len(j.marks))
}

// dropFirst lets go of what the first items point to, and of the array too if they are most of it.
func dropFirst[T any](items []T, n int) []T {
	if n > len(items)/2 {
		return append([]T(nil), items[n:]...)
	}
	clear(items[:n])
	return items[n:]
}

// A paidJournal counts against the server's memory.
type paidJournal struct {
	journal
	hold *memory.Hold
	paid int64
}

// pay brings the hold to the journal's size, less some bytes that are free. If the server cannot spare more, the
// journal makes do with what it has.
func (j *paidJournal) pay(free int64) {
	j.shrink(maxJournal)
	due := max(j.bytes-free, 0)
	if due == j.paid {
		return
	}
	if j.hold.Resize(due) != nil {
		j.shrink(j.paid + free)
		return
	}
	j.paid = due
}

func (j *paidJournal) release() {
	if j.paid > 0 {
		j.hold.Release()
		j.paid = 0
	}
}
