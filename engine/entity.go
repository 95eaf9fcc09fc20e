package engine

// An Entity is a player or a mob. Its methods return a changed copy; only requests change the
// entities in a world. The zero Entity is not usable.
type Entity struct {
	profile *profile
	at      Position
	hp      int
	carry   int64   // regeneration not yet turned into HP, in millionths
	moved   float64 // distance since the last tick, counted only under strict movement
	now     int64   // the tick at which the other fields hold; see entity_time.go
	effects []ownEffect

	// Functions of the other fields, kept by restat.
	stats     *EntityStats // with effects
	scripted  bool         // some hook runs for the entity on each tick
	overdue   bool         // stats are from before the effects last changed; see effect_budget.go
	statSteps int32        // what working out stats cost

	// Only players use these.
	cursor    ItemStack
	inventory Chest
	gear      *gear

	extras *extras
	entry  indexEntry
}

// A profile is what seldom changes about an entity.
type profile struct {
	id, name string
	template MobTemplate // zero for a player
	base     EntityStats // for a player, without gear
	respawn  Position
}

// ID returns the ID that requests know the entity by.
func (e Entity) ID() string { return e.profile.id }

// Name returns a player's name, or the ID of a mob's template.
func (e Entity) Name() string { return e.profile.name }

// Position returns where the entity stands.
func (e Entity) Position() Position { return e.at }

// HP returns the health left, from 0 to the current max HP.
func (e Entity) HP() int { return e.hp }

// IsDead reports whether HP is 0. In a world that lasts until the entity's Die request is handled.
func (e Entity) IsDead() bool { return e.hp == 0 }

// Stats returns the stats with every effect applied.
func (e Entity) Stats() EntityStats { return *e.stats }

// BaseStats returns the stats before effects. A player's attack and defense come from worn gear.
func (e Entity) BaseStats() EntityStats {
	base := e.profile.base
	if e.isPlayer() {
		if weapon, _ := e.gear.weapon.Slot(0); weapon.item.Kind() == KindWeapon {
			base.Attack = weapon.item.Damage()
		}
		if armor, _ := e.gear.armor.Slot(0); armor.item.Kind() == KindArmor {
			base.Defense = armor.item.Defense()
		}
	}
	return base
}

// AsPlayer returns the entity as a player, and whether it is one.
func (e Entity) AsPlayer() (Player, bool) {
	if !e.isPlayer() {
		return Player{}, false
	}
	return Player{e}, true
}

// AsMob returns the entity as a mob, and whether it is one.
func (e Entity) AsMob() (Mob, bool) {
	if e.isPlayer() {
		return Mob{}, false
	}
	return Mob{e}, true
}

// Heal adds HP, up to the max. A negative amount does nothing, and the dead are not healed.
func (e Entity) Heal(amount int) Entity {
	if amount > 0 && e.hp > 0 {
		e.setHP(e.hp + min(amount, MaxStat))
	}
	return e
}

// TakeDamage removes HP and reports whether none is left. A negative amount does nothing.
func (e Entity) TakeDamage(amount int) (hurt Entity, dead bool) {
	if amount > 0 {
		e.setHP(e.hp - amount)
	}
	return e, e.hp == 0
}

// MoveTo returns the entity at another position, however far.
func (e Entity) MoveTo(at Position) Entity {
	e.at = at
	return e
}

// setHP keeps HP within its bounds, and drops a carry that has nothing left to do.
func (e *Entity) setHP(hp int) {
	e.hp = min(max(hp, 0), e.stats.MaxHP)
	if e.hp == 0 || (e.hp == e.stats.MaxHP && e.carry > 0) {
		e.carry = 0
	}
}

func (e *Entity) isPlayer() bool { return e.gear != nil }

// inert reports whether the entity is a mob whose template the rules lack.
func (e *Entity) inert() bool { return !e.isPlayer() && !e.profile.template.Known() }

// Reaches reports whether a position is within the entity's reach.
func (e Entity) Reaches(at Position) bool { return within(e.at.Distance(at), e.stats.Reach) }

// reaches rejects a position beyond the entity's reach.
func (e *Entity) reaches(at Position) error {
	if distance, reach := e.at.Distance(at), e.stats.Reach; !within(distance, reach) {
		return reject(OutOfReach, "%v is %s away; %s reaches %s", at, distanceText(distance, reach), e.ID(), numberText(reach))
	}
	return nil
}
