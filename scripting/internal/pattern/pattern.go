// Package pattern matches Lua 5.1's string patterns, and counts its work so that a
// pattern that backtracks without end can be stopped.
//
// As in Lua, patterns and subjects are bytes, classes are those of ASCII, and a mistake
// in a pattern is found only when matching reaches it.
package pattern

import (
	"errors"
	"strings"
)

const (
	// MaxDepth is how many repetitions and captures a match may pass through.
	MaxDepth    = 1000
	maxCaptures = 32
)

// The errors that are limits. Any other is a mistake in the pattern, in Lua's words.
var (
	ErrWork  = errors.New("pattern: out of work")
	ErrDepth = errors.New("pattern: too deep")
)

// Capture is a part of the subject, or for "()" just a position.
type Capture struct {
	Start, End int
	IsPosition bool
}

// unclosed is the End of a capture that has not met its ")".
const unclosed = -1

// Matcher searches one subject for one pattern.
type Matcher struct {
	Subject string
	// Pattern has no anchor: a leading ^ stands for itself.
	Pattern string
	// Work is what Find may still spend. A unit is about one byte looked at.
	Work int64

	captures [maxCaptures]Capture
	count    int
	depth    int
	err      error
}

// failed is the end of a match that did not succeed.
const failed = -1

// Find returns the first match that starts at from or, unless anchored, after it.
func (m *Matcher) Find(from int, anchored bool) (match Capture, found bool, err error) {
	m.err = nil
	for start := from; start <= len(m.Subject); start++ {
		m.count = 0
		end := m.match(start, 0)
		if m.err != nil {
			return Capture{}, false, m.err
		} else if end != failed {
			return Capture{Start: start, End: end}, true, nil
		}
		if anchored {
			break
		}
	}
	return Capture{}, false, nil
}

// Count returns the number of captures in the last match.
func (m *Matcher) Count() int { return m.count }

// Capture returns a capture of the last match, counted from 0.
func (m *Matcher) Capture(i int) (Capture, error) {
	switch {
	case i >= m.count:
		return Capture{}, errCaptureIndex
	case m.captures[i].End == unclosed:
		return Capture{}, errors.New("unfinished capture")
	}
	return m.captures[i], nil
}

var errCaptureIndex = errors.New("invalid capture index")

// stop ends the search with an error.
func (m *Matcher) stop(err error) int {
	if m.err == nil {
		m.err = err
	}
	return failed
}

// spend pays for work, and reports whether the search may go on.
func (m *Matcher) spend(units int) bool {
	if m.err != nil {
		return false
	}
	m.Work -= int64(units)
	if m.Work < 0 {
		m.err = ErrWork
	}
	return m.err == nil
}

// match matches the pattern from p against the subject from s, and returns the end.
func (m *Matcher) match(s, p int) int {
	if m.depth == MaxDepth {
		return m.stop(ErrDepth)
	}
	m.depth++
	for s != failed && m.spend(2) && p < len(m.Pattern) {
		s, p = m.step(s, p)
	}
	m.depth--
	if m.err != nil {
		return failed
	}
	return s
}

// step matches the item at p, and returns the next positions. An item that may have to
// backtrack matches all the rest of the pattern itself.
func (m *Matcher) step(s, p int) (nextS, nextP int) {
	rest := m.Pattern[p:]
	done := len(m.Pattern)
	switch {
	case rest[0] == '(':
		return m.open(s, p+1), done
	case rest[0] == ')':
		return m.close(s, p+1), done
	case rest == "$" && s < len(m.Subject):
		return failed, done
	case rest == "$":
		return s, done
	case rest[0] != '%' || len(rest) == 1:
	case rest[1] == 'b':
		return m.balanced(s, rest[2:]), p + len("%bxy")
	case rest[1] == 'f':
		return m.frontier(s, p+2)
	case isDigit(rest[1]):
		return m.repeatCapture(s, int(rest[1])-'1'), p + len("%1")
	}
	return m.single(s, p)
}

