package engine

// Consume uses up one consumable from a player's cursor: its effects are added, then it heals.
type Consume struct{ Actor string }

// Type returns "consume".
func (Consume) Type() string { return "consume" }

func (r Consume) fields(c *codec) Request {
	required(c, "actor", &r.Actor, textFormat)
	return decoded(c, r)
}

func (r Consume) handle(tx *Tx) (Value, error) {
	player, held, err := tx.world.playerHolding(r.Actor)
	if err != nil {
		return nil, err
	}
	if held.item.Kind() != KindConsumable || len(held.slots()) > 0 {
		return nil, reject(WrongKind, "%s cannot be consumed", held.item)
	}
	player.cursor = held.less(1)
	tx.emit(Event{Name: EventConsumed, Actor: r.Actor, Item: held.item.ID(), At: Some(player.at)})
	if err := tx.addEffects(player, held.item.def.effects...); err != nil {
		return nil, err
	}
	tx.heal(player, held.item.Heal())
	tx.store(player)
	laterWith(tx, &held.item.def.OnUse, r)
	return nil, nil
}

// Use runs the OnUse hook of the item on a player's cursor, whose output it returns. The item stays;
// a consumable is for [Consume]. Target and At mean whatever the hook makes of them.
type Use struct {
	Actor  string
	Target Optional[string]
	At     Optional[Position]
}

// Type returns "use".
func (Use) Type() string { return "use" }

func (r Use) fields(c *codec) Request {
	required(c, "actor", &r.Actor, textFormat)
	optional(c, "target", &r.Target, textFormat)
	optional(c, "at", &r.At, positionFormat)
	return decoded(c, r)
}

func (r Use) handle(tx *Tx) (Value, error) {
	player, held, err := tx.world.playerHolding(r.Actor)
	switch {
	case err != nil:
		return nil, err
	case held.item.Kind() == KindConsumable:
		return nil, reject(WrongKind, `%s is a consumable, so the request for it is "consume"`, held.item)
	case !held.item.def.OnUse.exists():
		return nil, reject(WrongKind, "%s cannot be used", held.item)
	}
	tx.emit(Event{Name: EventUsed, Actor: r.Actor, Item: held.item.ID(), At: Some(player.at)})
	return tx.call(held.item.def.OnUse, Call{Request: r})
}
