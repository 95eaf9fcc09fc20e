package scripting

import (
	"math"
	"slices"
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

var statNames = engine.StatNames()

// AsApply returns the function as an effect's apply(stats, value), which changes the stats table.
// The label names it in the profile.
func (f Function) AsApply(label string) engine.ApplyFunc {
	loader := f.pack.loader
	meter := f.pack.newMeter(label)
	var last atomic.Pointer[runaway]
	return func(stats engine.RawStats, value float64) (engine.RawStats, int64, error) {
		if r := last.Load(); r != nil && r.stats == stats && r.value == value {
			return stats, r.steps, r.failure
		}
		granted := vm.Budget{Steps: applySteps, Memory: applyMemory}
		budget := granted
		draft := &statsTable{stats: stats}
		err := loader.runtime.Do(&budget, host{loader}, func(t *vm.Thread) {
			draft.thread = t
			table := t.NewVirtual(draft)
			if returned, ok := t.Invoke(f.fn, table, lua.LNumber(value)).(*lua.LTable); ok && returned != table {
				t.Raise("apply must change the stats table that it is given, not return another")
			}
		})
		meter.record(granted, budget)
		if err != nil {
			r := &runaway{stats, value, applySteps - budget.Steps, f.rejection(err)}
			if r.failure.Code == engine.ScriptLimit {
				last.Store(r)
			}
			return stats, r.steps, r.failure
		}
		return draft.stats, applySteps - budget.Steps, nil
	}
}

// A runaway is a call of apply that passed a limit. It is remembered, since a whole crowd may
// come to the same stats on one tick.
type runaway struct {
	stats   engine.RawStats
	value   float64
	steps   int64
	failure *engine.Rejection
}

// A statsTable stands behind apply's stats, so that a wrong name or value is caught on its own line.
type statsTable struct {
	thread *vm.Thread
	stats  engine.RawStats
}

func statIndex(key lua.LValue) int {
	name, _ := key.(lua.LString)
	return slices.Index(statNames[:], string(name))
}

func (s *statsTable) Get(key lua.LValue) lua.LValue {
	if i := statIndex(key); i >= 0 {
		return lua.LNumber(*s.stats.Fields()[i])
	}
	return lua.LNil
}

func (s *statsTable) Set(key, value lua.LValue) {
	i := statIndex(key)
	number, isNumber := value.(lua.LNumber)
	switch {
	case i < 0:
		name := s.thread.Text(key)
		s.thread.Raise("unknown stat %.64q%s", name, suggest.Choices(name, statNames[:]))
	case !isNumber:
		s.thread.Raise("stats.%s must be a number, not %s", statNames[i], describe(value))
	case math.IsNaN(float64(number)):
		s.thread.Raise("stats.%s must be a number, not NaN", statNames[i])
	}
	*s.stats.Fields()[i] = float64(number)
}

func (*statsTable) Len() int { return 0 }

func (s *statsTable) Next(key lua.LValue) (k, v lua.LValue) {
	i := statIndex(key) + 1
	if i == len(statNames) {
		return lua.LNil, lua.LNil
	}
	return lua.LString(statNames[i]), lua.LNumber(*s.stats.Fields()[i])
}
