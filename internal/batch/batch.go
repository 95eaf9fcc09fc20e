// Package batch reads batches of requests, one request at a time, in constant memory. Files, pipes, the
// bodies of posts and the messages of streams all go through its [Decoder], so a mistake gets the same
// line and the same words wherever the batch is sent.
package batch

import (
	"errors"
	"fmt"
	"io"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
	"github.com/sandboxctl/sandboxctl/internal/text/textfile"
)

// An Entry is an envelope that has been opened.
type Entry struct {
	Request engine.Request
	Line    int // where it starts

	// As in [engine.Envelope].
	Repeat int
	ID     string
	Expect []byte
}

// NewEntry pairs an envelope with the request that it held.
func NewEntry(envelope *engine.Envelope, request engine.Request, line int) Entry {
	return Entry{Request: request, Line: line, Repeat: envelope.Repeat, ID: envelope.ID, Expect: envelope.Expect}
}

// A Reader reads the entries of a file.
type Reader struct {
	// Excuse, if given, is asked about an envelope whose request is malformed. With a yes, the entry is skipped.
	Excuse func(*engine.Envelope) bool

	name    string
	rules   *engine.GameRules
	decoder *Decoder
}

// NewReader reads a batch in any of the encodings and layouts that people save one in. Errors call it name.
func NewReader(name string, r io.Reader, rules *engine.GameRules) *Reader {
	return &Reader{name: name, rules: rules, decoder: NewDecoder(textfile.NewReader(r))}
}

// Next returns the next entry, or io.EOF. Any other error reads "file:line: cause", and ends the batch.
func (r *Reader) Next() (Entry, error) {
	for {
		envelope, err := r.decoder.Next()
		if err != nil {
			return Entry{}, r.inFile(err)
		}
		request, err := r.rules.OpenEnvelope(envelope)
		if err == nil {
			return NewEntry(envelope, request, r.decoder.Line()), nil
		}
		if r.Excuse == nil || !r.Excuse(envelope) {
			return Entry{}, r.inFile(r.decoder.Blame(err))
		}
	}
}

func (r *Reader) inFile(err error) error {
	if mistake, ok := errors.AsType[*Error](err); ok {
		return diag.Problems{{Pos: diag.Pos{File: r.name, Line: mistake.Line}, Message: mistake.Message()}}
	}
	if errors.Is(err, io.EOF) {
		return io.EOF
	}
	return fmt.Errorf("%s: %w", r.name, err)
}
