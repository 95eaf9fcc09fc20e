package engine

import (
	"cmp"
	"slices"
)

// Join brings a player into the world. One who has left comes back as they were, and the fields
// given replace the kept ones. The defaults below are for a new player.
type Join struct {
	Actor   string
	Name    Optional[string]   // the ID
	At      Optional[Position] // the world's spawn, or the nearest empty cell to it
	Respawn Optional[Position] // At

	HP           Optional[int]     // full; more than the max counts as the max
	MaxHP        Optional[int]     // 20
	Speed        Optional[float64] // 1
	Regeneration Optional[float64] // 0
	Reach        Optional[float64] // 4

	Capacity       Optional[int]         // 36 inventory slots
	EquipmentSlots Optional[int]         // 4
	Inventory      Optional[[]StackSpec] // slot by slot
	Cursor         Optional[StackSpec]
	Weapon, Armor  Optional[string]   // item IDs, "" for none
	Equipment      Optional[[]string] // likewise, slot by slot
}

// Type returns "join".
func (Join) Type() string { return "join" }

func (r Join) fields(c *codec) Request {
	required(c, "actor", &r.Actor, textFormat)
	optional(c, "name", &r.Name, textFormat)
	optional(c, "at", &r.At, positionFormat)
	optional(c, "respawn", &r.Respawn, positionFormat)
	optional(c, "hp", &r.HP, wholeFormat)
	optional(c, "max_hp", &r.MaxHP, wholeFormat)
	optional(c, "speed", &r.Speed, numberFormat)
	optional(c, "regeneration", &r.Regeneration, numberFormat)
	optional(c, "reach", &r.Reach, numberFormat)
	optional(c, "capacity", &r.Capacity, wholeFormat)
	optional(c, "equipment_slots", &r.EquipmentSlots, wholeFormat)
	optional(c, "inventory", &r.Inventory, listFormat(stackFormat()))
	optional(c, "cursor", &r.Cursor, stackFormat())
	optional(c, "weapon", &r.Weapon, itemIDFormat)
	optional(c, "armor", &r.Armor, itemIDFormat)
	optional(c, "equipment", &r.Equipment, listFormat(itemIDFormat))
	return decoded(c, r)
}

func (r Join) clone() Join {
	r.Inventory.value, r.Cursor.value = cloneSpecs(r.Inventory.value, 0), r.Cursor.value.clone(0)
	r.Equipment.value = slices.Clone(r.Equipment.value)
	return r
}

func (r Join) hasMarks() bool {
	return r.Cursor.value.hasMarks() || slices.ContainsFunc(r.Inventory.value, StackSpec.hasMarks)
}

func (r Join) handle(tx *Tx) (Value, error) {
	w := &tx.world
	record, returning := w.absent.Get(r.Actor)
	if returning {
		w.names.removeName(record.Name())
	} else {
		if err := w.checkFreeID(r.Actor); err != nil {
			return nil, err
		}
		record = r.newcomer(w.config.spawn)
		record.takeStatsOf(w.config.rules)
	}
	player := *record
	player.profile = new(*record.profile)
	player.gear = new(*record.gear)
	if err := cmp.Or(r.setProfile(w, player.profile), r.setPosition(w, &player), r.setBelongings(w.config.rules, &player)); err != nil {
		return nil, err
	}
	if hp, given := r.HP.Get(); given {
		if hp < 1 {
			return nil, reject(BadRequest, "hp is %d; it must be at least 1", hp)
		}
		player.hp, player.carry = hp, 0
	}
	if returning && !r.Weapon.given && !r.Armor.given && !r.Equipment.given {
		// An effect whose script has come to fail must not lock its bearer out.
		tx.restatLeniently(&player)
	} else if err := tx.restat(&player); err != nil {
		return nil, err
	}
	w.admit(&player)
	tx.entered(&player)
	return nil, nil
}

