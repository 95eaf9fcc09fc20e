package engine

import (
	"slices"
	"strings"
)

// An ItemKind says what can be done with an item.
type ItemKind uint8

// The kinds of item. KindUnknown is that of an item which a save names and the rules lack.
const (
	KindUnknown ItemKind = iota
	KindMaterial
	KindPlaceable
	KindChest
	KindConsumable
	KindWeapon
	KindArmor
	KindEquipment
)

var kindNames = []string{"unknown", "material", "placeable", "chest", "consumable", "weapon", "armor", "equipment"}

// ItemKindNames returns the name of each kind that content may use.
func ItemKindNames() []string { return slices.Clone(kindNames[KindMaterial:]) }

// ParseItemKind reads a kind's name in any letter case.
func ParseItemKind(name string) (ItemKind, bool) {
	i := slices.Index(kindNames, strings.ToLower(name))
	return ItemKind(max(i, 0)), i > 0
}

func (k ItemKind) String() string {
	if int(k) >= len(kindNames) {
		k = KindUnknown
	}
	return kindNames[k]
}

// IsPlaceable reports whether items of the kind can fill a cell: placeables and chests.
func (k ItemKind) IsPlaceable() bool { return k == KindPlaceable || k == KindChest }

// IsGear reports whether items of the kind can be worn: weapons, armor and equipment.
func (k ItemKind) IsGear() bool { return k == KindWeapon || k == KindArmor || k == KindEquipment }

// DefaultMaxStack returns the stack size of items of the kind, unless they give their own.
func (k ItemKind) DefaultMaxStack() int {
	if k.IsGear() || k == KindChest {
		return 1
	}
	return 64
}

// ItemDef defines an item for [NewGameRules]. Fields that its kind does not use must be zero.
type ItemDef struct {
	ID       string
	Kind     ItemKind
	Name     string        // the ID if empty
	MaxStack Optional[int] // 64, or 1 for gear and chests
	Capacity int           // of a chest
	Damage   int           // of a weapon
	Defense  int           // of armor
	Heal     int           // of a consumable
	Effects  []EffectSpec  // of gear while it is worn, or of a consumable, which needs durations
	Look     Look
	Extra    Table // free-form, for scripts

	Hardness    int                  // of a placeable or a chest: the mining power that it takes
	MiningPower int                  // of a weapon; bare hands have 0
	Drops       Optional[[]DropSpec] // what mining gives in place of the block
	Aliases     []string             // earlier IDs, which saves, requests and other packs may still use
	Tags        []string

	// For placeables and chests.
	Passable    bool         // entities may stand in it; content files say solid = false
	Replaceable bool         // a passable block that gives way to one that is placed
	Timer       TimerSpec    // armed whenever the block appears
	Sections    []SectionDef // of a chest, in place of Capacity

	// Each hook runs after the request's own work, and gets the Call's Request.
	OnUse   Hook // on Use, and on Consume
	OnPlace Hook
	OnMine  Hook

	OnInteract Hook // on Interact; it gets the Call's Request, and returns the output

	// These get the Call's At. All but OnTimer wait for the running hook to return.
	OnTimer    Hook // when the block's timer is due; a Number that it returns arms it again
	OnAdd      Hook // after the block appears, but not in a starting map
	OnRemove   Hook // after it goes; it also gets the Call's Data
	OnNeighbor Hook // after one of the four adjacent blocks changes; it also gets the Call's Neighbor
	OnEnter    Hook // after an entity comes into its cell; it also gets the Call's Entity
	OnChange   Hook // after a chest's contents change, unless this hook changed them
}

// EffectSpec names an effect in a definition or a request.
type EffectSpec struct {
	Effect   string
	Value    Optional[float64] // 1
	Duration Optional[Duration]
}

// An Item is a kind of thing that can be held. Items from one [GameRules] compare with ==.
// The zero Item is no item: its ID is empty.
type Item struct{ def *itemDef }

type itemDef struct {
	ItemDef
	maxStack   int
	plainStack int // the most in a stack whose description is just its item and count
	effects    []TimedEffect
	drops      []drop
	sections   []section
	wasTimed   bool // a stand-in for a block that had a Timer
}

var noItem itemDef

func (i Item) get() *itemDef {
	if i.def == nil {
		return &noItem
	}
	return i.def
}

// ID returns the item's ID.
func (i Item) ID() string { return i.get().ID }

// Kind returns what can be done with the item.
func (i Item) Kind() ItemKind { return i.get().Kind }

// Name returns the name to show to players.
func (i Item) Name() string { return i.get().Name }

// MaxStack returns how many fit in one stack.
func (i Item) MaxStack() int { return i.get().maxStack }

// Capacity returns a chest's number of slots.
func (i Item) Capacity() int { return i.get().Capacity }

// Damage returns the base attack that a weapon gives.
func (i Item) Damage() int { return i.get().Damage }

// Defense returns the base defense that armor gives.
func (i Item) Defense() int { return i.get().Defense }

// Heal returns the HP that a consumable restores.
func (i Item) Heal() int { return i.get().Heal }

// Effects returns what a consumable gives, or what gear gives while worn, with a Permanent duration.
func (i Item) Effects() []TimedEffect { return slices.Clone(i.get().effects) }

// Hardness returns the mining power that it takes to mine the block.
func (i Item) Hardness() int { return i.get().Hardness }

// MiningPower returns the hardness up to which a weapon's wielder can mine.
func (i Item) MiningPower() int { return i.get().MiningPower }

// Drops returns what mining the block gives, and whether that replaces the block itself.
func (i Item) Drops() (drops []DropSpec, replace bool) {
	return dropSpecs(i.get().drops), i.get().Drops.given
}

// Tags returns the item's tags, in order.
func (i Item) Tags() []string { return slices.Clone(i.get().Tags) }

// Solid reports whether the item, as a block, keeps entities out of its cell. The zero Item does not.
func (i Item) Solid() bool { return i.def != nil && !i.def.Passable }

// Replaceable reports whether a block may be placed over this one.
func (i Item) Replaceable() bool { return i.get().Replaceable }

// Interactive reports whether the block answers [Interact].
func (i Item) Interactive() bool { return i.get().OnInteract.exists() }

// Sections returns how a chest's slots are divided, in order, if they are.
func (i Item) Sections() []SectionDef { return slices.Clone(i.get().Sections) }

// Look returns how the item is drawn.
func (i Item) Look() Look { return i.get().Look }

// Extra returns the definition's free-form table.
func (i Item) Extra() Table { return i.get().Extra }

func (i Item) String() string { return i.ID() }
