package engine

import "slices"

// An entityField is one field of an entity's description. Scripts read few of them, but pay for all, so each
// can say how large it is without being made.
type entityField struct {
	name        string
	playersOnly bool
	value       func(*describer, *Entity) Value // nil leaves the field out
	bytes       func(*describer, *Entity) int64 // what the value adds to its entry; nil to make it and see
}

const positionBytes = 2 * entryBytes

var ownStatsBytes = EntityStats{}.table().Bytes()

func fixedBytes(bytes int64) func(*describer, *Entity) int64 {
	return func(*describer, *Entity) int64 { return bytes }
}

func textField(name string, text func(*Entity) string) entityField {
	return entityField{name, false,
		func(_ *describer, e *Entity) Value { return String(text(e)) },
		func(_ *describer, e *Entity) int64 { return int64(len(text(e))) },
	}
}

func stackField(name string, stack func(*Entity) ItemStack) entityField {
	return entityField{name, true,
		func(d *describer, e *Entity) Value { return d.stack(stack(e)) },
		func(d *describer, e *Entity) int64 { return d.stackBytes(stack(e)) },
	}
}

func slotsField(name string, slots func(*Entity) *Chest) entityField {
	return entityField{name, true,
		func(d *describer, e *Entity) Value { return d.slots(*slots(e)) },
		func(d *describer, e *Entity) int64 { return d.slotsBytes(slots(e)) },
	}
}

func firstSlot(c *Chest) ItemStack {
	stack, _ := c.Slot(0)
	return stack
}

var entityFields = []entityField{
	textField("id", func(e *Entity) string { return e.profile.id }),
	textField("name", func(e *Entity) string { return e.profile.name }),
	textField("kind", (*Entity).kindName),
	{"at", false, func(_ *describer, e *Entity) Value { return e.at.value() }, fixedBytes(positionBytes)},
	{"hp", false, func(_ *describer, e *Entity) Value { return Number(e.hp) }, fixedBytes(0)},
	{"stats", false, func(_ *describer, e *Entity) Value { return e.withPackStats(e.stats.table()) }, statsBytes},
	{"effects", false, func(_ *describer, e *Entity) Value { return listOf(slices.Values(e.Effects()), TimedEffect.value) }, effectsBytes},
	{"respawn", true, func(_ *describer, e *Entity) Value { return e.profile.respawn.value() }, fixedBytes(positionBytes)},
	stackField("cursor", func(e *Entity) ItemStack { return e.cursor }),
	slotsField("inventory", func(e *Entity) *Chest { return &e.inventory }),
	slotsField("equipment", func(e *Entity) *Chest { return &e.gear.equipment }),
	stackField("weapon", func(e *Entity) ItemStack { return firstSlot(&e.gear.weapon) }),
	stackField("armor", func(e *Entity) ItemStack { return firstSlot(&e.gear.armor) }),
	{"gauges", true, (*describer).gauges, nil},
	{"roles", true, (*describer).roles, nil},
}

// fieldsOf returns the fields that an entity may have. Those of players come last.
func fieldsOf(e *Entity) []entityField {
	if e.isPlayer() {
		return entityFields
	}
	return entityFields[:mobFields]
}

var mobFields = slices.IndexFunc(entityFields, func(f entityField) bool { return f.playersOnly })

// Entity describes a player or a mob.
func (r Reader) Entity(e Entity) Table {
	d := r.describer()
	fields := make([]field, 0, 16)
	for _, f := range fieldsOf(&e) {
		if value := f.value(d, &e); value != nil {
			fields = append(fields, field{f.name, value})
		}
	}
	return r.attachment(tableOf(fields...), e.extras.get().attachment)
}

// A LazyEntity is [Reader.Entity] for a reader that may want only a few fields. It must not be copied once it is open.
type LazyEntity struct {
	entity    Entity
	describer describer
}

