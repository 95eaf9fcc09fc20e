package tomltree

import (
	"strings"

	"github.com/sandboxctl/sandboxctl/internal/text/diag"
)

// scanner is a cursor that counts lines. It finds where tokens end and does not
// judge them: it passes over all that the library accepts, and more.
type scanner struct {
	text   string
	offset int
	at     diag.Pos
}

func (s *scanner) atEnd() bool { return s.offset == len(s.text) }

func (s *scanner) rest() string { return s.text[s.offset:] }

// peek returns the next byte. The end of the text looks like the end of a line.
func (s *scanner) peek() byte {
	if s.atEnd() {
		return '\n'
	}
	return s.text[s.offset]
}

func (s *scanner) moveTo(offset int) {
	s.at.Line += strings.Count(s.text[s.offset:offset], "\n")
	s.offset = offset
}

func (s *scanner) accept(token string) bool {
	if !strings.HasPrefix(s.rest(), token) {
		return false
	}
	s.moveTo(s.offset + len(token))
	return true
}

// lineEnd returns the offset of the next newline, or of the end of the text.
func (s *scanner) lineEnd() int {
	if i := strings.IndexByte(s.rest(), '\n'); i >= 0 {
		return s.offset + i
	}
	return len(s.text)
}

func (s *scanner) skipLine() { s.moveTo(min(s.lineEnd()+1, len(s.text))) }

// atLineStart reports whether only indentation precedes the cursor on its line.
func (s *scanner) atLineStart() bool {
	return strings.HasSuffix(strings.TrimRight(s.text[:s.offset], " \t"), "\n")
}

// atLineEnd reports whether a comment or the end of the line comes next.
func (s *scanner) atLineEnd() bool {
	c := s.peek()
	return c == '\n' || c == '\r' || c == '#'
}

func (s *scanner) skipSpaces() {
	for s.peek() == ' ' || s.peek() == '\t' {
		s.offset++
	}
}

func (s *scanner) skipBlankLines() {
	for s.skipSpaces(); s.accept("\n") || s.accept("\r\n"); {
		s.skipSpaces()
	}
}

// skipFiller passes the spaces, newlines and comments that brackets may hold.
func (s *scanner) skipFiller() {
	for s.skipSpaces(); !s.atEnd() && s.atLineEnd(); s.skipSpaces() {
		s.skipLine()
	}
}

func (s *scanner) bareKey() string {
	start := s.offset
	for c := s.peek(); isLetter(c) || c >= '0' && c <= '9' || c == '_' || c == '-'; c = s.peek() {
		s.offset++
	}
	return s.text[start:s.offset]
}

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }

// bareValue passes a number, a date, true or false, or what stands in place of one.
func (s *scanner) bareValue() string {
	start := s.offset
	for c := s.peek(); c != ',' && c != ']' && c != '}' && !s.atLineEnd(); c = s.peek() {
		s.offset++
	}
	return strings.TrimRight(s.text[start:s.offset], " \t")
}

// quoted passes a one-line string, and reports whether it is closed.
func (s *scanner) quoted() bool {
	quote := s.peek()
	escaped := false
	for s.offset++; s.peek() != '\n'; s.offset++ {
		if s.peek() == quote && !escaped {
			s.offset++
			return true
		}
		escaped = !escaped && quote == '"' && s.peek() == '\\'
	}
	return false
}

// multiline passes the rest of a string that began with delimiter. It returns
// the place of the string's first character, and whether the string is closed.
func (s *scanner) multiline(delimiter string) (first diag.Pos, closed bool) {
	escapes := delimiter[0] == '"'
	_ = s.accept("\n") || s.accept("\r\n")
	for escapes && s.peek() == '\\' {
		// A backslash that ends its line swallows the white space after it.
		after := *s
		after.offset++
		after.skipBlankLines()
		if after.at.Line == s.at.Line {
			break
		}
		*s = after
	}
	first = s.at
	for i := s.offset; i < len(s.text); i++ {
		switch {
		case escapes && s.text[i] == '\\':
			i++
		case s.text[i] == delimiter[0] && strings.HasPrefix(s.text[i:], delimiter):
			// Further quotes belong to the text.
			s.moveTo(len(s.text) - len(strings.TrimLeft(s.text[i:], delimiter[:1])))
			return first, true
		}
	}
	s.moveTo(len(s.text))
	return first, false
}
