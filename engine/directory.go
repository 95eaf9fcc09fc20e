package engine

import (
	"iter"
	"slices"
	"unicode/utf8"

	"github.com/sandboxctl/sandboxctl/internal/text/suggest"
)

// A holder says what has an ID, and where to find it.
type holder struct {
	kind    holderKind
	cell    cellKey // of a chest
	arrival arrival // of a player who is in, or a mob
}

type holderKind uint8

const (
	nobody holderKind = iota
	aPlayer
	aMob
	aChest
	anAbsentPlayer
)

func (k holderKind) String() string {
	return [...]string{"nobody", "a player", "a mob", "a chest", "a player who has left"}[k]
}

func (k holderKind) isEntity() bool { return k == aPlayer || k == aMob }

func (w *WorldState) holderOf(id string) holder {
	h, _ := w.ids.Get(id)
	return h
}

func checkLabel(field, text string) error {
	if text == "" || !utf8.ValidString(text) {
		return reject(BadRequest, "%s must be UTF-8 text, and not empty", field)
	}
	return nil
}

// checkShortText is checkLabel with a limit in bytes.
func checkShortText(field, text string, limit int) error {
	if len(text) > limit {
		return reject(BadRequest, "%s may have %d bytes, and this one has %d", field, limit, len(text))
	}
	return checkLabel(field, text)
}

// checkFreeID rejects an ID that a new entity or chest cannot have.
func (w *WorldState) checkFreeID(id string) error { return w.holderOf(id).checkFree(id) }

// checkFree is checkFreeID for an ID whose holder, if any, is h.
func (h holder) checkFree(id string) error {
	if slices.Contains(ownContainers, id) {
		return reject(DuplicateID, "the ID %q is reserved for players' own slots", id)
	}
	if h.kind != nobody {
		return reject(DuplicateID, "the ID %q belongs to %v", id, h.kind)
	}
	return checkLabel("an ID", id)
}

// entity returns a copy of a player who is in, or of a mob, as it is now.
func (w *WorldState) entity(id string) (*Entity, error) {
	switch h := w.holderOf(id); {
	case h.kind.isEntity():
		return w.entities.copyAt(h.arrival, w.tick), nil
	case h.kind != nobody:
		return nil, reject(UnknownEntity, "%q is %v", id, h.kind)
	}
	return nil, reject(UnknownEntity, "unknown entity %q%s", id, suggest.Hint(id, w.idsLike(id, holderKind.isEntity)))
}

// stored returns a mob or a player, in or not, as the world holds it, or nil.
func (w *WorldState) stored(id string) (e *Entity) {
	if h := w.holderOf(id); h.kind.isEntity() {
		e, _ = w.entities.byArrival.Get(h.arrival)
	} else {
		e, _ = w.absent.Get(id)
	}
	return e
}

// anyEntity is entity that also finds a player who has left. Tx.keep puts it back.
func (w *WorldState) anyEntity(id string) (*Entity, error) {
	if record, left := w.absent.Get(id); left && w.config.revision.hasModding() {
		return new(*record), nil
	}
	return w.entity(id)
}

// anyPlayer is anyEntity for what only players do.
func (w *WorldState) anyPlayer(id, do string) (*Entity, error) {
	e, err := w.anyEntity(id)
	if err == nil && !e.isPlayer() {
		return nil, reject(UnknownEntity, "%q is a mob, and only players %s", id, do)
	}
	return e, err
}

// living is entity for one that can act and be acted on.
func (w *WorldState) living(id string) (*Entity, error) {
	e, err := w.entity(id)
	switch {
	case err != nil:
		return nil, err
	case e.hp == 0:
		return nil, reject(Dead, "%s is dead", id)
	case e.inert():
		return nil, reject(UnknownMob, "%s is inert, because no pack defines the mob %q", id, e.Name())
	}
	return e, nil
}

// player is living for a player.
func (w *WorldState) player(id string) (*Entity, error) {
	e, err := w.living(id)
	if (err == nil && !e.isPlayer()) || (err != nil && w.holderOf(id).kind == aMob) {
		return nil, reject(UnknownEntity, "%q is a mob, and only a player will do", id)
	}
	return e, err
}

