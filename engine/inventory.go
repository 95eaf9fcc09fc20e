package engine

import (
	"slices"
	"strings"

	"github.com/sandboxctl/sandboxctl/internal/text/suggest"
)

// Store adds the stack on a player's cursor to a container, and the rest stays. With an Index, the
// cursor's stack and that slot swap. Container is a placed chest's ID, or one of the player's own:
// [InventorySlots], [EquipmentSlots], [WeaponSlot] or [ArmorSlot].
type Store struct {
	Actor, Container string
	Index            Optional[int]
}

// Type returns "store".
func (Store) Type() string { return "store" }

func (r Store) fields(c *codec) Request {
	required(c, "actor", &r.Actor, textFormat)
	required(c, "container", &r.Container, textFormat)
	optional(c, "index", &r.Index, wholeFormat)
	return decoded(c, r)
}

func (r Store) handle(tx *Tx) (Value, error) {
	box, err := tx.world.open(r.Actor, r.Container)
	if err != nil {
		return nil, err
	}
	held, err := box.player.held()
	if err != nil {
		return nil, err
	}
	if err := box.slots.checkAccepts(box.id, held.item); err != nil {
		return nil, err
	}
	stored := held.count
	if index, given := r.Index.Get(); given {
		if err := box.checkIndex(index); err != nil {
			return nil, err
		}
		box.slots, box.player.cursor = box.slots.Swap(index, held)
	} else {
		box.slots, box.player.cursor = box.slots.Add(held)
		stored -= box.player.cursor.count
		if stored == 0 {
			return nil, reject(NoRoom, "%s has no room for %s", box.id, held.item)
		}
	}
	if box.placed != nil {
		if err := checkChestLimits(box.slots.slots); err != nil {
			return nil, err
		}
	}
	tx.emit(Event{Name: EventStored, Actor: r.Actor, Item: held.item.ID(), Amount: stored})
	return nil, tx.close(box)
}

// Loot moves the stack in one slot of a container to a player's empty cursor. See [Store] for containers.
type Loot struct {
	Actor, Container string
	Index            int
}

// Type returns "loot".
func (Loot) Type() string { return "loot" }

func (r Loot) fields(c *codec) Request {
	required(c, "actor", &r.Actor, textFormat)
	required(c, "container", &r.Container, textFormat)
	index := Some(r.Index)
	optional(c, "index", &index, wholeFormat)
	r.Index = index.value
	return decoded(c, r)
}

func (r Loot) handle(tx *Tx) (Value, error) {
	box, err := tx.world.open(r.Actor, r.Container)
	if err != nil {
		return nil, err
	}
	if err := box.player.checkCursorEmpty(); err != nil {
		return nil, err
	}
	if err := box.checkIndex(r.Index); err != nil {
		return nil, err
	}
	var taken ItemStack
	box.slots, taken = box.slots.Swap(r.Index, ItemStack{})
	if taken.IsEmpty() {
		return nil, reject(EmptySlot, "slot %d of %s is empty", r.Index, box.id)
	}
	box.player.cursor = taken
	tx.emit(Event{Name: EventLooted, Actor: r.Actor, Item: taken.item.ID(), Amount: taken.count})
	return nil, tx.close(box)
}

// An openContainer is a copy of a player and of some slots within their reach, until Tx.close puts both back.
type openContainer struct {
	player *Entity
	id     string
	slots  Chest
	placed *PlacedChest // nil for the player's own slots
}

func (w *WorldState) open(actor, id string) (box openContainer, err error) {
	box.player, err = w.player(actor)
	if err != nil {
		return box, err
	}
	box.id = id
	if !slices.Contains(ownContainers, id) {
		if h := w.holderOf(id); h.kind == aChest {
			box.placed, _ = w.chests.Get(h.cell)
			box.slots = box.placed.Contents
			if box.placed.Item.Kind() == KindUnknown {
				return box, reject(UnknownItem, "%s is inert, because no pack defines the item %q", id, box.placed.Item)
			}
			return box, box.player.reaches(box.placed.Cell.Position())
		}
		// The names of a player's own containers are keywords, which match in any letter case.
		box.id = strings.ToLower(id)
		if !slices.Contains(ownContainers, box.id) {
			chests := w.idsLike(id, func(kind holderKind) bool { return kind == aChest })
			hint := suggest.Hint(id, slices.Values(slices.AppendSeq(slices.Clone(ownContainers), chests)))
			return box, reject(UnknownContainer, "unknown container %q%s", id, hint)
		}
	}
	box.slots = box.player.inventory
	if worn := box.player.gear.slots(box.id); worn != nil {
		box.slots = *worn
	}
	return box, nil
}

func (tx *Tx) close(box openContainer) error {
	switch player := box.player; {
	case box.placed != nil:
		chest := *box.placed
		chest.Contents = box.slots
		tx.world.putChest(&chest)
	case box.id == InventorySlots:
		player.inventory = box.slots
	default:
		player.gear = new(*player.gear)
		*player.gear.slots(box.id) = box.slots
		if err := tx.restat(player); err != nil {
			return err
		}
	}
	tx.store(box.player)
	return nil
}

func (box *openContainer) checkIndex(index int) error {
	if index < 0 || index >= box.slots.Capacity() {
		return reject(BadSlot, "%s has no slot %d; it has %d, counted from 0", box.id, index, box.slots.Capacity())
	}
	return nil
}

func (c Chest) checkAccepts(name string, item Item) error {
	if !c.Accepts(item) {
		return reject(WrongKind, "%s is of the kind %q, and %s takes only %q", item, item.Kind(), name, c.only)
	}
	return nil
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

// chargeSlots pays for going through a container.
func (tx *Tx) chargeSlots(c Chest) { tx.budget.Steps -= int64(len(c.slots)) }
