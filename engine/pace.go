package engine

import "math"

// An effort is something that fair play lets a player do only so often.
type effort int

const (
	moving effort = iota
	hitting
	mining
	efforts
)

var effortVerbs = [efforts]string{"move", "hit", "mine"}

// A pace holds, for each effort, the tick by which a player's past efforts are paid for. It goes by the
// world's clock, so leaving or dying changes nothing. Only players under fair play have one.
type pace [efforts]float64

// paceSlack is how many ticks early an effort may come, since a network delivers evenly sent requests unevenly.
// It is less than the default price of a hit or of mining, so that one tick never has two.
const paceSlack = 3

// maxPaidBy bounds a pace that is loaded, with room for any price after the last tick.
const maxPaidBy = 2 * MaxWhole

// keepPace charges a player for an effort, or rejects it as too early. The caller stores the player.
func (tx *Tx) keepPace(player *Entity, kind effort, ticks float64) error {
	now := tx.world.tick
	wait := math.Ceil(orZero(player.extras.get().pace)[kind] - paceSlack - float64(now))
	if wait > 0 && tx.step != laterStep {
		unit := "ticks"
		if wait == 1 {
			unit = "tick"
		}
		return reject(TooFast, "under fair play, %s may %s again in %s %s", player.ID(), effortVerbs[kind], numberText(wait), unit)
	}
	player.exert(kind, now, ticks)
	return nil
}

func (e *Entity) exert(kind effort, now int64, ticks float64) {
	paidBy := orZero(e.extras.get().pace)
	paidBy[kind] = max(paidBy[kind], float64(now)) + ticks
	e.editExtras().pace = &paidBy
}

// isPaced reports whether fair play holds an entity to a pace.
func (w *WorldState) isPaced(e *Entity) bool { return w.config.conduct.FairPlay && e.isPlayer() }
