package batch

import (
	"bytes"
	"errors"
	"io"
	"slices"
)

var errTooLong = errors.New("the text goes on past its limit")

// A source feeds a JSON decoder the text of a batch without its comments. It keeps what it has fed
// since its mark, so that offsets can become lines.
type source struct {
	input io.Reader
	err   error // what follows text

	text             []byte
	base             int // the offset of text[0]; all offsets count the bytes that are fed
	mark, fed, ready int // indexes in text; what follows ready is the start of a character
	line             int // of the mark
	limit            int // on the bytes fed since the mark

	comments commentFilter
}

func (s *source) Read(p []byte) (int, error) {
	room := s.mark + s.limit - s.fed
	if room <= 0 {
		return 0, errTooLong
	}
	for s.fed == s.ready {
		if s.err != nil {
			return 0, s.err
		}
		s.fill()
	}
	n := copy(p[:min(len(p), room)], s.text[s.fed:s.ready])
	s.fed += n
	return n, nil
}

func (s *source) fill() {
	const leastRead, mostRead = 256, 64 << 10
	if s.mark > 0 {
		s.text = s.text[:copy(s.text, s.text[s.mark:])]
		s.base += s.mark
		s.fed -= s.mark
		s.ready -= s.mark
		s.mark = 0
	}
	s.text = slices.Grow(s.text, min(max(s.base, leastRead), mostRead))
	var n int
	n, s.err = s.input.Read(s.text[len(s.text):cap(s.text)])
	kept, undecided := s.comments.strip(s.text[s.ready : len(s.text)+n])
	s.ready += len(kept)
	s.text = append(s.text[:s.ready], undecided...)
}

// from returns the text from an offset that is not before the mark.
func (s *source) from(offset int) []byte { return s.text[min(offset-s.base, s.ready):s.ready] }

// sinceMark returns the text from the mark up to an offset.
func (s *source) sinceMark(offset int) []byte {
	return s.text[s.mark:min(max(offset-s.base, s.mark), s.ready)]
}

func (s *source) lineAt(offset int) int {
	return s.line + bytes.Count(s.sinceMark(offset), []byte{'\n'})
}

// markNextValue moves the mark past an offset and the space and commas that follow it.
func (s *source) markNextValue(offset int) {
	s.line = s.lineAt(offset)
	for s.mark = offset - s.base; s.mark < s.ready && (s.text[s.mark] <= ' ' || s.text[s.mark] == ','); s.mark++ {
		if s.text[s.mark] == '\n' {
			s.line++
		}
	}
}

// joint is the invisible character that is left where a file from Windows was appended to another.
var joint = []byte("\ufeff")

// A commentFilter drops what stands between a # and the end of its line, and joints, but not within strings.
type commentFilter struct{ inString, escaped, inComment bool }

// strip filters the next piece of text in place. What is undecided must start the piece after it.
func (f *commentFilter) strip(text []byte) (kept, undecided []byte) {
	start := 0
	if !f.inComment && bytes.IndexByte(text, '#') < 0 && !bytes.Contains(text, joint) {
		start = max(bytes.LastIndexByte(text, '\n'), 0) // nothing lasts past the end of a line
	}
	kept = text[:start]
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
		case c == joint[0] && bytes.HasPrefix(text[i:], joint):
			i += len(joint) - 1
			continue
		case c == joint[0] && bytes.HasPrefix(joint, text[i:]):
			return kept, text[i:]
		}
		kept = append(kept, c)
	}
	return kept, nil
}
