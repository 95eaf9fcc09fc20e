package vm

import (
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

var stringLibrary = frozenTable(newLibrary([]entry{
	{"byte", stringByte},
	{"char", stringChar},
	{"find", func(t *Thread) int { return t.find(true) }},
	{"format", stringFormat},
	{"gfind", stringGmatch},
	{"gmatch", stringGmatch},
	{"gsub", stringGsub},
	{"len", func(t *Thread) int { return t.Return(integer(len(t.CheckString(1)))) }},
	{"lower", bytewise(func(text []byte) { changeCase(text, 'A', 'Z') })},
	{"match", func(t *Thread) int { return t.find(false) }},
	{"rep", stringRep},
	{"reverse", bytewise(slices.Reverse[[]byte])},
	{"sub", stringSub},
	{"upper", bytewise(func(text []byte) { changeCase(text, 'a', 'z') })},
}))

// fromStart turns a position that may count from the end of text into one from its start.
func fromStart(text string, position int) int {
	if position < 0 {
		return max(position+len(text)+1, 0)
	}
	return position
}

// slice returns the bytes from first to last, which count from 1 and may be out of range.
func slice(text string, first, last int) string {
	first = max(fromStart(text, first), 1)
	last = min(fromStart(text, last), len(text))
	if first > last {
		return ""
	}
	return text[first-1 : last]
}

// substring pays for a string that shares its bytes with another.
func (t *Thread) substring(text string) lua.LValue {
	t.Charge(1, stringBytes)
	t.sliced = true
	return lua.LString(text)
}

// HasSliced reports whether some string of this call may share its bytes with a longer one, and keep that alive.
func (t *Thread) HasSliced() bool { return t.sliced }

func stringSub(t *Thread) int {
	return t.Return(t.substring(slice(t.CheckString(1), t.CheckInt(2), t.OptInt(3, -1))))
}

func stringByte(t *Thread) int {
	text := t.CheckString(1)
	first := t.OptInt(2, 1)
	text = slice(text, first, t.OptInt(3, first))
	t.chargeValues(len(text))
	for i := range len(text) {
		t.Push(integer(int(text[i])))
	}
	return len(text)
}

func stringChar(t *Thread) int {
	t.chargeValues(t.GetTop())
	t.chargeString(t.GetTop())
	text := make([]byte, t.GetTop())
	for i := range text {
		code := t.CheckInt(i + 1)
		if code < 0 || code > 255 {
			t.ArgError(i+1, "invalid value")
		}
		text[i] = byte(code)
	}
	return t.Return(lua.LString(text))
}

func stringRep(t *Thread) int {
	text := t.CheckString(1)
	count := max(t.CheckInt(2), 0)
	t.checkStringLength(float64(len(text)) * float64(count))
	t.chargeString(len(text) * count)
	return t.Return(lua.LString(strings.Repeat(text, count)))
}

// bytewise returns a function that changes a copy of its argument, byte by byte.
func bytewise(change func(text []byte)) Func {
	return func(t *Thread) int {
		text := t.CheckString(1)
		t.chargeString(len(text))
		t.chargeSteps(len(text) / scannedPerStep)
		changed := []byte(text)
		change(changed)
		return t.Return(lua.LString(changed))
	}
}

// changeCase gives the other case to the ASCII letters from first to last.
func changeCase(text []byte, first, last byte) {
	for i, c := range text {
		if first <= c && c <= last {
			text[i] = c ^ ('a' - 'A')
		}
	}
}
