package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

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

// decoder is x/text's decoder, kept from stalling a pipe and from hiding damage. It leaves
// validation to [lineChecker], because the library would skip its fallback after a UTF-8 mark.
type decoder struct {
	transform.Transformer
	started bool
}

func newDecoder() *decoder { return &decoder{Transformer: unicode.BOMOverride(transform.Nop)} }

func (d *decoder) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	// The library waits for three bytes, and a first line may have fewer.
	shortLine := !d.started && len(src) < 3 && bytes.Contains(src, []byte("\n"))
	nDst, nSrc, err = d.Transformer.Transform(dst, src, atEOF || shortLine)
	d.started = d.started || nSrc > 0
	// It writes U+FFFD for what it cannot read. A NUL there gets the text refused.
	if i := bytes.Index(dst[:nDst], []byte("\ufffd")); i >= 0 && !bytes.HasSuffix(src[:nSrc], dst[:nDst]) {
		dst[i] = 0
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
	nSrc = copy(dst, src)
	if nSrc < len(src) || !utf8.Valid(src) { // the validator is slower, but tells how far the text is good
		_, nSrc, err = encoding.UTF8Validator.Transform(dst, src, atEOF)
	}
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
		// What these endings mean depends on what follows them.
		text = text[:max(len(bytes.TrimRight(text, "\r"+ctrlZ)), len(text)-2)]
		nSrc = len(text)
		if err == nil && nSrc < len(src) {
			err = transform.ErrShortSrc
		}
	}
	if bytes.Contains(text, []byte("\r")) {
		text = dst[:copy(dst, lineEnds.Replace(string(text)))]
	}
	c.linesDone += bytes.Count(text, []byte("\n"))
	if fault != "" {
		err = &Error{Line: c.linesDone + 1, Message: fault}
	}
	return len(text), nSrc, err
}
