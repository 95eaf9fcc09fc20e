package render

import (
	"fmt"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/sandboxctl/sandboxctl/scripting"
)

// Profile returns a table of what each hook has spent.
func (s Style) Profile(usages []scripting.Usage) string {
	if len(usages) == 0 {
		return "no script ran\n"
	}
	const textColumns = 2 // the rest are numbers, which line up on the right
	rows := [][]string{{"pack", "hook", "calls", "steps", "memory (bytes)", "largest call (steps)"}}
	for _, u := range usages {
		rows = append(rows, []string{s.Plain(u.Pack), s.Plain(u.Hook), Number(u.Calls), Number(u.Steps), Number(u.Memory), Number(u.MaxSteps)})
	}
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], uniseg.StringWidth(cell))
		}
	}
	var b strings.Builder
	for _, row := range rows {
		for i, cell := range row {
			gap := strings.Repeat(" ", widths[i]-uniseg.StringWidth(cell))
			if i < textColumns {
				row[i] = cell + gap
			} else {
				row[i] = gap + cell
			}
		}
		fmt.Fprintln(&b, strings.Join(row, "  "))
	}
	return b.String()
}
