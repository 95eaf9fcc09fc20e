package engine

// Interact runs the OnInteract hook of a block, or of a mob, within a player's reach, and returns its output.
// It takes either At or Target.
type Interact struct {
	Actor  string
	At     Optional[Position]
	Target Optional[string]
}

// Type returns "interact".
func (Interact) Type() string { return "interact" }

func (r Interact) fields(c *codec) Request {
	required(c, "actor", &r.Actor, textFormat)
	optional(c, "at", &r.At, positionFormat)
	optional(c, "target", &r.Target, textFormat)
	return decoded(c, r)
}

func (r Interact) handle(tx *Tx) (Value, error) {
	find := r.blockHook
	if r.Target.given {
		find = r.mobHook
	}
	if r.At.given == r.Target.given {
		return nil, reject(BadRequest, `give either "at", for a block, or "target", for a mob`)
	}
	hook, err := find(tx)
	if err != nil {
		return nil, err
	}
	return tx.call(hook, Call{Request: r})
}

func (r Interact) blockHook(tx *Tx) (Hook, error) {
	_, cell, err := tx.world.playerReaching(r.Actor, r.At.value)
	if err != nil {
		return Hook{}, err
	}
	block := tx.world.blocks.at(cell)
	if block == (Item{}) {
		return Hook{}, reject(NoBlock, "%v is empty", cell)
	}
	if !block.Interactive() {
		return Hook{}, reject(WrongKind, "there is nothing to do with %s", block)
	}
	if chest, isChest := tx.world.chests.Get(cell.key()); isChest {
		err = tx.permitOpen(chest, Agent{r.Actor, r.Type()})
	}
	return block.def.OnInteract, err
}

func (r Interact) mobHook(tx *Tx) (Hook, error) {
	player, err := tx.world.player(r.Actor)
	if err != nil {
		return Hook{}, err
	}
	target, err := tx.world.living(r.Target.value)
	if err != nil {
		return Hook{}, err
	}
	if err := tx.world.checkReach(player, target.at); err != nil {
		return Hook{}, err
	}
	if target.isPlayer() || !target.profile.template.Interactive() {
		return Hook{}, reject(WrongKind, "there is nothing to do with %s", target.ID())
	}
	return target.profile.template.def.OnInteract, nil
}
