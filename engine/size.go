package engine

import (
	"fmt"
	"math"
)

// A world's size is counted at fixed prices, which are close to what Go keeps allocated on a 64-bit machine.
// It depends only on what a save holds and on the packs' stats, never on how the state was reached, so it is the same everywhere.
// The functions that write a part of the state keep that part's count.
const (
	stripBytes    = 176 // a strip of blocks, without its palette
	kindBytes     = 8   // each kind of block in a strip
	chestBytes    = 176
	pileBytes     = 56
	slotBytes     = 24
	detailBytes   = 80 // a stack with enchantments or contents
	modifierBytes = 16
	mobBytes      = 432
	playerBytes   = 720
	effectBytes   = 48
	requestBytes  = 160 // in the queue or on a timer, so that a timer which fires takes no more
	listItemBytes = 72  // in a built-in request

	attachmentBytes = 104 // a block with data or a timer
	timerBytes      = 24  // of a block or a mob
	timerNameBytes  = 64
	extrasBytes     = 176 // an entity with data, a timer, roles or packs' stats
	marksBytes      = 112 // a stack with a label, a bar or data
	roleBytes       = 16
	statBytes       = 8 // each stat of a pack's, for each player
	gaugeBytes      = 80
	paceBytes       = 24

	// shortID is the longest ID of a definition that costs nothing. Memory holds an ID once, but a save
	// repeats it for each thing.
	shortID = 32
)

// Bytes returns the size of the world: about the memory that its state takes, counted alike on every machine.
// A value that is there twice counts twice, as it would in a save. The setting world_memory limits it.
func (w WorldState) Bytes() int64 { return w.bytes() }

func (w *WorldState) bytes() int64 {
	return w.blocks.bytes() + w.chestBytes + w.entities.bytes + w.absentBytes + w.groundBytes + w.queue.bytes + w.packBytes + w.attachmentBytes
}

// largest names the part of the world that takes the most.
func (w *WorldState) largest() string {
	var name string
	var most int64
	consider := func(bytes int64, part, pack string) {
		if bytes > most {
			name = part + pack
			most = bytes
		}
	}
	consider(w.blocks.bytes(), "the blocks", "")
	consider(w.chestBytes, "the chests", "")
	consider(w.attachmentBytes, "the data and timers of blocks", "")
	consider(w.entities.bytes, "the entities", "")
	consider(w.absentBytes, "the players who have left", "")
	consider(w.groundBytes, "the piles on the ground", "")
	consider(w.queue.bytes, "the queue", "")
	for pack, state := range w.packs.All() {
		consider(state.data.memory(), "the data of ", pack)
		consider(state.timerBytes, "the timers of ", pack)
	}
	return fmt.Sprintf("%s, at %d bytes", name, most)
}

func (w *WorldState) tooLarge(code Code) error {
	return reject(code, "the world would pass its limit of %d bytes (the setting %s); the largest part is %s", w.config.maxBytes, memorySetting, w.largest())
}

// CheckMemory rejects a draft that has grown past the setting world_memory. A world that is above that
// already may change, but not grow. The engine checks after each hook; a hook may ask first, to say where it failed.
func (tx *Tx) CheckMemory() error { return tx.checkMemory(ScriptLimit) }

func (tx *Tx) checkMemory(code Code) error {
	if tx.world.bytes() > tx.ceiling {
		return tx.world.tooLarge(code)
	}
	return nil
}

// liftCeiling is for a draft that is dropped, or that must open whatever its size.
func (tx *Tx) liftCeiling() { tx.ceiling = math.MaxInt64 }

func idBytes(id string) int64 { return int64(max(len(id)-shortID, 0)) }

func slotsBytes(slots []ItemStack) int64 {
	bytes := slotBytes * int64(len(slots))
	for i := range slots {
		bytes += slots[i].extraBytes()
	}
	return bytes
}

// extraBytes is what the stack takes besides its slot.
func (s *ItemStack) extraBytes() (bytes int64) {
	if s.count > 0 {
		bytes = idBytes(s.item.def.ID)
	}
	if s.detail != nil {
		bytes += s.detail.bytes
	}
	return bytes
}

func (d *stackDetail) countBytes() int64 {
	bytes := detailBytes + slotsBytes(d.slots)
	if d.marks != nil {
		bytes += marksBytes + int64(len(d.marks.label)) + d.marks.data.byPack.memory()
	}
	for _, m := range d.enchantments {
		bytes += modifierBytes + idBytes(m.Effect.ID())
	}
	return bytes
}

func (c *PlacedChest) bytes() int64 {
	if c == nil {
		return 0
	}
	return chestBytes + int64(len(c.ID)) + slotsBytes(c.Contents.slots)
}

func bytesOnBlock(a *attachment) int64 {
	if a.isEmpty() {
		return 0
	}
	return attachmentBytes + a.bytes()
}

func bytesOfPile(pile Chest) int64 {
	if pile.IsEmpty() {
		return 0
	}
	return pileBytes + slotsBytes(pile.slots)
}

// bytes is the same for a player who has left, so that a full world keeps nobody from coming back.
func (e *Entity) bytes() int64 {
	if e == nil {
		return 0
	}
	bytes := e.extras.bytes()
	for i := range e.effects {
		bytes += effectBytes + idBytes(e.effects[i].Effect.def.ID)
	}
	id, name := e.profile.id, e.profile.name
	if !e.isPlayer() {
		return bytes + mobBytes + int64(len(id)) + idBytes(name)
	}
	bytes += playerBytes + 2*int64(len(id)+len(name)) + e.cursor.extraBytes() + slotsBytes(e.inventory.slots)
	return bytes + slotsBytes(e.gear.weapon.slots) + slotsBytes(e.gear.armor.slots) + slotsBytes(e.gear.equipment.slots)
}

// bytesOfRequest takes a request that has been accepted.
func bytesOfRequest(request Request) int64 {
	switch request := request.(type) {
	case Custom:
		return requestBytes + int64(len(request.Name)) + request.Fields.memory()
	case invalid:
		return requestBytes + int64(len(request.Name)+len(request.Rejection.Message))
	}
	c := newCodec()
	defer c.release()
	c.purpose = checking
	request.fields(c)
	return requestBytes + c.bytes
}
