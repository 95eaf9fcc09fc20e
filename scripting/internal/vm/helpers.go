package vm

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/sandboxctl/sandboxctl/scripting/internal/portable"
	"github.com/sandboxctl/sandboxctl/scripting/internal/rewrite"
)

// helpers are what compiled code calls for each operation that writes, allocates or
// may take long. [rewrite.Helpers] gives their contracts.
var helpers = &rewrite.Helpers{
	Index:     newHelper(indexHelper),
	Set:       newHelper(setHelper),
	GetGlobal: newHelper(func(t *Thread) int { return t.Return(t.index(t.callerGlobals(), t.Get(1))) }),
	SetGlobal: newHelper(setGlobalHelper),
	NewBox:    newHelper(func(t *Thread) int { return t.Return(t.newBox(t.Get(1))) }),
	SetBox:    newHelper(setBoxHelper),
	Values:    newHelper(valuesHelper),
	ForNumber: newHelper(forNumberHelper),
	Bundle:    newHelper(bundleHelper),
	Closure:   newHelper(closureHelper),
	Table:     newHelper(tableHelper),
	Concat:    newHelper(concatHelper),
	Length:    newHelper(lengthHelper),

	Modulo: arithmetic("__mod", func(_ *Thread, a, b float64) float64 { return portable.Modulo(a, b) }),
	Power:  arithmetic("__pow", (*Thread).power),

	Equal:        newHelper(func(t *Thread) int { return t.Return(lua.LBool(t.equal(t.Get(1), t.Get(2)))) }),
	Less:         newHelper(func(t *Thread) int { return t.Return(lua.LBool(t.less(t.Get(1), t.Get(2), false))) }),
	LessEqual:    newHelper(func(t *Thread) int { return t.Return(lua.LBool(t.less(t.Get(1), t.Get(2), true))) }),
	Greater:      newHelper(func(t *Thread) int { return t.Return(lua.LBool(t.less(t.Get(2), t.Get(1), false))) }),
	GreaterEqual: newHelper(func(t *Thread) int { return t.Return(lua.LBool(t.less(t.Get(2), t.Get(1), true))) }),
}

var (
	// stringDispatch is the metatable that gopher-lua sees for strings. It tries the
	// arithmetic handlers before its own conversion, which is neither Lua's nor charged.
	stringDispatch = newTable(0, 0)
	// stringMetatable is the one that this package follows. Scripts are shown their pack's own.
	stringMetatable = newTable(0, 0)
)

// init fills the tables that their own helpers refer to.
func init() {
	for event, operate := range map[string]func(_ *Thread, a, b float64) float64{
		"__add": func(_ *Thread, a, b float64) float64 { return a + b },
		"__sub": func(_ *Thread, a, b float64) float64 { return a - b },
		"__mul": func(_ *Thread, a, b float64) float64 { return a * b },
		"__div": func(_ *Thread, a, b float64) float64 { return a / b },
		"__unm": func(_ *Thread, a, _ float64) float64 { return -a },
	} {
		dispatch.RawSetString(event, arithmetic(event, operate))
		stringDispatch.RawSetString(event, arithmetic(event, operate))
	}
	dispatch.RawSetString("__index", newHelper(func(t *Thread) int {
		if r := recordOf(t.Get(1).(*lua.LTable)); r != nil && r.virtual != nil { // ctx and its arguments, which have no entry or metatable to try
			key := t.Get(2)
			t.chargeSteps(callSteps + 1 + hashSteps(key) + virtualSteps)
			t.Push(r.virtual.Get(key))
			return 1
		}
		t.Charge(callSteps, 0)
		return indexHelper(t)
	}))
	dispatch.RawSetString("__call", newHelper(callHelper))
	methods := stringMethods()
	stringDispatch.RawSetString("__index", methods)
	stringMetatable.RawSetString("__index", methods)
	freeze(stringMetatable)
}

func indexHelper(t *Thread) int { return t.Return(t.index(t.Get(1), t.Get(2))) }

func setHelper(t *Thread) int {
	object := t.Get(1)
	key := t.Get(2)
	value := t.Get(3)
	if table, ok := object.(*lua.LTable); !ok || !t.overwrite(table, key, value) {
		t.assign(object, key, value)
	}
	return 0
}

