// Package textfile reads text as editors and Windows save it, and hands it on
// as UTF-8 with LF line ends.
//
// It accepts UTF-8, and UTF-16 with a byte order mark; CRLF, lone CR and CR CR
// LF; and a final Ctrl-Z. Anything else is an [*Error] that says how to fix the
// file: no character is ever replaced silently.
package textfile

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/transform"
)

// readBytes is how much a stream is asked for at a time.
const readBytes = 64 << 10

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

// Decode returns data as UTF-8 with LF line ends, or the text before a fault and its [*Error].
func Decode(data []byte) (string, error) {
	text, _, err := transform.Bytes(newDecoder(), data)
	if err == nil {
		text, _, err = transform.Bytes(new(lineChecker), text)
	}
	return string(text), err
}

// NewReader is [Decode] for a stream, in constant memory. It delivers all the
// text before a fault and then the [*Error]. A line from a pipe comes through as
// soon as its LF has arrived.
func NewReader(r io.Reader) io.Reader {
	// A [transform.Chain] could sit on finished lines while its reader waits for more input.
	decoded := transform.NewReader(bufio.NewReaderSize(r, readBytes), newDecoder())
	return transform.NewReader(decoded, new(lineChecker))
}

// NewBytesReader is [NewReader] for bytes in memory. Sound text needs none of a stream's buffers.
func NewBytesReader(data []byte) io.Reader {
	if text, err := Decode(data); err == nil {
		return strings.NewReader(text)
	}
	return NewReader(bytes.NewReader(data))
}
