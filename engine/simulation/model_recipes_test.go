package simulation_test

import (
	"maps"
	"slices"
)

// takeInputs goes through the items one at a time, plain stacks and then lowest slots first, and takes each that the
// recipe can use besides those before it. It reports whether that covers the recipe.
func (row slots) takeInputs(inputs map[string]int, fits func(selector, item string) bool) bool {
	var taken []string
	open := maps.Clone(inputs)
	for _, plain := range []bool{true, false} {
		for i := range row {
			for !row[i].empty() && row[i].plain() == plain && !row[i].Slots.inUse() && canAssign(append(taken, row[i].Item), open, fits) {
				taken = append(taken, row[i].Item)
				row[i] = row[i].less(1)
			}
		}
	}
	needed := 0
	for _, count := range inputs {
		needed += count
	}
	return len(taken) == needed
}

// canAssign tries every way of giving each item to an input that has room.
func canAssign(ids []string, open map[string]int, fits func(selector, item string) bool) bool {
	return len(ids) == 0 || slices.ContainsFunc(slices.Collect(maps.Keys(open)), func(input string) bool {
		if open[input] == 0 || !fits(input, ids[0]) {
			return false
		}
		open[input]--
		assigned := canAssign(ids[1:], open, fits)
		open[input]++
		return assigned
	})
}

func (s stack) plain() bool { return s.Label == "" && s.Notes == notes{} && len(s.Enchantments) == 0 }
