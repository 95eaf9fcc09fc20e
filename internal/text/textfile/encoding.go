package textfile

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"unicode/utf16"
	"unicode/utf8"
)

const (
	// longestUnit is the most bytes that a character or a byte order mark takes.
	longestUnit = 4

	faultBinary = "found a NUL byte, so this is binary data or a mix of encodings; save the file as UTF-8 text"
	faultUTF16  = "the UTF-16 text is damaged or cut short; save the file as UTF-8"
	faultUTF32  = "UTF-32 is not supported; save the file as UTF-8"
)

// decoder turns a stream into UTF-8. (The decoders of x/text put U+FFFD in place
// of damaged input, where this one has to stop and say so.)
type decoder struct {
	detected bool
	order    binary.ByteOrder // of UTF-16; nil for UTF-8
	out      []byte
}

// decode converts the whole characters at the start of raw, up to the first
// fault, and tells how many bytes of raw they took.
func (d *decoder) decode(raw []byte, atEOF bool) (text []byte, used int, fault string) {
	mark := 0
	if !d.detected {
		if !atEOF && undecided(raw) {
			return nil, 0, ""
		}
		if isUTF32(raw) {
			return nil, 0, faultUTF32
		}
		d.detected = true
		d.order, mark = detect(raw)
	}
	if d.order == nil {
		text, fault = validUTF8(raw[mark:], atEOF)
		return text, mark + len(text), fault
	}
	used, fault = d.fromUTF16(raw[mark:], atEOF)
	return d.out, mark + used, fault
}

// undecided reports whether more bytes could change the encoding that head suggests.
func undecided(head []byte) bool {
	return len(head) < 2 || len(head) < longestUnit && (head[0] == 0 || head[1] == 0 || head[0] >= 0xef)
}

func isUTF32(head []byte) bool {
	if len(head) < longestUnit {
		return false
	}
	first := min(binary.LittleEndian.Uint32(head), binary.BigEndian.Uint32(head))
	return first == 0xfeff || startsText(first)
}

// detect returns the byte order of UTF-16, or nil, and the length of the mark.
// TOML, Lua and JSON all begin with an ASCII character, which gives away UTF-16
// that has no mark.
func detect(head []byte) (order binary.ByteOrder, mark int) {
	if bytes.HasPrefix(head, []byte("\ufeff")) {
		return nil, len("\ufeff")
	}
	if len(head) < 2 {
		return nil, 0
	}
	for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
		switch first := order.Uint16(head); {
		case first == 0xfeff:
			return order, 2
		case startsText(uint32(first)):
			return order, 0
		}
	}
	return nil, 0
}

func startsText(c uint32) bool {
	return c >= ' ' && c <= '~' || c == '\t' || c == '\n' || c == '\r'
}

// validUTF8 returns the whole, valid characters at the start of raw.
func validUTF8(raw []byte, atEOF bool) (text []byte, fault string) {
	// Check in bulk up to the last character, which the read may have split.
	i := max(len(raw)-longestUnit, 0)
	for i > 0 && !utf8.RuneStart(raw[i]) {
		i--
	}
	if !utf8.Valid(raw[:i]) {
		i = 0
	}
	for i < len(raw) && (atEOF || utf8.FullRune(raw[i:])) {
		c, size := utf8.DecodeRune(raw[i:])
		if c == utf8.RuneError && size == 1 {
			return raw[:i], fmt.Sprintf("byte 0x%02X is not valid UTF-8 "+
				"(the file may be Latin-1, Windows-1252 or binary); save the file as UTF-8", raw[i])
		}
		i += size
	}
	return raw[:i], ""
}

// fromUTF16 converts the whole characters at the start of raw into d.out.
func (d *decoder) fromUTF16(raw []byte, atEOF bool) (used int, fault string) {
	d.out = d.out[:0]
	for len(raw)-used >= 2 {
		c := rune(d.order.Uint16(raw[used:]))
		size := 2
		if utf16.IsSurrogate(c) {
			if len(raw)-used < 4 {
				break
			}
			c = utf16.DecodeRune(c, rune(d.order.Uint16(raw[used+2:])))
			size = 4
			if c == utf8.RuneError {
				return used, faultUTF16
			}
		}
		d.out = utf8.AppendRune(d.out, c)
		used += size
	}
	// DOS tools append their Ctrl-Z as one byte, whatever the encoding.
	if rest := raw[used:]; atEOF && len(rest) > 0 && !bytes.Equal(rest, []byte{ctrlZ}) {
		return used, faultUTF16
	}
	return used, ""
}
