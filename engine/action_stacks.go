package engine

import (
	"cmp"
	"slices"
	"strings"
)

// toWorn is the word, in place of a container, for wherever a piece of gear is worn.
const toWorn = "worn"

// containerIn returns the container that a field names, with a keyword in lower case. Of a keyword and
// a chest with that ID, an action means the keyword, so that nobody can lay a trap with a chest's name.
func (h *hands) containerIn(field string) string {
	name := h.text(field)
	folded := strings.ToLower(name)
	isKeyword := folded == toWorn || slices.Contains(playerParts, folded)
	if isKeyword && (name == folded || h.tx.world.holderOf(name).kind != aChest) {
		return folded
	}
	return name
}

func (h *hands) source() slotRef {
	index, _ := h.index()
	return slotRef{cmp.Or(h.containerIn("container"), InventorySlots), index}
}

// loot moves a stack from a slot to another container, or all of a container's to the bag.
func (h *hands) loot() (Value, error) {
	from, to := h.source(), h.containerIn("to")
	switch {
	case h.has("all") && h.has("to"):
		return nil, reject(BadRequest, `give either "to" or "all"`)
	case h.has("all"):
		return nil, h.lootAll(from.container)
	case to == toWorn:
		return nil, h.wearFrom(from)
	case to == CursorSlot:
		return nil, h.hold(from)
	}
	return nil, h.borrow(from, func() error { return h.do(Store{Actor: h.actor, Container: to}) })
}

// hold brings a stack to the hand, and what that held to the bag.
func (h *hands) hold(from slotRef) error {
	if from.container == InventorySlots {
		err := h.checkInBag(from.index)
		if err != nil {
			return err
		}
		return h.exchange(from)
	}
	if from.container == CursorSlot {
		_, err := h.player().held()
		return err
	}
	err := h.free()
	if err != nil {
		return err
	}
	return h.take(from)
}

func (h *hands) lootAll(container string) error {
	_, b, err := h.tx.open(h.actor, container, h.action.Type())
	if err != nil {
		return err
	}
	var filled []int
	for index := range b.all.Stacks() {
		filled = append(filled, index)
	}
	if len(filled) == 0 {
		return reject(EmptySlot, "%s is empty", b.name())
	}
	return h.takeEach(len(filled), func(n int) error {
		from := slotRef{container, filled[n]}
		return h.borrow(from, h.putAway)
	})
}

// gather puts in the bag what lies within reach, or in one pile: the nearest first, and each pile from the top.
func (h *hands) gather() (Value, error) {
	w := &h.tx.world
	var stacks []Position
	add := func(cell Cell) {
		stacks = append(stacks, slices.Repeat([]Position{cell.Position()}, len(w.pile(cell).slots))...)
	}
	at, onMap := h.at()
	if onMap {
		add(at.Cell())
	} else if h.given.Field("at") == nil {
		for _, cell := range w.pilesInReach(h.player()) {
			if len(stacks) < maxActionStacks {
				add(cell)
			}
		}
	}
	if len(stacks) == 0 {
		return nil, h.emptyHanded(func() error { return h.do(h.action.plain) }) // which says why not
	}
	return nil, h.takeEach(len(stacks), func(n int) error {
		err := h.do(PickUp{h.actor, Some(stacks[n])})
		if err == nil {
			err = h.putAway()
		}
		if err != nil || !h.holding() {
			return err
		}
		return h.do(Drop{h.actor, Some(stacks[n])})
	})
}

// store with an empty hand takes the slot's stack, so that a click on any slot can send the same request.
func (h *hands) store() (Value, error) {
	index, given := h.index()
	if given && !h.holding() {
		return nil, h.take(slotRef{h.text("container"), index})
	}
	return h.runAs(mergingStep, h.action.plain)
}

func (h *hands) drop() (Value, error) { return h.runWith(h.source()) }

func (h *hands) consume() (Value, error) {
	if !h.has("to_heal") {
		return h.runWith(h.source())
	}
	player := h.player()
	heals := func(stack ItemStack) bool { return stack.item.Kind() == KindConsumable && stack.item.Heal() > 0 }
	index := slices.IndexFunc(player.inventory.slots, heals)
	switch {
	case h.has("index"):
		return nil, reject(BadRequest, `give either "index" or "to_heal"`)
	case player.cursor.item.Kind() == KindConsumable:
		return h.run(h.action.plain)
	case index < 0:
		return nil, reject(NothingHere, "%s has nothing that heals", h.actor)
	case player.asOf(h.tx.world.tick).hp >= player.stats.MaxHP:
		return nil, reject(NotHurt, "%s is not hurt", h.actor)
	}
	return h.runWith(slotRef{InventorySlots, index})
}

// runWith runs the plain request with a slot's stack in hand.
func (h *hands) runWith(from slotRef) (output Value, err error) {
	err = h.borrow(from, func() (err error) {
		output, err = h.run(h.action.plain)
		return err
	})
	return output, err
}
