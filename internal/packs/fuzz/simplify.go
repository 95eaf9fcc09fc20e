package fuzz

import (
	"slices"

	"github.com/sandboxctl/sandboxctl/engine"
)

// simplifyFields takes out of each request what the fault does not need.
func (s *shrinker) simplifyFields() (simpler bool) {
	for i := 0; i < len(s.best); i++ {
		for i < len(s.best) && s.simplifyStep(i) {
			simpler = true
		}
	}
	return simpler
}

func (s *shrinker) simplifyStep(i int) bool {
	steps := s.stepsFrom(i)
	original := steps[0]
	for _, fields := range lesser(original.fields) {
		if fields.Field("actor") != original.fields.Field("actor") { // it would become the operator's
			continue
		}
		simpler, wellFormed := newStep(s.root.world.Rules(), fields, original.repeat)
		steps[0] = simpler
		if wellFormed && s.try(i, steps) {
			return true
		}
	}
	return false
}

// lesser returns each table that lacks one entry of this one, at any depth.
func lesser(table engine.Table) (all []engine.Table) {
	for key, value := range table.All() {
		all = append(all, without(table, key))
		if inner, isTable := value.(engine.Table); isTable {
			for _, smaller := range lesser(inner) {
				all = append(all, table.Set(key, smaller))
			}
		}
	}
	return all
}

// without closes the gap in a list.
func without(table engine.Table, key engine.Value) engine.Table {
	if !table.IsList() {
		return table.Set(key, nil)
	}
	var items []engine.Value
	for other, item := range table.All() {
		if other != key {
			items = append(items, item)
		}
	}
	return engine.NewList(items...)
}

// plainNumbers puts 1 for each number that the fault does not need, so that no odd value stays by chance, to be
// refused once some other bug is fixed. A number that counts what an earlier step repeated goes down with it.
func (s *shrinker) plainNumbers() (simpler bool) {
	for i := 0; i < len(s.best); i++ {
		for name, value := range s.best[i].step.fields.All() {
			if number, isNumber := value.(engine.Number); isNumber && number != 1 && i < len(s.best) {
				simpler = s.tryOne(i, name, 0) || s.tryOne(i, name, int(number)) || simpler
			}
		}
	}
	return simpler
}

// tryOne puts 1 for a number of one step, and for each earlier repeat that is so many.
func (s *shrinker) tryOne(i int, name engine.Value, repeat int) bool {
	steps := s.stepsFrom(0)
	if _, isNumber := steps[i].fields.Get(name).(engine.Number); !isNumber || steps[i].fields.Get(name) == engine.Number(1) {
		return false
	}
	plain, wellFormed := newStep(s.root.world.Rules(), steps[i].fields.Set(name, engine.Number(1)), steps[i].repeat)
	steps[i] = plain
	first := i
	for j := i - 1; j >= 0; j-- {
		if steps[j].repeat == repeat {
			steps[j].repeat = 1
			first = j
		}
	}
	return wellFormed && s.try(first, steps[first:])
}

// dropPlayers lets one player do what another did.
func (s *shrinker) dropPlayers() bool {
	players := s.players()
	for i, kept := range players {
		for _, dropped := range players[i+1:] {
			if s.tryRenamed(map[engine.Value]engine.Value{dropped: kept}) {
				return true
			}
		}
	}
	return false
}

// namePlayersInOrder makes the first to appear ada, as in the manual.
func (s *shrinker) namePlayersInOrder() {
	names := map[engine.Value]engine.Value{}
	for i, player := range s.players() {
		names[player] = engine.String(playerNames[i])
	}
	s.tryRenamed(names)
}

// players returns those of the fuzzer's own that the best game names, in order of appearance.
func (s *shrinker) players() (players []engine.Value) {
	for _, p := range s.best {
		for _, value := range p.step.fields.All() {
			name, _ := value.(engine.String)
			if slices.Contains(playerNames, string(name)) && !slices.Contains(players, value) {
				players = append(players, value)
			}
		}
	}
	return players
}

func (s *shrinker) tryRenamed(names map[engine.Value]engine.Value) bool {
	var steps []step
	for _, p := range s.best {
		fields := p.step.fields
		for key, value := range fields.All() {
			if name, isText := value.(engine.String); isText && names[name] != nil {
				fields = fields.Set(key, names[name])
			}
		}
		if renamed, wellFormed := newStep(s.root.world.Rules(), fields, p.step.repeat); wellFormed {
			steps = append(steps, renamed)
		}
	}
	return s.try(0, steps)
}
