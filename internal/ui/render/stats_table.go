package render

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/sandboxctl/sandboxctl/internal/stats"
)

const (
	columnGap    = 2
	maxCellWidth = 24
)

// A holder is one line of the table of holdings.
type holder struct {
	name   string
	counts map[string]int
}

// holdings writes the table of holders against items. If the items do not fit side by side, the holders go there.
// If those do not fit either, the rarest items share a column.
func (p *page) holdings(r *stats.Report, withTotals bool) {
	holders := holdersOf(r)
	totals := r.Totals
	if !withTotals && len(holders) > 0 {
		totals = holders[0].counts
	}
	if len(totals) == 0 {
		return
	}
	if withTotals {
		holders = append(holders, holder{"total", totals})
	}
	items := slices.SortedFunc(maps.Keys(totals), func(a, b string) int { return cmp.Or(cmp.Compare(totals[b], totals[a]), strings.Compare(a, b)) })
	rows := holdingRows(holders, items, len(items))
	if !p.fits(rows) {
		rows = transposed(rows)
	}
	for shown := min(len(items)-1, p.width/(1+columnGap)); shown >= 0 && !p.fits(rows); shown-- {
		rows = holdingRows(holders, items, shown)
	}
	p.table(rows, 1)
	p.WriteString("\n")
}

func holdersOf(r *stats.Report) (holders []holder) {
	for _, id := range slices.Sorted(maps.Keys(r.Players)) {
		holders = append(holders, holder{id, r.Players[id].Items})
	}
	inChests := map[string]int{}
	for _, chest := range r.Chests {
		for item, count := range chest.Items {
			inChests[item] += count
		}
	}
	if len(inChests) > 0 {
		holders = append(holders, holder{"(chests)", inChests})
	}
	if len(r.Ground) > 0 {
		holders = append(holders, holder{"(ground)", r.Ground})
	}
	return holders
}

// holdingRows gives the first so many items a column each.
func holdingRows(holders []holder, items []string, shown int) [][]string {
	header := append([]string{""}, items[:shown]...)
	if shown < len(items) {
		header = append(header, Number(len(items)-shown)+" more")
	}
	rows := [][]string{append(header, "total")}
	for _, h := range holders {
		total := 0
		for _, count := range h.counts {
			total += count
		}
		row := []string{h.name}
		rest := total
		for _, item := range items[:shown] {
			row = append(row, amount(h.counts[item]))
			rest -= h.counts[item]
		}
		if shown < len(items) {
			row = append(row, amount(rest))
		}
		rows = append(rows, append(row, amount(total)))
	}
	return rows
}

func transposed(rows [][]string) [][]string {
	columns := make([][]string, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			columns[i] = append(columns[i], cell)
		}
	}
	return columns
}

func amount(n int) string {
	if n == 0 {
		return "-"
	}
	return Number(n)
}

func signed(n int) string {
	switch {
	case n < 0:
		return "-" + Number(-n)
	case n > 0:
		return "+" + Number(n)
	}
	return "0"
}

// cell returns text as a table shows it, and its width in a terminal.
func (p *page) cell(text string) (string, int) {
	text = p.Plain(text)
	if width := uniseg.StringWidth(text); width <= maxCellWidth {
		return text, width
	}
	width, end := 0, 0
	for letters := uniseg.NewGraphemes(text); letters.Next() && width+letters.Width() < maxCellWidth; {
		width += letters.Width()
		_, end = letters.Positions()
	}
	return text[:end] + "…", width + 1
}

func (p *page) columnWidths(rows [][]string) []int {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i := range row {
			_, width := p.cell(row[i])
			widths[i] = max(widths[i], width)
		}
	}
	return widths
}

func (p *page) fits(rows [][]string) bool {
	total := -columnGap
	for _, width := range p.columnWidths(rows) {
		total += columnGap + width
	}
	return total <= p.width
}

// table lines rows up under the first. So many columns hold words, and the others numbers.
func (p *page) table(rows [][]string, wordy int) {
	widths := p.columnWidths(rows)
	for y, row := range rows {
		cells := make([]string, len(row))
		for x := range row {
			text, width := p.cell(row[x])
			padding := strings.Repeat(" ", widths[x]-width)
			cells[x] = padding + text
			if x < wordy {
				cells[x] = text + padding
			}
		}
		line := strings.Join(cells, strings.Repeat(" ", columnGap))
		if y == 0 {
			line = p.Bold(line)
		}
		p.WriteString(line + "\n")
	}
}