// newcomer returns a player with every default. Its HP is cut to the max once that is known.
func (r Join) newcomer(spawn Position) *Entity {
	base := EntityStats{Attack: 1, MaxHP: 20, Speed: 1, Reach: 4}
	return &Entity{
		profile:   &profile{id: r.Actor, name: r.Actor, base: base, respawn: r.At.Or(spawn)},
		at:        spawn,
		hp:        MaxStat,
		inventory: Chest{capacity: 36},
		gear:      newGear(4),
	}
}

func (r Join) setProfile(w *WorldState, p *profile) (err error) {
	p.name = r.Name.Or(p.name)
	kept, _ := w.absent.Get(p.id)
	if err := w.checkNames(p, kept); err != nil {
		return err
	}
	p.respawn, err = w.config.locate(r.Respawn.Or(p.respawn))
	if err != nil {
		return err
	}
	base := &p.base
	base.MaxHP = r.MaxHP.Or(base.MaxHP)
	base.Speed = r.Speed.Or(base.Speed)
	base.Regeneration = r.Regeneration.Or(base.Regeneration)
	base.Reach = r.Reach.Or(base.Reach)
	base.checkAsBase(func(_, problem string) { err = reject(BadRequest, "%s", problem) })
	*base = base.floored()
	return cmp.Or(err, checkLabel("name", p.name))
}

func (r Join) setPosition(w *WorldState, player *Entity) (err error) {
	if at, given := r.At.Get(); given {
		player.at, err = w.standable(at)
		return err
	}
	left := player.at
	player.at, err = w.landing(left)
	if err == nil && w.config.conduct.FairPlay && w.absent.Has(r.Actor) {
		return w.returnFairly(player, left)
	}
	return err
}

func (r Join) setBelongings(rules *GameRules, player *Entity) (err error) {
	if cursor, given := r.Cursor.Get(); given {
		player.cursor, err = rules.Stack(cursor)
		if err != nil {
			return err
		}
	}
	one := func(id Optional[string]) Optional[[]string] { return Optional[[]string]{[]string{id.value}, id.given} }
	return cmp.Or(
		rules.refill(&player.inventory, InventorySlots, r.Inventory, "capacity", r.Capacity),
		rules.refill(&player.gear.equipment, EquipmentSlots, singles(r.Equipment), "equipment_slots", r.EquipmentSlots),
		rules.refill(&player.gear.weapon, WeaponSlot, singles(one(r.Weapon)), "", Optional[int]{}),
		rules.refill(&player.gear.armor, ArmorSlot, singles(one(r.Armor)), "", Optional[int]{}),
	)
}

// singles turns item IDs into stacks of one.
func singles(ids Optional[[]string]) Optional[[]StackSpec] {
	specs := make([]StackSpec, len(ids.value))
	for i, id := range ids.value {
		specs[i].Item = id
	}
	return Optional[[]StackSpec]{specs, ids.given}
}

// refill replaces the size and the contents of a player's container, each if it is given.
func (r *GameRules) refill(chest *Chest, name string, specs Optional[[]StackSpec], sizeField string, size Optional[int]) (err error) {
	capacity := size.Or(chest.Capacity())
	if err := checkRange(sizeField, capacity, 0, MaxSlots); err != nil {
		return err
	}
	chest.capacity = int32(capacity)
	if !specs.given {
		if len(chest.slots) > capacity {
			return reject(BadRequest, "%s is %d, but slot %d of the kept %s is in use", sizeField, capacity, len(chest.slots)-1, name)
		}
		return nil
	}
	chest.slots, err = r.slots(specs.value, capacity, name, 0)
	if err != nil {
		return err
	}
	for _, stack := range chest.Stacks() {
		if err := chest.checkAccepts(name, stack.item); err != nil {
			return err
		}
	}
	return nil
}

// Leave takes a player out of the world. Their record, ID and name are kept, and their effects do not run down.
type Leave struct{ Actor string }

// Type returns "leave".
func (Leave) Type() string { return "leave" }

func (r Leave) fields(c *codec) Request {
	required(c, "actor", &r.Actor, textFormat)
	return decoded(c, r)
}

func (r Leave) handle(tx *Tx) (Value, error) {
	player, err := tx.world.player(r.Actor)
	if err != nil {
		return nil, err
	}
	tx.world.dismiss(player)
	return nil, nil
}
