package fuzz

import (
	"math/bits"

	"github.com/sandboxctl/sandboxctl/scripting"
)

// A lead is a position that is worth playing on from.
type lead struct {
	at    *position
	step  step // that reached the spots: the last of the position, or one that it rejected
	spots []scripting.Spot
	theme *theme
	games int // that have started from it
}

// promise is high near code that has not run, in a function that seldom does, for a short and little used lead.
func (l *lead) promise() int {
	best := 40
	for _, spot := range l.spots {
		if unreached := spot.Unreached(); unreached > 0 {
			best = max(best, (200+10*min(unreached, 30))*4/(3+bits.Len(uint(spot.Runs()))))
		}
	}
	return 1000 * best / ((4 + l.games) * (20 + l.at.depth))
}

type corpus struct {
	leads    []*lead
	ofTarget []*lead // those among them that are about the packs under test
}

func (c *corpus) keep(l *lead) {
	c.leads = append(c.leads, l)
	if l.theme.isTarget {
		c.ofTarget = append(c.ofTarget, l)
	}
}

// maxLeadSpots bounds the work of weighing a lead.
const maxLeadSpots = 8

// add keeps a position for each pack in which its step reached new spots.
func (c *corpus) add(at *position, s step, spots []scripting.Spot, themes *themes) {
	first := len(c.leads)
	for _, spot := range spots {
		theme := themes.ofFile(spot.File())
		i := first
		for i < len(c.leads) && c.leads[i].theme != theme {
			i++
		}
		if i == len(c.leads) {
			c.keep(&lead{at: at, step: s, theme: theme})
		}
		l := c.leads[i]
		l.spots = append(l.spots[max(len(l.spots)-maxLeadSpots+1, 0):], spot)
	}
}

// choose returns the most promising of a few leads, or nil if there are none.
func (c *corpus) choose(d dice) *lead {
	leads := c.ofTarget
	if d.chance(15) {
		leads = c.leads
	}
	best := pick(d, leads)
	if best == nil {
		return nil
	}
	for range 4 {
		if other := pick(d, leads); other.promise() > best.promise() {
			best = other
		}
	}
	best.games++
	return best
}
