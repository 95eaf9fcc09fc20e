package engine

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
		Players:    map[string]PlayerStatistics{},
		Materials:  itemIDs(w.Rules().Materials()),
		Craftables: itemIDs(w.Rules().Craftables()),
	}
	for _, p := range w.Players() {
		s.Players[p.ID()] = PlayerStatistics{p.Name(), true, p.ItemCounts(), w.MobsNear(p.at, radius)}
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
