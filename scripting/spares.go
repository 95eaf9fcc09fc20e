package scripting

import (
	"sync"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/scripting/internal/vm"
)

// A hookRun holds what one call of a hook needs, and serves another call afterwards. That is safe since
// no Lua value outlives a hook: all that it could be stored in is frozen, and what goes to the engine is copied.
// All of it is wiped between calls.
type hookRun struct {
	context   context
	function  *Function
	signature Signature
	call      engine.Call
	output    engine.Value

	spares spares
	body   func(*vm.Thread) // run, bound once
}

// spares are the first few drafts and descriptions of a call. Later ones are allocated.
type spares struct {
	drafts       [8]draft
	children     [8][2]child
	entities     [2]engine.LazyEntity
	loans        [2]loan
	draftsUsed   int
	entitiesUsed int
	loansUsed    int
}

var hookRuns = sync.Pool{New: func() any {
	r := new(hookRun)
	r.body = func(t *vm.Thread) { r.output = r.context.run(t, r.function.fn, r.signature, &r.call) }
	return r
}}

func (r *hookRun) release() {
	s := &r.spares
	clear(s.drafts[:s.draftsUsed])
	clear(s.children[:s.draftsUsed])
	clear(s.entities[:s.entitiesUsed])
	clear(s.loans[:s.loansUsed])
	s.draftsUsed, s.entitiesUsed, s.loansUsed = 0, 0, 0
	r.context = context{}
	r.call = engine.Call{}
	r.function = nil
	r.output = nil
	hookRuns.Put(r)
}

func (s *spares) draft(t *vm.Thread, table engine.Table, m *manner) (d *draft) {
	if s.draftsUsed < len(s.drafts) {
		d = &s.drafts[s.draftsUsed]
		d.children = s.children[s.draftsUsed][:0]
		s.draftsUsed++
	} else {
		d = new(draft)
	}
	d.thread, d.manner, d.table = t, m, table
	d.handle = t.Borrow(d)
	return d
}

func (s *spares) entity() *engine.LazyEntity {
	if s.entitiesUsed == len(s.entities) {
		return new(engine.LazyEntity)
	}
	s.entitiesUsed++
	return &s.entities[s.entitiesUsed-1]
}

func (s *spares) loan() *loan {
	if s.loansUsed == len(s.loans) {
		return new(loan)
	}
	s.loansUsed++
	return &s.loans[s.loansUsed-1]
}
