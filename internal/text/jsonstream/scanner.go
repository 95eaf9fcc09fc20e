// Package jsonstream cuts a request batch into its top-level JSON objects.
//
// A batch may hold JSON Lines, pretty-printed objects in a row and arrays of
// objects, with blank lines, # comments and byte order marks between them. The
// scanner follows only strings and brackets: validating an object is left to
// the caller's JSON decoder.
package jsonstream

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/sandboxctl/sandboxctl/internal/text/textfile"
)

// Limits on one object. An array around it does not count.
const (
	MaxBytes = 1 << 20
	MaxDepth = 64
)

const initialBytes = 64 << 10

// Error is a fault in the text or the layout of a batch.
type Error struct {
	Line    int
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

func errorAt(line int, format string, args ...any) error {
	return &Error{Line: line, Message: fmt.Sprintf(format, args...)}
}

// place is where the scanner stands in relation to a top-level array.
type place uint8

const (
	outside place = iota
	afterOpen
	afterElement
	afterComma
)

// Scanner reads objects from a stream, holding at most [MaxBytes] of it.
type Scanner struct {
	src     io.Reader
	buf     []byte // buf[pos:] is read but not consumed
	pos     int
	readErr error // what follows buf
	err     error // what Next returns from now on

	line      int
	place     place
	arrayLine int
	commaLine int
}

// NewScanner scans r, which gives UTF-8 with LF as [textfile.NewReader] does.
func NewScanner(r io.Reader) *Scanner { return NewScannerSize(r, initialBytes) }

// NewScannerSize is [NewScanner] with a smaller buffer to start with, for text whose size is known.
func NewScannerSize(r io.Reader, size int) *Scanner {
	return &Scanner{src: r, buf: make([]byte, 0, min(max(size, 1), initialBytes)), line: 1}
}

// Next returns the next object, valid until the next call, and the line on
// which it starts. Comment lines inside it are blanked and newlines are kept.
// Next never waits for input beyond the closing brace.
//
// The error is io.EOF at the end, an [*Error] for bad input, or the reader's
// own. Later calls repeat it.
func (s *Scanner) Next() (object []byte, line int, err error) {
	if s.err == nil {
		s.err = s.seekObject()
	}
	if s.err != nil {
		return nil, 0, s.err
	}
	line = s.line
	if n := oneLineObject(s.buf[s.pos:]); n > 0 {
		s.pos += n
		return s.buf[s.pos-n : s.pos : s.pos], line, nil
	}
	object, s.err = s.object()
	return object, line, s.err
}

// seekObject consumes everything before the next object's opening brace.
func (s *Scanner) seekObject() error {
	for s.pos < len(s.buf) || s.fill() {
		switch c := s.buf[s.pos]; c {
		case '\n':
			s.line++
			s.pos++
		case ' ', '\t', '\r':
			s.pos++
		case '#':
			s.skipComment()
		case '{':
			if s.place == afterElement {
				return errorAt(s.line, "missing comma before this object, in the array that starts on line %d", s.arrayLine)
			}
			if s.place != outside {
				s.place = afterElement
			}
			return nil
		case '[', ',', ']':
			if err := s.punctuate(c); err != nil {
				return err
			}
			s.pos++
		default:
			if err := s.skipByteOrderMark(); err != nil {
				return err
			}
		}
	}
	if s.place == outside {
		return s.readErr
	}
	return s.cutShort(s.arrayLine, "the array that starts here is not closed: add the missing ]")
}

// punctuate follows a bracket or comma of a top-level array.
func (s *Scanner) punctuate(c byte) error {
	switch {
	case c == '[' && s.place == outside:
		s.place, s.arrayLine = afterOpen, s.line
	case c == '[':
		return errorAt(s.line, "expected an object, found [ inside the array that starts on line %d", s.arrayLine)
	case s.place == outside:
		return errorAt(s.line, "unexpected %q outside an array: remove it, or put the objects between [ and ]", c)
	case c == ',' && s.place == afterElement:
		s.place, s.commaLine = afterComma, s.line
	case c == ',':
		return errorAt(s.line, "extra comma in the array: remove it")
	case s.place == afterComma:
		return errorAt(s.commaLine, "comma after the last object of the array: remove it")
	default:
		s.place = outside
	}
	return nil
}

func (s *Scanner) skipComment() {
	for {
		if i := bytes.IndexByte(s.buf[s.pos:], '\n'); i >= 0 {
			s.pos += i
			return
		}
		s.pos = len(s.buf)
		if !s.fill() {
			return
		}
	}
}

// skipByteOrderMark passes the mark left where two files were joined. Any other
// character is stray text.
func (s *Scanner) skipByteOrderMark() error {
	for !utf8.FullRune(s.buf[s.pos:]) {
		if !s.fill() {
			break
		}
	}
	c, size := utf8.DecodeRune(s.buf[s.pos:])
	if c != '\ufeff' {
		return errorAt(s.line, `expected an object such as {"type": ...}, found %s`, describe(c))
	}
	s.pos += size
	return nil
}

// describe names what starts with c.
func describe(c rune) string {
	switch {
	case c == '"':
		return "a string"
	case c >= '0' && c <= '9':
		return "a number"
	case c == '}':
		return "a } that closes nothing"
	default:
		return fmt.Sprintf("text that starts with %q (a comment starts with #)", c)
	}
}

// fill reads more input after buf[pos:], which it may move, and which must be
// shorter than MaxBytes. It returns false when there is no more.
func (s *Scanner) fill() bool {
	if s.pos > 0 {
		s.buf = s.buf[:copy(s.buf, s.buf[s.pos:])]
		s.pos = 0
	}
	kept := len(s.buf)
	if kept == cap(s.buf) {
		s.buf = append(make([]byte, 0, min(2*kept, MaxBytes)), s.buf...)
	}
	for len(s.buf) == kept && s.readErr == nil {
		n, err := s.src.Read(s.buf[kept:cap(s.buf)])
		if text, ok := errors.AsType[*textfile.Error](err); ok {
			err = &Error{Line: text.Line, Message: text.Message}
		}
		s.buf, s.readErr = s.buf[:kept+n], err
	}
	return len(s.buf) > kept
}

// cutShort explains input that ended too soon, unless reading it failed.
func (s *Scanner) cutShort(line int, message string) error {
	if errors.Is(s.readErr, io.EOF) {
		return &Error{Line: line, Message: message}
	}
	return s.readErr
}
