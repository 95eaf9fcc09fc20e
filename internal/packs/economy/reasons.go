package economy

import (
	"fmt"
	"slices"
	"strings"
)

// sources words, for each item that nobody can have, why each way to it is closed.
func (r *reach) sources() map[string][]string {
	sources := map[string][]string{}
	note := func(facts []fact, format string, args ...any) {
		for _, f := range facts {
			if !r.facts[f] {
				sources[f.good.id] = append(sources[f.good.id], fmt.Sprintf(format, args...))
			}
		}
	}
	for _, recipe := range r.rules.Recipes() {
		note([]fact{about(held, recipe.Output().Item().ID())}, "the recipe %q can never be made", recipe.ID())
	}
	for _, block := range r.rules.Placeables() {
		yield := possible(yieldOf(block))
		if r.has(placed, block.ID()) {
			note(yield, "the block %q has a hardness of %d, and the best mining power to be had is %d", block.ID(), block.Hardness(), r.power)
			continue
		}
		others := slices.DeleteFunc(yield, func(f fact) bool { return f.good.id == block.ID() })
		note(others, "the block %q, which drops it, is nowhere", block.ID())
	}
	for _, mob := range r.rules.MobTemplates() {
		note(possible(mob.Drops()), "the mob %q, which drops it, is nowhere", mob.ID())
	}
	return sources
}

func reasons(closed []string) string {
	const most = 3
	closed = slices.Compact(closed)
	switch {
	case len(closed) == 0:
		return "it is not in the starting world, and no recipe, drop or script gives it"
	case len(closed) > most:
		return fmt.Sprintf("%s; and so on for %d more", strings.Join(closed[:most], "; "), len(closed)-most)
	}
	return strings.Join(closed, "; ")
}