// idSample is how many IDs idsLike takes from each of three places.
const idSample = 48

// idsLike yields a bounded sample of the IDs in use, so that a suggestion costs the same in any
// world: some from the start, and some that share a beginning with id.
func (w *WorldState) idsLike(id string, wanted func(holderKind) bool) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, start := range []string{"", id[:len(id)/2], id[:max(len(id)-1, 0)]} {
			seen := 0
			for candidate, h := range w.ids.From(start) {
				if wanted(h.kind) && !yield(candidate) {
					return
				}
				seen++
				if seen == idSample {
					break
				}
			}
		}
	}
}

// admit brings an entity into the world, at the end of the order of arrival. It takes e.
func (w *WorldState) admit(e *Entity) {
	e.resume(w.tick)
	w.entities.add(e)
	w.ids = w.ids.Set(e.ID(), w.register(e, e.entry.arrival))
}

// register enters a player who arrives in the indexes of players. It returns any entity's entry for w.ids.
func (w *WorldState) register(e *Entity, a arrival) holder {
	if !e.isPlayer() {
		return holder{kind: aMob, arrival: a}
	}
	record, _ := w.absent.Get(e.ID())
	w.absentBytes -= record.bytes()
	w.absent = w.absent.Delete(e.ID())
	w.present = w.present.Set(e.ID(), a)
	w.names.add(e.profile)
	return holder{kind: aPlayer, arrival: a}
}

// dismiss takes an entity out of the world. A player's record, ID and name are kept. It takes e.
func (w *WorldState) dismiss(e *Entity) {
	w.entities.remove(e)
	if !e.isPlayer() {
		w.ids = w.ids.Delete(e.ID())
		return
	}
	w.present = w.present.Delete(e.ID())
	w.keepAbsent(e)
}

func (w *WorldState) keepAbsent(player *Entity) {
	old, _ := w.absent.Get(player.ID())
	w.absentBytes += player.bytes() - old.bytes()
	w.absent = w.absent.Set(player.ID(), player)
	w.ids = w.ids.Set(player.ID(), holder{kind: anAbsentPlayer})
	w.names.add(player.profile)
}

// entity is WorldState.entity, but spares the search by ID for the entity that the running hook is about.
func (tx *Tx) entity(id string) (*Entity, error) {
	if w := &tx.world; tx.subject.arrival != 0 && tx.subject.id == id {
		if stored, there := w.entities.byArrival.Get(tx.subject.arrival); there {
			e := new(*stored)
			e.catchUp(w.tick)
			return e, nil
		}
	}
	return tx.world.entity(id)
}

// A subject is the entity that a hook is about. Its arrival is 0 if there is none.
type subject struct {
	id      string
	arrival arrival
}

// change applies fn to a copy of an entity and stores it. It passes over the dead and the inert, so
// that a hook on a killing blow or over an area need not check.
func (tx *Tx) change(id string, fn func(*Entity) error) error {
	e, err := tx.entity(id)
	if err != nil || e.frozen() {
		return err
	}
	tx.budget.Steps -= int64(len(e.effects))
	if err := fn(e); err != nil {
		return err
	}
	tx.store(e)
	return nil
}

// store puts back a changed copy of an entity, and sends for its death if its last HP has just gone.
func (tx *Tx) store(e *Entity) { tx.storeHurt(e, Agent{}) }

// storeHurt is store that says whom to blame for a death.
func (tx *Tx) storeHurt(e *Entity, killer Agent) {
	if e.hp == 0 && !e.entry.dead && e.profile.id != tx.doomed {
		entry := tx.followUp(Die{Target: e.ID()}, byEngine, tx.account)
		if killer != (Agent{}) {
			entry.killer = new(killer)
		}
		tx.world.queue.push(entry)
	}
	from := e.entry.cell
	tx.world.entities.store(e)
	if e.entry.cell != from {
		tx.entered(e)
	}
}

// keep is store for what anyEntity found.
func (tx *Tx) keep(e *Entity) {
	if tx.world.absent.Has(e.profile.id) {
		tx.world.keepAbsent(e)
	} else {
		tx.store(e)
	}
}
