// Package batch reads request batches, one request at a time, in constant memory.
package batch

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
	"github.com/sandboxctl/sandboxctl/internal/text/jsonstream"
	"github.com/sandboxctl/sandboxctl/internal/text/rawjson"
	"github.com/sandboxctl/sandboxctl/internal/text/textfile"
)

// MaxRepeat is the most times that one entry may repeat its request.
const MaxRepeat = 1_000_000

// An Entry is one request of a batch, with the fields that belong to the batch.
type Entry struct {
	Request engine.Request
	Line    int // where it starts
	Repeat  int
	Expect  []byte // JSON, or nil; valid until the next call of Next
}

// A Reader reads the entries of one batch.
type Reader struct {
	name           string
	rules          *engine.GameRules
	scanner        *jsonstream.Scanner
	repeat, expect engine.EnvelopeField
}

// NewReader reads a batch in any of the encodings and layouts that people save one in. Errors call it name.
func NewReader(name string, r io.Reader, rules *engine.GameRules) *Reader {
	return &Reader{
		name: name, rules: rules, scanner: jsonstream.NewScanner(textfile.NewReader(r)),
		repeat: engine.EnvelopeField{Name: "repeat"}, expect: engine.EnvelopeField{Name: "expect"},
	}
}

// Next returns the next entry, or io.EOF. Any other error reads "file:line: cause", and ends the batch.
func (r *Reader) Next() (Entry, error) {
	text, line, err := r.scanner.Next()
	if err != nil {
		return Entry{}, r.streamError(err)
	}
	request, err := r.rules.ParseRequest(text, &r.repeat, &r.expect)
	if err != nil {
		if parse, ok := errors.AsType[*engine.ParseError](err); ok {
			if within := bytes.Count(text[:min(parse.Offset, len(text))], []byte{'\n'}); within > 0 {
				return Entry{}, r.errorAt(line+within, fmt.Sprintf("%v (in the request that starts at line %d)", err, line))
			}
		}
		return Entry{}, r.errorAt(line, err.Error())
	}
	repeat, err := ParseRepeat(r.repeat.JSON)
	if err != nil {
		return Entry{}, r.errorAt(line, err.Error())
	}
	return Entry{Request: request, Line: line, Repeat: repeat, Expect: r.expect.JSON}, nil
}

// ParseRepeat reads the value of an entry's "repeat", which is nil if it has none.
func ParseRepeat(raw rawjson.Value) (int, error) {
	if raw == nil {
		return 1, nil
	}
	var times int64
	if raw.Kind() == rawjson.Number {
		times, _ = raw.Whole() // 0 if it is not one
	}
	if times < 1 || times > MaxRepeat {
		return 0, fmt.Errorf(`"repeat" must be a whole number from 1 to %d, not %s`, MaxRepeat, raw.Describe())
	}
	return int(times), nil
}

func (r *Reader) streamError(err error) error {
	if framing, ok := errors.AsType[*jsonstream.Error](err); ok {
		return r.errorAt(framing.Line, framing.Message)
	}
	if errors.Is(err, io.EOF) {
		return io.EOF
	}
	return fmt.Errorf("%s: %w", r.name, err)
}

func (r *Reader) errorAt(line int, message string) error {
	return diag.Problems{{Pos: diag.Pos{File: r.name, Line: line}, Message: message}}
}
