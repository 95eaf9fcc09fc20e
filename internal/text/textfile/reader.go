// Package textfile reads text as editors and Windows save it, and hands it on
// as UTF-8 with LF line ends.
//
// It accepts UTF-8 and UTF-16, with or without a byte order mark; CRLF, lone CR
// and CR CR LF; and a final Ctrl-Z. Anything else is an [*Error] that says how
// to fix the file: no character is ever replaced silently.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
)

const (
	bufferBytes = 64 << 10
	ctrlZ       = 0x1a
)

// Error tells why input is not usable text. It does not name the file.
type Error struct {
	Line    int // from 1, or 0 for the file as a whole
	Message string
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.Message
	}
	return fmt.Sprintf("line %d: %s", e.Line, e.Message)
}

// Decode returns data as UTF-8 with LF line ends, or an [*Error].
func Decode(data []byte) (string, error) {
	var text strings.Builder
	text.Grow(len(data))
	r := newReader(bytes.NewReader(data), min(len(data)+longestUnit, bufferBytes))
	for r.err == nil {
		r.advance()
		text.Write(r.ready)
	}
	if !errors.Is(r.err, io.EOF) {
		return "", r.err
	}
	return text.String(), nil
}

// NewReader is [Decode] for a stream, in constant memory. It delivers all the
// text before a fault and then the [*Error]. It reads from r only when it has
// nothing to deliver, so a line from a pipe comes through at once.
func NewReader(r io.Reader) io.Reader { return newReader(r, bufferBytes) }

// NewBytesReader is [NewReader] for bytes in memory.
func NewBytesReader(data []byte) io.Reader {
	return newReader(bytes.NewReader(data), min(len(data)+longestUnit, bufferBytes))
}

type reader struct {
	src     io.Reader
	raw     []byte // input; raw[used:] is the start of an unfinished character
	used    int
	decoder decoder
	ends    lineEnds
	ready   []byte // text not yet delivered
	line    int    // the line on which ready ends
	err     error  // what follows ready
}

func newReader(src io.Reader, size int) *reader {
	return &reader{src: src, raw: make([]byte, 0, size), line: 1}
}

func (r *reader) Read(p []byte) (int, error) {
	for len(r.ready) == 0 && len(p) > 0 {
		if r.err != nil {
			return 0, r.err
		}
		r.advance()
	}
	n := copy(p, r.ready)
	r.ready = r.ready[n:]
	return n, nil
}

// advance reads once and replaces ready with whatever text that completes.
func (r *reader) advance() {
	kept := copy(r.raw, r.raw[r.used:])
	n, err := r.src.Read(r.raw[kept:cap(r.raw)])
	r.raw, r.err = r.raw[:kept+n], err

	text, used, fault := r.decoder.decode(r.raw, errors.Is(err, io.EOF))
	if i := bytes.IndexByte(text, 0); i >= 0 {
		text, fault = text[:i], faultBinary
	}
	r.used = used
	r.ready = r.ends.normalise(text, err != nil || fault != "")
	r.line += bytes.Count(r.ready, []byte{'\n'})
	if fault != "" {
		r.err = &Error{Line: r.line, Message: fault}
	}
}

// lineEnds turns every kind of line end into LF and drops a final Ctrl-Z.
//
// A CR becomes LF at once, so that a line never waits for the byte after it. A
// second CR is held back until it is known not to be part of CR CR LF.
type lineEnds struct {
	afterCR bool
	held    byte // '\n' for a second CR, ctrlZ, or 0
	out     []byte
}

// normalise converts the next piece of text. The result is valid until the next call.
func (e *lineEnds) normalise(text []byte, last bool) []byte {
	if !e.afterCR && e.held == 0 && bytes.IndexByte(text, '\r') < 0 && bytes.IndexByte(text, ctrlZ) < 0 {
		return text
	}
	out := e.out[:0]
	for _, c := range text {
		if c == '\n' && e.afterCR {
			e.afterCR, e.held = false, 0
			continue
		}
		if e.held != 0 {
			out = append(out, e.held)
			e.held = 0
		}
		switch {
		case c == '\r' && e.afterCR:
			e.held = '\n'
		case c == '\r':
			out = append(out, '\n')
		case c == ctrlZ:
			e.held = ctrlZ
		default:
			out = append(out, c)
		}
		e.afterCR = c == '\r'
	}
	if last && e.held == '\n' {
		out = append(out, '\n')
	}
	e.out = out
	return out
}
