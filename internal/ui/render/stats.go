package render

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sandboxctl/sandboxctl/engine"
)

// DefaultRadius is how far from a player statistics count mobs, unless told otherwise.
const DefaultRadius = 10

const lineWidth = 100

// Statistics returns each player's items and the mobs within radius, then the materials and craftables.
func (s Style) Statistics(stats engine.Statistics, radius float64) string {
	var b strings.Builder
	if len(stats.Players) == 0 {
		b.WriteString("No player has joined this world.\n\n")
	}
	for _, id := range slices.Sorted(maps.Keys(stats.Players)) {
		player := stats.Players[id]
		b.WriteString(s.Bold(id))
		if player.Name != id {
			b.WriteString(s.Plain(" (" + player.Name + ")"))
		}
		if !player.Online {
			b.WriteString(s.Dim(" (has left)"))
		}
		b.WriteString("\n")
		for _, item := range slices.Sorted(maps.Keys(player.Items)) {
			fmt.Fprintf(&b, "%7s  %s\n", Number(player.Items[item]), s.Plain(item))
		}
		if len(player.Items) == 0 {
			b.WriteString("  holds nothing\n")
		}
		if player.Online {
			var mobs []string
			for _, mob := range slices.Sorted(maps.Keys(player.MobsNearby)) {
				mobs = append(mobs, Number(player.MobsNearby[mob])+" "+mob)
			}
			s.writeList(&b, fmt.Sprintf("  mobs within %v:", radius), mobs)
		}
		b.WriteString("\n")
	}
	s.writeList(&b, "Materials:", stats.Materials)
	s.writeList(&b, "Craftables:", stats.Craftables)
	return b.String()
}

// writeList wraps a list with commas under its heading.
func (s Style) writeList(b *strings.Builder, heading string, items []string) {
	if len(items) == 0 {
		items = []string{"none"}
	}
	b.WriteString(s.Dim(heading))
	column := len(heading)
	for i, item := range items {
		item = s.Plain(item)
		if i < len(items)-1 {
			item += ","
		}
		column += 1 + len(item)
		if column > lineWidth && i > 0 {
			b.WriteString("\n ")
			column = 2 + len(item)
		}
		b.WriteString(" " + item)
	}
	b.WriteString("\n")
}
