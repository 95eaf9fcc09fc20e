package view

import (
	"hash/maphash"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/hosting/history"
	"github.com/sandboxctl/sandboxctl/internal/hosting/host"
	"github.com/sandboxctl/sandboxctl/internal/hosting/memory"
)

// guardTicks is how long a stream goes by the guards' last verdicts on chests, while nothing changes that guards
// commonly read. It is for a guard that goes by the time, or by where others stand.
const guardTicks = 20

// A fingerprint stands for the last text of some kind.
type fingerprint uint64

var fingerprintSeed = maphash.MakeSeed()

// renew takes the next text, and reports whether it differs.
func (f *fingerprint) renew(text []byte) bool {
	last := *f
	*f = fingerprint(maphash.Bytes(fingerprintSeed, text))
	return *f != last
}

// appendOwn appends the part of an update that is about the caller's player. It returns the time that packs' scripts took.
func (l *Listener) appendOwn(b []byte, state history.State, d *digest) (_ []byte, scripted time.Duration, err error) {
	defer memory.Catch(&err)
	w := state.World
	_, changed := slices.BinarySearchFunc(d.Entities, l.Caller.Player, func(e host.EntityChange, id string) int { return strings.Compare(e.ID, id) })
	changed = changed || d.Stale
	scriptsDue := changed || d.Data
	guardsDue := l.isGuarded(w) && (scriptsDue || len(d.Blocks) > 0 || w.Ticks() >= l.askedAt+guardTicks)
	wallsMoved := len(d.Blocks) > 0 && w.Conduct().FairPlay
	if !scriptsDue && !guardsDue && !d.Chests && !wallsMoved {
		return b, 0, nil
	}
	player, in := w.Player(l.Caller.Player)
	if changed && in {
		b = engine.AppendJSON(append(b, `,"you":`...), l.Caller.Reader().Entity(player.Entity))
	} else if changed {
		b = append(b, `,"you":null`...)
	}
	if in && (changed || guardsDue || d.Chests || wallsMoved) {
		var chests []byte
		chests, scripted = l.chestsInReach(w, player, guardsDue)
		if chests != nil && (l.chests.renew(chests) || changed) {
			b = append(append(b, `,"chests":`...), chests...)
		}
	}
	if scriptsDue || d.Chests {
		started := time.Now()
		b = l.appendView(b, state)
		scripted += time.Since(started)
	}
	return b, scripted, nil
}

func (l *Listener) isGuarded(w engine.WorldState) bool {
	return !l.Caller.Operator && w.Rules().HasGuards(engine.GuardOpen)
}

// chestsInReach lists them as the player may see them. Unless the guards are due, it asks them only if one
// of those chests has changed, and otherwise returns nil. So no change is ever sent on an old verdict.
func (l *Listener) chestsInReach(w engine.WorldState, player engine.Player, guardsDue bool) (list []byte, guardTime time.Duration) {
	list = listInReach(w, player, l.Caller.Reader().Chest)
	if !l.isGuarded(w) {
		return list, 0
	}
	if !l.contents.renew(list) && !guardsDue {
		return nil, 0
	}
	l.askedAt = w.Ticks()
	started := time.Now()
	list = listInReach(w, player, l.Caller.Sight(w).Chest)
	return list, time.Since(started)
}

func listInReach(w engine.WorldState, player engine.Player, describe func(engine.PlacedChest) engine.Table) []byte {
	b := []byte{'['}
	at := player.Position().Cell()
	side := int(math.Ceil(min(player.Stats().Reach, engine.MaxMapSide))) + 1
	for chest := range w.ChestsIn(engine.Area{X: at.X - side, Y: at.Y - side, Width: 2*side + 1, Height: 2*side + 1}) {
		if w.Reaches(player.Entity, chest.Cell.Position()) {
			b = append(engine.AppendJSON(b, describe(chest)), ',')
		}
	}
	return closeList(b, ']')
}

// viewOf takes a lack of memory as one more way for a view to fail.
func viewOf(w engine.WorldState, player string) (_ engine.Table, err error) {
	defer memory.Catch(&err)
	return w.View(player)
}

func (l *Listener) appendView(b []byte, state history.State) []byte {
	views, err := viewOf(state.World, l.Caller.Player)
	if err != nil && l.Failed != nil {
		l.Failed(state, err)
	}
	if err != nil || views.Size() == 0 {
		return b
	}
	text := engine.AppendJSON(nil, views)
	if !l.view.renew(text) {
		return b
	}
	return append(append(b, `,"view":`...), text...)
}
