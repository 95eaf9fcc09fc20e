package engine

// Die makes a mob vanish and leave its drops.
// A player keeps all items, loses all but permanent effects, gets half of the
// resulting max HP rounded up, and moves to their respawn position or the nearest empty cell to it.
// The engine enqueues one when HP reaches 0; another for the same death is rejected with [Dead].
type Die struct{ Target string }

// Type returns "die".
func (Die) Type() string { return "die" }

func (r Die) fields(c *codec) Request {
	required(c, "target", &r.Target, textFormat)
	return decoded(c, r)
}

func (r Die) handle(tx *Tx) (Value, error) {
	w := &tx.world
	find := w.living
	if tx.unstoppable {
		find = w.entity
	}
	e, err := find(r.Target)
	if err != nil {
		return nil, err
	}
	tx.doomed = r.Target
	death := Event{Name: EventDeath, Target: r.Target, At: Some(e.at)}
	if tx.killer != (Agent{}) {
		death.Agent = new(tx.killer)
	}
	tx.emit(death)
	if !e.isPlayer() {
		tx.bury(e)
		return nil, nil
	}
	tx.doomed = "" // from here on, losing the last HP is another death
	e.removeEffects(func(effect TimedEffect) bool { return effect.Duration != Permanent })
	if e.withholds() {
		e.forgetWithheld()
	}
	tx.restatLeniently(e)
	e.hp, e.carry = (e.stats.MaxHP+1)/2, 0
	if at, err := w.landing(e.profile.respawn); err == nil { // a change of packs can leave no cell to stand in
		e.at = at
	}
	tx.store(e)
	return nil, nil
}

// bury runs a mob's last hook and the listeners for its death, and replaces it with its drops.
func (tx *Tx) bury(mob *Entity) {
	w, template := &tx.world, mob.profile.template.def
	if template.OnDie.exists() {
		tx.callAlone(&template.OnDie, &Call{Entity: *mob})
	}
	tx.callDeferredAlone()
	mob = w.entities.copyAt(mob.entry.arrival, w.tick) // the hooks may have changed it
	w.dismiss(mob)
	tx.doomed = "" // its ID is free for another
	for _, found := range tx.roll(template.drops) {
		old := w.pile(mob.at.Cell())
		pile, left := old.give(found)
		w.work += int64(len(pile.slots))
		w.putPile(mob.at.Cell(), pile)
		if err := tx.checkMemory(WorldFull); err != nil {
			w.putPile(mob.at.Cell(), old)
			tx.reportFailures(mob.ID(), err)
			return
		}
		if left < found.Count {
			tx.noticePile(mob.at.Cell())
			tx.emit(Event{Name: EventDropped, Actor: mob.ID(), Item: found.Item.ID(), Amount: found.Count - left, At: Some(mob.at.Cell().Position())})
		}
	}
}
