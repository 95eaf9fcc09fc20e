package engine

import "cmp"

// A stepKind tells a plain request's handler what the action that it is a step of needs of it. Hooks see no difference.
type stepKind uint8

const (
	plainStep   stepKind = iota
	mergingStep          // a Store with an Index adds to a like stack
	laterStep            // a Move finishes what an earlier one began, and need not wait for the pace
)

const (
	// maxActionStacks is how many stacks one action tries to take.
	maxActionStacks = 256
	// actionStepSteps is the price of one step, over that of the slots which it copies.
	actionStepSteps = 50
)

// hands carry out one action for a player who is in the world.
type hands struct {
	tx     *Tx
	action Action
	given  Table // all the action's fields
	actor  string
}

// A slotRef names a slot as a request does. Its container may also be [CursorSlot].
type slotRef struct {
	container string
	index     int
}

func (h *hands) text(field string) string {
	text, _ := h.given.Field(field).(String)
	return string(text)
}

func (h *hands) has(field string) bool { return h.action.extras.Field(field) != nil }

// index returns the field "index", and whether it is given.
func (h *hands) index() (int, bool) {
	n, given := h.given.Field("index").(Number)
	return int(min(max(n, -MaxStat), MaxStat)), given
}

// at returns the field "at", and whether it is a position on the map.
func (h *hands) at() (Position, bool) {
	list, _ := h.given.Field("at").(Table)
	x, hasX := list.Get(Number(1)).(Number)
	y, hasY := list.Get(Number(2)).(Number)
	at := Position{float64(x), float64(y)}
	return at, hasX && hasY && h.tx.world.config.contains(at)
}

// player returns the actor as the last step left them. It must not be written.
func (h *hands) player() *Entity { return h.tx.world.stored(h.actor) }

func (h *hands) holding() bool { return !h.player().cursor.IsEmpty() }

// run runs one step. A pack's replacement for it that is the operator's stays so.
func (h *hands) run(step Request) (Value, error) {
	w := &h.tx.world
	def := w.config.rules.requests[step.Type()]
	if def != nil && def.Operator && step.Type() != h.action.Type() {
		return nil, reject(Refused, "that takes a %s, which is for the operator", step.Type())
	}
	w.work += actionStepSteps + int64(len(h.player().inventory.slots))
	return h.tx.run(step)
}

func (h *hands) do(step Request) error {
	_, err := h.run(step)
	return err
}

func (h *hands) runAs(kind stepKind, step Request) (Value, error) {
	h.tx.step = kind
	output, err := h.run(step)
	h.tx.step = plainStep
	return output, err
}

// try runs steps that the action can do without. If one is rejected, they are all rolled back, and it returns why.
// Only a script's failure is an error.
func (h *hands) try(steps func() error) (rejection, err error) {
	tx := h.tx
	tx.payWork()
	before := tx.savepoint
	err = steps()
	if err == nil {
		return nil, nil
	}
	code := asRejection(err).Code
	if code == ScriptError || code == ScriptLimit {
		return nil, err
	}
	tx.payWork()
	tx.savepoint = before
	return err, nil
}

// ifAllowed is try for a caller who does not care why not.
func (h *hands) ifAllowed(steps func() error) error {
	_, err := h.try(steps)
	return err
}

func (h *hands) take(from slotRef) error { return h.do(Loot{h.actor, from.container, from.index}) }

func (h *hands) swap(with slotRef) error {
	return h.do(Store{h.actor, with.container, Some(with.index)})
}

// merge adds what the hand holds to a like stack, or else swaps the two.
func (h *hands) merge(into slotRef) error {
	_, err := h.runAs(mergingStep, Store{h.actor, into.container, Some(into.index)})
	return err
}

// stow adds what the hand holds, if anything, to a container, as far as it fits.
func (h *hands) stow(container string) error {
	if !h.holding() {
		return nil
	}
	return h.do(Store{Actor: h.actor, Container: container})
}

func (h *hands) putAway() error { return h.stow(InventorySlots) }

// free empties the hand into the bag.
func (h *hands) free() error {
	err := h.putAway()
	if err == nil && h.holding() {
		return h.errBagFull()
	}
	return err
}

func (h *hands) errBagFull() error {
	return reject(NoRoom, "%s's inventory has no room for the %v on the cursor", h.actor, h.player().cursor)
}

// exchange swaps the hand with a slot, of which one holds something.
func (h *hands) exchange(with slotRef) error {
	if h.holding() {
		return h.swap(with)
	}
	return h.take(with)
}

// emptyHanded runs steps while what the hand holds lies in a free slot of the bag. What they leave in
// the hand takes that slot afterwards.
func (h *hands) emptyHanded(steps func() error) error {
	if !h.holding() {
		return steps()
	}
	bag := h.player().inventory
	spare := slotRef{InventorySlots, 0}
	for spare.index < len(bag.slots) && !bag.slots[spare.index].IsEmpty() {
		spare.index++
	}
	if spare.index == bag.Capacity() {
		return h.errBagFull()
	}
	return h.swappedWith(spare, steps)
}

// swappedWith runs steps between two exchanges of the hand with a slot of the bag, which need no room.
func (h *hands) swappedWith(slot slotRef, steps func() error) error {
	err := h.exchange(slot)
	if err != nil {
		return err
	}
	err = steps()
	_, filled := h.player().inventory.Slot(slot.index)
	if err != nil || (!filled && !h.holding()) {
		return err
	}
	return h.ifAllowed(func() error { return h.exchange(slot) })
}

// checkInBag rejects a slot of the bag that holds nothing.
func (h *hands) checkInBag(index int) error {
	bag := playerBox(h.player(), InventorySlots)
	_, filled := bag.all.Slot(index)
	if filled {
		return nil
	}
	return cmp.Or(bag.checkIndex(index), bag.errEmpty(index))
}

// borrow runs steps with a slot's stack in hand, and then gives the hand back what it had. What the steps
// leave goes back to the slot, or into the bag.
func (h *hands) borrow(from slotRef, steps func() error) error {
	if from.container == CursorSlot {
		return steps()
	}
	if from.container == InventorySlots {
		err := h.checkInBag(from.index)
		if err != nil {
			return err
		}
		return h.swappedWith(from, steps)
	}
	wasHolding := h.holding()
	return h.emptyHanded(func() error {
		err := h.take(from)
		if err != nil {
			return err
		}
		err = steps()
		if err != nil || wasHolding || !h.holding() {
			return err
		}
		return h.ifAllowed(func() error { return h.merge(from) })
	})
}

// takeEach runs, with an empty hand, some sets of steps that each bring a stack to the bag. It passes over those that are
// rejected, unless all are.
func (h *hands) takeEach(count int, take func(n int) error) error {
	return h.emptyHanded(func() error {
		var rejections []error
		tried := 0
		for ; tried < min(count, maxActionStacks) && !h.holding(); tried++ {
			rejection, err := h.try(func() error { return take(tried) })
			if err != nil {
				return err
			}
			if rejection != nil {
				rejections = append(rejections, rejection)
			}
		}
		if tried > 0 && len(rejections) == tried {
			return rejections[0]
		}
		return nil
	})
}
