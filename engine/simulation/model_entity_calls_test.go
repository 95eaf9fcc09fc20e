package simulation_test

import (
	"fmt"
	"math"
	"slices"

	"github.com/sandboxctl/sandboxctl/engine"
)

// change passes over the dead.
func (s script) change(id string, deed func(e *entity)) error {
	e := s.entity(id)
	if e == nil {
		return refusal(engine.UnknownEntity)
	}
	if !e.dead() {
		deed(e)
	}
	return nil
}

func (s script) status(id string) string {
	e := s.entity(id)
	if e == nil {
		return ""
	}
	return fmt.Sprint(e.At, e.HP)
}

func (s script) checkStandable(at engine.Position) error {
	if isSolid(s.block(at)) {
		return refusal(engine.Blocked)
	}
	return s.checkOnMap(at)
}

func (s script) Spawn(mob, id string, at engine.Position) (string, error) {
	if id == "" {
		id = s.newID(mob, cellOf(at))
	}
	if s.anyone(id) != nil || s.chests[id].Slots != nil {
		return "", refusal(engine.DuplicateID)
	}
	err := s.checkStandable(at)
	if err == nil {
		s.entered(s.admitMob(engine.Spawn{Mob: mob, ID: id, At: at}))
	}
	return id, err
}

func (s script) Remove(id string) (bool, error) {
	switch e := s.entity(id); {
	case e == nil:
		return false, refusal(engine.UnknownEntity)
	case e.IsPlayer:
		return false, refusal(engine.WrongKind)
	case e.dead() || id == s.dying:
		return false, nil
	}
	s.remove(id)
	return true, nil
}

func (s script) Teleport(id string, at engine.Position) error {
	err := s.checkStandable(at)
	if err != nil {
		return err
	}
	return s.change(id, func(e *entity) { s.moveTo(e, at) })
}

func (s script) DamageBy(id string, amount int, agent engine.Agent) (killed bool, err error) {
	err = s.change(id, func(e *entity) {
		killed = amount > 0 && s.vetoed(s.damage(e, amount, s.own(agent))) == nil && e.dead()
	})
	return killed, err
}

func (s script) Heal(id string, amount int) (healed int, err error) {
	err = s.change(id, func(e *entity) { healed = s.heal(e, max(amount, 0)) })
	return healed, err
}

func (s script) AddEffect(id, name string, duration engine.Duration, value float64) error {
	_, known := effects[name]
	if !known {
		return refusal(engine.UnknownEffect)
	}
	return s.change(id, func(e *entity) { e.addEffect(timedEffect{modifier{name, value}, duration}) })
}

func (s script) RemoveEffect(id, name string, value engine.Optional[float64]) (removed bool, err error) {
	_, known := effects[name]
	if !known {
		return false, refusal(engine.UnknownEffect)
	}
	err = s.change(id, func(e *entity) {
		before := len(e.Effects)
		e.Effects = slices.DeleteFunc(e.Effects, func(own timedEffect) bool { return own.modifier == modifier{name, value.Or(own.Value)} })
		removed = len(e.Effects) < before
		e.setHP(e.HP)
	})
	return removed, err
}

func (s script) Adjust(id, name string, amount float64) (int, error) {
	p := s.anyone(id)
	if p == nil || !p.IsPlayer {
		return 0, refusal(engine.UnknownEntity)
	}
	_, known := p.gauges[name]
	if !known {
		return 0, refusal(engine.BadRequest)
	}
	p.addToGauge(name, amount)
	return p.gauges[name].value, nil
}

func (s script) Spend(id, name string, amount float64) (bool, error) {
	if amount < 0 {
		return false, refusal(engine.BadRequest)
	}
	there, err := s.Adjust(id, name, 0)
	if err != nil || float64(there) < amount {
		return false, err
	}
	_, err = s.Adjust(id, name, -amount)
	return true, err
}

// A gauge is whole, and carries its millionths as HP does.
type gauge struct{ value, carry int }

// packStats returns the stats that packs add, which only players have.
func (e *entity) packStats() numbers {
	if !e.IsPlayer {
		return nil
	}
	all := numbers{}
	for _, def := range stats {
		full, isGauge := def.Max.Get()
		if isGauge {
			all["max_"+def.ID], all[def.ID+"_regeneration"] = float64(full), def.Regeneration
		} else {
			all[def.ID] = def.Base
		}
	}
	for _, m := range e.modifiers() {
		for name := range all {
			all[name] = m.applyTo(name, all[name])
		}
	}
	for name := range e.gauges {
		all["max_"+name] = max(math.Floor(all["max_"+name]), 0)
	}
	return all
}

func (e *entity) addToGauge(name string, amount float64) {
	g, full := e.gauges[name], int(e.packStats()["max_"+name])
	g.carry += int(math.Round(amount * million))
	g.value = max(0, min(g.value+g.carry/million, full))
	g.carry %= million
	if (g.value == full && g.carry > 0) || (g.value == 0 && g.carry < 0) {
		g.carry = 0
	}
	e.gauges[name] = g
}

func (s script) hasRole(id, role string) bool {
	p := s.anyone(id)
	return p != nil && slices.Contains(p.Roles, role)
}

func (s script) Say(id, text string) error {
	p := s.anyone(id)
	if id != "" && (p == nil || !p.IsPlayer) {
		return refusal(engine.UnknownEntity)
	}
	s.said("", id, text)
	return nil
}
