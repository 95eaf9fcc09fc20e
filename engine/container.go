package engine

import (
	"slices"

	"github.com/sandboxctl/sandboxctl/internal/text/suggest"
)

// A Container names some slots that hooks can reach, which count from 0 within it.
type Container struct {
	// ID is a player's, even one who has left, or a placed chest's.
	ID string
	// Section is [InventorySlots], [EquipmentSlots], [WeaponSlot], [ArmorSlot] or [CursorSlot] for a player, or a
	// section of a chest. Without one it is the player's inventory, or all of the chest.
	Section string
	// Pile, if given, names what lies on the ground in a cell instead.
	Pile Optional[Position]
}

// A box is a container that has been found, with a copy of the slots that it is part of, until Tx.put writes them back.
type box struct {
	all        Chest
	first, end int // the container's own slots among all

	player *Entity      // who holds them, if anybody
	part   string       // which of the player's containers, or the chest's section
	placed *PlacedChest // that holds them, if any
	cell   Cell         // of a pile

	stacks int // how many a placed chest holds, nested ones included, once edit has counted
}

func wholeBox(c Chest) box { return box{all: c, end: c.Capacity()} }

var playerParts = []string{InventorySlots, EquipmentSlots, WeaponSlot, ArmorSlot, CursorSlot}

func (w *WorldState) box(c Container) (box, error) {
	if c.Pile.given {
		at, err := w.config.locate(c.Pile.value)
		if err != nil {
			return box{}, err
		}
		return w.pileBox(at.Cell()), nil
	}
	h := w.holderOf(c.ID)
	modding := w.config.revision.hasModding()
	if h.kind == aChest && modding {
		return w.chestBox(h.cell, c.Section)
	}
	if h.kind == nobody && modding {
		if item := w.config.rules.items.byID[c.ID]; item.Kind() == KindChest {
			return box{}, reject(UnknownEntity, "%q is a kind of chest; a placed one has an ID of its own, which ctx.block gives as its second result", c.ID)
		}
		holds := func(kind holderKind) bool { return kind != aMob }
		return box{}, reject(UnknownEntity, "unknown entity %q%s", c.ID, suggest.Hint(c.ID, w.idsLike(c.ID, holds)))
	}
	player, err := w.anyPlayer(c.ID, "hold items")
	switch {
	case err != nil:
		return box{}, err
	case c.Section == "":
		return playerBox(player, InventorySlots), nil
	case !slices.Contains(playerParts, c.Section):
		return box{}, reject(UnknownContainer, "a player has no container %q%s", c.Section, suggest.Choices(c.Section, playerParts))
	}
	return playerBox(player, c.Section), nil
}

func (w *WorldState) pileBox(c Cell) box {
	b := wholeBox(w.pile(c))
	b.cell = c
	return b
}

func (w *WorldState) chestBox(key cellKey, sectionName string) (box, error) {
	chest, found := w.chests.Get(key)
	if !found {
		return box{}, reject(UnknownContainer, "%v holds no chest", key.cell())
	}
	b := wholeBox(chest.Contents)
	b.placed, b.part = chest, sectionName
	if chest.Item.Kind() == KindUnknown {
		return b, reject(UnknownItem, "%s is inert, because no pack defines the item %q", chest.ID, chest.Item)
	}
	if sectionName == "" {
		return b, nil
	}
	s, err := chest.section(sectionName)
	b.first, b.end = s.first, s.end
	return b, err
}

func playerBox(player *Entity, part string) box {
	slots := player.inventory
	if part == CursorSlot {
		slots = Chest{capacity: 1}.replaced(0, player.cursor)
	} else if worn := player.gear.slots(part); worn != nil {
		slots = *worn
	}
	b := wholeBox(slots)
	b.player, b.part = player, part
	return b
}

// boxOf returns all the slots among which a stack is.
func (w *WorldState) boxOf(stack Owner) (box, error) {
	switch stack.kind {
	case aHeldStack:
		return w.box(Container{ID: stack.id, Section: stack.part})
	case aChestStack:
		return w.chestBox(stack.cell, "")
	default:
		return w.pileBox(stack.cell.cell()), nil
	}
}

// owner returns the Owner of the stack at an index among all.
func (b *box) owner(index int) Owner {
	switch {
	case b.player != nil:
		return Owner{kind: aHeldStack, id: b.player.ID(), part: b.part, index: index}
	case b.placed != nil:
		return Owner{kind: aChestStack, cell: b.placed.Cell.key(), index: index}
	}
	return Owner{kind: aPileStack, cell: b.cell.key(), index: index}
}

func (b *box) isPile() bool { return b.player == nil && b.placed == nil }

func (b *box) name() string {
	switch {
	case b.player != nil:
		return b.part
	case b.isPile():
		return "the pile at " + b.cell.String()
	case b.part != "":
		return "the section " + b.part + " of " + b.placed.ID
	}
	return b.placed.ID
}

func (b *box) checkIndex(index int) error {
	if size := b.end - b.first; index < 0 || index >= size {
		return reject(BadSlot, "%s has no slot %d; it has %d, counted from 0", b.name(), index, size)
	}
	return nil
}

