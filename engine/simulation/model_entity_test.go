package simulation_test

import (
	"maps"
	"math"
	"slices"

	"github.com/sandboxctl/sandboxctl/engine"
)

const million = 1_000_000

type timedEffect struct {
	modifier
	Duration engine.Duration
}

type entity struct {
	ID, Name string
	At       engine.Position
	HP       int
	Base     engine.EntityStats // a player's attack and defense are those without gear
	Effects  []timedEffect
	attachment

	IsPlayer   bool
	Respawn    engine.Position
	Cursor     stack
	Containers map[string]slots
	Roles      []string

	arrival int
	gauges  map[string]gauge
	carry   int     // millionths of HP
	moved   float64 // since the last tick
}

var (
	gearOrder = []string{"weapon", "armor", "equipment"}
	gearKinds = map[string]engine.ItemKind{"weapon": engine.KindWeapon, "armor": engine.KindArmor, "equipment": engine.KindEquipment}
)

func (e *entity) copy() *entity {
	c := *e
	c.Effects, c.Cursor, c.Containers = slices.Clone(e.Effects), e.Cursor.copy(), maps.Clone(e.Containers)
	c.Roles, c.gauges = slices.Clone(e.Roles), maps.Clone(e.gauges)
	for name, row := range c.Containers {
		c.Containers[name] = row.copy()
	}
	return &c
}

// modifiers returns every effect that acts on the entity, in the order in which they apply.
func (e *entity) modifiers() (all []modifier) {
	for _, own := range e.Effects {
		all = append(all, own.modifier)
	}
	for _, name := range gearOrder {
		for _, gear := range e.Containers[name] {
			for _, effect := range items[gear.Item].Effects {
				all = append(all, modifier{effect.Effect, effect.Value.Or(1)})
			}
			all = append(all, gear.Enchantments...)
		}
	}
	return all
}

func (e *entity) stats() engine.EntityStats {
	s := e.Base
	if e.IsPlayer {
		if weapon := e.Containers["weapon"][0]; !weapon.empty() {
			s.Attack = items[weapon.Item].Damage
		}
		s.Defense = items[e.Containers["armor"][0].Item].Defense
	}
	for _, m := range e.modifiers() {
		change := m.applyTo
		whole := func(stat string, value int) int { return int(math.Floor(change(stat, float64(value)))) }
		s = engine.EntityStats{
			Attack: whole("attack", s.Attack), Defense: whole("defense", s.Defense), MaxHP: whole("max_hp", s.MaxHP),
			Speed: change("speed", s.Speed), Regeneration: change("regeneration", s.Regeneration), Reach: change("reach", s.Reach),
		}
	}
	s.MaxHP, s.Attack, s.Defense, s.Speed, s.Reach = max(s.MaxHP, 1), max(s.Attack, 0), max(s.Defense, 0), max(s.Speed, 0), max(s.Reach, 0)
	return s
}

func (m modifier) applyTo(stat string, value float64) float64 {
	effect := effects[m.Effect]
	value += float64(effect.add[stat] * m.Value) // the conversion forbids a fused multiply-add
	if factor, ok := effect.multiply[stat]; ok {
		value *= factor
	}
	return max(-1e9, min(value, 1e9))
}

func (e *entity) dead() bool { return e.HP == 0 }

func (e *entity) reaches(at engine.Position) bool { return within(distance(e.At, at), e.stats().Reach) }

// setHP keeps HP and the gauges within their bounds. Call it too whenever a max may have changed.
func (e *entity) setHP(hp int) {
	full := e.stats().MaxHP
	e.HP = max(0, min(hp, full))
	if e.dead() || (e.HP == full && e.carry > 0) {
		e.carry = 0
	}
	for name := range e.gauges {
		e.addToGauge(name, 0)
	}
}

func (e *entity) addEffect(effect timedEffect) {
	if i := slices.IndexFunc(e.Effects, func(own timedEffect) bool { return own.modifier == effect.modifier }); i >= 0 {
		e.Effects[i].Duration = max(e.Effects[i].Duration, effect.Duration)
	} else {
		e.Effects = append(e.Effects, effect)
	}
	e.setHP(e.HP)
}

func (e *entity) tick() (expired []string) {
	for name := range e.gauges {
		e.addToGauge(name, e.packStats()[name+"_regeneration"])
	}
	e.carry += int(math.Round(e.stats().Regeneration * million))
	hp := e.HP + e.carry/million
	e.carry %= million
	var left []timedEffect
	for _, effect := range e.Effects {
		if effect.Duration != engine.TillDeath && effect.Duration != engine.Permanent {
			effect.Duration--
		}
		if effect.Duration == 0 {
			expired = append(expired, effect.Effect)
		} else {
			left = append(left, effect)
		}
	}
	e.Effects, e.moved = left, 0
	e.setHP(hp)
	return expired
}
