package engine

import "math"

// maxStepMoves is how many moves one step may take, so that a player walks at any speed down to its inverse.
const maxStepMoves = 100

// step goes to the next cell in as many moves as the player's speed makes of it. With strict_movement
// it goes as far as this tick allows. Any other distance is a plain move.
func (h *hands) step() (Value, error) {
	player := h.player()
	from, speed := player.at, player.stats.Speed
	to, onMap := h.at()
	isNext := onMap && to == to.Cell().Position() && from.Cell().touches(to.Cell())
	distance := from.Distance(to)
	if !isNext || within(distance, speed) || !within(distance, speed*maxStepMoves) {
		return h.run(h.action.plain)
	}
	_, err := h.tx.world.standable(to)
	if err != nil {
		return nil, err
	}
	moves := math.Ceil(distance/speed - 1e-12)
	kind := plainStep
	for done := 1.0; done <= moves; done++ {
		left := 1 - done/moves
		next := Position{to.X + float64((from.X-to.X)*left), to.Y + float64((from.Y-to.Y)*left)} // no fused multiply-add
		_, err = h.runAs(kind, Move{h.actor, next})
		if err != nil || h.tx.world.config.strictMovement || h.player().at != next || h.player().hp == 0 {
			return nil, err
		}
		kind = laterStep
	}
	return nil, nil
}