// overwrite does the commonest store, of one value over another, which needs no
// metamethod and no memory. It reports whether the store was of that kind.
func (t *Thread) overwrite(table *lua.LTable, key, value lua.LValue) bool {
	if value == lua.LNil || table.Metatable != lua.LNil && isFrozen(table) {
		return false
	}
	if name, ok := key.(lua.LString); ok {
		t.chargeSteps(1 + len(name)/copiedPerStep)
		if table.RawGetString(string(name)) == lua.LNil {
			return false
		}
		table.RawSetString(string(name), value)
		return true
	}
	index := listIndex(key)
	if table.RawGetInt(index) == lua.LNil {
		return false
	}
	table.RawSetInt(index, value)
	return true
}

// callHelper calls a table's __call handler. Its arguments are already the handler's.
func callHelper(t *Thread) int {
	handler := t.metamethod(t.Get(1), "__call")
	if handler.Type() != lua.LTFunction {
		t.raiseType("call", t.Get(1), 0)
	}
	t.Charge(2*callSteps, 0)
	t.chargeValues(t.GetTop())
	t.Insert(handler, 1)
	t.Call(t.GetTop()-1, lua.MultRet)
	return valuesHelper(t)
}

// callerGlobals returns the globals of the function that called the running helper.
func (t *Thread) callerGlobals() *lua.LTable {
	t.Charge(callSteps, 0)
	caller, _ := t.frame(1)
	return caller.fn.Env
}

func setGlobalHelper(t *Thread) int {
	globals := t.callerGlobals()
	name := t.Get(1)
	if t.Frozen(globals) && t.metamethod(globals, "__newindex") == lua.LNil {
		if t.isLoading() {
			t.Raise("cannot set global '%s': this code belongs to a pack that has finished loading; declare it with 'local', or require the module from that pack's own scripts",
				abridged(name.String()))
		}
		t.Raise("cannot set global '%s': globals are read-only after loading; declare it with 'local', or keep state that changes in ctx.data",
			abridged(name.String()))
	}
	t.assign(globals, name, t.Get(2))
	return 0
}

func (t *Thread) newBox(value lua.LValue) *lua.LTable {
	t.Charge(callSteps, boxBytes)
	box := allocator.CreateTable(1, 0)
	box.RawSetInt(1, value)
	return box
}

func setBoxHelper(t *Thread) int {
	box := t.Get(1).(*lua.LTable)
	if t.Frozen(box) {
		t.raiseFrozen("set upvalue '" + abridged(t.operand(0).Name) + "'")
	}
	box.RawSetInt(1, t.Get(2))
	return 0
}

func valuesHelper(t *Thread) int {
	t.chargeValues(t.GetTop())
	return t.GetTop()
}

func forNumberHelper(t *Thread) int {
	number, ok := t.toNumber(t.Get(1))
	if !ok {
		t.Raise("'for' %s must be a number", t.Get(2).String())
	}
	return t.returnNumber(number)
}

// lengthHelper always gives a number, which the rewriter relies on.
func lengthHelper(t *Thread) int {
	switch value := t.Get(1).(type) {
	case *lua.LTable:
		return t.Return(integer(t.Length(value)))
	case lua.LString:
		return t.Return(integer(len(value)))
	default:
		t.raiseType("get length of", value, 0)
		return 0
	}
}

// bundle stands for a run of a helper's arguments.
type bundle struct {
	rewrite.Opaque
	values []lua.LValue
}

// arguments appends the arguments from first on, with bundles spread out.
func (t *Thread) arguments(values []lua.LValue, first int) []lua.LValue {
	for i, top := first, t.GetTop(); i <= top; i++ {
		value := t.Get(i)
		if run, ok := value.(*bundle); ok {
			t.chargeSteps(len(run.values) / valuesPerStep)
			values = append(values, run.values...)
		} else {
			values = append(values, value)
		}
	}
	return values
}

// usualArguments is how many arguments a helper can gather without allocating.
const usualArguments = 12

func bundleHelper(t *Thread) int {
	values := t.arguments(make([]lua.LValue, 0, usualArguments), 1)
	t.Charge(callSteps, int64(len(values))*slotBytes/2)
	return t.Return(&bundle{values: values})
}

func concatHelper(t *Thread) int {
	var room [usualArguments]lua.LValue
	return t.Return(t.concat(t.arguments(room[:0], 1)))
}

func closureHelper(t *Thread) int {
	var room [usualArguments]lua.LValue
	function := t.Get(1).(*rewrite.Function)
	values := t.arguments(room[:0], 2)
	t.Charge(int64(tableSteps+len(values)), int64(closureBytes+len(values)*upvalueBytes))
	closure := &lua.LFunction{Proto: function.Proto, Env: t.callerGlobals()}
	if function.Self >= 0 {
		values[function.Self] = closure
	}
	closure.Upvalues = newUpvalues(values...)
	return t.Return(closure)
}
