package fuzz

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/packs/packtest"
)

const (
	// A find of more steps than fewSteps is shrunk again when the search meets it by another way.
	fewSteps = 8
	// shrinksEachWay is how often that is done for games that end in the same type of request.
	shrinksEachWay = 3
)

// A Find is a fault, with the shortest game that was found to lead to it.
type Find struct {
	Fault *packtest.Fault
	After int    // requests of the search
	Test  string // the path of the pack's test that fails for it already, if there is one

	steps     []step
	onScreens bool
	shrinks   map[string]int // by the type of the last request
}

// noteFind takes the position whose last step, or whose screens, have the fault, and any test that fails for it.
func (f *fuzzer) noteFind(fault *packtest.Fault, at *position, onScreens bool, test string) {
	key := fault.Key()
	i := slices.IndexFunc(f.finds, func(known *Find) bool { return known.Fault.Key() == key })
	if i < 0 && !f.expected[key] {
		i = len(f.finds)
		f.finds = append(f.finds, &Find{After: f.sent, shrinks: map[string]int{}})
	}
	if i < 0 {
		return
	}
	find := f.finds[i]
	find.Test = cmp.Or(find.Test, test)
	way := at.step.request.Type()
	isTried := find.shrinks[way] >= shrinksEachWay && at.depth >= len(find.steps)
	if find.steps != nil && (len(find.steps) <= fewSteps || isTried) {
		return
	}
	find.shrinks[way]++
	s := shrinker{root: f.root, best: at.path(), fault: fault, onScreens: onScreens}
	s.shrink()
	f.Coverage.Discovered() // which no position stands for
	if find.steps == nil || len(s.best) < len(find.steps) {
		find.Fault = s.fault
		find.steps = stepsOf(s.best)
		find.onScreens = onScreens
	}
}

// Lines returns the game as the lines of a batch.
func (f *Find) Lines() (lines []string) {
	for _, s := range f.steps {
		lines = append(lines, "{"+s.members()+"}")
	}
	return lines
}

// TestLines returns the game as a test that fails until the fault is gone. It asks no more than that, since
// to refuse any of the requests may be the cure.
func (f *Find) TestLines() (lines []string) {
	for i, s := range f.steps {
		expect := packtest.Lenient(f.onScreens && i == len(f.steps)-1)
		lines = append(lines, fmt.Sprintf(`{%s, "expect": %s}`, s.members(), expect))
	}
	return lines
}

// members spells a step as the manual does, with its type and its actor first.
func (s step) members() string {
	var members []string
	rest := s.fields
	add := func(name, value engine.Value) {
		members = append(members, fmt.Sprintf("%s: %s", engine.AppendJSON(nil, name), engine.AppendJSON(nil, value)))
	}
	for _, name := range []engine.String{"type", "actor"} {
		if value := rest.Get(name); value != nil {
			add(name, value)
			rest = rest.Set(name, nil)
		}
	}
	for name, value := range rest.All() {
		add(name, value)
	}
	if s.repeat > 1 {
		add(engine.String("repeat"), engine.Number(s.repeat))
	}
	return strings.Join(members, ", ")
}
