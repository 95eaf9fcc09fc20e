package batch

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/text/rawjson"
	"github.com/sandboxctl/sandboxctl/internal/text/textfile"
)

const (
	// MaxBytes bounds the text of one request.
	MaxBytes = 1 << 20
	// maxGap bounds the blank space between two requests, which the JSON decoder holds in memory.
	maxGap = 64 << 20
)

// An Error is a mistake in a batch.
type Error struct {
	Line  int
	Start int // the line on which the request with the mistake starts, or 0
	Cause error
}

// Message is the error without its line.
func (e *Error) Message() string { return e.Cause.Error() + e.Context() }

// Context is the end of the message, which names the request if that starts on an earlier line.
func (e *Error) Context() string {
	if e.Start == 0 || e.Start == e.Line {
		return ""
	}
	return fmt.Sprintf(" (in the request that starts at line %d)", e.Start)
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message()) }
func (e *Error) Unwrap() error { return e.Cause }

// A Decoder reads the envelopes of a batch: objects in a row or in arrays, with # comments. It needs no
// rules, holds one request at a time, and never waits for input beyond a request's closing brace.
type Decoder struct {
	source    source
	json      jsontext.Decoder
	envelope  engine.Envelope
	arrayLine int // where the array around the requests starts, if there is one
}

// NewDecoder takes text as package textfile gives it.
func NewDecoder(text io.Reader) *Decoder {
	d := &Decoder{source: source{input: text, line: 1}}
	d.json.Reset(&d.source, rawjson.AllowRepeats)
	return d
}

// Next returns the next envelope, which is good until the next call. The error is io.EOF at the end,
// an [*Error] for a mistake, or else the input's own. It ends the batch.
func (d *Decoder) Next() (*engine.Envelope, error) {
	if err := d.seekRequest(); err != nil {
		return nil, d.explain(err, 0)
	}
	d.source.limit = MaxBytes
	if err := d.envelope.ReadNext(&d.json, d.source.sinceMark); err != nil {
		return nil, d.explain(err, d.Line())
	}
	return &d.envelope, nil
}

// Line returns the line on which the last envelope starts.
func (d *Decoder) Line() int { return d.source.line }

// Text returns the last envelope with its lines as they were written. It is good until the next call of Next.
func (d *Decoder) Text() []byte { return d.source.sinceMark(int(d.json.InputOffset())) }

// Blame places an error of the last envelope: at its offset if it is an [*engine.ParseError].
func (d *Decoder) Blame(err error) *Error {
	placed := &Error{Line: d.Line(), Start: d.Line(), Cause: err}
	if parse, ok := errors.AsType[*engine.ParseError](err); ok {
		placed.Line = d.source.lineAt(parse.Offset)
	}
	return placed
}

// seekRequest goes into and out of arrays, up to the next value that is none of their brackets.
func (d *Decoder) seekRequest() error {
	d.source.limit = maxGap
	for {
		switch kind := d.json.PeekKind(); {
		case kind == '[' && d.arrayLine == 0:
			d.source.markNextValue(int(d.json.InputOffset()))
			d.arrayLine = d.source.line
		case kind == ']':
			d.arrayLine = 0
		case kind != 0:
			d.source.markNextValue(int(d.json.InputOffset()))
			return nil
		}
		if _, err := d.json.ReadToken(); err != nil {
			return rawjson.Explain(err)
		}
	}
}

// explain places an error of decoding. Start is the line of the request that was being read, or 0.
func (d *Decoder) explain(err error, start int) error {
	if text, ok := errors.AsType[*textfile.Error](err); ok {
		return &Error{Line: text.Line, Cause: errors.New(text.Message)}
	}
	if syntax, ok := errors.AsType[*rawjson.SyntaxError](err); ok {
		return d.explainLayout(syntax)
	}
	if parse, ok := errors.AsType[*engine.ParseError](err); ok {
		return d.explainRequest(parse)
	}
	switch {
	case errors.Is(err, errTooLong) && start > 0:
		return errorAt(start, "the object is larger than the limit of %d MiB, or is not closed", MaxBytes>>20)
	case errors.Is(err, errTooLong):
		return errorAt(d.Line(), "the blank space after this line is larger than the limit of %d MiB", maxGap>>20)
	case d.source.err != nil:
		return d.source.err // without the decoder's wrapping
	}
	return err
}

// explainLayout words a mistake between requests.
func (d *Decoder) explainLayout(syntax *rawjson.SyntaxError) error {
	line := d.source.lineAt(syntax.Offset)
	switch {
	case d.arrayLine == 0:
		return errorAt(line, `%v; a batch holds objects such as {"type": "tick"}, with commas between them only inside [ and ], and a comment starts with #`, syntax)
	case syntax.Cut:
		return errorAt(d.arrayLine, "the array that starts here is not closed: add the missing ]")
	}
	return errorAt(line, "%v, in the array that starts on line %d", syntax, d.arrayLine)
}

// explainRequest blames a missing closing brace on the request that lacks it, and not on what follows.
func (d *Decoder) explainRequest(parse *engine.ParseError) error {
	placed := d.Blame(parse)
	innermost, _ := d.json.StackIndex(d.json.StackDepth())
	before := d.source.sinceMark(parse.Offset)
	next := d.source.text.Bytes()[len(before):]
	startsLine := bytes.HasSuffix(bytes.TrimRight(before, " \t"), []byte{'\n'})
	switch {
	case len(bytes.TrimSpace(next)) == 0 && errors.Is(d.source.err, io.EOF):
		return errorAt(d.Line(), "the object that starts here is not closed: add the missing }")
	case bytes.HasPrefix(next, []byte{'\n'}) && strings.Contains(parse.Message, " in string"):
		placed.Cause = errors.New(`a string is not closed on this line: add the missing " (write a line break as \n)`)
	case innermost == '{' && startsLine && (bytes.HasPrefix(next, []byte{'{'}) || bytes.HasPrefix(next, []byte{']'})):
		return errorAt(d.Line(), "the object that starts here is not closed before line %d: add the missing }", placed.Line)
	}
	return placed
}

func errorAt(line int, format string, args ...any) error {
	return &Error{Line: line, Cause: fmt.Errorf(format, args...)}
}
