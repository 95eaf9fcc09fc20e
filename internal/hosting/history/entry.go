// Package history is the format of a world's log and snapshots, and the replay that turns them back
// into any of its states.
package history

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
	"github.com/sandboxctl/sandboxctl/internal/text/rawjson"
)

// ErrDropped means that history which was asked for is no longer kept.
var ErrDropped = errors.New("that part of the history is no longer kept")

// ErrDamaged is in every error for a log or a snapshot that is not as it was written.
var ErrDamaged = errors.New("damaged")

// ClockTick is the request that a server's clock logs.
const ClockTick = `{"type":"tick"}`

// MaxTimeError is how many milliseconds the time of a tick may be off, in a row of them that is stored as one entry.
const MaxTimeError = 2000

// A Sender is who sent an input. The zero Sender is the server's clock.
type Sender struct {
	By       string `json:"by,omitzero"`       // a player
	Operator bool   `json:"operator,omitzero"` // perhaps acting as that player
}

// An Entry is one input: a request, or a change of packs. A stored batch is entries as JSON Lines.
type Entry struct {
	Seq    uint64 `json:"seq"`
	Repeat uint64 `json:"repeat,omitzero"` // in a stored batch: it stands for so many in a row
	Sender
	Request jsontext.Value `json:"request,omitzero"`
	Packs   jsontext.Value `json:"packs,omitzero"`

	// The clock time, which is no part of the state. A stored entry without one has that of the entry before it in
	// its batch. Servers up to schema 2 wrote none.
	UnixMS     int64 `json:"unix_ms,omitzero"`
	LastUnixMS int64 `json:"last_unix_ms,omitzero"` // of the last in a row; those between are evenly spaced

	// From the batch, on reading. Only its last entry has the hash.
	Revision int    `json:"revision,omitzero"`
	Hash     string `json:"hash,omitzero"`
}

// LastSeq returns the seq of the last input that the entry stands for.
func (e *Entry) LastSeq() uint64 { return e.Seq + max(e.Repeat, 1) - 1 }

// LastTime returns the time of that input.
func (e *Entry) LastTime() int64 { return max(e.UnixMS, e.LastUnixMS) }

// Time returns the entry's clock time, or the zero Time.
func (e *Entry) Time() time.Time { return TimeOf(e.UnixMS) }

// TimeOf is [Entry.Time] for a UnixMS.
func TimeOf(unixMS int64) time.Time {
	if unixMS == 0 {
		return time.Time{}
	}
	return time.UnixMilli(unixMS).UTC()
}

// canOnlyBeOperators reports whether the sender goes without saying, as it did in logs before they marked the operator.
func (e *Entry) canOnlyBeOperators() bool { return e.By == "" && string(e.Request) != ClockTick }

// AppendLine appends the entry as a line of JSON. Its request must hold no newline.
func (e *Entry) AppendLine(b []byte) []byte {
	b = strconv.AppendUint(append(b, `{"seq":`...), e.Seq, 10)
	if e.Repeat > 1 {
		b = strconv.AppendUint(append(b, `,"repeat":`...), e.Repeat, 10)
	}
	if e.By != "" {
		b = rawjson.AppendString(append(b, `,"by":`...), e.By)
	}
	if e.Operator && !e.canOnlyBeOperators() {
		b = append(b, `,"operator":true`...)
	}
	if e.UnixMS != 0 {
		b = strconv.AppendInt(append(b, `,"unix_ms":`...), e.UnixMS, 10)
	}
	if e.LastUnixMS > e.UnixMS {
		b = strconv.AppendInt(append(b, `,"last_unix_ms":`...), e.LastUnixMS, 10)
	}
	if e.Packs != nil {
		b = append(append(b, `,"packs":`...), e.Packs...)
	} else {
		b = append(append(b, `,"request":`...), e.Request...)
	}
	if e.Revision != 0 {
		b = strconv.AppendInt(append(b, `,"revision":`...), int64(e.Revision), 10)
	}
	if e.Hash != "" {
		b = fmt.Appendf(b, `,"hash":%q`, e.Hash)
	}
	return append(b, "}\n"...)
}

// ParseEntry reads one line.
func ParseEntry(line []byte) (e Entry, err error) {
	// A request is kept as it was sent, and what is wrong with it is the engine's to say.
	if err := json.Unmarshal(line, &e, jsontext.AllowDuplicateNames(true)); err != nil {
		return e, fmt.Errorf("the log is %w: %w", ErrDamaged, err)
	}
	e.Operator = e.Operator || e.canOnlyBeOperators()
	return e, nil
}

// Entries yields one entry for each seq above after and up to last, which must have been committed.
func (a Archive) Entries(ctx context.Context, after, last uint64) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		next := after + 1
		for batch, err := range a.Store.Read(ctx, a.World, after, last) {
			if err != nil {
				yield(Entry{}, err)
				return
			}
			if batch.First > next {
				break
			}
			if !expand(ctx, batch, &next, last, yield) {
				return
			}
		}
		if next <= last {
			yield(Entry{}, fmt.Errorf("seq %d: %w", next, ErrDropped))
		}
	}
}

func (e *Entry) timeAt(seq uint64) int64 {
	share := float64(seq-e.Seq) / float64(max(e.LastSeq()-e.Seq, 1))
	return e.UnixMS + int64(share*float64(e.LastTime()-e.UnixMS))
}

// expand yields a batch's entries from next on, and reports whether to go on.
func expand(ctx context.Context, batch store.Batch, next *uint64, last uint64, yield func(Entry, error) bool) bool {
	var unixMS int64
	for line := range bytes.Lines(batch.Data) {
		stored, err := ParseEntry(line)
		stored.UnixMS = cmp.Or(stored.UnixMS, unixMS)
		unixMS = stored.LastTime()
		if err == nil && stored.Seq > *next {
			err = fmt.Errorf("the log is %w: seq %d is missing", ErrDamaged, *next)
		}
		for ; err == nil && *next <= min(stored.LastSeq(), last); *next++ {
			e := Entry{Seq: *next, Sender: stored.Sender, Request: stored.Request, Packs: stored.Packs, Revision: batch.Revision}
			e.UnixMS = stored.timeAt(e.Seq)
			if e.Seq == batch.Last {
				e.Hash = batch.Hash
			}
			if !yield(e, nil) {
				return false
			}
			err = ctx.Err()
		}
		err = cmp.Or(err, ctx.Err())
		if err != nil {
			yield(Entry{}, err)
		}
		if err != nil || *next > last {
			return false
		}
	}
	return true
}
