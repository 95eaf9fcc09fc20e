package engine

// AddEffect gives a player or a mob an effect; see [Entity.AddEffect].
type AddEffect struct {
	Target, Effect string
	Duration       Duration
	Value          Optional[float64] // 1
}

// Type returns "add_effect".
func (AddEffect) Type() string { return "add_effect" }

func (r AddEffect) fields(c *codec) Request {
	required(c, "target", &r.Target, textFormat)
	required(c, "effect", &r.Effect, textFormat)
	required(c, "duration", &r.Duration, durationFormat)
	optional(c, "value", &r.Value, numberFormat)
	return decoded(c, r)
}

func (r AddEffect) handle(tx *Tx) (Value, error) {
	target, err := tx.world.living(r.Target)
	if err != nil {
		return nil, err
	}
	modifier, err := tx.world.config.rules.modifier(r.Effect, r.Value)
	if err != nil {
		return nil, err
	}
	if err := tx.addEffects(target, TimedEffect{modifier, r.Duration}); err != nil {
		return nil, err
	}
	tx.store(target)
	return nil, nil
}

// Enchant adds a lasting effect to the one piece of gear on a player's cursor. It travels with that
// item and applies after the item's own effects. Equal enchantments add up.
type Enchant struct {
	Target, Effect string
	Value          Optional[float64] // 1
}

// Type returns "enchant".
func (Enchant) Type() string { return "enchant" }

func (r Enchant) fields(c *codec) Request {
	required(c, "target", &r.Target, textFormat)
	required(c, "effect", &r.Effect, textFormat)
	optional(c, "value", &r.Value, numberFormat)
	return decoded(c, r)
}

func (r Enchant) handle(tx *Tx) (Value, error) {
	player, held, err := tx.world.playerHolding(r.Target)
	if err != nil {
		return nil, err
	}
	modifier, err := tx.world.config.rules.modifier(r.Effect, r.Value)
	if err != nil {
		return nil, err
	}
	player.cursor, err = held.enchanted(modifier)
	if err != nil {
		return nil, err
	}
	if held.count > 1 {
		return nil, reject(WrongKind, "%s holds %v; only a single piece can be enchanted", r.Target, held)
	}
	tx.store(player)
	return nil, nil
}

// AddEffect gives an entity an effect, as the request does.
func (tx *Tx) AddEffect(id, effect string, duration Duration, value float64) error {
	modifier, err := tx.world.config.rules.modifier(effect, Some(value))
	if err == nil {
		err = tx.change(id, func(e *Entity) error { return tx.addEffects(e, TimedEffect{modifier, duration}) })
	}
	return err
}

// addEffects gives an entity effects one by one, so that HP is cut the moment that its max drops.
func (tx *Tx) addEffects(target *Entity, effects ...TimedEffect) error {
	for _, effect := range effects {
		added, err := target.addEffect(effect)
		if added {
			err = tx.restat(target)
		}
		if err != nil {
			return err
		}
		if added {
			tx.later(&effect.Effect.def.OnAdd, Call{Entity: *target, Value: effect.Value})
		}
	}
	return nil
}

// RemoveEffect drops an entity's own effects with an ID, and with the value if one is given.
// It reports whether there were any.
func (tx *Tx) RemoveEffect(id, effect string, value Optional[float64]) (removed bool, err error) {
	kind, err := tx.world.config.rules.effects.find(effect)
	if err != nil {
		return false, err
	}
	err = tx.change(id, func(e *Entity) error {
		match := func(own TimedEffect) bool { return own.Effect == kind && own.Value == value.Or(own.Value) }
		removed = len(e.removeEffects(match)) > 0
		if removed {
			return tx.restat(e)
		}
		return nil
	})
	return removed && err == nil, err
}

// restat works out an entity's stats again. An effect that fails rejects the request.
func (tx *Tx) restat(e *Entity) error {
	return e.restat(func(steps int64, failure error) error {
		overspent := tx.chargeSteps(effectSteps + steps)
		if failure == nil {
			return overspent
		}
		return failure
	})
}
