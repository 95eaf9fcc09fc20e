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

// An Entry is one input: a request, or a change of packs. A stored batch is entries as JSON Lines.
type Entry struct {
	Seq     uint64         `json:"seq"`
	Repeat  uint64         `json:"repeat,omitzero"` // in a stored batch: it stands for so many in a row
	By      string         `json:"by,omitzero"`     // the player who sent it; none for the operator or the clock
	Request jsontext.Value `json:"request,omitzero"`
	Packs   jsontext.Value `json:"packs,omitzero"`

	// From the batch, on reading. Only its last entry has the hash.
	Revision int    `json:"revision,omitzero"`
	Hash     string `json:"hash,omitzero"`
}

// AppendLine appends the entry as a line of JSON. Its request must hold no newline.
func (e *Entry) AppendLine(b []byte) []byte {
	b = strconv.AppendUint(append(b, `{"seq":`...), e.Seq, 10)
	if e.Repeat > 1 {
		b = strconv.AppendUint(append(b, `,"repeat":`...), e.Repeat, 10)
	}
	if e.By != "" {
		b = rawjson.AppendString(append(b, `,"by":`...), e.By)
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

// expand yields a batch's entries from next on, and reports whether to go on.
func expand(ctx context.Context, batch store.Batch, next *uint64, last uint64, yield func(Entry, error) bool) bool {
	for line := range bytes.Lines(batch.Data) {
		stored, err := ParseEntry(line)
		if err == nil && stored.Seq > *next {
			err = fmt.Errorf("the log is %w: seq %d is missing", ErrDamaged, *next)
		}
		for end := stored.Seq + max(stored.Repeat, 1); err == nil && *next < end && *next <= last; *next++ {
			e := Entry{Seq: *next, By: stored.By, Request: stored.Request, Packs: stored.Packs, Revision: batch.Revision}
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
