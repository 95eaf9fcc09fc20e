package simulation_test

import (
	"slices"

	"github.com/sandboxctl/sandboxctl/engine"
)

func (t *turn) tick() {
	t.ticks++
	acted := map[*entity][]modifier{}
	for _, e := range t.entities {
		if e.dead() {
			continue // Time stands still for the dead.
		}
		acted[e] = e.modifiers()
		for _, effect := range e.tick() {
			t.announce(engine.Event{Name: "effect_expired", Target: e.ID, Effect: effect, At: engine.Some(e.At)})
		}
		if e.dead() {
			t.fall(e, nil)
		}
	}
	for _, e := range t.entities {
		for _, m := range acted[e] {
			if m.Effect == "burning" {
				t.damage(e, 1, engine.Agent{Cause: "game"})
			}
		}
	}
}

func (t *turn) damage(e *entity, amount int, agent engine.Agent) {
	if e.dead() {
		return
	}
	t.announce(engine.Event{Name: "damage", Target: e.ID, Amount: amount, At: engine.Some(e.At), Agent: &agent})
	e.setHP(e.HP - amount)
	if e.dead() {
		t.fall(e, &agent)
	}
}

// fall follows the loss of an entity's last HP.
func (t *turn) fall(e *entity, killer *engine.Agent) {
	t.queue = append(t.queue, waiting{request: engine.Die{Target: e.ID}, followUp: true, killer: killer})
}

func (t *turn) die(r engine.Die) {
	e := t.entity(r.Target)
	if !t.need(e != nil, engine.UnknownEntity) || !t.need(!e.dead() || t.followUp, engine.Dead) {
		return
	}
	t.announce(engine.Event{Name: "death", Target: e.ID, At: engine.Some(e.At), Agent: t.killer})
	if !e.IsPlayer {
		t.remove(e.ID)
		for _, drop := range t.roll(mobs[e.Name].Drops) {
			for _, s := range inStacks(drop.Item, drop.Count) {
				t.pileUp(cellOf(e.At), s)
			}
			t.emit("dropped", e, drop.Item, drop.Count, corner(cellOf(e.At)))
		}
		return
	}
	e.Effects = slices.DeleteFunc(e.Effects, func(effect timedEffect) bool { return effect.Duration != engine.Permanent })
	e.HP, e.carry, e.At = (e.stats().MaxHP+1)/2, 0, t.landing(e.Respawn)
}

func (t *turn) spawnMob(r engine.Spawn) {
	def, known := mobs[r.Mob]
	t.need(known, engine.UnknownMob)
	t.needFreeID(r.ID)
	t.needEmptyCell(r.At)
	t.entities = append(t.entities, &entity{ID: r.ID, Name: r.Mob, At: r.At, HP: def.Stats.MaxHP, Base: def.Stats})
}

func (t *turn) move(r engine.Move) {
	t.needEmptyCell(r.At)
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
	e.At = r.At
}

func (t *turn) hit(r engine.Hit) {
	actor, target := t.living(r.Actor), t.living(r.Target)
	if actor != nil && target != nil {
		t.need(actor.reaches(target.At), engine.OutOfReach)
		t.damage(target, max(1, actor.stats().Attack-target.stats().Defense), engine.Agent{By: r.Actor, Cause: "hit"})
	}
}

func (t *turn) addEffect(r engine.AddEffect) {
	t.need(r.Duration > 0, engine.BadRequest)
	effect := timedEffect{t.modifier(r.Effect, r.Value), r.Duration}
	if e := t.living(r.Target); e != nil {
		e.addEffect(effect)
	}
}
