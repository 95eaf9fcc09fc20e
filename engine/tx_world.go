package engine

import (
	"math"
	"slices"
)

// World returns the draft as it is now, to read from.
func (tx *Tx) World() WorldState { return tx.world }

// Budget returns what the running hook may still spend. The hook deducts its own work from it, and
// must fail once it is negative. Tx's methods deduct only such work as grows with the world.
func (tx *Tx) Budget() *Budget { return &tx.budget }

// chargeSlots pays for going through a container.
func (tx *Tx) chargeSlots(c Chest) { tx.budget.Steps -= int64(len(c.slots)) }

// Near returns the IDs of the entities within radius of a position, in order.
func (tx *Tx) Near(at Position, radius float64) (ids []string) {
	const stepsPerEntry = 4
	var work int64
	for e := range tx.world.entities.near(at, radius, &work) {
		ids = append(ids, e.ID())
	}
	tx.budget.Steps -= stepsPerEntry * work
	slices.Sort(ids)
	return ids
}

// Random draws a number in [0, 1) from the world's generator, which is SplitMix64.
func (tx *Tx) Random() float64 {
	tx.world.random += 0x9e3779b97f4a7c15
	z := tx.world.random
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return math.Ldexp(float64((z^z>>31)>>11), -53)
}

// Emit adds an event to the request's result. Its name is the field "event".
func (tx *Tx) Emit(event Table) {
	name, named := event.Field("event").(String)
	if named {
		event = event.With("event", nil)
	}
	tx.emit(Event{Name: string(name), Data: event})
}

// Count returns how many of an item [Tx.Take] could take from a player.
func (tx *Tx) Count(playerID, item string) (count int, err error) {
	player, what, err := tx.playerAndItem(playerID, item, 0)
	if err != nil {
		return 0, err
	}
	for _, stack := range player.inventory.slots {
		if stack.item == what.Item && len(stack.slots()) == 0 {
			count += stack.count
		}
	}
	return count, nil
}

// Give adds items to a player's inventory, and returns how many did not fit.
func (tx *Tx) Give(playerID, item string, count int) (left int, err error) {
	player, what, err := tx.playerAndItem(playerID, item, count)
	if err != nil {
		return 0, err
	}
	player.inventory, left = player.inventory.give(what)
	tx.chargeSlots(player.inventory)
	tx.store(player)
	return left, nil
}

// Take removes items from a player's inventory, lowest slots first, if all of them are there, and
// reports whether they were. A chest with contents is never taken.
func (tx *Tx) Take(playerID, item string, count int) (taken bool, err error) {
	player, what, err := tx.playerAndItem(playerID, item, count)
	if err != nil {
		return false, err
	}
	var lacking []Ingredient
	player.inventory, lacking = player.inventory.take(what)
	if len(lacking) > 0 {
		return false, nil
	}
	tx.store(player)
	return true, nil
}

func (tx *Tx) playerAndItem(playerID, item string, count int) (*Entity, Ingredient, error) {
	player, err := tx.world.entity(playerID)
	if err != nil {
		return nil, Ingredient{}, err
	}
	if !player.isPlayer() {
		return nil, Ingredient{}, reject(UnknownEntity, "%q is a mob, and only players hold items", playerID)
	}
	tx.chargeSlots(player.inventory)
	what, err := tx.world.config.rules.ingredient(item, count)
	return player, what, err
}

// change applies fn to a copy of an entity and stores it. It passes over the dead and the inert, so
// that a hook on a killing blow or over an area need not check.
func (tx *Tx) change(id string, fn func(*Entity) error) error {
	e, err := tx.world.entity(id)
	if err != nil || e.frozen() {
		return err
	}
	tx.budget.Steps -= int64(len(e.effects))
	if err := fn(e); err != nil {
		return err
	}
	tx.store(e)
	return nil
}

