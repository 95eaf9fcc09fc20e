package vm

import (
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/sandboxctl/sandboxctl/scripting/internal/portable"
)

// NumberText writes a number as Lua does, which is C's %.14g.
func NumberText(x float64) string {
	var room [32]byte
	return string(portable.AppendNumber(room[:0], x))
}

// Text returns what Lua's tostring gives for value. It raises an error if a __tostring
// handler gives something other than a string or a number.
func (t *Thread) Text(value lua.LValue) string {
	text, ok := t.toString(t.describe(value))
	if !ok {
		t.Raise("'__tostring' must return a string")
	}
	return text
}

// describe is Lua's tostring. In place of an address, a table or a function is given
// the next number when this call of Do first describes it.
func (t *Thread) describe(value lua.LValue) lua.LValue {
	switch value.(type) {
	case lua.LString:
		return value
	case lua.LNumber:
		text, _ := t.toString(value)
		return lua.LString(text)
	case lua.LBool, *lua.LNilType:
		return lua.LString(value.String())
	}
	if handler := t.metamethod(value, "__tostring"); handler != lua.LNil {
		return t.Invoke(handler, value)
	}
	if t.identities == nil {
		t.identities = map[lua.LValue]int{}
	}
	t.Charge(numberTextSteps, keyBytes)
	if t.identities[value] == 0 {
		t.identities[value] = len(t.identities) + 1
	}
	return lua.LString(value.Type().String() + ": #" + strconv.Itoa(t.identities[value]))
}

// toString converts a string or a number.
func (t *Thread) toString(value lua.LValue) (string, bool) {
	switch v := value.(type) {
	case lua.LString:
		return string(v), true
	case lua.LNumber:
		t.Charge(numberTextSteps, 2*stringBytes)
		return NumberText(float64(v)), true
	}
	return "", false
}

// toNumber converts a number, or a string that spells one.
func (t *Thread) toNumber(value lua.LValue) (float64, bool) {
	switch v := value.(type) {
	case lua.LNumber:
		return float64(v), true
	case lua.LString:
		t.chargeSteps(numberTextSteps + portable.ParseCost(string(v)))
		return portable.ParseNumber(string(v))
	}
	return 0, false
}

// smallNumbers spares an allocation for the commonest results.
var smallNumbers = func() (values [1024]lua.LValue) {
	for i := range values {
		values[i] = lua.LNumber(i)
	}
	return values
}()

func integer(n int) lua.LValue {
	if n >= 0 && n < len(smallNumbers) {
		return smallNumbers[n]
	}
	return lua.LNumber(n)
}

// Number returns x as a Lua value, which for a small whole number needs no allocation.
func Number(x float64) lua.LValue {
	if x > 0 && x < float64(len(smallNumbers)) && x == float64(int(x)) {
		return smallNumbers[int(x)]
	}
	return lua.LNumber(x)
}

func (t *Thread) returnNumber(x float64) int {
	t.Push(Number(x))
	return 1
}

// text is a string that a script is building, and pays for as it grows.
type text struct {
	t       *Thread
	builder strings.Builder
}

func (t *Thread) newText() text {
	t.Charge(1, stringBytes)
	return text{t: t}
}

// reserve makes room for bytes that are about to be added.
func (s *text) reserve(length int) {
	if int64(length) <= s.t.budget.Memory {
		s.builder.Grow(length)
	}
}

func (s *text) charge(length int) {
	s.t.checkStringLength(float64(s.builder.Len() + length))
	s.t.Charge(int64(length/copiedPerStep), int64(length))
}

func (s *text) add(part string) {
	s.charge(len(part))
	s.builder.WriteString(part)
}

// addValue adds a string or a number.
func (s *text) addValue(part lua.LValue) {
	if number, ok := part.(lua.LNumber); ok {
		var room [32]byte
		digits := portable.AppendNumber(room[:0], float64(number))
		s.t.Charge(numberTextSteps, 0)
		s.charge(len(digits))
		s.builder.Write(digits)
	} else {
		s.add(string(part.(lua.LString)))
	}
}

func (s *text) value() lua.LValue { return lua.LString(s.builder.String()) }
