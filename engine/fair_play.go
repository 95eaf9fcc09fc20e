package engine

import "math"

// The settings about how players treat each other. They came after the first release, whose packs may have settings
// of the same names. So a value that the engine cannot use is no mistake: it is left to scripts, and the default holds.
const (
	fairPlaySetting   = "fair_play"
	hitPlayersSetting = "hit_players"
	moveTicksSetting  = "pace_move_ticks"
	hitTicksSetting   = "pace_hit_ticks"
	mineTicksSetting  = "pace_mine_ticks"
)

var conductSettings = []string{fairPlaySetting, hitPlayersSetting, moveTicksSetting, hitTicksSetting, mineTicksSetting}

// Conduct is what a world's settings say about how players act.
type Conduct struct {
	// FairPlay makes the engine keep each player to the pace below, and lets nothing reach or move through a solid block.
	// Without it the pace is only advice for clients.
	FairPlay bool
	// HitPlayers lets one player hit another.
	HitPlayers bool
	// The ticks that it takes to move as far as the player's speed, to hit, and to mine a block.
	MoveTicks, HitTicks, MineTicks int64
}

// Conduct returns how the world lets players act.
func (w WorldState) Conduct() Conduct { return w.config.conduct }

func (c *config) readConduct() Conduct {
	usable := func(name string) Value {
		value := c.settings.Field(name)
		if !c.revision.hasConduct() || CheckSetting(name, value) != nil {
			return defaultSettings.Field(name)
		}
		return value
	}
	return Conduct{
		// Fair play is for whoever starts a world to choose, so a pack's setting of that name is always its own.
		FairPlay:   usable(fairPlaySetting) == Bool(true) && c.rules.settings.Field(fairPlaySetting) == nil,
		HitPlayers: usable(hitPlayersSetting) == Bool(true),
		MoveTicks:  int64(usable(moveTicksSetting).(Number)),
		HitTicks:   int64(usable(hitTicksSetting).(Number)),
		MineTicks:  int64(usable(mineTicksSetting).(Number)),
	}
}

// Reaches reports whether a position is within an entity's reach and, under fair play, not behind a solid block.
func (w WorldState) Reaches(e Entity, at Position) bool {
	return w.config.contains(at) && e.Reaches(at) && w.inSight(&e, at.Cell())
}

// checkReach rejects a position on the map that an entity does not reach.
func (w *WorldState) checkReach(e *Entity, at Position) error {
	err := e.reaches(at)
	if err != nil || !w.config.conduct.FairPlay {
		return err
	}
	wall, hidden := w.wallBetween(e.at.Cell(), at.Cell())
	if hidden {
		return reject(OutOfReach, "%v is behind the %s at %v", at, w.blocks.at(wall), wall)
	}
	return nil
}

// inSight reports whether no wall keeps an entity from a cell. Without fair play none does.
func (w *WorldState) inSight(e *Entity, cell Cell) bool {
	if !w.config.conduct.FairPlay {
		return true
	}
	_, hidden := w.wallBetween(e.at.Cell(), cell)
	return !hidden
}

// wallBetween returns the first solid block on the line between the middles of two cells, which is the same both ways.
func (w *WorldState) wallBetween(from, to Cell) (Cell, bool) {
	middle := func(c Cell) Position { return Position{float64(c.X) + 0.5, float64(c.Y) + 0.5} }
	w.work += int64(math.Abs(float64(from.X-to.X)) + math.Abs(float64(from.Y-to.Y)))
	wall, blocked := w.firstInTheWay(middle(from), middle(to))
	return wall, blocked && wall != to
}

// returnFairly keeps a player who comes back to a filled cell from getting anywhere by it. They may step
// aside, at the price of a step. If that would take them farther, they start from their respawn position.
func (w *WorldState) returnFairly(player *Entity, left Position) (err error) {
	switch from, to := left.Cell(), player.at.Cell(); {
	case from == to:
	case from.touches(to):
		player.exert(moving, w.tick, float64(w.config.conduct.MoveTicks))
	default:
		player.at, err = w.landing(player.profile.respawn)
	}
	return err
}
