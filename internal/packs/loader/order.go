package loader

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
	"github.com/sandboxctl/sandboxctl/internal/text/suggest"
)

// A loadedPack is a source among the others that it loads with.
type loadedPack struct {
	*Source
	uses      map[*loadedPack]bool // its dependencies at any depth, and itself
	absent    []string             // its optional dependencies that are not loaded
	data      map[string]engine.Table
	dataTrees map[string]*diag.Node // data as it was written
	hooks     []placedHook

	seesAll  bool // its sandbox.finally is running, which may use any pack's definitions
	problems *diag.Problems
	warned   map[*definition]bool
}

// loadOrder checks what the packs require of each other, and returns them with each after its
// dependencies, and otherwise by name. It reports whether every dependency is there.
func loadOrder(sources []*Source, problems *diag.Problems) (order []*loadedPack, complete bool) {
	packs := map[string]*loadedPack{}
	for _, s := range sources {
		if twin := packs[s.Name]; twin != nil {
			problems.Errorf(s.namePos(), "two packs are named %q: this one and %s", s.Name, twin.Dir)
			continue
		}
		p := &loadedPack{Source: s, problems: problems, warned: map[*definition]bool{}}
		p.uses, packs[s.Name] = map[*loadedPack]bool{p: true}, p
	}
	waiting := slices.Sorted(maps.Keys(packs))
	complete = true
	for _, name := range waiting {
		complete = packs[name].checkRequirements(packs, problems) && complete
	}
	isWaiting := func(r requirement) bool { return slices.Contains(waiting, r.name) }
	for len(waiting) > 0 {
		i := slices.IndexFunc(waiting, func(name string) bool { return !slices.ContainsFunc(packs[name].after(), isWaiting) })
		if i < 0 {
			i = slices.Index(waiting, reportCycle(packs, waiting[0], isWaiting, problems))
			complete = false
		}
		next := packs[waiting[i]]
		for _, r := range next.after() {
			if dependency := packs[r.name]; dependency != nil {
				maps.Copy(next.uses, dependency.uses)
			}
		}
		order = append(order, next)
		waiting = slices.Delete(waiting, i, i+1)
	}
	return order, complete
}

// after returns the packs that this one must follow, if they are loaded.
func (m *Manifest) after() []requirement { return slices.Concat(m.depends, m.optional) }

func (s *Source) namePos() diag.Pos {
	if name := s.root.Get("name"); name != nil {
		return name.Pos
	}
	return diag.Pos{File: s.Dir}
}

func (p *loadedPack) checkRequirements(packs map[string]*loadedPack, problems *diag.Problems) (complete bool) {
	complete = true
	for i, r := range p.after() {
		switch other := packs[r.name]; {
		case other == nil && i >= len(p.depends):
			p.absent = append(p.absent, r.name)
			r.warnOfOperator(problems)
		case other == nil && operatorFault(r.text) != "":
			complete = false
			problems.Errorf(r.pos, "depends: %q: %s", r.text, operatorFault(r.text))
		case other == nil:
			complete = false
			candidates := slices.Concat(slices.Sorted(maps.Keys(packs)), p.neighbours)
			advice := cmp.Or(p.adviceOn[r.name], p.advice, "put it beside this pack, or give it with --pack or --pack-path")
			if parts := withoutOperator.FindStringSubmatch(r.text); parts != nil {
				advice = fmt.Sprintf(`a version needs an operator, as in "%s >= %s"`, parts[1], parts[2])
			}
			problems.Errorf(r.pos, "the dependency %q is missing%s; %s", r.name, suggest.Hint(r.name, slices.Values(candidates)), advice)
		case !r.matches(other.Version):
			problems.Errorf(r.pos, "%s needs %v, but the version of %s is %v", p.Name, r, other.Dir, other.Version)
		}
	}
	for _, r := range p.conflicts {
		if other := packs[r.name]; other == nil {
			r.warnOfOperator(problems)
		} else if r.matches(other.Version) {
			problems.Errorf(r.pos, "%s conflicts with %v, which is loaded from %s", p.Name, r, other.Dir)
		}
	}
	return complete
}

// reportCycle follows waiting dependencies from a pack until one comes round again, and returns that one.
func reportCycle(packs map[string]*loadedPack, name string, isWaiting func(requirement) bool, problems *diag.Problems) string {
	var trail []string
	var last requirement
	for !slices.Contains(trail, name) {
		after := packs[name].after()
		last = after[slices.IndexFunc(after, isWaiting)]
		trail = append(trail, name)
		name = last.name
	}
	cycle := slices.Concat(trail[slices.Index(trail, name):], []string{name})
	problems.Errorf(last.pos, "the dependencies are circular: %s", strings.Join(cycle, " -> "))
	return name
}
