package scripting

import (
	"math"
	"sync/atomic"

	lua "github.com/yuin/gopher-lua"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/text/suggest"
	"github.com/sandboxctl/sandboxctl/scripting/internal/vm"
)

// What one call of an effect's apply may spend. It is fixed, so that stats are the same function of
// an entity's effects whenever and wherever they are worked out.
const (
	applySteps  = 1_000_000
	applyMemory = 16 << 20
)

// AsApply returns the function as an effect's apply(stats, value), which changes the stats table.
// It knows only the engine's own stats. The label names it in the profile.
func (f Function) AsApply(label string) engine.ApplyFunc {
	apply := f.AsApplyAll(label)
	return func(stats engine.RawStats, value float64) (engine.RawStats, int64, error) {
		sheet := engine.StatSheet{RawStats: stats}
		steps, err := apply(&sheet, value)
		if err != nil {
			return stats, steps, err
		}
		return sheet.RawStats, steps, nil
	}
}

// AsApplyAll is [Function.AsApply] for rules in which packs have added stats.
func (f Function) AsApplyAll(label string) engine.ApplyAllFunc {
	loader := f.pack.loader
	meter := f.pack.newMeter(label)
	var last atomic.Pointer[runaway]
	return func(sheet *engine.StatSheet, value float64) (int64, error) {
		if r := last.Load(); r != nil && r.value == value && r.stats.Equal(sheet) {
			return r.steps, r.failure
		}
		granted := vm.Budget{Steps: applySteps, Memory: applyMemory}
		budget := granted
		given := sheet.Clone()
		err := loader.runtime.Do(&budget, host{loader}, func(t *vm.Thread) {
			table := t.NewVirtual(&statsTable{t, sheet})
			if returned, ok := t.Invoke(f.fn, table, lua.LNumber(value)).(*lua.LTable); ok && returned != table {
				t.Raise("apply must change the stats table that it is given, not return another")
			}
		})
		meter.record(granted, budget)
		if err != nil {
			r := &runaway{given, value, applySteps - budget.Steps, f.rejection(err)}
			if r.failure.Code == engine.ScriptLimit {
				last.Store(r)
			}
			return r.steps, r.failure
		}
		return applySteps - budget.Steps, nil
	}
}

// A runaway is a call of apply that passed a limit. It is remembered, since a whole crowd may
// come to the same stats on one tick.
type runaway struct {
	stats   engine.StatSheet
	value   float64
	steps   int64
	failure *engine.Rejection
}

// A statsTable stands behind apply's stats, so that a wrong name or value is caught on its own line.
type statsTable struct {
	thread *vm.Thread
	sheet  *engine.StatSheet
}

func (s *statsTable) stat(key lua.LValue) *float64 {
	name, _ := key.(lua.LString)
	return s.sheet.Stat(string(name))
}

func (s *statsTable) Get(key lua.LValue) lua.LValue {
	if stat := s.stat(key); stat != nil {
		return lua.LNumber(*stat)
	}
	return lua.LNil
}

func (s *statsTable) Set(key, value lua.LValue) {
	stat := s.stat(key)
	number, isNumber := value.(lua.LNumber)
	switch {
	case stat == nil:
		name := s.thread.Text(key)
		s.thread.Raise("unknown stat %.64q%s", name, suggest.Choices(name, s.sheet.Names()))
	case !isNumber:
		s.thread.Raise("stats.%s must be a number, not %s", key, describe(value))
	case math.IsNaN(float64(number)):
		s.thread.Raise("stats.%s must be a number, not NaN", key)
	}
	*stat = float64(number)
}

func (*statsTable) Len() int { return 0 }

func (s *statsTable) Next(key lua.LValue) (k, v lua.LValue) {
	return nextNamed(s, s.sheet.Names(), key)
}