// single matches an item that stands for one byte, and its quantifier.
func (m *Matcher) single(s, p int) (nextS, nextP int) {
	item := m.item(p)
	if item == "" {
		return failed, p
	}
	p += len(item)
	if p < len(m.Pattern) {
		switch done := len(m.Pattern); m.Pattern[p] {
		case '*':
			return m.longest(s, item, 0, len(m.Subject), p+1), done
		case '+':
			return m.longest(s, item, 1, len(m.Subject), p+1), done
		case '?':
			return m.longest(s, item, 0, 1, p+1), done
		case '-':
			return m.shortest(s, item, p+1), done
		}
	}
	if m.accepts(item, s) {
		return s + 1, p
	}
	return failed, p
}

func (m *Matcher) longest(s int, item string, least, most, p int) int {
	count := 0
	for count < most && m.accepts(item, s+count) {
		count++
	}
	for ; count >= least && m.err == nil; count-- {
		if end := m.match(s+count, p); end != failed {
			return end
		}
	}
	return failed
}

func (m *Matcher) shortest(s int, item string, p int) int {
	for ; ; s++ {
		if end := m.match(s, p); end != failed || !m.accepts(item, s) {
			return end
		}
	}
}

func (m *Matcher) open(s, p int) int {
	if m.count == maxCaptures {
		return m.stop(errors.New("too many captures"))
	}
	capture := Capture{Start: s, End: unclosed}
	if strings.HasPrefix(m.Pattern[p:], ")") {
		capture = Capture{Start: s, End: s, IsPosition: true}
		p++
	}
	m.captures[m.count] = capture
	m.count++
	end := m.match(s, p)
	if end == failed {
		m.count--
	}
	return end
}

func (m *Matcher) close(s, p int) int {
	for i := m.count - 1; i >= 0; i-- {
		if capture := &m.captures[i]; capture.End == unclosed {
			capture.End = s
			end := m.match(s, p)
			if end == failed {
				capture.End = unclosed
			}
			return end
		}
	}
	return m.stop(errors.New("invalid pattern capture"))
}

// repeatCapture matches %1 to %9.
func (m *Matcher) repeatCapture(s, i int) int {
	if i < 0 || i >= m.count || m.captures[i].End == unclosed {
		return m.stop(errCaptureIndex)
	}
	const comparedPerUnit = 16
	capture := m.captures[i]
	text := m.Subject[capture.Start:capture.End]
	if capture.IsPosition || !m.spend(len(text)/comparedPerUnit) || !strings.HasPrefix(m.Subject[s:], text) {
		return failed
	}
	return s + len(text)
}

// balanced matches %b, whose two bytes begin pair.
func (m *Matcher) balanced(s int, pair string) int {
	if len(pair) < 2 {
		return m.stop(errors.New("unbalanced pattern"))
	}
	if s == len(m.Subject) || m.Subject[s] != pair[0] {
		return failed
	}
	for open := 1; s+1 < len(m.Subject) && m.spend(1); {
		s++
		switch m.Subject[s] {
		case pair[1]:
			open--
			if open == 0 {
				return s + 1
			}
		case pair[0]:
			open++
		}
	}
	return failed
}

// frontier matches %f, whose set is at p. A zero byte lies beyond each end of the subject.
func (m *Matcher) frontier(s, p int) (nextS, nextP int) {
	if !strings.HasPrefix(m.Pattern[p:], "[") {
		return m.stop(errors.New("missing '[' after '%f' in pattern")), p
	}
	set := m.item(p)
	var before, after byte
	if s > 0 {
		before = m.Subject[s-1]
	}
	if s < len(m.Subject) {
		after = m.Subject[s]
	}
	if set == "" || !m.spend(len(set)) || inSet(set, before) || !inSet(set, after) {
		return failed, p
	}
	return s, p + len(set)
}
