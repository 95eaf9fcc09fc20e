package fuzz

import (
	"slices"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/packs/packtest"
	"github.com/sandboxctl/sandboxctl/internal/ui/screen"
)

const (
	maxHeard     = 8       // outputs and events that a game remembers
	maxGrowth    = 8 << 20 // bytes that a game may add to its world, since many states are kept
	lookInterval = 128     // ticks of a long wait between two drawings of the screens
)

// A game is one line of play from some position.
type game struct {
	*fuzzer
	at    *position
	theme *theme
	test  *lesson // that the game replays, if it does

	moved   []step          // what the last move that changed anything did
	results []engine.Result // kept for its memory
	heard   []engine.Value  // the latest outputs and packs' events, in which requests may find their IDs
	offers  []offer         // of the screens as they were last drawn
}

// An offer is a control on a player's screen.
type offer struct {
	player string
	screen.Control
}

func (f *fuzzer) newGame(from *position, theme *theme) *game {
	return &game{fuzzer: f, at: from, theme: theme}
}

// request starts the fields of a request.
func request(kind string) engine.Table { return engine.Table{}.With("type", engine.String(kind)) }

func requestBy(actor, kind string) engine.Table {
	return request(kind).With("actor", engine.String(actor))
}

// send plays a request once, and reports whether it was taken.
func (g *game) send(fields engine.Table) bool { return g.repeat(fields, 1) }

func (g *game) repeat(fields engine.Table, times int) bool {
	s, wellFormed := newStep(g.rules, fields, times)
	return wellFormed && g.play(s)
}

// play sends a step until it has been repeated enough, or is not taken. It reports whether it ever was.
func (g *game) play(s step) (taken bool) {
	kind := s.request.Type()
	for round := range s.repeat {
		if g.limits[kind] >= maxLimits || (g.test == nil && g.isDone()) {
			break
		}
		// Half of a search is waiting, where invariants would cost several times what the ticks do.
		inWait := kind == "tick" && round > 0 && round < s.repeat-1 && g.test == nil
		o := g.at.send(s, g.results, inWait && g.chance(90))
		g.results = o.results
		g.count(s)
		o.taken = o.taken && o.next.world.Bytes() <= g.root.world.Bytes()+maxGrowth
		if o.taken {
			g.at = o.next
			g.hear(o.results)
		}
		discovered := g.keepDiscoveries(s)
		g.noteFaults(o.faults, o.next, false)
		if hasLimit(o.faults) {
			g.limits[kind]++
		}
		if !o.taken {
			break
		}
		taken = true
		if discovered || round%lookInterval == lookInterval-1 {
			g.look()
		} else if o.opened {
			g.glance()
		}
	}
	return taken
}

func (g *game) count(s step) {
	if g.test != nil {
		return
	}
	g.sent++
	if _, isTick := s.request.(engine.Tick); isTick {
		g.ticks++
	}
	if g.Sent != nil {
		g.Sent(s.fields)
	}
}

func (g *game) keepDiscoveries(s step) bool {
	spots := g.Coverage.Discovered()
	g.corpus.add(g.at, s, spots, g.themes)
	return len(spots) > 0
}

func (g *game) hear(results []engine.Result) {
	for i := range results {
		if results[i].Output != nil {
			g.heard = append(g.heard, results[i].Output)
		}
		for j := range results[i].Events {
			if event := &results[i].Events[j]; event.Data.Size() > 0 {
				g.heard = append(g.heard, event.Data)
			}
		}
	}
	g.heard = slices.Delete(g.heard, 0, max(len(g.heard)-maxHeard, 0))
}

// screensKind stands for the drawing of screens among the types of request that have met limits.
const screensKind = ""

// glance is look, unless glances have had their share: a drawing takes as long as dozens of requests.
func (g *game) glance() {
	const requestsEach = 150
	if g.glances*requestsEach < g.sent+50*requestsEach {
		g.glances++
		g.look()
	}
}

// look draws the players' screens.
func (g *game) look() {
	if g.at.parent == nil || g.limits[screensKind] >= maxLimits {
		return
	}
	g.offers = g.offers[:0]
	faults := g.at.screens.Draw(g.at.world, func(player string, control screen.Control) {
		g.offers = append(g.offers, offer{player, control})
	})
	g.keepDiscoveries(g.at.step)
	g.noteFaults(faults, g.at, true)
	if hasLimit(faults) {
		g.limits[screensKind]++
	}
}

// follow starts a game near what made a lead: it varies the step, or changes what came before it.
func (g *game) follow(l *lead) {
	switch roll := g.IntN(100); {
	case g.at.parent == nil:
	case roll < 30:
		g.vary(l.step)
	case roll < 45:
		g.at = g.at.parent
		g.vary(l.step)
	case roll < 70:
		g.interrupt(l)
	case roll < 82:
		g.transplant(l)
	}
}

// transplant plays a lead's last steps from another's position, which may be at night, or hold another pack's things.
func (g *game) transplant(l *lead) {
	g.at = pick(g.dice, g.corpus.leads).at
	for _, s := range l.at.lastSteps(3 + g.IntN(12)) {
		if s.repeat > g.longestWait() {
			return
		}
		if join, isJoin := s.request.(engine.Join); isJoin {
			g.rejoin(join.Actor, func(engine.Table) engine.Table { return s.fields })
		} else {
			g.play(s)
		}
	}
}

func (g *game) vary(s step) {
	for range 1 + g.IntN(12) {
		g.repeat(g.mutated(s.fields), 1)
	}
}

// interrupt goes back a few steps, lets something else happen, and plays those steps again.
func (g *game) interrupt(l *lead) {
	var again []step
	if !isSameRequest(l.step, l.at.step) {
		again = append(again, l.step)
	}
	for back := 1 + g.IntN(6); back > 0 && g.at.parent != nil; back-- {
		again = append(again, g.at.step)
		g.at = g.at.parent
	}
	for range 1 + g.IntN(2) {
		if g.chance(50) {
			g.mishap()
		} else {
			g.move()
		}
	}
	for _, s := range slices.Backward(again) {
		switch {
		case s.repeat > g.longestWait():
			return
		case g.chance(15):
			g.repeat(g.mutated(s.fields), s.repeat)
		default:
			g.play(s)
		}
	}
}

// noteFaults takes those that the last step of a position led to, or that its screens have.
func (g *game) noteFaults(faults []*packtest.Fault, at *position, onScreens bool) {
	for _, fault := range faults {
		switch {
		case g.test != nil && g.test.fails(fault):
			g.noteFind(fault, at, onScreens, g.test.File)
		case g.test != nil && g.test.OK && !onScreens:
			g.expected[fault.Key()] = true
		default:
			g.noteFind(fault, at, onScreens, "")
		}
	}
}
