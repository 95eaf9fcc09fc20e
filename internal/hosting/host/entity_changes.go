package host

import (
	"slices"

	"github.com/sandboxctl/sandboxctl/engine"
)

var everything = engine.Reader{All: true}

// howChanged compares an entity, or a player who has left, in two states. It also reports whether packs' data on it, or
// its roles, differ.
func howChanged(id string, before, after *engine.WorldState) (how EntityChange, data bool) {
	old, wasIn, existed := find(id, before)
	e, isIn, exists := find(id, after)
	var had, has engine.Table
	if existed {
		had = everything.AttachedTo(had, old)
	}
	if exists {
		has = everything.AttachedTo(has, e)
	}
	data = had.Field("data") != has.Field("data") || (existed && exists && !slices.Equal(old.Roles(), e.Roles()))
	if !wasIn || !isIn {
		return EntityChange{Altered: wasIn != isIn, Secret: wasIn == isIn}, data
	}
	publicStats, privateStats := packStatsDiffer(&old, &e, after.Rules())
	if publicStats || old.Name() != e.Name() || old.HP() != e.HP() || old.Stats() != e.Stats() || !slices.Equal(old.Effects(), e.Effects()) {
		return EntityChange{Altered: true}, data
	}
	how.Moved = old.Position() != e.Position()
	how.Secret = !how.Moved || data || privateStats || had.Field("timer") != has.Field("timer") || holdingsDiffer(&old, &e)
	return how, data
}

func find(id string, w *engine.WorldState) (e engine.Entity, in, exists bool) {
	e, in = w.Entity(id)
	if in {
		return e, true, true
	}
	player, left := w.AbsentPlayer(id)
	return player.Entity, false, left
}

func dataAt(cell engine.Cell, w *engine.WorldState) engine.Value {
	return everything.Attached(engine.Table{}, *w, cell).Field("data")
}

// packStatsDiffer compares the stats and gauges that packs give to players.
func packStatsDiffer(old, e *engine.Entity, rules *engine.GameRules) (public, private bool) {
	_, isMob := e.AsMob()
	if isMob {
		return false, false
	}
	for _, def := range rules.Stats() {
		was, _ := old.Gauge(def.ID)
		is, _ := e.Gauge(def.ID)
		differs := was != is || slices.ContainsFunc(def.StatNames(), func(name string) bool {
			was, _ := old.Stat(name)
			is, _ := e.Stat(name)
			return was != is
		})
		public = public || (differs && def.Public)
		private = private || (differs && !def.Public)
	}
	return public, private
}

func holdingsDiffer(old, e *engine.Entity) bool {
	was, wasPlayer := old.AsPlayer()
	is, isPlayer := e.AsPlayer()
	if !wasPlayer || !isPlayer {
		return wasPlayer != isPlayer
	}
	return !was.Cursor().Equal(is.Cursor()) || slotsDiffer(was.Inventory(), is.Inventory()) ||
		slotsDiffer(was.Weapon(), is.Weapon()) || slotsDiffer(was.Armor(), is.Armor()) || slotsDiffer(was.Equipment(), is.Equipment())
}

// slotsDiffer costs the stacks that there are, and not the slots.
func slotsDiffer(a, b engine.Chest) bool { return !holdsAll(a, b) || !holdsAll(b, a) }

func holdsAll(holder, wanted engine.Chest) bool {
	for i, stack := range wanted.Stacks() {
		held, _ := holder.Slot(i)
		if !held.Equal(stack) {
			return false
		}
	}
	return true
}
