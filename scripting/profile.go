package scripting

import (
	"cmp"
	"slices"
	"sync/atomic"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/scripting/internal/vm"
)

// A Usage is what one hook has spent.
type Usage struct {
	Pack     string `json:"pack"`
	Hook     string `json:"hook"`
	Calls    int64  `json:"calls"`
	Steps    int64  `json:"steps"`
	Memory   int64  `json:"memory"`
	MaxSteps int64  `json:"max_steps"`       // in one call
	Shared   bool   `json:"shared,omitzero"` // in a [Tally]: it runs outside any world, so it is counted over all of them
}

type spending struct{ calls, steps, memory, maxSteps atomic.Int64 }

func (s *spending) record(granted, left vm.Budget) {
	steps := granted.Steps - max(left.Steps, 0)
	s.calls.Add(1)
	s.steps.Add(steps)
	s.memory.Add(granted.Memory - max(left.Memory, 0))
	for most := s.maxSteps.Load(); steps > most && !s.maxSteps.CompareAndSwap(most, steps); {
		most = s.maxSteps.Load()
	}
}

// A meter counts what one hook spends, over every world that calls it.
type meter struct {
	spending
	pack, hook string
	index      int // in its loader's meters
	inWorld    bool
}

// newMeter is for a function that runs outside any world.
func (p *PackLoader) newMeter(hook string) *meter {
	m := &meter{pack: p.pack.Name, hook: hook, index: len(p.loader.meters)}
	p.loader.meters = append(p.loader.meters, m)
	return m
}

// newWorldMeter is for a function whose calls go to recordIn.
func (p *PackLoader) newWorldMeter(hook string) *meter {
	m := p.newMeter(hook)
	m.inWorld = true
	return m
}

func (m *meter) recordIn(tx *engine.Tx, granted, left vm.Budget) {
	m.record(granted, left)
	tally, marked := tx.Mark().(*Tally)
	if marked && m.index < len(tally.meters) && tally.meters[m.index] == m {
		tally.spent[m.index].record(granted, left)
	}
}

func (m *meter) usage(s *spending) Usage {
	return Usage{Pack: m.pack, Hook: m.hook, Calls: s.calls.Load(), Steps: s.steps.Load(), Memory: s.memory.Load(), MaxSteps: s.maxSteps.Load()}
}

// Profile returns the usage of each hook that has run in any world, by pack, and then with the most steps first.
// Once every Function has been turned into a hook, it may be called at any time.
func (l *Loader) Profile() (usages []Usage) {
	for _, m := range l.meters {
		usages = appendUsed(usages, m.usage(&m.spending))
	}
	return inProfileOrder(usages)
}

// A Tally counts what a Loader's hooks spend in the states that have it as their [engine.WorldState.Marked] mark.
// It is safe for concurrent use.
type Tally struct {
	meters []*meter
	spent  []spending
}

// NewTally returns one for the Functions that have been turned into hooks so far.
func (l *Loader) NewTally() *Tally { return &Tally{l.meters, make([]spending, len(l.meters))} }

// Profile is [Loader.Profile] for the tally's states alone.
func (t *Tally) Profile() (usages []Usage) {
	for i, m := range t.meters {
		usage := m.usage(&t.spent[i])
		if !m.inWorld {
			usage = m.usage(&m.spending)
			usage.Shared = true
		}
		usages = appendUsed(usages, usage)
	}
	return inProfileOrder(usages)
}

func appendUsed(usages []Usage, usage Usage) []Usage {
	if usage.Calls == 0 {
		return usages
	}
	return append(usages, usage)
}

func inProfileOrder(usages []Usage) []Usage {
	slices.SortStableFunc(usages, func(a, b Usage) int { return cmp.Or(cmp.Compare(a.Pack, b.Pack), cmp.Compare(b.Steps, a.Steps)) })
	return usages
}
