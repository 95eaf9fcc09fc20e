package batch

import (
	"bytes"
	"errors"
	"io"
)

var errTooLong = errors.New("the text goes on past its limit")

// A source feeds a JSON decoder the text of a batch without its comments. It keeps what it has fed
// since its mark, so that offsets can become lines. Offsets count the bytes that are fed.
type source struct {
	input    io.Reader
	err      error // what follows text
	comments commentFilter

	text       bytes.Buffer // from the mark on
	mark, line int          // the mark's offset, and its line
	limit      int          // on the length of text
}

func (s *source) Read(p []byte) (n int, err error) {
	room := s.limit - s.text.Len()
	if room <= 0 {
		return 0, errTooLong
	}
	if s.err == nil {
		n, s.err = s.input.Read(p[:min(len(p), room)])
	}
	n, _ = s.text.Write(s.comments.strip(p[:n]))
	return n, s.err
}

// sinceMark returns the text from the mark up to an offset.
func (s *source) sinceMark(offset int) []byte {
	return s.text.Bytes()[:min(max(offset-s.mark, 0), s.text.Len())]
}

func (s *source) lineAt(offset int) int {
	return s.line + bytes.Count(s.sinceMark(offset), []byte{'\n'})
}

// markNextValue moves the mark past an offset and the space and commas that follow it.
func (s *source) markNextValue(offset int) {
	text := s.text.Bytes()
	n := offset - s.mark
	for n < len(text) && (text[n] <= ' ' || text[n] == ',') {
		n++
	}
	s.line += bytes.Count(s.text.Next(n), []byte{'\n'})
	s.mark += n
}

// joint is the invisible character that is left where a file from Windows was appended to another.
var joint = []byte("\ufeff")

// A commentFilter drops what stands between a # and the end of its line, and joints, but not within strings.
type commentFilter struct {
	inString, escaped, inComment bool
	inJoint                      int // how many of its bytes have passed
}

// strip filters the next piece of text in place.
func (f *commentFilter) strip(text []byte) []byte {
	start := 0
	if !f.inComment && f.inJoint == 0 && bytes.IndexByte(text, '#') < 0 && !bytes.Contains(text, joint) {
		start = max(bytes.LastIndexByte(text, '\n'), 0) // nothing lasts past the end of a line
	}
	kept := text[:start]
	for i := start; i < len(text); i++ {
		c := text[i]
		switch {
		case c == '\n':
			*f = commentFilter{}
		case f.inComment:
			continue
		case f.inString:
			f.inString = f.escaped || c != '"'
			f.escaped = !f.escaped && c == '\\'
		case c == '"':
			f.inString = true
		case c == '#':
			f.inComment = true
			continue
		case c == joint[f.inJoint] && (f.inJoint > 0 || bytes.HasPrefix(joint, text[i:min(i+len(joint), len(text))])):
			// If the piece ends in another character that starts alike, the decoder refuses the rest of that.
			f.inJoint = (f.inJoint + 1) % len(joint)
			continue
		}
		kept = append(kept, c)
	}
	return kept
}
