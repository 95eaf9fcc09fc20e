package engine

import (
	"cmp"
	"maps"
	"slices"
)

// Statistics are where every item of a world is, what its players face, and what its rules let them make.
// Counts are by item ID, and take in what carried chests hold, at any depth. Blocks of the map are not items.
type Statistics struct {
	Players    map[string]PlayerStatistics `json:"players"`    // by ID, those who have left included
	Materials  []string                    `json:"materials"`  // IDs of the inputs of any recipe, in order
	Craftables []string                    `json:"craftables"` // IDs of the outputs

	Chests map[string]ChestStatistics `json:"chests"` // the placed ones, by ID
	Ground map[string]int             `json:"ground"`
	Totals map[string]int             `json:"totals"` // of the players, the chests and the ground

	Metrics      map[string]float64 `json:"metrics"`                 // by "pack:name"; see [PackDef]
	MetricErrors map[string]string  `json:"metric_errors,omitempty"` // why a metric is missing
}

// ChestStatistics are one placed chest's part of [Statistics].
type ChestStatistics struct {
	Item  string         `json:"item"`
	At    [2]int         `json:"at"`
	Items map[string]int `json:"items"`
}

// PlayerStatistics are one player's part of [Statistics].
type PlayerStatistics struct {
	Name       string         `json:"name"`
	Online     bool           `json:"online"`
	Items      map[string]int `json:"items"`       // see [Player.ItemCounts]
	MobsNearby map[string]int `json:"mobs_nearby"` // by template ID; none for a player who has left

	Metrics map[string]float64 `json:"metrics"` // by "pack:name"
}

// Statistics counts every item once, and the mobs within radius of each player. It runs the packs' metrics.
func (w WorldState) Statistics(radius float64) Statistics {
	s := Statistics{
		Players:    make(map[string]PlayerStatistics, w.present.Len()+w.absent.Len()),
		Materials:  itemIDs(w.Rules().Materials()),
		Craftables: itemIDs(w.Rules().Craftables()),

		Chests:       make(map[string]ChestStatistics, w.chests.Len()),
		Ground:       map[string]int{},
		Metrics:      map[string]float64{},
		MetricErrors: map[string]string{},
	}
	// Going across the map, each search for mobs finds in the processor's cache what the last one read.
	players := make([]*Entity, 0, w.present.Len())
	for _, a := range w.present.All() {
		stored, _ := w.entities.byArrival.Get(a) // time changes nothing that is counted
		players = append(players, stored)
	}
	slices.SortFunc(players, func(a, b *Entity) int { return cmp.Compare(a.entry.cell, b.entry.cell) })
	for _, p := range players {
		s.Players[p.ID()] = PlayerStatistics{p.Name(), true, Player{*p}.ItemCounts(), w.MobsNear(p.at, radius), map[string]float64{}}
	}
	for _, p := range w.AbsentPlayers() {
		s.Players[p.ID()] = PlayerStatistics{p.Name(), false, p.ItemCounts(), map[string]int{}, map[string]float64{}}
	}
	for _, pile := range w.ground.All() {
		pile.countInto(s.Ground)
	}
	s.Totals = maps.Clone(s.Ground)
	for _, chest := range w.chests.All() {
		items := map[string]int{}
		chest.Contents.countInto(items)
		chest.Contents.countInto(s.Totals)
		s.Chests[chest.ID] = ChestStatistics{chest.Item.ID(), [2]int{chest.Cell.X, chest.Cell.Y}, items}
	}
	for _, player := range s.Players {
		for item, count := range player.Items {
			s.Totals[item] += count
		}
	}
	w.addMetrics(&s)
	return s
}

func (c Chest) countInto(counts map[string]int) {
	for _, stack := range c.slots {
		stack.visit(func(stack ItemStack) { counts[stack.item.ID()] += stack.count })
	}
}

// MobsNear counts the mobs within radius of a position, by template ID.
func (w WorldState) MobsNear(at Position, radius float64) map[string]int {
	counts := map[string]int{}
	for e := range w.entities.near(at, radius, new(int64)) {
		if !e.isPlayer() {
			counts[e.Name()]++
		}
	}
	return counts
}

func itemIDs(items []Item) []string {
	ids := make([]string, len(items))
	for i, item := range items {
		ids[i] = item.ID()
	}
	return ids
}
