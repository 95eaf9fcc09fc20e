package engine

// Hit deals the actor's attack less the target's defense, and at least 1, to a target within reach.
type Hit struct{ Actor, Target string }

// Type returns "hit".
func (Hit) Type() string { return "hit" }

func (r Hit) fields(c *codec) Request {
	required(c, "actor", &r.Actor, textFormat)
	required(c, "target", &r.Target, textFormat)
	return decoded(c, r)
}

func (r Hit) handle(tx *Tx) (Value, error) {
	actor, err := tx.world.living(r.Actor)
	if err != nil {
		return nil, err
	}
	target, err := tx.world.living(r.Target)
	if err != nil {
		return nil, err
	}
	conduct := &tx.world.config.conduct
	if !conduct.HitPlayers && actor.isPlayer() && target.isPlayer() {
		return nil, reject(Refused, "players cannot hit each other in this world")
	}
	if err := tx.world.checkReach(actor, target.at); err != nil {
		return nil, err
	}
	if tx.world.isPaced(actor) {
		err = tx.keepPace(actor, hitting, float64(conduct.HitTicks))
		if err != nil {
			return nil, err
		}
		tx.store(actor)
		if r.Actor == r.Target {
			target = new(*actor)
		}
	}
	return nil, tx.damage(target, max(actor.stats.Attack-target.stats.Defense, 1), Agent{r.Actor, r.Type()})
}

// Damage takes HP from an entity, whatever its defense, and reports whether that killed it.
// A negative amount does nothing, and nor does one that a guard refuses.
func (tx *Tx) Damage(id string, amount int) (killed bool, err error) {
	return tx.DamageBy(id, amount, Agent{})
}

// DamageBy is [Tx.Damage] that tells guards and listeners who did it.
func (tx *Tx) DamageBy(id string, amount int, agent Agent) (killed bool, err error) {
	agent, err = tx.own(agent)
	if err != nil {
		return false, err
	}
	e, err := tx.entity(id)
	if err != nil || e.frozen() {
		return false, err
	}
	tx.budget.Steps -= int64(len(e.effects))
	if amount <= 0 {
		return false, nil
	}
	err = tx.damage(e, amount, agent)
	if isVeto(err) {
		return false, nil
	}
	if e.hp == 0 {
		tx.budget.Steps -= deathSteps
	}
	return e.hp == 0, err
}

// damage hurts an entity as far as the guards allow, and stores it.
func (tx *Tx) damage(target *Entity, amount int, agent Agent) error {
	amount, err := tx.permit(Change{Kind: GuardDamage, Agent: agent, ID: target.ID(), Amount: amount})
	if err != nil || amount == 0 {
		return err
	}
	*target, _ = target.TakeDamage(amount)
	tx.emit(Event{Name: EventDamage, Target: target.ID(), Amount: amount, At: Some(target.at), Agent: new(agent)})
	if !tx.world.config.revision.hasModding() {
		agent = Agent{}
	}
	tx.storeHurt(target, agent)
	return nil
}

// Heal gives an entity HP, up to its max, and returns how many. A negative amount does nothing.
// Like the other methods that change an entity, it does nothing to one that is dead.
func (tx *Tx) Heal(id string, amount int) (healed int, err error) {
	err = tx.change(id, func(e *Entity) error {
		before := e.hp
		tx.heal(e, amount)
		healed = e.hp - before
		return nil
	})
	return healed, err
}

func (tx *Tx) heal(target *Entity, amount int) {
	before := target.hp
	*target = target.Heal(amount)
	if target.hp > before {
		tx.emit(Event{Name: EventHeal, Target: target.ID(), Amount: target.hp - before, At: Some(target.at)})
	}
}
