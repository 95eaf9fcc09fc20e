package engine

import (
	"cmp"
	"slices"
)

// Statistics are what a world's players hold and face, and what its rules let them make.
type Statistics struct {
	Players    map[string]PlayerStatistics `json:"players"`    // by ID, those who have left included
	Materials  []string                    `json:"materials"`  // IDs of the inputs of any recipe, in order
	Craftables []string                    `json:"craftables"` // IDs of the outputs
}

// PlayerStatistics are one player's part of [Statistics].
type PlayerStatistics struct {
	Name       string         `json:"name"`
	Online     bool           `json:"online"`
	Items      map[string]int `json:"items"`       // see [Player.ItemCounts]
	MobsNearby map[string]int `json:"mobs_nearby"` // by template ID; none for a player who has left
}

// Statistics counts each player's items, and the mobs within radius of each.
func (w WorldState) Statistics(radius float64) Statistics {
	s := Statistics{
		Players:    make(map[string]PlayerStatistics, w.present.Len()+w.absent.Len()),
		Materials:  itemIDs(w.Rules().Materials()),
		Craftables: itemIDs(w.Rules().Craftables()),
	}
	// Going across the map, each search for mobs finds in the processor's cache what the last one read.
	players := make([]*Entity, 0, w.present.Len())
	for _, a := range w.present.All() {
		stored, _ := w.entities.byArrival.Get(a) // time changes nothing that is counted
		players = append(players, stored)
	}
	slices.SortFunc(players, func(a, b *Entity) int { return cmp.Compare(a.entry.cell, b.entry.cell) })
	for _, p := range players {
		s.Players[p.ID()] = PlayerStatistics{p.Name(), true, Player{*p}.ItemCounts(), w.MobsNear(p.at, radius)}
	}
	for _, p := range w.AbsentPlayers() {
		s.Players[p.ID()] = PlayerStatistics{p.Name(), false, p.ItemCounts(), map[string]int{}}
	}
	return s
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
