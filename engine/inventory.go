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
	player, b, err := tx.open(r.Actor, r.Container, r.Type())
	if err != nil {
		return nil, err
	}
	held, err := player.held()
	if err != nil {
		return nil, err
	}
	if err := b.all.checkAccepts(b.name(), held.item); err != nil {
		return nil, err
	}
	stored := held.count
	if index, given := r.Index.Get(); given {
		if err := b.checkIndex(index); err != nil {
			return nil, err
		}
		if !b.admits(index, held.item) {
			return nil, reject(WrongKind, "slot %d of %s does not take %s", index, b.name(), held.item)
		}
		there, _ := b.all.Slot(index)
		merged, rest := there.Add(held)
		if tx.step == mergingStep && rest.count < held.count {
			b.all, player.cursor = b.all.replaced(index, merged), rest
			stored -= rest.count
		} else {
			b.all, player.cursor = b.all.Swap(index, held)
		}
	} else {
		b.all, player.cursor = b.all.addWhere(held, b.admits)
		stored -= player.cursor.count
		if stored == 0 {
			return nil, reject(NoRoom, "%s has no room for %s", b.name(), held.item)
		}
	}
	if b.placed != nil {
		if err := checkChestLimits(b.all.slots); err != nil {
			return nil, err
		}
	}
	return nil, tx.close(player, &b, &Event{Name: EventStored, Actor: r.Actor, Item: held.item.ID(), Amount: stored})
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
	player, b, err := tx.open(r.Actor, r.Container, r.Type())
	if err != nil {
		return nil, err
	}
	if err := player.checkCursorEmpty(); err != nil {
		return nil, err
	}
	if err := b.checkIndex(r.Index); err != nil {
		return nil, err
	}
	b.all, player.cursor = b.all.Swap(r.Index, ItemStack{})
	if player.cursor.IsEmpty() {
		return nil, b.errEmpty(r.Index)
	}
	return nil, tx.close(player, &b, &Event{Name: EventLooted, Actor: r.Actor, Item: player.cursor.item.ID(), Amount: player.cursor.count})
}

// open returns copies of a player and of some slots that they may use, until close puts both back.
func (tx *Tx) open(actor, id, cause string) (player *Entity, b box, err error) {
	w := &tx.world
	player, err = w.player(actor)
	if err != nil {
		return nil, b, err
	}
	if slices.Contains(ownContainers, id) {
		return player, playerBox(player, id), nil
	}
	if h := w.holderOf(id); h.kind == aChest {
		b, err = w.chestBox(h.cell, "")
		if err == nil {
			err = w.checkReach(player, b.placed.Cell.Position())
		}
		if err == nil {
			err = tx.permitOpen(b.placed, Agent{actor, cause})
		}
		return player, b, err
	}
	// The names of a player's own containers are keywords, which match in any letter case.
	if part := strings.ToLower(id); slices.Contains(ownContainers, part) {
		return player, playerBox(player, part), nil
	}
	chests := w.idsLike(id, func(kind holderKind) bool { return kind == aChest })
	hint := suggest.Hint(id, slices.Values(slices.AppendSeq(slices.Clone(ownContainers), chests)))
	return nil, b, reject(UnknownContainer, "unknown container %q%s", id, hint)
}

func (tx *Tx) close(player *Entity, b *box, event *Event) error {
	event.At = Some(player.at)
	if b.placed != nil {
		event.At = Some(b.placed.Cell.Position())
		tx.store(player)
	}
	err := tx.put(b, b.all)
	tx.emit(*event)
	return err
}

func (c Chest) checkAccepts(name string, item Item) error {
	if !c.Accepts(item) {
		return reject(WrongKind, "%s is of the kind %q, and %s takes only %q", item, item.Kind(), name, c.only)
	}
	return nil
}
