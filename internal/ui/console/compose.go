package console

import (
	"image"
	"slices"

	"github.com/sandboxctl/sandboxctl/internal/ui/screen"
)

// Sizes in characters. Below wideScreen, the panels go above the screen instead of beside it.
const (
	hudWidth       = 24
	maxDialogWidth = 56
	wideScreen     = 64
)

func (t *turn) dialogWidth() int {
	switch {
	case t.input.Map:
		return maxDialogWidth
	case t.input.Width < wideScreen:
		return t.input.Width
	}
	return min(t.input.Width*11/20, maxDialogWidth)
}

// makeRoom leaves to the console's screen the room that the panels do not take. It returns the function that puts them together.
func (t *turn) makeRoom() (compose func(own *screen.Node) *screen.Node) {
	t.room = image.Pt(t.input.Width, t.input.Height)
	side := &screen.Node{Kind: screen.Rows, Children: t.frame.HUD, Width: hudWidth}
	if dialog := t.frame.Dialog; dialog != nil {
		closer := &screen.Node{Kind: screen.Button, Text: screen.Plain("Close"), Control: &screen.Control{Close: true}}
		dialog.Children = append(dialog.Children, closer)
		side.Children = slices.Concat([]*screen.Node{dialog}, side.Children)
		side.Width = t.dialogWidth()
	}
	both := &screen.Node{Kind: screen.Columns}
	switch {
	case len(side.Children) == 0:
		return func(own *screen.Node) *screen.Node { return own }
	case t.room.X >= wideScreen:
		t.room.X -= side.Width + 1
	default:
		both.Kind = screen.Rows
		side.Width = 0
		t.room.Y = max(t.room.Y-screen.Height(side, t.room.X), 1)
	}
	return func(own *screen.Node) *screen.Node {
		switch {
		case own == nil, both.Kind == screen.Rows && t.frame.Dialog != nil:
			return side
		case both.Kind == screen.Rows:
			both.Children = []*screen.Node{side, own}
		default:
			both.Children = []*screen.Node{{Kind: screen.Rows, Width: t.room.X, Children: []*screen.Node{own}}, side}
		}
		return both
	}
}
