package simulation_test

import (
	"fmt"
	"maps"
	"slices"

	"github.com/sandboxctl/sandboxctl/engine"
)

// audit needs no model. A call that fails, or writes back what it read, changes nothing. A move conserves items.
// A hook that holds an owner is told if it goes, so that a write never reaches another thing.
func (p enginePowers) audit(name string, deed func() error) {
	var held map[engine.Owner]string
	isSmall := p.World().Width() < 20 // as listing every owner is slow
	if isSmall && slices.Contains([]string{"transfer", "take", "set_slot", "copy_slot", "set_block", "move_block", "break_block", "remove", "call"}, name) {
		held = p.owners()
	}
	before, noticed := p.World(), len(p.Notices())
	err := deed()
	after := p.World()
	if after.Same(before) {
		return
	}
	if (err != nil || name == "write_back") && after.Hash() != before.Hash() {
		panic(fmt.Sprintf("%s changed the world, and its error is %v", name, err))
	}
	moves, withBlocks := slices.Contains([]string{"transfer", "move_block", "swap_block", "set_note"}, name), name != "swap_block"
	if moves && !maps.Equal(census(before, withBlocks), census(after, withBlocks)) {
		panic(fmt.Sprintf("%s turned %v into %v", name, census(before, withBlocks), census(after, withBlocks)))
	}
	if held != nil {
		p.checkNotices(name, held, p.Notices()[noticed:])
	}
}

func (p enginePowers) checkNotices(name string, held map[engine.Owner]string, notices []engine.Notice) {
	for _, notice := range notices {
		delete(held, notice.Owner)
	}
	now := p.owners()
	for owner, was := range held {
		if now[owner] != was {
			panic(fmt.Sprintf("%s turned %+v from %q into %q, with no notice", name, owner, was, now[owner]))
		}
	}
}

// owners returns everything that can have data, with the pack's note on it and the item of a stack.
func (p enginePowers) owners() map[engine.Owner]string {
	all, w := map[engine.Owner]string{}, p.World()
	hold := func(of thing, item string) {
		owner, err := p.owner(of)
		if err == nil { // the stacks in a missing pack's chest are out of reach
			all[owner] = item + p.DataOf(owner).String()
		}
	}
	holdStacks := func(container engine.Container, row engine.Chest) {
		for i, s := range row.Stacks() {
			hold(thing{in: engine.Some(container), index: i}, s.Item().ID())
		}
	}
	for cell := range w.Blocks() {
		hold(thing{at: engine.Some(corner(cell))}, "")
	}
	for e := range w.Entities() {
		hold(thing{id: e.ID()}, "")
	}
	for placed := range w.Chests() {
		holdStacks(engine.Container{ID: placed.ID}, placed.Contents)
	}
	for pile := range w.Piles() {
		for i, s := range pile.Stacks {
			hold(thing{in: engine.Some(engine.Container{Pile: engine.Some(corner(pile.Cell))}), index: i}, s.Item().ID())
		}
	}
	for _, player := range append(w.Players(), w.AbsentPlayers()...) {
		holdStacks(engine.Container{ID: player.ID()}, player.Inventory())
		holdStacks(engine.Container{ID: player.ID(), Section: engine.EquipmentSlots}, player.Equipment())
	}
	return all
}

// census counts every item in a world, by ID, label and bar.
func census(w engine.WorldState, withBlocks bool) map[string]int {
	counts := map[string]int{}
	var count func(s engine.ItemStack)
	countIn := func(row engine.Chest) {
		for _, s := range row.Stacks() {
			count(s)
		}
	}
	count = func(s engine.ItemStack) {
		name := s.Item().ID() + s.Label()
		bar, hasBar := s.Bar()
		if hasBar {
			name += fmt.Sprint(bar)
		}
		counts[name] += s.Count()
		countIn(s.Contents())
	}
	for _, block := range w.Blocks() {
		if withBlocks {
			counts[block.ID()]++
		}
	}
	for placed := range w.Chests() {
		countIn(placed.Contents)
	}
	for pile := range w.Piles() {
		for _, s := range pile.Stacks {
			count(s)
		}
	}
	for _, p := range append(w.Players(), w.AbsentPlayers()...) {
		count(p.Cursor())
		for _, row := range []engine.Chest{p.Inventory(), p.Equipment(), p.Weapon(), p.Armor()} {
			countIn(row)
		}
	}
	delete(counts, "") // empty cursors
	return counts
}
