package pattern

import "errors"

// item returns the part of the pattern at p that stands for one byte: a literal, a dot,
// a class or a set. It is empty if the search must stop.
func (m *Matcher) item(p int) string {
	rest := m.Pattern[p:]
	switch {
	case rest == "%":
		m.stop(errors.New("malformed pattern (ends with '%')"))
		return ""
	case rest[0] == '%':
		return rest[:2]
	case rest[0] != '[':
		return rest[:1]
	}
	first := 1 // the first member, which may be "]"
	if len(rest) > 1 && rest[1] == '^' {
		first++
	}
	for i := first; i < len(rest); i++ {
		if rest[i] == ']' && i > first {
			m.spend(i / 2)
			return rest[:i+1]
		}
		if rest[i] == '%' {
			i++
		}
	}
	m.spend(len(rest) / 2)
	m.stop(errors.New("malformed pattern (missing ']')"))
	return ""
}

// accepts reports whether the subject has a byte at s that item stands for.
func (m *Matcher) accepts(item string, s int) bool {
	if s >= len(m.Subject) || !m.spend((len(item)+1)/2) {
		return false
	}
	switch c := m.Subject[s]; item[0] {
	case '.':
		return true
	case '%':
		return inClass(item[1], c)
	case '[':
		return inSet(item, c)
	default:
		return item[0] == c
	}
}

// inSet takes a set with its brackets.
func inSet(set string, c byte) bool {
	members, wanted := set[1:], true // the last is the closing bracket
	if members[0] == '^' {
		members, wanted = members[1:], false
	}
	for len(members) > 1 {
		found, length := members[0] == c, 1
		if members[0] == '%' {
			found = inClass(members[1], c)
			length = 2
		} else if len(members) > 3 && members[1] == '-' {
			found, length = members[0] <= c && c <= members[2], 3
		}
		if found {
			return wanted
		}
		members = members[length:]
	}
	return !wanted
}

// inClass reports whether c matches "%" followed by class.
func inClass(class, c byte) bool {
	const lowerCase = 'a' - 'A'
	var found bool
	switch class | lowerCase {
	case 'a':
		found = isLetter(c)
	case 'c':
		found = c < ' ' || c == 0x7f
	case 'd':
		found = isDigit(c)
	case 'l':
		found = 'a' <= c && c <= 'z'
	case 'p':
		found = ' ' < c && c < 0x7f && !isLetter(c) && !isDigit(c)
	case 's':
		found = c == ' ' || '\t' <= c && c <= '\r'
	case 'u':
		found = 'A' <= c && c <= 'Z'
	case 'w':
		found = isLetter(c) || isDigit(c)
	case 'x':
		found = isDigit(c) || 'a' <= c|lowerCase && c|lowerCase <= 'f'
	case 'z':
		found = c == 0
	default:
		return class == c
	}
	return found == (class&lowerCase != 0)
}

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' }
