package engine

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/sandboxctl/sandboxctl/internal/text/suggest"
)

// A gauge holds its value as of the tick since, and is worked out when it is read, so that regenerating
// costs a tick nothing. One that the rules lack has no rate, and so stands still.
type gauge struct {
	id       string
	value    int
	carry    int64 // as Entity.carry
	withheld int64 // as extras.withheld
	since    int64

	max  int
	rate int64 // in millionths a tick
}

func (g gauge) changing() bool {
	return (g.rate > 0 && (g.value < g.max || g.carry < 0)) || (g.rate < 0 && (g.value > 0 || g.carry > 0))
}

func (g gauge) at(now int64) gauge {
	if g.changing() {
		enough := (int64(g.max)+2)*million/max(g.rate, -g.rate) + 1 // ticks to reach either end
		g = g.plus(min(now-g.since, enough) * g.rate)
	}
	g.since = now
	return g
}

// plus adds millionths, and drops a carry that has nothing left to do.
func (g gauge) plus(millionths int64) gauge {
	total := g.carry + millionths
	g.value = int(min(max(int64(g.value)+total/million, 0), int64(g.max)))
	g.carry = total % million
	if (g.value == g.max && g.carry > 0) || (g.value == 0 && g.carry < 0) {
		g.carry = 0
	}
	return g
}

func (g gauge) under(most int, regeneration float64) gauge {
	g.max, g.rate = most, millionths(regeneration)
	return g.plus(0)
}

func millionths(n float64) int64 { return int64(math.Round(n * million)) }

func (e *Entity) findGauge(id string) (index int, found bool) {
	return slices.BinarySearchFunc(e.extras.get().gauges, id, func(g gauge, id string) int { return strings.Compare(g.id, id) })
}

// editGauges gives the entity gauges of its own, to write.
func (e *Entity) editGauges() []gauge {
	x := e.editExtras()
	x.gauges = slices.Clone(x.gauges)
	return x.gauges
}

func (e *Entity) gaugesChanging() bool {
	return e.extras != nil && slices.ContainsFunc(e.extras.gauges, func(g gauge) bool { return g.at(e.now).changing() })
}

// knowsGauge reports whether the rules define one of the entity's gauges.
func (e *Entity) knowsGauge(id string) bool {
	_, known := e.extras.get().statTable.get().gauges[id]
	return known
}

// Gauge returns the value of one of a player's gauges, and whether they have it.
func (e Entity) Gauge(id string) (int, bool) {
	i, found := e.findGauge(id)
	if !found || !e.knowsGauge(id) {
		return 0, false
	}
	return e.extras.gauges[i].at(e.now).value, true
}

// Adjust adds to a player's gauge, within 0 and its max, and returns the new value. A fraction is kept
// until it adds up to a whole, as regeneration is. It reaches players who have left.
func (tx *Tx) Adjust(playerID, gaugeID string, amount float64) (value int, err error) {
	err = tx.changeGauge(playerID, gaugeID, amount, func(g gauge, amount int64) gauge {
		g = g.plus(amount)
		value = g.value
		return g
	})
	return value, err
}

// Spend takes an amount from a player's gauge if all of it is there, and reports whether it was.
func (tx *Tx) Spend(playerID, gaugeID string, amount float64) (spent bool, err error) {
	if amount < 0 {
		return false, reject(BadRequest, "the amount is %s; it must not be negative", numberText(amount))
	}
	err = tx.changeGauge(playerID, gaugeID, amount, func(g gauge, amount int64) gauge {
		spent = amount <= int64(g.value)*million
		if spent {
			return g.plus(-amount)
		}
		return g
	})
	return spent, err
}

func (tx *Tx) changeGauge(playerID, gaugeID string, amount float64, change func(gauge, int64) gauge) error {
	if math.IsNaN(amount) {
		return reject(BadRequest, "the amount is not a number")
	}
	player, err := tx.world.anyPlayer(playerID, "have gauges")
	if err != nil {
		return err
	}
	if !player.knowsGauge(gaugeID) {
		known := slices.Sorted(maps.Keys(tx.world.config.rules.stats.gauges))
		return reject(BadRequest, "unknown gauge %q%s", gaugeID, suggest.Choices(gaugeID, known))
	}
	i, _ := player.findGauge(gaugeID)
	gauges := player.editGauges()
	tx.budget.Steps -= int64(len(gauges))
	gauges[i] = change(gauges[i].at(player.now), millionths(min(max(amount, -2*MaxStat), 2*MaxStat)))
	tx.keep(player)
	return nil
}