// Heal gives an entity HP, up to its max, and returns how many. A negative amount does nothing.
// Like the other methods that change an entity, it does nothing to one that is dead.
func (tx *Tx) Heal(id string, amount int) (healed int, err error) {
	err = tx.change(id, func(e *Entity) error {
		before := e.hp
		tx.heal(e, amount)
		healed = e.hp - before
		return nil
	})
	return healed, err
}

// Damage takes HP from an entity, whatever its defense, and reports whether that killed it.
// A negative amount does nothing.
func (tx *Tx) Damage(id string, amount int) (killed bool, err error) {
	err = tx.change(id, func(e *Entity) error {
		if amount > 0 {
			tx.damage(e, amount)
		}
		killed = e.hp == 0
		if killed {
			tx.budget.Steps -= deathSteps
		}
		return nil
	})
	return killed, err
}

// AddEffect gives an entity an effect, as the request does.
func (tx *Tx) AddEffect(id, effect string, duration Duration, value float64) error {
	modifier, err := tx.world.config.rules.modifier(effect, Some(value))
	if err == nil {
		err = tx.change(id, func(e *Entity) error { return tx.addEffects(e, TimedEffect{modifier, duration}) })
	}
	return err
}

// RemoveEffect drops an entity's own effects with an ID, and with the value if one is given.
// It reports whether there were any.
func (tx *Tx) RemoveEffect(id, effect string, value Optional[float64]) (removed bool, err error) {
	kind, err := tx.world.config.rules.effects.find(effect)
	if err != nil {
		return false, err
	}
	err = tx.change(id, func(e *Entity) error {
		match := func(own TimedEffect) bool { return own.Effect == kind && own.Value == value.Or(own.Value) }
		removed = len(e.removeEffects(match)) > 0
		if removed {
			return tx.restat(e)
		}
		return nil
	})
	return removed && err == nil, err
}

// Teleport moves an entity to any empty cell.
func (tx *Tx) Teleport(id string, at Position) error {
	at, err := tx.world.standable(at)
	if err == nil {
		err = tx.change(id, func(e *Entity) error {
			e.at = at
			return nil
		})
	}
	return err
}

// Spawn makes a mob, and returns its ID, which is generated if id is empty.
func (tx *Tx) Spawn(mob, id string, at Position) (string, error) {
	if id == "" {
		id = tx.world.generateID(mob, at.Cell())
		tx.payWork()
	}
	_, err := Spawn{mob, id, at}.handle(tx)
	return id, err
}

// SetBlock fills a cell in which nobody stands, or empties it if item is "". The contents of a chest
// that was there fall to the ground. A new chest gets a generated ID, which is returned.
func (tx *Tx) SetBlock(at Position, item string) (chestID string, err error) {
	w := tx.world
	at, err = w.config.locate(at)
	if err != nil {
		return "", err
	}
	cell := at.Cell()
	for _, stack := range w.clearCell(cell).slots() {
		tx.chargeSlots(w.pile(cell))
		if err := w.dropWhole(cell, stack); err != nil {
			return "", err
		}
	}
	if item != "" {
		block, err := w.config.rules.placeable(item)
		if err != nil {
			return "", err
		}
		chestID, err = w.fillCell(cell, ItemStack{item: block, count: 1}, Optional[string]{})
		if err != nil {
			return "", err
		}
	}
	tx.world = w
	tx.payWork()
	return chestID, nil
}

// Drop puts new items on the ground, and returns how many did not fit on the cell's pile.
func (tx *Tx) Drop(at Position, item string, count int) (left int, err error) {
	w := &tx.world
	at, err = w.config.locate(at)
	if err != nil {
		return 0, err
	}
	what, err := w.config.rules.ingredient(item, count)
	if err != nil {
		return 0, err
	}
	pile, left := w.pile(at.Cell()).give(what)
	w.putPile(at.Cell(), pile)
	tx.chargeSlots(pile)
	tx.budget.Memory -= int64(len(pile.slots)) * stackBytes
	return left, nil
}
