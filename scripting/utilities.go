package scripting

import (
	"errors"
	"math/bits"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/scripting/internal/vm"
)

// copyData is sandbox.copy. The copy is made of plain tables, which are the fastest to use.
func copyData(t *vm.Thread) int { return t.Return(copyPlain(t, t.CheckAny(1), 1)) }

func copyPlain(t *vm.Thread, value lua.LValue, depth int) lua.LValue {
	source, isTable := value.(*lua.LTable)
	if !isTable {
		return value
	}
	copier{thread: t, what: "the table to copy"}.checkDepth(depth)
	if d := draftOf(t, source); d != nil && (!d.manner.hideNulls || d.table.IsSealed()) { // Each leaves out what is hidden
		return toPlain(t, d.value(depth))
	}
	table := t.NewTable(0, 0)
	t.Each(source, func(key, item lua.LValue) {
		t.Charge(lookupSteps, 0)
		t.SetField(table, key, copyPlain(t, item, depth+1))
	})
	t.SetMetatable(table, t.Metatable(source))
	return table
}

// parseJSON is sandbox.parse_json.
func parseJSON(t *vm.Thread) int {
	const valueBytes = 96 // what the engine's tables take for one value, with the garbage of building them
	text := checkText(t, 1)
	values := int64(1 + strings.Count(text, ",") + strings.Count(text, "[") + strings.Count(text, "{"))
	t.Charge(int64(len(text)/4)+entrySteps*values, int64(len(text))+valueBytes*values)
	value, err := engine.ParseJSON([]byte(text))
	if fault, ok := errors.AsType[*engine.ParseError](err); ok {
		line := 1 + strings.Count(text[:min(fault.Offset, len(text))], "\n")
		return t.Return(lua.LNil, lua.LString(fault.Message), lua.LNumber(line))
	}
	if _, isLoading := t.Host().(*loadHost); isLoading { // a draft lasts only for one call
		return t.Return(toPlain(t, value))
	}
	return t.Return(lendValue(t, value, jsonManner))
}

// intLibrary returns sandbox.int: exact operations on whole numbers from 0 to 2^53.
func intLibrary() *lua.LTable {
	library := emptyTable()
	add := func(name string, operate func(t *vm.Thread, a, b uint64) uint64) {
		library.RawSetString(name, vm.NewFunction(name, func(t *vm.Thread) int {
			t.Charge(lookupSteps, 0)
			result := operate(t, checkNatural(t, 1), checkNatural(t, 2))
			if result > engine.MaxWhole {
				t.Raise("the result of %s is larger than 2^53", name)
			}
			return t.Return(lua.LNumber(result))
		}))
	}
	add("band", func(_ *vm.Thread, a, b uint64) uint64 { return a & b })
	add("bor", func(_ *vm.Thread, a, b uint64) uint64 { return a | b })
	add("bxor", func(_ *vm.Thread, a, b uint64) uint64 { return a ^ b })
	add("mulmod", func(t *vm.Thread, a, b uint64) uint64 {
		modulus := checkNatural(t, 3)
		if modulus == 0 {
			t.ArgError(3, "the modulus must not be 0")
		}
		high, low := bits.Mul64(a, b)
		return bits.Rem64(high, low, modulus)
	})
	return library
}

func checkNatural(t *vm.Thread, n int) uint64 {
	number := checkWhole(t, n)
	if number < 0 {
		t.ArgError(n, "a number from 0 to 2^53 expected, got "+vm.NumberText(float64(number)))
	}
	return uint64(number)
}
