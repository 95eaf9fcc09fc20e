package tomltree

import (
	"regexp"
	"strings"
)

// lookLimit bounds the text that is matched against the patterns below.
const lookLimit = 256

var (
	// headerLine matches a header that cannot be a list within a list, once the
	// first word is known not to be a keyword.
	headerLine     = regexp.MustCompile(`^\[\[?[ \t]*([A-Za-z_][\w-]*)[\w.\-"' \t]*\]\]?[ \t]*(?:[#\r\n]|$)`)
	assignmentLine = regexp.MustCompile(`^[\w.\-"' \t]+=`)
)

func (s *scanner) look() string { return s.text[s.offset:min(s.offset+lookLimit, len(s.text))] }

// atHeader reports whether a line starts here that can only be a table header.
func (s *scanner) atHeader() bool {
	if s.peek() != '[' || !s.atLineStart() {
		return false
	}
	match := headerLine.FindStringSubmatch(s.look())
	return match != nil && !isKeyword(match[1])
}

func (s *scanner) atAssignment() bool {
	return s.atLineStart() && assignmentLine.MatchString(s.look())
}

func isKeyword(word string) bool {
	return word == "true" || word == "false" || word == "inf" || word == "nan"
}

// resume moves past a statement that the scan could not finish. If it may go on
// for more lines, the next header is the first place where reading is sound again.
func (p *parser) resume() {
	if p.confinedToLine() {
		p.skipLine()
		return
	}
	for !p.atEnd() && !p.atHeader() {
		p.skipLine()
		p.skipSpaces()
	}
	p.section.markBroken()
	if strings.Contains(p.text[p.current.start:p.offset], "\n[") {
		p.root.Broken = true // a header may have been passed over
	}
}

// confinedToLine reports whether the faulty statement evidently ends on its first line.
func (p *parser) confinedToLine() bool {
	st := &p.current
	if p.at.Line != st.pos.Line {
		return false
	}
	line := p.text[st.start:p.lineEnd()]
	if line[0] == '[' {
		return true
	}
	count := func(token string) int { return strings.Count(line, token) }
	return count("[")+count("{") <= count("]")+count("}") && count(`"""`)%2 == 0 && count(`'''`)%2 == 0
}
