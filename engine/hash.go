package engine

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"math"
)

// Hash returns 32 hex digits that stand for the state: equal states have equal hashes, however they
// were reached and on any machine. It covers all that a save holds, but not the rules, their versions, or whom
// a death that is still in the queue will name. Each call
// costs what changed since the hash of a related state, plus, after a tick, the entities that are
// regenerating. It detects divergence, not tampering.
func (w WorldState) Hash() string {
	c := w.config
	b := appendInts(nil, int64(c.width), int64(c.height), w.tick, int64(w.random))
	b = c.ownSettings.appendDigest(appendFloats(b, c.spawn.X, c.spawn.Y))
	b = w.blocks.strips.AppendDigest(b, 0, digestStrip)
	b = w.chests.AppendDigest(b, 0, digestChest)
	b = w.entities.byArrival.Map().AppendDigest(b, w.tick, func(b []byte, _ arrival, stored *Entity) ([]byte, bool) {
		e := stored.asOf(w.tick)
		return e.appendDigest(b, !e.frozen()), stored.frozen() || (!stored.regenerating() && stored.moved == 0 && !stored.gaugesChanging())
	})
	b = w.absent.AppendDigest(b, 0, func(b []byte, _ string, e *Entity) ([]byte, bool) { return e.appendDigest(b, false), true })
	b = w.queue.waiting.AppendDigest(b, 0, digestQueued)
	b = w.queue.ledgers.AppendDigest(b, 0, digestLedger)
	b = w.ground.AppendDigest(b, 0, func(b []byte, key cellKey, pile Chest) ([]byte, bool) {
		return appendSlots(appendInts(b, int64(key)), pile.slots), true
	})
	for name, pack := range w.packs.All() {
		if !pack.isBlank() {
			b = pack.timers.AppendDigest(pack.data.appendDigest(appendString(b, name)), 0, digestTimers)
		}
		if pack.installed {
			b = append(b, 'i')
		}
	}
	if w.attachments.Map().Len() > 0 {
		b = w.attachments.Map().AppendDigest(append(b, 'a'), 0, func(b []byte, key cellKey, a *attachment) ([]byte, bool) {
			return a.appendDigest(appendInts(b, int64(key))), true
		})
	}
	sum := sha256.Sum256(b)
	return hex.EncodeToString(sum[:16])
}

func digestStrip(b []byte, first cellKey, s *strip) ([]byte, bool) {
	b = appendInts(b, int64(first))
	var previous Item
	for i := range s.cells {
		if block := s.at(i); block != previous {
			b = appendString(append(b, byte(i)), block.ID())
			previous = block
		}
	}
	return b, true
}

func digestChest(b []byte, key cellKey, chest *PlacedChest) ([]byte, bool) {
	return appendSlots(appendString(appendInts(b, int64(key)), chest.ID), chest.Contents.slots), true
}

func digestQueued(b []byte, _ uint64, entry *queued) ([]byte, bool) {
	return saveRequest(entry.request).appendDigest(appendString(append(b, byte(entry.cause)), entry.account)), true
}

func digestTimers(b []byte, due int64, timers timerList) ([]byte, bool) {
	return timers.AppendDigest(appendInts(b, due), 0, func(b []byte, _ int, timer packTimer) ([]byte, bool) {
		return append(saveRequest(timer.request).appendDigest(b), timer.name...), true
	}), true
}

func digestLedger(b []byte, _ ledgerID, l ledger) ([]byte, bool) {
	b = appendInts(b, int64(l.waiting))
	for _, a := range l.accounts {
		b = appendInts(appendString(b, a.Name), a.Steps, a.Memory, a.FollowUps)
	}
	return b, true
}

func (s savedRequest) appendDigest(b []byte) []byte {
	b = s.Fields.appendDigest(Bool(s.Custom).appendDigest(appendString(b, s.Type)))
	return appendString(appendString(b, string(s.Code)), s.Error)
}

// appendDigest writes an effect that is running down by its last tick, which waiting does not change.
func (e *Entity) appendDigest(b []byte, running bool) []byte {
	b = appendString(appendString(b, e.ID()), e.Name())
	b = appendInts(appendFloats(b, e.at.X, e.at.Y, e.moved), int64(e.hp), e.carry, int64(len(e.effects)))
	for _, own := range e.effects {
		end := int64(own.at(e.now).Duration)
		if running && own.runsDown() {
			end += e.now
		}
		b = appendInts(own.appendDigest(b), end)
	}
	if e.overdue {
		b = appendFloats(appendFloats(b, e.savedStats(false).Values[:]...), e.extras.get().packStats...)
	}
	b = e.appendExtrasDigest(b)
	if !e.isPlayer() {
		return b
	}
	base, respawn := e.profile.base, e.profile.respawn
	b = appendFloats(b, float64(base.MaxHP), base.Speed, base.Regeneration, base.Reach, respawn.X, respawn.Y)
	for _, chest := range []Chest{e.inventory, e.gear.weapon, e.gear.armor, e.gear.equipment} {
		b = appendSlots(appendInts(b, int64(chest.Capacity())), chest.slots)
	}
	return e.cursor.appendDigest(b)
}

func (m Modifier) appendDigest(b []byte) []byte {
	return appendFloats(appendString(b, m.Effect.ID()), m.Value)
}

func (s ItemStack) appendDigest(b []byte) []byte {
	if m := s.marks(); !m.isEmpty() {
		b = appendString(appendInts(b, -1), m.label) // no ID has that length
		b = m.data.byPack.appendDigest(appendFloats(b, m.bar.Or(-1)))
	}
	b = appendInts(appendString(b, s.item.ID()), int64(s.count), int64(len(s.enchantments())))
	for _, enchantment := range s.enchantments() {
		b = enchantment.appendDigest(b)
	}
	return appendSlots(b, s.slots())
}

func appendSlots(b []byte, slots []ItemStack) []byte {
	b = appendInts(b, int64(len(slots)))
	for _, stack := range slots {
		b = stack.appendDigest(b)
	}
	return b
}

func (Null) appendDigest(b []byte) []byte     { return append(b, 'z') }
func (v Bool) appendDigest(b []byte) []byte   { return v.appendJSON(b) }
func (v Number) appendDigest(b []byte) []byte { return appendFloats(append(b, 'n'), float64(v)) }
func (v String) appendDigest(b []byte) []byte { return appendString(append(b, 's'), string(v)) }

func (t Table) appendDigest(b []byte) []byte {
	if t.sealed != nil {
		b = t.sealed.appendDigest(append(b, '$'))
	}
	b = Bool(t.object).appendDigest(append(b, '{'))
	b = t.numbers.AppendDigest(b, 0, func(b []byte, key float64, v Value) ([]byte, bool) {
		return v.appendDigest(appendFloats(b, key)), true
	})
	return t.strings.AppendDigest(b, 0, func(b []byte, key string, v Value) ([]byte, bool) {
		return v.appendDigest(appendString(b, key)), true
	})
}

func appendInts(b []byte, ns ...int64) []byte {
	for _, n := range ns {
		b = binary.AppendVarint(b, n)
	}
	return b
}

func appendFloats(b []byte, fs ...float64) []byte {
	for _, f := range fs {
		b = binary.LittleEndian.AppendUint64(b, math.Float64bits(unsignedZero(f)))
	}
	return b
}

func appendString(b []byte, s string) []byte { return append(appendInts(b, int64(len(s))), s...) }
