package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	faultNotUTF8 = "byte 0x%02X is not valid UTF-8 (the file may be Latin-1, Windows-1252 or binary); save the file as UTF-8"
	faultNotText = "found a NUL or a damaged character (the file may be binary, UTF-32, " +
		"or UTF-16 that is cut short or has no byte order mark); save the file as UTF-8"

	ctrlZ = "\x1a"
)

// decoder is x/text's choice of encoding by byte order mark, kept from stalling
// a pipe and from hiding damage. It leaves validation to [lineChecker], because
// the library would skip its fallback after a UTF-8 mark.
type decoder struct {
	transform.Transformer
	started bool
}

func newDecoder() *decoder { return &decoder{Transformer: unicode.BOMOverride(transform.Nop)} }

func (d *decoder) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	nDst, nSrc, err = d.Transformer.Transform(dst, src, atEOF)
	if !d.started && nSrc == 0 && bytes.Contains(src, []byte("\n")) {
		// The library waits for three bytes, and a first line may have fewer.
		nDst, nSrc, err = d.Transformer.Transform(dst, src, true)
	}
	d.started = d.started || nSrc > 0

	// Where the library converts, it writes U+FFFD for what it cannot read. A NUL there gets the text refused.
	converted := !bytes.HasSuffix(src[:nSrc], dst[:nDst])
	if converted && bytes.Contains(dst[:nDst], []byte("\ufffd")) {
		dst[bytes.Index(dst, []byte("\ufffd"))] = 0
	}
	return nDst, nSrc, err
}

var lineEnds = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n")

// lineChecker is x/text's validator of UTF-8, with LF for every line end, no
// final Ctrl-Z, and an [*Error] for the first fault. It serves one text.
type lineChecker struct {
	transform.NopResetter
	linesDone int
}

func (c *lineChecker) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	_, nSrc, err = encoding.UTF8Validator.Transform(dst, src, atEOF)
	text := dst[:nSrc]
	fault := ""
	switch nul := bytes.IndexByte(text, 0); {
	case nul >= 0:
		text = text[:nul]
		fault = faultNotText
	case errors.Is(err, encoding.ErrInvalidUTF8):
		fault = fmt.Sprintf(faultNotUTF8, src[nSrc])
	case atEOF && err == nil:
		text = bytes.TrimSuffix(text, []byte(ctrlZ))
	default:
		text = settled(text)
		nSrc = len(text)
		if err == nil && nSrc < len(src) {
			err = transform.ErrShortSrc
		}
	}
	if bytes.Contains(text, []byte("\r")) {
		text = append(dst[:0], lineEnds.Replace(string(text))...)
	}
	c.linesDone += bytes.Count(text, []byte("\n"))
	if fault != "" {
		err = &Error{Line: c.linesDone + 1, Message: fault}
	}
	return len(text), nSrc, err
}

// settled returns text without an ending whose meaning depends on what follows.
func settled(text []byte) []byte {
	for _, ending := range []string{"\r\r", "\r", ctrlZ} {
		if bytes.HasSuffix(text, []byte(ending)) {
			return text[:len(text)-len(ending)]
		}
	}
	return text
}
