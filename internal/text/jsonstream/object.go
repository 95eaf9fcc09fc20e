package jsonstream

import "bytes"

const (
	unclosedObject = "the object that starts here is not closed: add the missing }"
	unclosedString = `a string is not closed on this line: add the missing " (write a line break as \n)`
)

// structural marks the bytes that matter outside strings.
var structural = [256]bool{'"': true, '{': true, '}': true, '[': true, ']': true, '\n': true, '#': true}

// object consumes the object that starts at buf[pos].
func (s *Scanner) object() ([]byte, error) {
	var (
		start  = s.line
		depth  = 1
		arrays uint64 // a bit for each open bracket, innermost lowest; set for [
		err    error
	)
	text := s.buf[s.pos:]
	for i := 1; ; i++ {
		for i < len(text) && !structural[text[i]] {
			i++
		}
		if i == len(text) {
			text, err = s.extend(start, start, unclosedObject)
			if err != nil {
				return nil, err
			}
			i--
			continue
		}
		switch c := text[i]; c {
		case '"':
			text, i, err = s.finishString(i+1, start)
		case '\n':
			s.line++
		case '#':
			text, i, err = s.blankComment(i, start)
		case '{', '[':
			if c == '{' && startsNextObject(text[:i], arrays&1 != 0) {
				return nil, errorAt(start, "the object that starts here is not closed before the { on line %d: add the missing }", s.line)
			}
			depth++
			if depth > MaxDepth {
				return nil, errorAt(start, "the object is nested deeper than the limit of %d", MaxDepth)
			}
			arrays <<= 1
			if c == '[' {
				arrays |= 1
			}
		default:
			if (c == ']') != (arrays&1 != 0) {
				return nil, s.mismatch(c, depth, start)
			}
			arrays >>= 1
			depth--
			if depth == 0 {
				s.pos += i + 1
				return text[: i+1 : i+1], nil
			}
		}
		if err != nil {
			return nil, err
		}
	}
}

// extend reads more of the object that began on line start, and returns all of
// it so far. At the end of the input it reports unclosed at line.
func (s *Scanner) extend(start, line int, unclosed string) ([]byte, error) {
	if len(s.buf)-s.pos >= MaxBytes {
		return nil, errorAt(start, "the object is larger than the limit of %d MiB, or is not closed", MaxBytes>>20)
	}
	if !s.fill() {
		return nil, s.cutShort(line, unclosed)
	}
	return s.buf[s.pos:], nil
}

// finishString follows a string across escapes and reads, from index i of the
// object to its closing quote.
func (s *Scanner) finishString(i, start int) (text []byte, end int, err error) {
	text = s.buf[s.pos:]
	for escaped := false; ; {
		switch {
		case i == len(text):
			text, err = s.extend(start, s.line, unclosedString)
			if err != nil {
				return nil, 0, err
			}
		case text[i] == '\n':
			return nil, 0, &Error{Line: s.line, Message: unclosedString}
		case text[i] == '"' && !escaped:
			return text, i, nil
		default:
			escaped = !escaped && text[i] == '\\'
			i++
		}
	}
}

// blankComment overwrites the comment line at index i of the object with spaces
// and returns its last index. A # after other text is left for the decoder to refuse.
func (s *Scanner) blankComment(i, start int) (text []byte, end int, err error) {
	text = s.buf[s.pos:]
	if !atLineStart(text[:i]) {
		return text, i, nil
	}
	for ; ; i++ {
		if i == len(text) {
			text, err = s.extend(start, start, unclosedObject)
			if err != nil {
				return nil, 0, err
			}
		}
		if text[i] == '\n' {
			return text, i - 1, nil
		}
		text[i] = ' '
	}
}

func atLineStart(before []byte) bool {
	before = bytes.TrimRight(before, " \t")
	return before[len(before)-1] == '\n'
}

// startsNextObject reports whether a { that follows before opens a line where no
// value may stand. That is how a line that lacks its closing brace is noticed.
// An indented { in an array is more likely to lack a comma, which the decoder reports.
func startsNextObject(before []byte, inArray bool) bool {
	if !atLineStart(before) {
		return false
	}
	trimmed := bytes.TrimRight(before, " \t\r\n")
	last := trimmed[len(trimmed)-1]
	if inArray {
		return last != '[' && last != ',' && before[len(before)-1] == '\n'
	}
	return last != ':'
}

// mismatch explains a closing bracket of the wrong kind.
func (s *Scanner) mismatch(c byte, depth, start int) error {
	switch {
	case c == '}':
		return errorAt(s.line, "found } while a [ is still open: add the missing ]")
	case depth == 1 && s.place != outside:
		return &Error{Line: start, Message: unclosedObject}
	default:
		return errorAt(s.line, "found ] while a { is still open: add the missing } or remove the ]")
	}
}
