package terminal

import (
	"slices"
	"unicode"

	"github.com/gdamore/tcell/v2"
	"github.com/rivo/uniseg"
)

// An editor holds the line that is being typed, and those typed before.
type editor struct {
	text    []rune
	cursor  int
	history []string
	back    int // how far into the history the line is from
}

func (e *editor) isEmpty() bool { return len(e.text) == 0 }

func (e *editor) set(text string) {
	e.text = []rune(text)
	e.cursor = len(e.text)
}

// submit returns the line, and starts another.
func (e *editor) submit() string {
	text := string(e.text)
	if text != "" {
		e.history = slices.Compact(append(e.history, text))
	}
	e.set("")
	e.back = 0
	return text
}

func (e *editor) press(event *tcell.EventKey) {
	switch event.Key() {
	case tcell.KeyRune:
		if unicode.IsGraphic(event.Rune()) {
			e.text = slices.Insert(e.text, e.cursor, event.Rune())
			e.cursor++
		}
	case tcell.KeyBackspace, tcell.KeyBackspace2:
		e.erase(max(e.cursor-1, 0), e.cursor)
	case tcell.KeyDelete:
		e.erase(e.cursor, min(e.cursor+1, len(e.text)))
	case tcell.KeyCtrlU:
		e.erase(0, e.cursor)
	case tcell.KeyLeft:
		e.cursor = max(e.cursor-1, 0)
	case tcell.KeyRight:
		e.cursor = min(e.cursor+1, len(e.text))
	case tcell.KeyHome, tcell.KeyCtrlA:
		e.cursor = 0
	case tcell.KeyEnd, tcell.KeyCtrlE:
		e.cursor = len(e.text)
	case tcell.KeyUp:
		e.recall(min(e.back+1, len(e.history)))
	case tcell.KeyDown:
		e.recall(max(e.back-1, 0))
	}
}

func (e *editor) erase(from, to int) {
	e.text = slices.Delete(e.text, from, to)
	e.cursor = from
}

func (e *editor) recall(back int) {
	if back == e.back {
		return
	}
	e.back = back
	if back == 0 {
		e.set("")
	} else {
		e.set(e.history[len(e.history)-back])
	}
}

// window returns the part of the line that keeps the cursor within some width, and the cursor's column in it.
func (e *editor) window(width int) (text string, cursor int) {
	start := max(e.cursor-max(width, 0), 0)
	for start < e.cursor && uniseg.StringWidth(string(e.text[start:e.cursor])) > width {
		start++
	}
	return string(e.text[start:min(len(e.text), start+max(width, 0)+1)]), uniseg.StringWidth(string(e.text[start:e.cursor]))
}
