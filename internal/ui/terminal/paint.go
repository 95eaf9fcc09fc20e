package terminal

import (
	"cmp"
	"image"
	"slices"

	"github.com/gdamore/tcell/v2"
	"github.com/rivo/uniseg"

	"github.com/sandboxctl/sandboxctl/internal/ui/screen"
)

// paint draws the title, the game or its help, any line that is being typed, and the keys.
func (t *terminal) paint() {
	width, height := t.display.Size()
	body := t.body()
	if t.helping {
		body = t.helpPage()
	}
	rows := map[int][]screen.Cell{}
	for y, row := range body {
		rows[1+y] = row
	}
	rows[0] = drawLine(slices.Concat(screen.Styled(" "+t.frame.Title+" ", screen.Style{Bold: true, Reverse: true}), screen.Plain(" "), t.notice))
	rows[height-1] = drawLine(t.keyLine(width))
	t.display.HideCursor()
	if !t.helping && (t.typing != nil || t.frame.Prompt != nil) {
		y := height - 2
		if t.typing != nil {
			y++
		}
		for i, hint := range t.frame.Hints {
			rows[y-len(t.frame.Hints)+i] = drawLine(slices.Concat(screen.Plain(hint.Text), screen.Styled("  "+hint.Help, screen.Style{Dim: true})))
		}
		prompt := t.prompt()
		text, cursor := t.editor.window(width - uniseg.StringWidth(prompt) - 1)
		rows[y] = drawLine(slices.Concat(screen.Styled(prompt, screen.Style{Bold: true}), screen.Plain(text)))
		t.display.ShowCursor(uniseg.StringWidth(prompt)+cursor, y)
	}
	for y := range height {
		t.putRow(y, width, rows[y])
	}
	t.display.Show()
}

func (t *terminal) body() screen.Canvas {
	n := t.frame.Screen
	log := (&screen.Node{Kind: screen.Log, Grow: true})
	if n == nil {
		n = log
	} else if !n.Has(screen.Log) && len(t.log) > 0 {
		n = &screen.Node{Kind: screen.Rows, Children: []*screen.Node{n, log}}
	}
	return screen.Draw(n, t.log, t.size)
}

func (t *terminal) helpPage() screen.Canvas {
	n := &screen.Node{Kind: screen.Words, Title: new("Help"), Text: t.helpText()}
	page := screen.Draw(n, nil, image.Pt(t.size.X, screen.Height(n, t.size.X)))
	t.helpTop = max(min(t.helpTop, len(page)-t.size.Y), 0)
	return page[t.helpTop:min(t.helpTop+t.size.Y, len(page))]
}

// keyLine lists play's own keys, after as many of the game's as fit.
func (t *terminal) keyLine(width int) (text screen.Text) {
	if t.helping {
		return screen.Styled("Arrows scroll. Any other key goes back.", screen.Style{Dim: true})
	}
	keys := t.gameKeys()
	own := t.ownKeys()
	for shown := len(keys); shown >= 0; shown-- {
		text = nil
		for _, key := range slices.Concat(keys[:shown], own) {
			text = append(text, screen.Span{Text: key.Label, Style: screen.Style{Bold: true}}, screen.Span{Text: " " + key.Help + "  ", Style: screen.Style{Dim: true}})
		}
		if uniseg.StringWidth(text.String())-2 <= width {
			break
		}
	}
	return text
}

func drawLine(text screen.Text) []screen.Cell {
	return screen.Draw(&screen.Node{Kind: screen.Words, Text: text}, nil, image.Pt(screen.MaxSide, 1))[0]
}

// putRow sets each cell once. tcell sends a cell again if it held other text in between, as after Clear.
func (t *terminal) putRow(y, width int, row []screen.Cell) {
	for x := range width {
		var cell screen.Cell
		if x < len(row) {
			cell = row[x]
		}
		t.display.Put(x, y, cmp.Or(cell.Text, " "), styleOf(cell.Style))
	}
}

// styleOf leaves NO_COLOR, and terminals with few colours, to tcell.
func styleOf(s screen.Style) tcell.Style {
	return tcell.StyleDefault.Foreground(tcell.GetColor(s.Color)).Background(tcell.GetColor(s.Background)).Bold(s.Bold).Dim(s.Dim).Reverse(s.Reverse)
}
