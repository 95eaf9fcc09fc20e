package engine

import "slices"

// extras are the parts of an entity that only packs and fair play give it. Most entities have none, and a nil pointer.
// Once an entity is stored, they are never written.
type extras struct {
	attachment
	roles    []string // in order
	gauges   []gauge  // in order of ID
	withheld int64    // millionths of HP that a load cut off while a pack that raises the max was away
	pace     *pace

	packStats []float64 // by the rules' list of stats; like Entity.stats, a function of the rest
	statTable *statTable
}

const maxWithheld = MaxStat * million

var noExtras extras

func (x *extras) get() *extras {
	if x == nil {
		return &noExtras
	}
	return x
}

// editExtras gives the entity extras of its own, to write. Their slices are still shared.
func (e *Entity) editExtras() *extras {
	e.extras = new(*e.extras.get())
	return e.extras
}

// holdsState reports whether a save has anything to say of the extras.
func (x *extras) holdsState() bool {
	return x != nil && (!x.isEmpty() || len(x.roles)+len(x.gauges) > 0 || x.withheld > 0 || x.pace != nil)
}

func (x *extras) bytes() int64 {
	if x == nil || (!x.holdsState() && len(x.packStats) == 0) {
		return 0
	}
	bytes := extrasBytes + x.attachment.bytes() + statBytes*int64(len(x.packStats))
	if x.pace != nil {
		bytes += paceBytes
	}
	for _, role := range x.roles {
		bytes += roleBytes + int64(len(role))
	}
	for i := range x.gauges {
		bytes += gaugeBytes + idBytes(x.gauges[i].id)
	}
	return bytes
}

func (e *Entity) appendExtrasDigest(b []byte) []byte {
	x := e.extras
	if !x.holdsState() {
		return b
	}
	b = appendInts(x.appendDigest(append(b, 'x')), x.withheld, int64(len(x.roles)), int64(len(x.gauges)))
	for _, role := range x.roles {
		b = appendString(b, role)
	}
	for _, g := range x.gauges {
		g = g.at(e.now)
		b = appendInts(appendString(b, g.id), int64(g.value), g.carry, g.withheld)
	}
	if x.pace != nil {
		b = appendFloats(append(b, 'p'), x.pace[:]...)
	}
	return b
}

type savedExtras struct {
	savedAttachment
	Roles    []string     `json:"roles,omitzero"`
	Gauges   []savedGauge `json:"gauges,omitzero"`
	Withheld int64        `json:"withheld,omitzero"`
	Pace     *pace        `json:"pace,omitzero"`
}

type savedGauge struct {
	ID       string `json:"id"`
	Value    int    `json:"value"`
	Carry    int64  `json:"carry,omitzero"`
	Withheld int64  `json:"withheld,omitzero"`
}

func (e *Entity) savedExtras() savedExtras {
	x := e.extras.get()
	s := savedExtras{savedAttachment: x.saved(), Withheld: x.withheld, Pace: x.pace}
	if len(x.roles) > 0 {
		s.Roles = x.roles
	}
	for _, g := range x.gauges {
		g = g.at(e.now)
		s.Gauges = append(s.Gauges, savedGauge{g.id, g.value, g.carry, g.withheld})
	}
	return s
}

func (l *loader) extras(s *savedExtras, isPlayer bool) *extras {
	x := extras{attachment: l.attachment(s.savedAttachment), roles: s.Roles, withheld: s.Withheld, pace: s.Pace}
	l.require(isPlayer || s.Pace == nil, "a mob has a pace")
	for _, paidBy := range orZero(s.Pace) {
		l.require(paidBy >= 0 && paidBy <= maxPaidBy, "its pace is out of range")
	}
	l.require(s.Withheld >= 0 && s.Withheld <= maxWithheld, "withheld is %d", s.Withheld)
	l.require(isPlayer || len(s.Roles)+len(s.Gauges) == 0, "a mob has roles or gauges")
	l.require(!isPlayer || s.Timer == 0, "a player has a timer")
	for i, role := range s.Roles {
		l.require(l.ok(checkRole(role)) && i < MaxRoles && (i == 0 || s.Roles[i-1] < role), "its roles are out of order, or too many")
	}
	for i, g := range s.Gauges {
		l.ok(checkLabel("a gauge's ID", g.ID))
		l.require(i == 0 || s.Gauges[i-1].ID < g.ID, "its gauges are out of order")
		inRange := g.Value >= 0 && g.Value <= MaxStat && g.Withheld >= 0 && g.Withheld <= maxWithheld
		l.require(inRange && g.Carry > -million && g.Carry < million, "the gauge %s is out of range", g.ID)
		x.gauges = append(x.gauges, gauge{id: g.ID, value: g.Value, carry: g.Carry, withheld: g.Withheld})
	}
	if !x.holdsState() {
		return nil
	}
	return new(x)
}

// bearsUnknown reports whether the entity has an effect or wears gear that might change its stats if its pack were there.
func (e *Entity) bearsUnknown() bool {
	for modifier := range e.modifiers() {
		if !modifier.Effect.Known() {
			return true
		}
	}
	if !e.isPlayer() {
		return false
	}
	worn := slices.Concat(e.gear.weapon.slots, e.gear.armor.slots, e.gear.equipment.slots)
	return slices.ContainsFunc(worn, func(s ItemStack) bool { return !s.IsEmpty() && s.item.Kind() == KindUnknown })
}

// withhold keeps, for a pack's return, what working out the stats has cut from an entity as it was loaded.
func (e *Entity) withhold(loaded *Entity) {
	cut := int64(loaded.hp-e.hp)*million + loaded.carry - e.carry
	if cut > 0 {
		x := e.editExtras()
		x.withheld = min(x.withheld+cut, maxWithheld)
	}
	for _, before := range loaded.extras.get().gauges {
		i, _ := e.findGauge(before.id)
		after := e.extras.gauges[i]
		cut := int64(before.value-after.value)*million + before.carry - after.carry
		if cut > 0 {
			e.editGauges()[i].withheld = min(after.withheld+cut, maxWithheld)
		}
	}
}

// restored returns a whole value and its carry with some millionths added.
func restored(value int, carry, withheld int64) (int, int64) {
	carry += withheld % million
	return min(value+int(withheld/million+carry/million), MaxStat), carry % million
}

// restoreWithheld gives back what withhold kept. The caller must restat.
func (e *Entity) restoreWithheld() {
	if !e.withholds() {
		return
	}
	if e.hp > 0 {
		e.hp, e.carry = restored(e.hp, e.carry, e.extras.withheld)
	}
	gauges := e.editGauges()
	for i, g := range gauges {
		gauges[i].value, gauges[i].carry = restored(g.value, g.carry, g.withheld)
	}
	e.forgetWithheld()
}

func (e *Entity) withholds() bool {
	x := e.extras
	return x != nil && (x.withheld > 0 || slices.ContainsFunc(x.gauges, func(g gauge) bool { return g.withheld > 0 }))
}

func (e *Entity) forgetWithheld() {
	gauges := e.editGauges()
	e.extras.withheld = 0
	for i := range gauges {
		gauges[i].withheld = 0
	}
}
