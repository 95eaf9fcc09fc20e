package engine

// Mine moves a block within reach, or its drops, into a player's inventory. That takes a mining power
// of at least its hardness. A chest keeps its contents and gives up its ID.
type Mine struct {
	Actor string
	At    Position
}

// Type returns "mine".
func (Mine) Type() string { return "mine" }

func (r Mine) fields(c *codec) Request {
	required(c, "actor", &r.Actor, textFormat)
	required(c, "at", &r.At, positionFormat)
	return decoded(c, r)
}

func (r Mine) handle(tx *Tx) (Value, error) {
	player, cell, err := tx.world.playerReaching(r.Actor, r.At)
	if err != nil {
		return nil, err
	}
	mined := tx.world.clearCell(cell)
	if mined.IsEmpty() {
		return nil, reject(NoBlock, "%v is empty", cell)
	}
	block := mined.item
	if power := player.miningPower(); power < block.Hardness() {
		return nil, reject(TooHard, "%s has a hardness of %d; %s's mining power is %d", block, block.Hardness(), r.Actor, power)
	}
	tx.emit(Event{Name: EventMined, Actor: r.Actor, Item: block.ID()})
	if err := tx.collect(player, mined); err != nil {
		return nil, err
	}
	tx.store(player)
	laterWith(tx, &block.def.OnMine, r)
	return nil, nil
}

// collect puts a mined block, or its drops, in a player's inventory.
func (tx *Tx) collect(player *Entity, mined ItemStack) error {
	noRoom := func(item Item) error { return reject(NoRoom, "%s's inventory has no room for %s", player.ID(), item) }
	// A block has contents if it was a chest under other rules, and then it must keep them.
	if block := mined.item.def; !block.Drops.given || mined.detail != nil {
		var rest ItemStack
		player.inventory, rest = player.inventory.Add(mined)
		if !rest.IsEmpty() {
			return noRoom(mined.item)
		}
		return nil
	}
	for _, found := range tx.roll(mined.item.def.drops) {
		var left int
		player.inventory, left = player.inventory.give(found)
		if left > 0 {
			return noRoom(found.Item)
		}
		tx.emit(Event{Name: EventFound, Actor: player.ID(), Item: found.Item.ID(), Amount: found.Count})
	}
	return nil
}

// Place fills an empty cell within reach with one placeable from a player's cursor.
// For a chest the output is {"id": ID}.
type Place struct {
	Actor string
	At    Position
	ID    Optional[string] // of a chest; generated unless given
}

// Type returns "place".
func (Place) Type() string { return "place" }

func (r Place) fields(c *codec) Request {
	required(c, "actor", &r.Actor, textFormat)
	required(c, "at", &r.At, positionFormat)
	optional(c, "id", &r.ID, textFormat)
	return decoded(c, r)
}

func (r Place) handle(tx *Tx) (Value, error) {
	player, cell, err := tx.world.playerReaching(r.Actor, r.At)
	if err != nil {
		return nil, err
	}
	held, err := player.held()
	if err != nil {
		return nil, err
	}
	chestID, err := tx.world.fillCell(cell, held, r.ID)
	if err != nil {
		return nil, err
	}
	player.cursor = held.less(1)
	tx.emit(Event{Name: EventPlaced, Actor: r.Actor, Item: held.item.ID()})
	tx.store(player)
	laterWith(tx, &held.item.def.OnPlace, r)
	if chestID == "" {
		return nil, nil
	}
	return Table{}.With("id", String(chestID)), nil
}

// fillCell puts one of a stack in an empty cell. For a chest it returns the ID.
func (w *WorldState) fillCell(cell Cell, stack ItemStack, id Optional[string]) (chestID string, err error) {
	block := stack.item
	// Under other rules an item may have had details that a plain block would lose.
	if !block.Kind().IsPlaceable() || len(stack.enchantments()) > 0 || (block.Kind() != KindChest && stack.detail != nil) {
		return "", reject(WrongKind, "%s cannot be placed", block)
	}
	if err := w.checkEmpty(cell); err != nil {
		return "", err
	}
	for occupant := range w.entities.inCells(cell, cell, new(int64)) {
		return "", reject(Occupied, "%s stands in %v", occupant.ID(), cell)
	}
	if block.Kind() != KindChest {
		w.blocks = w.blocks.with(cell, block)
		return "", nil
	}
	if !id.given {
		id = Some(w.generateID(block.ID(), cell))
	}
	if err := w.checkFreeID(id.value); err != nil {
		return "", err
	}
	w.putChest(&PlacedChest{id.value, block, cell, stack.Contents()})
	return id.value, nil
}

// playerReaching returns a living player and the cell of a position within their reach.
func (w *WorldState) playerReaching(id string, at Position) (*Entity, Cell, error) {
	player, err := w.player(id)
	if err != nil {
		return nil, Cell{}, err
	}
	at, err = w.config.locate(at)
	if err != nil {
		return nil, Cell{}, err
	}
	return player, at.Cell(), player.reaches(at)
}

// SetBlock fills a cell in which nobody stands, or empties it if item is "". The contents of a chest
// that was there fall to the ground. A new chest gets a generated ID, which is returned.
func (tx *Tx) SetBlock(at Position, item string) (chestID string, err error) {
	w := tx.world
	at, err = w.config.locate(at)
	if err != nil {
		return "", err
	}
	cell := at.Cell()
	for _, stack := range w.clearCell(cell).slots() {
		tx.chargeSlots(w.pile(cell))
		if err := w.dropWhole(cell, stack); err != nil {
			return "", err
		}
	}
	if item != "" {
		block, err := w.config.rules.placeable(item)
		if err != nil {
			return "", err
		}
		chestID, err = w.fillCell(cell, ItemStack{item: block, count: 1}, Optional[string]{})
		if err != nil {
			return "", err
		}
	}
	tx.world = w
	tx.payWork()
	return chestID, nil
}
