package engine

import "slices"

// A StackSpec describes a stack by IDs, in a request or a [Layout]. The zero StackSpec is an empty slot.
type StackSpec struct {
	Item         string
	Count        Optional[int] // 1
	Slots        []StackSpec   // the contents of a single chest
	Enchantments []EffectSpec  // of gear; they take no Duration
}

// StackOf returns the spec of count items.
func StackOf(item string, count int) StackSpec { return StackSpec{Item: item, Count: Some(count)} }

func (s StackSpec) isEmptySlot() bool {
	return s.Item == "" && !s.Count.given && len(s.Slots) == 0 && len(s.Enchantments) == 0
}

// Stack returns the stack that spec describes. The error is a [*Rejection].
func (r *GameRules) Stack(spec StackSpec) (ItemStack, error) { return r.stack(spec, 0) }

func (r *GameRules) stack(spec StackSpec, depth int) (ItemStack, error) {
	if spec.isEmptySlot() {
		return ItemStack{}, nil
	}
	item, err := r.items.find(spec.Item)
	if err != nil {
		return ItemStack{}, err
	}
	stack, err := NewItemStack(item, spec.Count.Or(1))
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
