package engine

import "iter"

// The containers that every player has. No entity or chest may take one of these IDs.
const (
	InventorySlots = "inventory"
	EquipmentSlots = "equipment"
	WeaponSlot     = "weapon"
	ArmorSlot      = "armor"
)

// CursorSlot is a player's cursor as the Section of a [Container].
const CursorSlot = "cursor"

var ownContainers = []string{InventorySlots, EquipmentSlots, WeaponSlot, ArmorSlot}

// A Player is an entity that carries things. Players come from a [Join] request.
type Player struct{ Entity }

// Respawn returns where the player comes back after death.
func (p Player) Respawn() Position { return p.profile.respawn }

// Cursor returns the stack in the player's hand, which may be empty.
func (p Player) Cursor() ItemStack { return p.cursor }

// Inventory returns the slots that take any item.
func (p Player) Inventory() Chest { return p.inventory }

// Weapon returns the one slot for a weapon.
func (p Player) Weapon() Chest { return p.gear.weapon }

// Armor returns the one slot for armor.
func (p Player) Armor() Chest { return p.gear.armor }

// Equipment returns the slots for equipment.
func (p Player) Equipment() Chest { return p.gear.equipment }

// ItemCounts returns how many the player holds of each item, by ID: in the inventory, on the cursor,
// as gear, and in carried chests at any depth.
func (p Player) ItemCounts() map[string]int {
	counts := map[string]int{}
	p.visitStacks(func(stack ItemStack) { counts[stack.item.ID()] += stack.count })
	return counts
}

func (e *Entity) visitStacks(fn func(ItemStack)) {
	if !e.isPlayer() {
		return
	}
	e.cursor.visit(fn)
	for _, chest := range []Chest{e.inventory, e.gear.weapon, e.gear.armor, e.gear.equipment} {
		for _, stack := range chest.slots {
			stack.visit(fn)
		}
	}
}

func (e *Entity) miningPower() int {
	weapon, _ := e.gear.weapon.Slot(0)
	return weapon.item.MiningPower()
}

type gear struct{ weapon, armor, equipment Chest }

func newGear(equipmentSlots int) *gear {
	return &gear{
		weapon:    Chest{capacity: 1, only: KindWeapon},
		armor:     Chest{capacity: 1, only: KindArmor},
		equipment: Chest{capacity: int32(equipmentSlots), only: KindEquipment},
	}
}

// worn yields the gear that acts, in the order in which it does. A save made under other rules may
// have an item in a slot that is no longer its kind's; that one does not act.
func (g *gear) worn() iter.Seq[ItemStack] {
	return func(yield func(ItemStack) bool) {
		if g == nil {
			return
		}
		for _, chest := range []*Chest{&g.weapon, &g.armor, &g.equipment} {
			for _, stack := range chest.slots {
				if chest.Accepts(stack.item) && !yield(stack) {
					return
				}
			}
		}
	}
}

// slots returns the gear slots with the given ID, or nil.
func (g *gear) slots(id string) *Chest {
	switch id {
	case WeaponSlot:
		return &g.weapon
	case ArmorSlot:
		return &g.armor
	case EquipmentSlots:
		return &g.equipment
	}
	return nil
}

// held returns the stack on the cursor, or rejects an empty one.
func (e *Entity) held() (ItemStack, error) {
	if e.cursor.IsEmpty() {
		return ItemStack{}, reject(CursorEmpty, "%s's cursor is empty", e.ID())
	}
	return e.cursor, nil
}

func (e *Entity) checkCursorEmpty() error {
	if !e.cursor.IsEmpty() {
		return reject(CursorFull, "%s's cursor already holds %v", e.ID(), e.cursor)
	}
	return nil
}

// playerHolding returns a living player and the stack on their cursor, which is not empty.
func (w *WorldState) playerHolding(id string) (*Entity, ItemStack, error) {
	player, err := w.player(id)
	if err != nil {
		return nil, ItemStack{}, err
	}
	held, err := player.held()
	return player, held, err
}