// Open makes l stand for the description of an entity, and returns that description's [Table.Bytes]. If the
// fields cannot be made one by one, it reports so, and only [LazyEntity.Table] may be used.
func (l *LazyEntity) Open(r Reader, e *Entity) (bytes int64, byField bool) {
	l.entity = *e
	l.describer = describer{r, maxSpareSlots}
	fields := fieldsOf(e)
	for i := range fields {
		f := &fields[i]
		if f.bytes != nil {
			bytes += entryBytes + int64(len(f.name)) + f.bytes(&l.describer, &l.entity)
		} else if e.extras != nil {
			entry, _ := measureEntry(len(f.name), f.value(&l.describer, &l.entity))
			bytes += entry
		}
	}
	if r.All || l.describer.spareSlots == 0 {
		return l.Table().Bytes(), false
	}
	return bytes, true
}

// Field returns one field of the description, or nil.
func (l *LazyEntity) Field(name string) Value {
	fields := fieldsOf(&l.entity)
	for i := range fields {
		if fields[i].name == name {
			l.describer.spareSlots = maxSpareSlots
			return fields[i].value(&l.describer, &l.entity)
		}
	}
	return nil
}

// ID returns the field "id".
func (l *LazyEntity) ID() string { return l.entity.profile.id }

// Position returns the field "at".
func (l *LazyEntity) Position() Position { return l.entity.at }

// Table returns the whole description.
func (l *LazyEntity) Table() Table { return l.describer.Entity(l.entity) }

func (e *Entity) kindName() string {
	if e.isPlayer() {
		return "player"
	}
	return "mob"
}

func (e *Entity) withPackStats(stats Table) Table {
	x := e.extras.get()
	for i, value := range x.packStats {
		stats = stats.With(x.statTable.names[i], Number(value))
	}
	return stats
}

func statsBytes(_ *describer, e *Entity) int64 {
	bytes := ownStatsBytes
	for _, name := range e.extras.get().statTable.get().names {
		bytes += entryBytes + int64(len(name))
	}
	return bytes
}

func effectsBytes(_ *describer, e *Entity) (bytes int64) {
	const fieldsBytes = int64(4*entryBytes + len("effect") + len("value") + len("duration"))
	for i := range e.effects {
		own := &e.effects[i]
		bytes += fieldsBytes + int64(len(own.Effect.def.ID))
		if _, counted := own.Duration.Ticks(); !counted {
			bytes += int64(len(own.Duration.String()))
		}
	}
	return bytes
}

func (d *describer) gauges(e *Entity) Value {
	var gauges Table
	for _, g := range e.extras.get().gauges {
		if d.All || e.knowsGauge(g.id) {
			gauges = gauges.With(g.id, Number(g.at(e.now).value))
		}
	}
	if gauges.Size() == 0 {
		return nil
	}
	return gauges
}

func (*describer) roles(e *Entity) Value {
	roles := e.extras.get().roles
	if len(roles) == 0 {
		return nil
	}
	return listOf(slices.Values(roles), func(role string) Value { return String(role) })
}

// slotsBytes and stackBytes are the Bytes of what slots and stack return. Only a stack with details is made to find out.
func (d *describer) slotsBytes(c *Chest) int64 {
	empty := min(c.Capacity()-len(c.slots), d.spareSlots)
	d.spareSlots -= empty
	bytes := entryBytes * int64(len(c.slots)+empty)
	for i := range c.slots {
		if s := &c.slots[i]; s.count > 0 && s.detail == nil && s.count <= s.item.def.plainStack {
			bytes += plainStackBytes + int64(len(s.item.def.ID))
		} else {
			bytes += d.stackBytes(*s)
		}
	}
	return bytes
}

const plainStackBytes = int64(2*entryBytes + len("item") + len("count"))

func (d *describer) stackBytes(s ItemStack) int64 {
	if s.IsEmpty() {
		return 0
	}
	if s.detail == nil && s.count <= s.item.def.plainStack {
		return plainStackBytes + int64(len(s.item.def.ID))
	}
	return d.stack(s).(Table).Bytes()
}
