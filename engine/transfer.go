package engine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sandboxctl/sandboxctl/engine/internal/persist"
)

// A Holder is a kind of thing that has items. What a carried chest holds counts as its carrier's.
type Holder string

// The kinds of holder.
const (
	HeldByPlayer Holder = "player" // who is in or has left
	HeldInChest  Holder = "chest"  // that is placed
	HeldOnGround Holder = "ground"
)

// A Transfer is a change in how many of an item one player, placed chest or pile holds.
type Transfer struct {
	Holder Holder
	ID     string // of a player or a chest
	Cell   Cell   // of a chest or a pile
	Item   string
	Count  int // negative for a loss, and never 0
}

// TransfersSince returns what each holder has gained and lost since another state, in order of holder and item.
// It costs what [WorldState.ChangesSince] does.
func (w WorldState) TransfersSince(earlier WorldState) []Transfer {
	before, after := earlier.holdings(), w.holdings()
	return netted(appendTransfers(nil, &before, &after), func(a, b Transfer) int {
		return cmp.Or(cmp.Compare(a.Holder, b.Holder), strings.Compare(a.ID, b.ID), cmp.Compare(a.Cell.key(), b.Cell.key()), compareItems(a, b))
	})
}

func compareItems(a, b Transfer) int { return strings.Compare(a.Item, b.Item) }

// holdings are the parts of a state that have items.
type holdings struct {
	entities persist.Buffered[arrival, *Entity]
	stamps
}

// stamps are equal in two states only if every holder has the same in both.
type stamps struct {
	lastPlayer *Entity
	absent     persist.Map[string, *Entity]
	chests     persist.Map[cellKey, *PlacedChest]
	ground     persist.Map[cellKey, Chest]
}

func (w *WorldState) holdings() holdings {
	return holdings{w.entities.byArrival, stamps{w.entities.lastPlayer, w.absent, w.chests, w.ground}}
}

// appendTransfers appends a loss for each stack that has gone from a slot, and a gain for each that has come.
func appendTransfers(list []Transfer, before, after *holdings) []Transfer {
	if before.stamps == after.stamps {
		return list
	}
	if before.lastPlayer != after.lastPlayer || before.absent != after.absent {
		list = appendOfPlayers(list, before.entities.Map(), after.entities.Map())
		list = appendOfPlayers(list, before.absent, after.absent)
	}
	for key, pair := range persist.Diff(before.chests, after.chests) {
		old, current := orZero(orZero(pair.Old)), orZero(orZero(pair.New))
		if old.ID != current.ID {
			list = appendOfSlots(list, Transfer{Holder: HeldInChest, ID: old.ID, Cell: key.cell()}, old.Contents.slots, nil)
			old.Contents = Chest{}
		}
		list = appendOfSlots(list, Transfer{Holder: HeldInChest, ID: current.ID, Cell: key.cell()}, old.Contents.slots, current.Contents.slots)
	}
	for key, pair := range persist.Diff(before.ground, after.ground) {
		list = appendOfSlots(list, Transfer{Holder: HeldOnGround, Cell: key.cell()}, orZero(pair.Old).slots, orZero(pair.New).slots)
	}
	return list
}

func appendOfPlayers[K cmp.Ordered](list []Transfer, before, after persist.Map[K, *Entity]) []Transfer {
	for _, pair := range persist.Diff(before, after) {
		old, current := orZero(pair.Old), orZero(pair.New)
		switch {
		case old == current:
		case old != nil && current != nil && old.ID() == current.ID():
			list = appendOfPlayer(list, old.ID(), old, current)
		default:
			if old != nil {
				list = appendOfPlayer(list, old.ID(), old, &emptyHanded)
			}
			if current != nil {
				list = appendOfPlayer(list, current.ID(), &emptyHanded, current)
			}
		}
	}
	return list
}

var emptyHanded Entity

func appendOfPlayer(list []Transfer, id string, old, current *Entity) []Transfer {
	holder := Transfer{Holder: HeldByPlayer, ID: id}
	list = appendOfSlot(list, &holder, old.cursor, current.cursor)
	list = appendOfSlots(list, holder, old.inventory.slots, current.inventory.slots)
	if old.gear != current.gear {
		was, is := orZero(old.gear), orZero(current.gear)
		list = appendOfSlots(list, holder, was.weapon.slots, is.weapon.slots)
		list = appendOfSlots(list, holder, was.armor.slots, is.armor.slots)
		list = appendOfSlots(list, holder, was.equipment.slots, is.equipment.slots)
	}
	return list
}

func appendOfSlots(list []Transfer, holder Transfer, old, current []ItemStack) []Transfer {
	if len(old) == len(current) && (len(old) == 0 || &old[0] == &current[0]) {
		return list
	}
	for i := range max(len(old), len(current)) {
		was, _ := Chest{slots: old}.Slot(i)
		is, _ := Chest{slots: current}.Slot(i)
		list = appendOfSlot(list, &holder, was, is)
	}
	return list
}

func appendOfSlot(list []Transfer, holder *Transfer, old, current ItemStack) []Transfer {
	if old == current {
		return list
	}
	return appendOfStack(appendOfStack(list, holder, old, -1), holder, current, 1)
}

func appendOfStack(list []Transfer, holder *Transfer, stack ItemStack, sign int) []Transfer {
	if !stack.IsEmpty() {
		list = append(list, Transfer{holder.Holder, holder.ID, holder.Cell, stack.item.ID(), sign * stack.count})
	}
	for _, inner := range stack.slots() {
		list = appendOfStack(list, holder, inner, sign)
	}
	return list
}

// netted sorts transfers, adds up those that compare equal, and drops those that come to nothing.
func netted(list []Transfer, compare func(a, b Transfer) int) []Transfer {
	slices.SortFunc(list, compare)
	merged := list[:0]
	for _, next := range list {
		if last := len(merged) - 1; last >= 0 && compare(merged[last], next) == 0 {
			merged[last].Count += next.Count
		} else {
			merged = append(merged, next)
		}
	}
	return slices.DeleteFunc(merged, func(t Transfer) bool { return t.Count == 0 })
}
