package search

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"iter"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/klauspost/compress/s2"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/hosting/history"
	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
)

// A trail that passes either limit is not kept, so no mod can fill a disk or memory with them. A search replays instead.
const (
	maxTrailBytes    = 2 << 20 // of text
	maxBytesPerInput = 256     // as stored, besides freeBytes
	freeBytes        = 1 << 10

	fullBytes = 128 << 10 // of text, after which a trail is cut
)

// A Trail is the records of some inputs in a row, as JSON Lines. It only appends, so a copy stays as it was, and
// going back to one undoes what came after it. The zero Trail is empty.
type Trail struct {
	first, last uint64
	text        []byte
	isTooLarge  bool
}

// Note adds the next input. It takes the changes between the step's states.
func (t *Trail) Note(step *history.Step, found *engine.Changes) {
	if t.first == 0 {
		t.first = step.Seq
	}
	t.last = step.Seq
	if r, isWorthKeeping := recordOf(step, found); isWorthKeeping {
		t.text = r.appendLine(t.text)
	}
	if len(t.text) > maxTrailBytes {
		t.text = nil
		t.isTooLarge = true
	}
}

// IsFull reports whether it is time to cut the trail.
func (t *Trail) IsFull() bool { return len(t.text) >= fullBytes || t.isTooLarge }

// Cut empties the trail, and appends it to a list if it is to be kept. It is stored as an S2 block and the CRC-32 of that.
func (t *Trail) Cut(list []store.Trail) []store.Trail {
	whole := *t
	*t = Trail{}
	if whole.first == 0 || whole.isTooLarge {
		return list
	}
	data := s2.EncodeBetter(nil, whole.text)
	data = binary.BigEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
	if uint64(len(data)) > freeBytes+maxBytesPerInput*(whole.last-whole.first+1) {
		return list
	}
	return append(list, store.Trail{First: whole.first, Last: whole.last, Data: bytes.Clone(data)})
}

func (t *Trail) has(seq uint64) bool { return t.first <= seq && seq <= t.last && !t.isTooLarge }

// open fills the trail from a stored one, and uses its memory again.
func (t *Trail) open(stored store.Trail) (err error) {
	end := len(stored.Data) - crc32.Size
	if end < 0 || binary.BigEndian.Uint32(stored.Data[end:]) != crc32.ChecksumIEEE(stored.Data[:end]) {
		return history.ErrDamaged
	}
	t.first, t.last = stored.First, stored.Last
	t.text, err = s2.Decode(t.text[:cap(t.text)], stored.Data[:end])
	return err
}

// records yields those whose lines have every one of some texts. Looking for these is far quicker than decoding.
func (t *Trail) records(needles [][]byte) iter.Seq2[record, error] {
	hasNeedles := func(text []byte) bool {
		for _, needle := range needles {
			if !bytes.Contains(text, needle) {
				return false
			}
		}
		return true
	}
	return func(yield func(record, error) bool) {
		if !hasNeedles(t.text) {
			return
		}
		for line := range bytes.Lines(t.text) {
			if hasNeedles(line) && !yield(parseRecord(line)) {
				return
			}
		}
	}
}

func parseRecord(line []byte) (r record, err error) {
	if err := json.Unmarshal(line, &r, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)); err != nil {
		return r, fmt.Errorf("a trail is %w: %w", history.ErrDamaged, err)
	}
	return r, nil
}
