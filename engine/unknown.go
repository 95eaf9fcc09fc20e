package engine

// Unknown counts, by ID, the things in a world that its rules do not define. They come from a save
// made under other rules, do nothing, and work again under rules that define them.
type Unknown struct {
	Items   map[string]int // held, stored or placed
	Mobs    map[string]int
	Effects map[string]int // on entities and as enchantments
	Packs   map[string]int // the top-level entries of each one's data, and its timers
}

// IsEmpty reports whether the rules define everything.
func (u Unknown) IsEmpty() bool { return len(u.Items)+len(u.Mobs)+len(u.Effects)+len(u.Packs) == 0 }

// Unknown looks through the whole world for what its rules do not define.
func (w WorldState) Unknown() Unknown {
	u := Unknown{Items: map[string]int{}, Mobs: map[string]int{}, Effects: map[string]int{}, Packs: map[string]int{}}
	for _, block := range w.blocks.all() {
		u.countStack(ItemStack{item: block, count: 1})
	}
	for _, chest := range w.chests.All() {
		for _, stack := range chest.Contents.slots {
			stack.visit(u.countStack)
		}
	}
	for _, pile := range w.ground.All() {
		for _, stack := range pile.slots {
			stack.visit(u.countStack)
		}
	}
	for name, pack := range w.packs.All() {
		if !w.config.rules.hasPack(name) && !pack.isBlank() {
			u.Packs[name] = pack.data.Size() + pack.timerCount
		}
	}
	for _, e := range w.entities.byArrival.All() {
		u.countEntity(e)
	}
	for _, e := range w.absent.All() {
		u.countEntity(e)
	}
	return u
}

func (u Unknown) countEntity(e *Entity) {
	if e.inert() {
		u.Mobs[e.Name()]++
	}
	for _, own := range e.effects {
		u.countEffect(own.Effect)
	}
	e.visitStacks(u.countStack)
}

func (u Unknown) countStack(stack ItemStack) {
	if stack.item.Kind() == KindUnknown {
		u.Items[stack.item.ID()] += stack.count
	}
	for _, enchantment := range stack.enchantments() {
		u.countEffect(enchantment.Effect)
	}
}

func (u Unknown) countEffect(effect Effect) {
	if !effect.Known() {
		u.Effects[effect.ID()]++
	}
}
