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
