package simulation_test

import (
	"maps"
	"slices"

	"github.com/sandboxctl/sandboxctl/engine"
)

func (t *turn) tick() {
	t.ticks++
	acted := map[int][]modifier{} // by arrival
	for _, e := range t.entities {
		if e.dead() {
			continue // Time stands still for the dead.
		}
		acted[e.arrival] = e.modifiers()
		for _, effect := range e.tick() {
			t.announce(engine.Event{Name: "effect_expired", Target: e.ID, Effect: effect, At: engine.Some(e.At)})
		}
		if e.dead() {
			t.fall(e, nil)
		}
	}
	t.runLineAlone()
	for _, arrival := range slices.Sorted(maps.Keys(acted)) {
		t.runTickHooks(arrival, acted[arrival])
	}
	t.runTimers()
	t.fireAlarms()
}

// runTickHooks stops once the entity is dead or gone.
func (t *turn) runTickHooks(arrival int, acted []modifier) {
	for _, m := range acted {
		e := t.arrived(arrival)
		if m.Effect == "burning" && e != nil && !e.dead() {
			t.alone(e.ID, func() error {
				_, err := script{turn: t, pack: "game"}.DamageBy(e.ID, 1, engine.Agent{})
				return err
			})
		}
	}
	e := t.arrived(arrival)
	if e != nil && !e.dead() && !e.IsPlayer && mobs[e.Name].OnTick.Run != nil {
		t.runAlone(mobs[e.Name].OnTick.Pack, call{hook: "on_tick", entity: e.ID})
	}
}

func (t *turn) damage(e *entity, amount int, agent engine.Agent) error {
	amount, err := t.permit(change{kind: engine.GuardDamage, Agent: agent, id: e.ID, amount: amount})
	if amount == 0 {
		return err
	}
	t.announce(engine.Event{Name: "damage", Target: e.ID, Amount: amount, At: engine.Some(e.At), Agent: &agent})
	e.setHP(e.HP - amount)
	if e.dead() {
		t.fall(e, &agent)
	}
	return nil
}

func (t *turn) heal(e *entity, amount int) (healed int) {
	before := e.HP
	e.setHP(e.HP + amount)
	if e.HP > before {
		t.announce(engine.Event{Name: "heal", Target: e.ID, Amount: e.HP - before, At: engine.Some(e.At)})
	}
	return e.HP - before
}

// fall follows the loss of an entity's last HP.
func (t *turn) fall(e *entity, killer *engine.Agent) {
	if e.ID != t.dying {
		t.queue = append(t.queue, waiting{request: engine.Die{Target: e.ID}, followUp: true, isFall: true, killer: killer})
	}
}

func (t *turn) die(r engine.Die) {
	e := t.entity(r.Target)
	if !t.need(e != nil, engine.UnknownEntity) || !t.need(t.dying != "" || !e.dead(), engine.Dead) {
		return
	}
	t.announce(engine.Event{Name: "death", Target: e.ID, At: engine.Some(e.At), Agent: t.killer})
	if !e.IsPlayer {
		t.bury(e)
		return
	}
	t.dying = ""
	e.Effects = slices.DeleteFunc(e.Effects, func(effect timedEffect) bool { return effect.Duration != engine.Permanent })
	e.carry = 0
	e.setHP((e.stats().MaxHP + 1) / 2)
	t.moveTo(e, t.landing(e.Respawn))
}

// bury runs the mob's last hook and the listeners while it is still in the world.
func (t *turn) bury(mob *entity) {
	def := mobs[mob.Name]
	if def.OnDie.Run != nil {
		t.runAlone(def.OnDie.Pack, call{hook: "on_die", entity: mob.ID})
	}
	t.runLineAlone()
	mob = t.entity(mob.ID)
	t.remove(mob.ID)
	t.dying = ""
	for _, drop := range t.roll(def.Drops) {
		t.spill(cellOf(mob.At), inStacks(drop.Item, drop.Count))
		t.emit("dropped", mob, drop.Item, drop.Count, corner(cellOf(mob.At)))
	}
}

func (t *turn) spawnMob(r engine.Spawn) {
	_, known := mobs[r.Mob]
	t.need(known, engine.UnknownMob)
	t.needFreeID(r.ID)
	t.needStandable(r.At)
	t.entered(t.admitMob(r))
}

func (w *world) admitMob(r engine.Spawn) *entity {
	def := mobs[r.Mob]
	mob := &entity{ID: r.ID, Name: r.Mob, At: r.At, HP: def.Stats.MaxHP, Base: def.Stats, attachment: w.armed(def.Timer)}
	w.admit(mob)
	return mob
}

func (t *turn) move(r engine.Move) {
	t.needStandable(r.At)
	e := t.living(r.Actor)
	if e == nil {
		return
	}
	length := distance(e.At, r.At)
	t.need(within(e.moved+length, e.stats().Speed), engine.TooFar)
	if t.strict {
		e.moved += length
		t.need(!t.crossesBlock(e.At, r.At), engine.Blocked)
	}
	t.moveTo(e, r.At)
}

func (t *turn) hit(r engine.Hit) {
	actor, target := t.living(r.Actor), t.living(r.Target)
	if actor != nil && target != nil {
		t.need(actor.reaches(target.At), engine.OutOfReach)
		t.succeeds(t.damage(target, max(1, actor.stats().Attack-target.stats().Defense), engine.Agent{By: r.Actor, Cause: "hit"}))
	}
}

func (t *turn) addEffect(r engine.AddEffect) {
	t.need(r.Duration > 0, engine.BadRequest)
	effect := timedEffect{t.modifier(r.Effect, r.Value), r.Duration}
	if e := t.living(r.Target); e != nil {
		e.addEffect(effect)
	}
}
