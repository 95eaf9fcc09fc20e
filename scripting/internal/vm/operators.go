package vm

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/sandboxctl/sandboxctl/scripting/internal/portable"
)

// index returns object[key], with metamethods.
func (t *Thread) index(object, key lua.LValue) lua.LValue {
	operand := 0
	for range maxIndexChain {
		table, isTable := object.(*lua.LTable)
		if isTable {
			if value := t.Field(table, key); value != lua.LNil {
				return value
			}
		}
		switch handler := t.metamethod(object, "__index"); {
		case handler == lua.LNil && isTable:
			return lua.LNil
		case handler == lua.LNil:
			t.raiseType("index", object, operand)
		case handler.Type() == lua.LTFunction:
			return t.Invoke(handler, object, key)
		default:
			t.Charge(1, 0)
			object, operand = handler, unnamed
		}
	}
	t.Raise("loop in gettable")
	return nil
}

// assign does object[key] = value, with metamethods.
func (t *Thread) assign(object, key, value lua.LValue) {
	operand := 0
	for range maxIndexChain {
		table, isTable := object.(*lua.LTable)
		switch handler := t.metamethod(object, "__newindex"); {
		case isTable && (handler == lua.LNil || t.Field(table, t.checkKey(key)) != lua.LNil):
			t.SetField(table, key, value)
			return
		case handler == lua.LNil:
			t.raiseType("index", object, operand)
		case handler.Type() == lua.LTFunction:
			t.Invoke(handler, object, key, value)
			return
		default:
			t.Charge(1, 0)
			object, operand = handler, unnamed
		}
	}
	t.Raise("loop in settable")
}

// eitherMetamethod returns a's handler for an event, or else b's, or LNil.
func (t *Thread) eitherMetamethod(a, b lua.LValue, event string) lua.LValue {
	if handler := t.metamethod(a, event); handler != lua.LNil {
		return handler
	}
	return t.metamethod(b, event)
}

// arithmetic returns the helper for an operator.
func arithmetic(event string, operate func(t *Thread, a, b float64) float64) *lua.LFunction {
	return newHelper(func(t *Thread) int {
		a := t.Get(1)
		b := t.Get(t.GetTop()) // negation has one operand
		if x, ok := t.toNumber(a); ok {
			if y, ok := t.toNumber(b); ok {
				return t.returnNumber(operate(t, x, y))
			}
		}
		handler := t.eitherMetamethod(a, b, event)
		if handler == lua.LNil {
			t.raiseArithmetic(a, b)
		}
		t.Charge(callSteps, 0)
		return t.Return(t.Invoke(handler, a, b))
	})
}

func (t *Thread) power(x, y float64) float64 {
	if y != 2 && y != 0.5 { // these take one operation
		t.Charge(2*seriesSteps, 0)
	}
	return portable.Pow(x, y)
}

// compareBy calls the handler for an event if a and b have the same one.
func (t *Thread) compareBy(event string, a, b lua.LValue) (result, ok bool) {
	handler := t.metamethod(a, event)
	if handler == lua.LNil || a.Type() != b.Type() || !t.rawEqual(handler, t.metamethod(b, event)) {
		return false, false
	}
	return lua.LVAsBool(t.Invoke(handler, a, b)), true
}

func (t *Thread) rawEqual(a, b lua.LValue) bool {
	t.chargeSteps(min(hashSteps(a), hashSteps(b)))
	return a == b
}

func (t *Thread) equal(a, b lua.LValue) bool {
	if t.rawEqual(a, b) {
		return true
	}
	switch a.(type) {
	case *lua.LTable, *lua.LUserData:
		result, _ := t.compareBy("__eq", a, b)
		return result
	}
	return false
}

// less returns a < b, or a <= b if orEqual is set.
func (t *Thread) less(a, b lua.LValue, orEqual bool) bool {
	switch x := a.(type) {
	case lua.LNumber:
		if y, ok := b.(lua.LNumber); ok {
			return x < y || orEqual && x == y
		}
	case lua.LString:
		if y, ok := b.(lua.LString); ok {
			t.chargeSteps(min(len(x), len(y)) / copiedPerStep)
			order := strings.Compare(string(x), string(y))
			return order < 0 || orEqual && order == 0
		}
	}
	if orEqual {
		if result, ok := t.compareBy("__le", a, b); ok {
			return result
		}
		if result, ok := t.compareBy("__lt", b, a); ok {
			return !result
		}
	} else if result, ok := t.compareBy("__lt", a, b); ok {
		return result
	}
	t.raiseComparison(a, b)
	return false
}

func isText(value lua.LValue) bool {
	switch value.(type) {
	case lua.LString, lua.LNumber:
		return true
	}
	return false
}

// concat joins operands from the right, as Lua does. It overwrites them.
func (t *Thread) concat(operands []lua.LValue) lua.LValue {
	for last := len(operands) - 1; last > 0; {
		first := last - 1
		a, b := operands[first], operands[last]
		if isText(a) && isText(b) {
			for first > 0 && isText(operands[first-1]) {
				first--
			}
			operands[first] = t.join(operands[first : last+1])
		} else if handler := t.eitherMetamethod(a, b, "__concat"); handler != lua.LNil {
			operands[first] = t.Invoke(handler, a, b)
		} else if isText(a) {
			t.raiseType("concatenate", b, last)
		} else {
			t.raiseType("concatenate", a, first)
		}
		last = first
	}
	return operands[0]
}

// join concatenates strings and numbers.
func (t *Thread) join(parts []lua.LValue) lua.LValue {
	const usualDigits = 8
	room := 0
	for _, part := range parts {
		if text, ok := part.(lua.LString); ok {
			room += len(text)
			t.checkStringLength(float64(room))
		}
	}
	out := t.newText()
	out.reserve(room + usualDigits)
	for _, part := range parts {
		out.addValue(part)
	}
	return out.value()
}
