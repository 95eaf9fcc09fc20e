package engine

import "slices"

// wornIn returns the container in which a kind of gear is worn, or "" for another kind.
func wornIn(kind ItemKind) string {
	if !kind.IsGear() {
		return ""
	}
	return kind.String()
}

// wear puts on the gear in hand, and leaves there the weapon or the armor that it replaces.
func (h *hands) wear() error {
	held, err := h.player().held()
	if err != nil {
		return err
	}
	switch place := wornIn(held.item.Kind()); place {
	case "":
		return reject(WrongKind, "%s is not a weapon, armor or equipment, so it cannot be worn", held.item)
	case EquipmentSlots:
		return h.stow(place)
	default:
		return h.swap(slotRef{place, 0})
	}
}

// wearFrom puts on the gear in a slot. What it replaces takes its place, or from the hand goes in the bag.
func (h *hands) wearFrom(from slotRef) error {
	err := h.borrow(from, h.wear)
	if err != nil || from.container != CursorSlot {
		return err
	}
	return h.ifAllowed(h.putAway)
}

// wieldBest wields the weapon in the bag or the hand that is worth most, if that is more than the wielded one is.
func (h *hands) wieldBest(worth func(Item) int) error {
	player := h.player()
	most := worth(firstSlot(&player.gear.weapon).item)
	var best slotRef
	consider := func(slot slotRef, stack ItemStack) {
		if stack.item.Kind() == KindWeapon && worth(stack.item) > most {
			best, most = slot, worth(stack.item)
		}
	}
	consider(slotRef{CursorSlot, 0}, player.cursor)
	for index, stack := range player.inventory.Stacks() {
		consider(slotRef{InventorySlots, index}, stack)
	}
	if best == (slotRef{}) {
		return nil
	}
	return h.ifAllowed(func() error { return h.wearFrom(best) })
}

// mine changes tools only for a block that is too hard for the wielded one.
func (h *hands) mine() (Value, error) {
	at, onMap := h.at()
	if onMap && h.tx.world.blocks.at(at.Cell()).Hardness() > h.player().miningPower() {
		err := h.wieldBest(Item.MiningPower)
		if err != nil {
			return nil, err
		}
	}
	return h.run(h.action.plain)
}

// hit keeps a weapon that the player has chosen, unless it is for digging.
func (h *hands) hit() (Value, error) {
	weapon := firstSlot(&h.player().gear.weapon)
	if weapon.IsEmpty() || weapon.item.MiningPower() > 0 {
		err := h.wieldBest(Item.Damage)
		if err != nil {
			return nil, err
		}
	}
	return h.run(h.action.plain)
}

// craft takes inputs from the hand and from worn gear too, and then puts the output where it belongs.
func (h *hands) craft() (Value, error) {
	recipe, err := h.tx.world.config.rules.recipes.find(h.text("recipe"))
	known := err == nil
	err = h.free()
	if err == nil && known {
		err = h.takeOffInputs(recipe)
	}
	if err != nil {
		return nil, err
	}
	output, err := h.run(h.action.plain)
	if err != nil {
		return nil, err
	}
	made := h.player().cursor.item
	if made.Kind().IsPlaceable() {
		return output, nil
	}
	if h.player().isUpgrade(made) {
		err = h.ifAllowed(h.wear)
	}
	if err != nil {
		return nil, err
	}
	return output, h.ifAllowed(h.putAway)
}

// isUpgrade reports whether an item is gear with a free place to be worn in, or better than what is worn there.
func (e *Entity) isUpgrade(item Item) bool {
	place := e.gear.slots(wornIn(item.Kind()))
	if place == nil {
		return false
	}
	worn := firstSlot(place).item
	return item.Kind() == KindEquipment || place.IsEmpty() || item.Damage() > worn.Damage() || item.Defense() > worn.Defense()
}

// takeOffInputs moves to the bag the worn gear that a recipe needs, if the bag alone has too little.
func (h *hands) takeOffInputs(recipe Recipe) error {
	player, work := h.player(), &h.tx.world.work
	_, lacking := player.inventory.takeInputs(recipe.def.inputs, true, work)
	if len(lacking) == 0 {
		return nil
	}
	bag := player.inventory.slots
	all := Chest{slots: slices.Clone(bag)}
	var worn []slotRef
	for _, container := range []string{WeaponSlot, ArmorSlot, EquipmentSlots} {
		for index, stack := range player.gear.slots(container).Stacks() {
			all.slots = append(all.slots, stack)
			worn = append(worn, slotRef{container, index})
		}
	}
	left, _ := all.takeInputs(recipe.def.inputs, false, work)
	for i, slot := range worn {
		rest, _ := left.Slot(len(bag) + i)
		if rest.count == all.slots[len(bag)+i].count {
			continue
		}
		err := h.take(slot)
		if err == nil {
			err = h.free()
		}
		if err != nil {
			return err
		}
	}
	return nil
}
