package render

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/rivo/uniseg"

	"github.com/sandboxctl/sandboxctl/internal/stats"
)

// Statistics returns a report in lines of at most width columns. If the query selects items, it ranks their holders.
// Otherwise it has the table of holdings, and then each holder's items and the rules' materials and craftables.
func (s Style) Statistics(r *stats.Report, query stats.Query, width int) string {
	p := &page{Style: s, width: width}
	if query.Items != nil {
		p.ranking(r)
	} else {
		p.holdings(r, query.Player == "")
		p.players(r, query.Radius)
		p.places(r)
		p.metrics(r)
		p.list("Materials:", r.Materials)
		p.list("Craftables:", r.Craftables)
	}
	if r.Flows != nil {
		p.WriteString("\n" + s.Flows(r.Flows))
	}
	return p.String()
}

// Sample returns a report's totals and metrics.
func (s Style) Sample(r *stats.Report, width int) string {
	p := &page{Style: s, width: width}
	p.list(fmt.Sprintf("tick %d:", r.Tick), append(counted(r.Totals), measured(r.Metrics)...))
	return p.String()
}

// Flows returns a table of where items came from and went.
func (s Style) Flows(flows []stats.FlowRow) string {
	if len(flows) == 0 {
		return "No item was made or destroyed.\n"
	}
	rows := [][]string{{"item", "cause", "pack", "made", "destroyed", "net"}}
	for _, f := range flows {
		rows = append(rows, []string{f.Item, f.Cause, cmp.Or(f.Pack, "-"), amount(f.Made), amount(f.Destroyed), signed(f.Made - f.Destroyed)})
	}
	p := &page{Style: s}
	p.table(rows, 3)
	return p.String()
}

// A page is text in the making.
type page struct {
	strings.Builder
	Style
	width int
}

func (p *page) ranking(r *stats.Report) {
	holdings := r.Holdings()
	slices.SortStableFunc(holdings, func(a, b stats.Holding) int {
		return cmp.Or(strings.Compare(a.Item, b.Item), cmp.Compare(b.Count, a.Count))
	})
	if len(holdings) == 0 {
		p.WriteString("Nobody holds any.\n")
	}
	for i, h := range holdings {
		if i == 0 || holdings[i-1].Item != h.Item {
			fmt.Fprintf(p, "%s: %s in all\n", p.Bold(h.Item), Number(r.Totals[h.Item]))
		}
		place := h.Place()
		if chest, placed := r.Chests[h.ID]; placed {
			place += fmt.Sprintf(" at [%d, %d]", chest.At[0], chest.At[1])
		}
		fmt.Fprintf(p, "%9s  %3.0f%%  %s\n", Number(h.Count), 100*float64(h.Count)/float64(r.Totals[h.Item]), p.Plain(place))
	}
}

func (p *page) players(r *stats.Report, radius float64) {
	if len(r.Players) == 0 {
		p.WriteString("No player has joined this world.\n\n")
	}
	for _, id := range slices.Sorted(maps.Keys(r.Players)) {
		player := r.Players[id]
		p.WriteString(p.Bold(id))
		if player.Name != id {
			p.WriteString(p.Plain(" (" + player.Name + ")"))
		}
		if !player.Online {
			p.WriteString(p.Dim(" (has left)"))
		}
		p.WriteString("\n")
		for _, item := range slices.Sorted(maps.Keys(player.Items)) {
			fmt.Fprintf(p, "%7s  %s\n", Number(player.Items[item]), p.Plain(item))
		}
		if len(player.Items) == 0 {
			p.WriteString("  holds nothing\n")
		}
		if len(player.Metrics) > 0 {
			p.list("  metrics:", measured(player.Metrics))
		}
		if player.Online {
			p.list(fmt.Sprintf("  mobs within %v:", radius), counted(player.MobsNearby))
		}
		p.WriteString("\n")
	}
}

func (p *page) places(r *stats.Report) {
	start := p.Len()
	for _, id := range slices.Sorted(maps.Keys(r.Chests)) {
		if chest := r.Chests[id]; len(chest.Items) > 0 {
			p.list(fmt.Sprintf("Chest %s at [%d, %d]:", id, chest.At[0], chest.At[1]), counted(chest.Items))
		}
	}
	if len(r.Ground) > 0 {
		p.list("On the ground:", counted(r.Ground))
	}
	if p.Len() > start {
		p.WriteString("\n")
	}
}

func (p *page) metrics(r *stats.Report) {
	if len(r.Metrics) > 0 {
		p.list("Metrics:", measured(r.Metrics))
	}
}

func counted(counts map[string]int) (entries []string) {
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		entries = append(entries, Number(counts[name])+" "+name)
	}
	return entries
}

func measured(metrics map[string]float64) (entries []string) {
	for _, name := range slices.Sorted(maps.Keys(metrics)) {
		entries = append(entries, name+" = "+humanize.Commaf(metrics[name]))
	}
	return entries
}

// list wraps entries with commas under their heading.
func (p *page) list(heading string, entries []string) {
	if len(entries) == 0 {
		entries = []string{"none"}
	}
	p.WriteString(p.Dim(heading))
	column := uniseg.StringWidth(p.Plain(heading))
	for i, entry := range entries {
		entry = p.Plain(entry)
		if i < len(entries)-1 {
			entry += ","
		}
		columns := uniseg.StringWidth(entry)
		column += 1 + columns
		if column > p.width && i > 0 {
			p.WriteString("\n ")
			column = 2 + columns
		}
		p.WriteString(" " + entry)
	}
	p.WriteString("\n")
}
