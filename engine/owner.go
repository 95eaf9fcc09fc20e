package engine

// An Owner is something on which packs keep data: a player or a mob, a block, or a stack. Owners come
// from [Tx.OwnerByID], [Tx.OwnerAt] and [Tx.OwnerIn], compare with ==, and are good for one transaction.
// The zero Owner stands for the pack itself, whose table is [Tx.Data].
type Owner struct {
	kind  ownerKind
	id    string  // of an entity, or of the player who holds a stack
	cell  cellKey // of a block, or of the chest or pile that holds a stack
	part  string  // which of a player's containers
	index int     // of a stack, among all the slots there
}

type ownerKind uint8

const (
	thePack ownerKind = iota
	anEntity
	aBlock
	aHeldStack
	aChestStack
	aPileStack
)

// A Notice tells a hook that holds an owner's data that it is out of date; see [Tx.Notices].
type Notice struct {
	Owner Owner
	Gone  bool // it has moved away or gone; otherwise a hook inside this one has written data there
}

// Notices returns what has happened to owners, oldest first, since the running hook or one around it
// first asked for one. The list grows, and shrinks only by a rollback. It must not be changed.
func (tx *Tx) Notices() []Notice { return tx.notices }

func (tx *Tx) noticeGone(owner Owner) {
	if tx.watched {
		tx.notices = append(tx.notices, Notice{owner, true})
	}
}

// ownerLeft records that a block or a mob has moved to where another Owner stands for it, or with the zero one has gone.
func (tx *Tx) ownerLeft(owner, to Owner) {
	tx.noticeGone(owner)
	if tx.timed == owner {
		tx.timed = to
	}
}

func (tx *Tx) noticeWrite(owner Owner) {
	if tx.frame.depth > 1 {
		tx.notices = append(tx.notices, Notice{Owner: owner})
	}
}

// OwnerByID returns a player, even one who has left, a mob, or the block of a chest, and whether there is one.
func (tx *Tx) OwnerByID(id string) (Owner, bool) {
	tx.watched = true
	h := tx.world.holderOf(id)
	if h.kind == aChest {
		return Owner{kind: aBlock, cell: h.cell}, true
	}
	return Owner{kind: anEntity, id: id}, h.kind != nobody
}

// OwnerAt returns the block at a position, and whether there is one.
func (tx *Tx) OwnerAt(at Position) (Owner, bool) {
	tx.watched = true
	filled := tx.world.config.contains(at) && !tx.world.blocks.isEmpty(at.Cell())
	return Owner{kind: aBlock, cell: at.Cell().key()}, filled
}

// OwnerIn returns the stack in a slot, and whether there is one.
func (tx *Tx) OwnerIn(container Container, index int) (Owner, bool, error) {
	tx.watched = true
	b, err := tx.world.box(container)
	if err != nil {
		return Owner{}, false, err
	}
	if err := b.checkIndex(index); err != nil {
		return Owner{}, false, err
	}
	_, filled := b.all.Slot(b.first + index)
	return b.owner(b.first + index), filled, nil
}

// DataOf returns the running hook's pack's table on an owner.
func (tx *Tx) DataOf(owner Owner) Table {
	w := &tx.world
	switch owner.kind {
	case thePack:
		return tx.Data()
	case anEntity:
		if stored := w.stored(owner.id); stored != nil {
			return stored.extras.get().data.of(tx.frame.pack)
		}
		return Table{}
	case aBlock:
		return w.attached(owner.cell).data.of(tx.frame.pack)
	default:
		b, _ := w.boxOf(owner)
		stack, _ := b.all.Slot(owner.index)
		return stack.marks().data.of(tx.frame.pack)
	}
}

// SetDataOf replaces that table, for the whole of a stack. An empty one is the same as none. Its numbers
// must be finite, and it may nest [MaxDataDepth] deep.
func (tx *Tx) SetDataOf(owner Owner, data Table) error {
	if owner.kind == thePack {
		return tx.SetData(data)
	}
	if _, err := tx.ownPack(); err != nil {
		return err
	}
	if err := checkAttachable(data); err != nil {
		return err
	}
	if !tx.putData(owner, data) {
		return reject(NothingHere, "the owner of the data has gone")
	}
	tx.noticeWrite(owner)
	return nil
}

func (tx *Tx) putData(owner Owner, data Table) (found bool) {
	w, pack := &tx.world, tx.frame.pack
	switch owner.kind {
	case anEntity:
		e, err := w.anyEntity(owner.id)
		if err == nil {
			x := e.editExtras()
			x.data = x.data.with(pack, data)
			tx.keep(e)
		}
		return err == nil
	case aBlock:
		block := w.blocks.at(owner.cell.cell())
		if block != (Item{}) {
			old := w.attached(owner.cell)
			w.reattach(owner.cell, block, old, &attachment{old.data.with(pack, data), old.due})
		}
		return block != Item{}
	default:
		b, _ := w.boxOf(owner)
		stack, filled := b.all.Slot(owner.index)
		if filled {
			marks := stack.marks()
			marks.data = marks.data.with(pack, data)
			tx.chargeSlots(b.all)
			tx.putBack(&b, b.all.replaced(owner.index, stack.marked(marks)))
		}
		return filled
	}
}