func (b *box) errEmpty(index int) error {
	return reject(EmptySlot, "slot %d of %s is empty", index, b.name())
}

func (b *box) sections() []section {
	if b.placed == nil {
		return nil
	}
	return b.placed.Item.def.sections
}

// admits reports whether adding may use the slot at an index among all.
func (b *box) admits(index int, item Item) bool {
	if len(b.sections()) == 0 {
		return true
	}
	s := sectionAt(b.sections(), index)
	return s.accepts.matches(item) && (!s.takeOnly || b.part != "")
}

// filled returns the container's slots up to the last that may be filled.
func (b *box) filled() []ItemStack {
	return b.all.slots[min(b.first, len(b.all.slots)):min(b.end, len(b.all.slots))]
}

// edit gives the box slots of its own, for add and others to write.
func (b *box) edit() {
	b.all.slots = append(make([]ItemStack, 0, len(b.all.slots)+1), b.all.slots...)
	if b.placed != nil {
		_, b.stacks = measure(b.all.slots)
	}
}

// add tops up partial stacks with up to count like a stack, then uses empty slots. It returns how many did not fit.
func (b *box) add(like ItemStack, count int) (left int) {
	depth, stacks := measure([]ItemStack{{like.item, 1, like.detail}})
	if !b.all.Accepts(like.item) || (b.placed != nil && depth >= MaxChestDepth) {
		return count
	}
	left = count
	slots, most := b.all.slots, like.item.MaxStack()
	for i := b.first; i < min(b.end, len(slots)) && left > 0; i++ {
		if room := most - slots[i].count; room > 0 && slots[i].item == like.item && slots[i].stacksWith(like) && b.admits(i, like.item) {
			slots[i].count += min(room, left)
			left -= min(room, left)
		}
	}
	for i := b.first; i < b.end && left > 0 && (b.placed == nil || b.stacks+stacks <= MaxChestStacks); i++ {
		if (i < len(slots) && !slots[i].IsEmpty()) || !b.admits(i, like.item) {
			continue
		}
		slots = grown(slots, i+1)
		like.count = min(left, most)
		slots[i] = like
		left -= like.count
		b.stacks += stacks
	}
	b.all.slots = slots
	return left
}

// put writes a box's slots back. A pile closes up. After an error nothing has changed.
func (tx *Tx) put(b *box, slots Chest) error {
	slots.slots = trimmed(slots.slots)
	var before []ItemStack
	if tx.watched {
		before = tx.world.slotsNow(b)
	}
	if b.player != nil && b.player.gear.slots(b.part) != nil {
		b.player.gear = new(*b.player.gear)
		*b.player.gear.slots(b.part) = slots
		if err := tx.restat(b.player); err != nil {
			return err
		}
	}
	tx.noticeDepartures(b, before, slots.slots)
	if b.isPile() {
		slots.slots = slices.DeleteFunc(slots.slots, ItemStack.IsEmpty)
	}
	tx.putBack(b, slots)
	return nil
}

// slotsNow returns what the draft holds where a box came from.
func (w *WorldState) slotsNow(b *box) []ItemStack {
	switch {
	case b.player != nil:
		now := playerBox(b.player, b.part)
		return now.all.slots
	case b.placed != nil:
		return b.placed.Contents.slots
	}
	return w.pile(b.cell).slots
}

// noticeDepartures reports the stacks that are no longer in their slots.
func (tx *Tx) noticeDepartures(b *box, before, after []ItemStack) {
	shifted := false
	for i := range before {
		left := i >= len(after) || after[i].item != before[i].item || !after[i].marks().data.byPack.sameEntries(before[i].marks().data.byPack)
		if !before[i].IsEmpty() && (left || shifted) {
			tx.noticeGone(b.owner(i))
		}
		shifted = shifted || (b.isPile() && (i >= len(after) || after[i].IsEmpty()))
	}
}

// putBack is put for a change that moves no stack and changes no stat.
func (tx *Tx) putBack(b *box, slots Chest) {
	switch {
	case b.placed != nil:
		chest := *b.placed
		chest.Contents = slots
		tx.world.putChest(&chest)
		hook := &chest.Item.def.OnChange
		if hook.exists() && tx.tending != chest.ID && !slices.EqualFunc(slots.slots, b.placed.Contents.slots, ItemStack.Equal) {
			tx.setOff(deferredCall{hook: hook, chest: chest.ID})
		}
		return
	case b.isPile():
		tx.world.putPile(b.cell, slots)
		tx.noticePile(b.cell)
		return
	case b.part == InventorySlots:
		b.player.inventory = slots
	case b.part == CursorSlot:
		b.player.cursor, _ = slots.Slot(0)
	default:
		b.player.gear = new(*b.player.gear)
		*b.player.gear.slots(b.part) = slots
	}
	tx.keep(b.player)
}

// chargeSlots pays for going through a container.
func (tx *Tx) chargeSlots(c Chest) { tx.budget.Steps -= int64(len(c.slots)) }
