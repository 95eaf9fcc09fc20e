package scripting

import (
	"cmp"
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/scripting/internal/vm"
)

// These readers are stricter than those of Lua's own library: a number is no ID, and "3" is no count.

func checkText(t *vm.Thread, n int) string {
	text, ok := t.Get(n).(lua.LString)
	if !ok {
		t.ArgTypeError(n, "string")
	}
	t.Charge(int64(len(text)/4), 0)
	return string(text)
}

// checkID reads the first argument, which may also be an entity or a chest as ctx.entity describes it.
func checkID(t *vm.Thread) string { return checkIDAt(t, 1) }

func checkIDAt(t *vm.Thread, n int) string {
	if table, ok := t.Get(n).(*lua.LTable); ok {
		t.Replace(n, cmp.Or[lua.LValue](idOf(t, table), table))
	}
	return checkText(t, n)
}

func checkFinite(t *vm.Thread, n int) float64 {
	number, ok := t.Get(n).(lua.LNumber)
	if !ok {
		t.ArgTypeError(n, "number")
	}
	if !isFinite(number) {
		t.ArgError(n, "finite number expected, got "+vm.NumberText(float64(number)))
	}
	return float64(number)
}

func checkWhole(t *vm.Thread, n int) int64 {
	number := checkFinite(t, n)
	if number != math.Trunc(number) || math.Abs(number) > engine.MaxWhole {
		t.ArgError(n, "whole number expected, got "+vm.NumberText(number))
	}
	return int64(number)
}

// checkCount reads a number of items, which is 1 unless given.
func checkCount(t *vm.Thread, n int) int {
	if t.Get(n) == lua.LNil {
		return 1
	}
	return int(min(max(checkWhole(t, n), math.MinInt), math.MaxInt))
}

// checkHP reads an amount of HP, rounded down. Any amount past the largest stat is as good as that.
func checkHP(t *vm.Thread, n int) int {
	if number, ok := t.Get(n).(lua.LNumber); ok && math.IsInf(float64(number), 1) {
		return engine.MaxStat
	}
	return int(min(max(math.Floor(checkFinite(t, n)), 0), engine.MaxStat))
}

func checkPosition(t *vm.Thread, n int) engine.Position {
	table, ok := t.Get(n).(*lua.LTable)
	if !ok {
		t.ArgTypeError(n, "position {x, y}")
	}
	x, xOK := t.Field(table, lua.LNumber(1)).(lua.LNumber)
	y, yOK := t.Field(table, lua.LNumber(2)).(lua.LNumber)
	if !xOK || !yOK || !isFinite(x) || !isFinite(y) {
		t.ArgError(n, "a position is a list of two finite numbers, as in {3, 4}")
	}
	return engine.Position{X: float64(x), Y: float64(y)}
}

func checkDuration(t *vm.Thread, n int) engine.Duration {
	if t.Get(n).Type() == lua.LTNumber {
		return engine.Duration(checkWhole(t, n))
	}
	keyword, _ := t.Get(n).(lua.LString)
	duration, ok := engine.ParseDuration(string(keyword))
	if !ok {
		t.ArgError(n, `a duration is a number of ticks, "till_death" or "permanent"`)
	}
	return duration
}

// optionalNumber reads an argument that may be nil.
func optionalNumber(t *vm.Thread, n int) (none engine.Optional[float64]) {
	if t.Get(n) == lua.LNil {
		return none
	}
	return engine.Some(checkFinite(t, n))
}
