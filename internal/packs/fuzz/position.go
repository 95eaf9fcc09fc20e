package fuzz

import (
	"slices"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/packs/packtest"
)

// A step is one line of a batch.
type step struct {
	fields  engine.Table // as the line has them, with its type
	request engine.Request
	repeat  int
}

func stepOf(request engine.Request, repeat int) step {
	return step{engine.RequestTable(request), request, repeat}
}

// newStep reports whether the fields are those of a well-formed request.
func newStep(rules *engine.GameRules, fields engine.Table, repeat int) (step, bool) {
	request, err := rules.RequestFromTable(fields)
	return step{fields, request, repeat}, err == nil
}

// isGift reports whether the step is the operator's handing out of something that play would have to earn.
// A gift that breaks an invariant, as one of items does where they are counted, is no fault of the pack.
func (s step) isGift() bool {
	switch s.request.(type) {
	case engine.Join:
		return s.fields.With("type", nil).With("actor", nil).Size() > 0
	case engine.Spawn, engine.AddEffect, engine.Enchant, engine.Grant, engine.Revoke:
		return true
	}
	return false
}

// A position is a state, with the steps that led to it. It never changes.
type position struct {
	parent  *position // nil at the start
	step    step
	depth   int
	world   engine.WorldState
	screens packtest.Screens
}

// path returns the positions after each step, up to this one.
func (p *position) path() []*position {
	path := make([]*position, p.depth)
	for ; p.parent != nil; p = p.parent {
		path[p.depth-1] = p
	}
	return path
}

// lastSteps returns at most so many, in order.
func (p *position) lastSteps(count int) (steps []step) {
	for ; p.parent != nil && len(steps) < count; p = p.parent {
		steps = append(steps, p.step)
	}
	slices.Reverse(steps)
	return steps
}

func stepsOf(path []*position) []step {
	steps := make([]step, len(path))
	for i, p := range path {
		steps[i] = p.step
	}
	return steps
}

// An outcome is what came of sending a request once.
type outcome struct {
	next    *position // after it, whether it succeeded or not
	results []engine.Result
	faults  []*packtest.Fault
	taken   bool // it succeeded, with no fault
	opened  bool // a dialog opened or closed
}

// send judges one sending as a test would. The same step twice in a row becomes one that repeats.
// With hasty, it leaves out the invariants after a request that has no event and no follow-up.
func (p *position) send(s step, spare []engine.Result, hasty bool) (o outcome) {
	s.repeat = 1
	next := &position{parent: p, step: s, depth: p.depth + 1, screens: p.screens}
	if p.parent != nil && isSameRequest(p.step, s) {
		next.parent = p.parent
		next.depth = p.depth
		next.step.repeat += p.step.repeat
	}
	o.next = next
	o.results = spare[:0]
	next.world = p.world.SubmitNow(engine.Origin{Line: 1}, s.request, func(result engine.Result) {
		var opened bool
		next.screens, opened = next.screens.After(&result)
		o.opened = o.opened || opened
		o.results = append(o.results, result)
	})
	o.faults = packtest.Crashes(o.results)
	o.taken = o.results[0].OK()
	hasty = hasty && len(o.results) == 1 && len(o.results[0].Events) == 0
	if o.taken && !next.world.HasRequests() && !hasty {
		broken := packtest.BrokenInvariant(next.world)
		o.taken = broken == nil
		if broken != nil && !s.isGift() {
			o.faults = append(o.faults, broken)
		}
	}
	o.taken = o.taken && len(o.faults) == 0
	return o
}

func isSameRequest(a, b step) bool {
	if a.fields == b.fields {
		return true
	}
	return a.request.Type() == b.request.Type() && slices.Equal(engine.AppendJSON(nil, a.fields), engine.AppendJSON(nil, b.fields))
}

func hasLimit(faults []*packtest.Fault) bool {
	return slices.ContainsFunc(faults, func(f *packtest.Fault) bool { return f.Cause.Code == engine.ScriptLimit })
}
