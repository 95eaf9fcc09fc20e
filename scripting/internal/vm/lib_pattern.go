package vm

import (
	"errors"
	"math"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/sandboxctl/sandboxctl/scripting/internal/pattern"
)

// workPerStep is how many of the matcher's units of work one step pays for.
const workPerStep = 4

// search finds the next match, and charges for the work.
func (t *Thread) search(m *pattern.Matcher, from int, anchored bool) (pattern.Capture, bool) {
	allowed := min(t.budget.Steps, math.MaxInt64/workPerStep) * workPerStep
	m.Work = allowed
	match, found, err := m.Find(from, anchored)
	t.Charge(callSteps+(allowed-m.Work)/workPerStep, 0) // more than is left, after ErrWork
	if errors.Is(err, pattern.ErrDepth) {
		t.Limit("pattern depth is over the limit of %d repetitions and captures", pattern.MaxDepth)
	} else if err != nil {
		t.Raise("%v", err)
	}
	return match, found
}

// capture returns a capture of the last match. With none, the whole match is the first.
func (t *Thread) capture(m *pattern.Matcher, match pattern.Capture, i int) lua.LValue {
	if i > 0 || m.Count() > 0 {
		var err error
		match, err = m.Capture(i)
		if err != nil {
			t.Raise("%v", err)
		}
	}
	if match.IsPosition {
		return integer(match.Start + 1)
	}
	return t.substring(m.Subject[match.Start:match.End])
}

// pushCaptures pushes the captures of the last match, and at least so many.
func (t *Thread) pushCaptures(m *pattern.Matcher, match pattern.Capture, least int) int {
	count := max(m.Count(), least)
	for i := range count {
		t.Push(t.capture(m, match, i))
	}
	return count
}

// find is string.find, or string.match if positions is not set.
func (t *Thread) find(positions bool) int {
	m := pattern.Matcher{Subject: t.CheckString(1), Pattern: t.CheckString(2)}
	from := min(max(fromStart(m.Subject, t.OptInt(3, 1))-1, 0), len(m.Subject))
	t.chargeSteps(len(m.Pattern) / scannedPerStep)
	if positions && (lua.LVAsBool(t.Get(4)) || !strings.ContainsAny(m.Pattern, "^$*+?.([%-")) {
		return t.findPlain(m.Subject, m.Pattern, from)
	}
	var anchored bool
	m.Pattern, anchored = strings.CutPrefix(m.Pattern, "^")
	match, found := t.search(&m, from, anchored)
	switch {
	case !found:
		return t.Return(lua.LNil)
	case positions:
		return t.Return(integer(match.Start+1), integer(match.End)) + t.pushCaptures(&m, match, 0)
	}
	return t.pushCaptures(&m, match, 1)
}

// findPlain does not use strings.Index, which can take quadratic time unseen.
func (t *Thread) findPlain(subject, wanted string, from int) int {
	for !strings.HasPrefix(subject[from:], wanted) {
		skipped := -1
		if from+len(wanted) < len(subject) {
			skipped = strings.IndexByte(subject[from+1:], wanted[0])
		}
		if skipped < 0 {
			t.chargeSteps((len(subject) - from) / copiedPerStep)
			return t.Return(lua.LNil)
		}
		t.chargeSteps(1 + (skipped+len(wanted))/copiedPerStep)
		from += 1 + skipped
	}
	return t.Return(integer(from+1), integer(from+len(wanted)))
}

// stringGmatch keeps the iterator's position in a box among its upvalues. So an iterator
// made at load time is frozen like any other variable.
func stringGmatch(t *Thread) int {
	subject := t.CheckString(1)
	wanted := t.CheckString(2)
	t.Charge(2*tableSteps, 2*closureBytes+3*upvalueBytes)
	position := t.newBox(integer(0))
	iterator := NewFunction("gmatch", func(t *Thread) int {
		if t.Frozen(position) {
			t.raiseFrozen("advance a gmatch iterator")
		}
		m := pattern.Matcher{Subject: subject, Pattern: wanted}
		match, found := t.search(&m, int(position.RawGetInt(1).(lua.LNumber)), false)
		if !found {
			return 0
		}
		position.RawSetInt(1, integer(max(match.End, match.Start+1)))
		return t.pushCaptures(&m, match, 1)
	})
	iterator.Upvalues = append(iterator.Upvalues, newUpvalues(position)...)
	return t.Return(iterator)
}

func stringGsub(t *Thread) int {
	m := pattern.Matcher{Subject: t.CheckString(1), Pattern: t.CheckString(2)}
	replacement := t.Get(3)
	most := t.OptInt(4, len(m.Subject)+1)
	switch replacement.(type) {
	case lua.LString, *lua.LTable, *lua.LFunction:
	case lua.LNumber:
		replacement = lua.LString(t.CheckString(3))
	default:
		t.ArgError(3, "string/function/table expected")
	}
	var anchored bool
	m.Pattern, anchored = strings.CutPrefix(m.Pattern, "^")
	if anchored {
		most = min(most, 1)
	}
	out := t.newText()
	copied := 0
	count := 0
	for from := 0; count < most; count++ {
		match, found := t.search(&m, from, anchored)
		if !found {
			break
		}
		out.add(m.Subject[copied:match.Start])
		t.addReplacement(&out, &m, match, replacement)
		copied = match.End
		from = max(match.End, match.Start+1)
	}
	if count == 0 {
		return t.Return(t.substring(m.Subject), integer(0))
	}
	out.add(m.Subject[copied:])
	return t.Return(out.value(), integer(count))
}

func (t *Thread) addReplacement(out *text, m *pattern.Matcher, match pattern.Capture, replacement lua.LValue) {
	var value lua.LValue
	switch r := replacement.(type) {
	case lua.LString:
		t.addTemplate(out, m, match, string(r))
		return
	case *lua.LTable:
		value = t.index(r, t.capture(m, match, 0))
	default:
		t.Charge(callSteps, 0)
		t.Push(r)
		t.Call(t.pushCaptures(m, match, 1), 1)
		value = t.Get(-1)
		t.Pop(1)
	}
	switch {
	case lua.LVIsFalse(value):
		out.add(m.Subject[match.Start:match.End])
	case isText(value):
		out.addValue(value)
	default:
		t.Raise("invalid replacement value (a %s)", value.Type())
	}
}

// addTemplate adds a replacement in which %0 to %9 stand for the match and its captures.
func (t *Thread) addTemplate(out *text, m *pattern.Matcher, match pattern.Capture, template string) {
	for {
		plain, rest, found := strings.Cut(template, "%")
		out.add(plain)
		if !found {
			return
		}
		t.Charge(1, 0)
		if rest == "" {
			rest = "\x00" // Lua 5.1 reads the end of the C string
		}
		switch c := rest[0]; {
		case c == '0':
			out.add(m.Subject[match.Start:match.End])
		case '1' <= c && c <= '9':
			out.addValue(t.capture(m, match, int(c-'1')))
		default:
			out.add(rest[:1])
		}
		template = rest[1:]
	}
}
