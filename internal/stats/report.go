// Package stats answers who has each item, how that changed over time, and where items came from and went.
// The command line and the server both use it, so they give the same answers.
package stats

import (
	"fmt"
	"maps"
	"slices"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/text/suggest"
)

// DefaultRadius is how far from a player mobs are counted, unless a query says otherwise.
const DefaultRadius = 10

// A Report is the statistics of one state.
type Report struct {
	Tick int64  `json:"tick"`
	Seq  uint64 `json:"seq,omitzero"` // of a sample from a served world
	engine.Statistics
	Flows []FlowRow `json:"flows,omitzero"` // nil unless they were asked for
}

// A Query says what a report is to hold.
type Query struct {
	Radius float64
	Items  Selection
	Player string // if given, no other holder is listed; the totals are still the world's
}

// Report counts a state.
func (q Query) Report(world engine.WorldState) Report {
	r := Report{Tick: world.Ticks(), Statistics: world.Statistics(q.Radius)}
	if q.Player != "" {
		maps.DeleteFunc(r.Players, func(id string, _ engine.PlayerStatistics) bool { return id != q.Player })
		clear(r.Chests)
		clear(r.Ground)
	}
	if q.Items == nil {
		return r
	}
	for _, player := range r.Players {
		q.Items.filter(player.Items)
	}
	for id, chest := range r.Chests {
		q.Items.filter(chest.Items)
		if len(chest.Items) == 0 {
			delete(r.Chests, id)
		}
	}
	q.Items.filter(r.Ground)
	q.Items.filter(r.Totals)
	return r
}

// CheckPlayer suggests another ID, unless a player has joined the world under this one.
func CheckPlayer(world engine.WorldState, id string) error {
	ids := slices.AppendSeq(slices.Collect(world.PlayerIDs()), world.AbsentPlayerIDs())
	if slices.Contains(ids, id) {
		return nil
	}
	slices.Sort(ids)
	return fmt.Errorf("unknown player %.80q%s", id, suggest.Hint(id, slices.Values(ids)))
}

// A Selection is a set of item IDs. The nil Selection has every item.
type Selection map[string]bool

// Select returns the items that some IDs and tags stand for in any of some states. An item that a state holds
// counts even if its pack has gone. The selection also has each name as it was given, and comes even with an error.
func Select(names []string, worlds ...engine.WorldState) (selection Selection, unknown error) {
	if len(names) > 0 {
		selection = Selection{}
	}
	for _, name := range names {
		if err := selection.add(name, worlds); unknown == nil {
			unknown = err
		}
	}
	return selection, unknown
}

func (s Selection) add(name string, worlds []engine.WorldState) (unknown error) {
	s[name] = true
	found := false
	for _, world := range worlds {
		ids, err := world.Rules().Select(name)
		for _, id := range ids {
			s[id] = true
		}
		found = found || err == nil || world.Statistics(0).Totals[name] > 0
		unknown = err
	}
	if found {
		return nil
	}
	return unknown
}

// Has reports whether an item is selected.
func (s Selection) Has(item string) bool { return s == nil || s[item] }

func (s Selection) filter(counts map[string]int) {
	maps.DeleteFunc(counts, func(item string, _ int) bool { return !s.Has(item) })
}

// A Holding is how many of an item one holder has. The ground is one holder, with no ID.
type Holding struct {
	Holder engine.Holder
	ID     string
	Item   string
	Count  int
}

// Holdings lists those of the players, the chests and the ground, each in order of ID and then of item.
func (r *Report) Holdings() (list []Holding) {
	add := func(holder engine.Holder, id string, counts map[string]int) {
		for _, item := range slices.Sorted(maps.Keys(counts)) {
			list = append(list, Holding{holder, id, item, counts[item]})
		}
	}
	for _, id := range slices.Sorted(maps.Keys(r.Players)) {
		add(engine.HeldByPlayer, id, r.Players[id].Items)
	}
	for _, id := range slices.Sorted(maps.Keys(r.Chests)) {
		add(engine.HeldInChest, id, r.Chests[id].Items)
	}
	add(engine.HeldOnGround, "", r.Ground)
	return list
}
