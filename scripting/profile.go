package scripting

import (
	"cmp"
	"slices"
	"sync/atomic"

	"github.com/sandboxctl/sandboxctl/scripting/internal/vm"
)

// A Usage is what one hook has spent, over every world that has called it.
type Usage struct {
	Pack     string `json:"pack"`
	Hook     string `json:"hook"`
	Calls    int64  `json:"calls"`
	Steps    int64  `json:"steps"`
	Memory   int64  `json:"memory"`
	MaxSteps int64  `json:"max_steps"` // in one call
}

type meter struct {
	pack, hook                     string
	calls, steps, memory, maxSteps atomic.Int64
}

func (p *PackLoader) newMeter(hook string) *meter {
	m := &meter{pack: p.pack.Name, hook: hook}
	p.loader.meters = append(p.loader.meters, m)
	return m
}

func (m *meter) record(granted, left vm.Budget) {
	steps := granted.Steps - max(left.Steps, 0)
	m.calls.Add(1)
	m.steps.Add(steps)
	m.memory.Add(granted.Memory - max(left.Memory, 0))
	for most := m.maxSteps.Load(); steps > most && !m.maxSteps.CompareAndSwap(most, steps); {
		most = m.maxSteps.Load()
	}
}

// Profile returns the usage of each hook that has run, by pack, and then with the most steps first.
// Once every Function has been turned into a hook, it may be called at any time.
func (l *Loader) Profile() (usages []Usage) {
	for _, m := range l.meters {
		if calls := m.calls.Load(); calls > 0 {
			usages = append(usages, Usage{m.pack, m.hook, calls, m.steps.Load(), m.memory.Load(), m.maxSteps.Load()})
		}
	}
	slices.SortStableFunc(usages, func(a, b Usage) int { return cmp.Or(cmp.Compare(a.Pack, b.Pack), cmp.Compare(b.Steps, a.Steps)) })
	return usages
}
