package engine

import (
	"cmp"
	"slices"
	"strings"
)

// A StackSpec describes a stack by IDs, in a request or a [Layout]. The zero StackSpec is an empty slot.
type StackSpec struct {
	Item         string
	Count        Optional[int] // 1
	Slots        []StackSpec   // the contents of a single chest
	Enchantments []EffectSpec  // of gear; they take no Duration

	Label string            // shown in place of the item's name
	Bar   Optional[float64] // from 0 to 1, shown under its icon
	Data  Table             // a table for each pack, by its name

	asSaved bool // it was read from a stack that the rules would not allow, such as an unknown item
}

// StackOf returns the spec of count items.
func StackOf(item string, count int) StackSpec { return StackSpec{Item: item, Count: Some(count)} }

func (s StackSpec) isEmptySlot() bool {
	return s.Item == "" && !s.Count.given && len(s.Slots) == 0 && len(s.Enchantments) == 0 && !s.hasMarks()
}

func (s StackSpec) hasMarks() bool {
	return s.Label != "" || s.Bar.given || s.Data.Size() > 0 || slices.ContainsFunc(s.Slots, StackSpec.hasMarks)
}

// Stack returns the stack that spec describes. The error is a [*Rejection].
func (r *GameRules) Stack(spec StackSpec) (ItemStack, error) { return r.stack(spec, 0) }

func (r *GameRules) stack(spec StackSpec, depth int) (ItemStack, error) {
	if spec.isEmptySlot() {
		return ItemStack{}, nil
	}
	if spec.asSaved {
		return r.stackAsSaved(spec, depth)
	}
	item, err := r.items.find(spec.Item)
	if name, isTag := strings.CutPrefix(spec.Item, TagPrefix); err != nil && isTag && r.tags[name] != nil {
		err = reject(UnknownItem, "%q is a tag, and a stack is of one item", spec.Item)
	}
	if err != nil {
		return ItemStack{}, err
	}
	m, err := newMarks(spec.Label, spec.Bar, spec.Data)
	if err != nil {
		return ItemStack{}, err
	}
	stack, err := NewItemStack(item, spec.Count.Or(1))
	stack = stack.marked(m)
	if err == nil && len(spec.Slots) > 0 {
		stack, err = r.filled(stack, spec.Slots, depth)
	}
	for i := 0; err == nil && i < len(spec.Enchantments); i++ {
		var m Modifier
		m, err = r.modifier(spec.Enchantments[i].Effect, spec.Enchantments[i].Value)
		if err == nil {
			stack, err = stack.enchanted(m)
		}
	}
	return stack.less(0), err
}

func newMarks(label string, bar Optional[float64], data Table) (m marks, err error) {
	if label != "" {
		err = checkShortText("a label", label, MaxLabel)
	}
	if bar.given {
		err = cmp.Or(err, checkRange("bar", bar.value, 0, 1))
		m.bar = Some(unsignedZero(bar.value))
	}
	if err != nil {
		return m, err
	}
	m.label = strings.Clone(label)
	m.data, err = newPackData(data)
	return m, err
}

// stackAsSaved lets a script put back what it has read, by the checks of a load.
func (r *GameRules) stackAsSaved(spec StackSpec, depth int) (ItemStack, error) {
	l := newLoader(r, Revision)
	stack := l.stack(spec.saved(), depth)
	if l.err != nil {
		return ItemStack{}, reject(BadRequest, "%v", l.err)
	}
	return stack, nil
}

func (s StackSpec) saved() *savedStack {
	if s.isEmptySlot() {
		return nil
	}
	saved := &savedStack{Item: s.Item, Count: s.Count.Or(1), Label: s.Label, Data: savedTable{s.Data}}
	if s.Bar.given {
		saved.Bar = &s.Bar.value
	}
	for _, e := range s.Enchantments {
		saved.Enchantments = append(saved.Enchantments, savedEffect{Effect: e.Effect, Value: e.Value.Or(1)})
	}
	for _, inner := range s.Slots {
		saved.Slots = append(saved.Slots, inner.saved())
	}
	return saved
}

func (r *GameRules) filled(chest ItemStack, specs []StackSpec, depth int) (ItemStack, error) {
	if chest.item.Kind() != KindChest {
		return chest, reject(WrongKind, "%s is not a chest, so it has no slots", chest.item)
	}
	if depth >= MaxChestDepth {
		return chest, reject(NoRoom, "chests nest at most %d deep", MaxChestDepth)
	}
	slots, err := r.slots(specs, chest.item.Capacity(), chest.item.ID(), depth+1)
	if err != nil {
		return chest, err
	}
	if len(slots) > 0 && chest.count != 1 {
		return chest, reject(BadRequest, "count is %d; a chest with contents is a stack of 1", chest.count)
	}
	return chest.with(nil, slots), checkChestLimits(slots)
}

// slots resolves the slots of a container, which the messages call owner.
func (r *GameRules) slots(specs []StackSpec, capacity int, owner string, depth int) ([]ItemStack, error) {
	if len(specs) > capacity {
		return nil, reject(BadRequest, "%d slots are given, but %s has %d", len(specs), owner, capacity)
	}
	slots := make([]ItemStack, len(specs))
	for i, spec := range specs {
		var err error
		slots[i], err = r.stack(spec, depth)
		if err != nil {
			return nil, err
		}
	}
	return trimmed(slots), nil
}

// clone copies the spec down to a depth past which it is rejected anyway, so that a cycle ends too.
func (s StackSpec) clone(depth int) StackSpec {
	s.Enchantments = slices.Clone(s.Enchantments)
	if depth > MaxChestDepth {
		s.Slots = nil
	}
	s.Slots = cloneSpecs(s.Slots, depth+1)
	return s
}

func cloneSpecs(specs []StackSpec, depth int) []StackSpec {
	specs = slices.Clone(specs)
	for i := range specs {
		specs[i] = specs[i].clone(depth)
	}
	return specs
}
