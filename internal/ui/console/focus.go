package console

import (
	"slices"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/ui/screen"
)

// FocusKey moves the focus to the controls that are in no dialog. No pack can bind it.
const FocusKey = "f2"

// seatKey holds a seatState within a frame's State, where packs never see it.
const seatKey = "\x00seat"

var steeringKeys = []Key{
	{[]string{"up", "down", "left", "right", "tab"}, "arrows", "choose"},
	{[]string{"enter"}, "enter", "use"},
	{[]string{"escape"}, "esc", "close"},
}

// A seatState is the open dialog and the focus. A player who forges it gains nothing: a dialog shows only what they
// may see, and a control sends only what they may send.
type seatState struct {
	dialog string
	args   engine.Table

	steering bool           // the keys move among controls
	index    int            // of the focus among them
	focused  screen.Control // as it was last drawn, so that Enter does what the player saw
}

// splitState returns the seat's own state, and that of the packs.
func splitState(state engine.Table) (s seatState, ofPacks engine.Table) {
	own, kept := state.Field(seatKey).(engine.Table)
	if !kept {
		return s, state
	}
	text := func(name string) string {
		value, _ := own.Field(name).(engine.String)
		return string(value)
	}
	index, _ := own.Field("index").(engine.Number)
	s.dialog = text("dialog")
	s.args, _ = own.Field("args").(engine.Table)
	s.steering = own.Field("steering") == engine.Bool(true)
	s.index = int(index)
	s.focused = screen.Control{Send: text("send"), Field: text("field"), Value: text("value"), Close: own.Field("close") == engine.Bool(true)}
	return s, state.With(seatKey, nil)
}

func (s seatState) keptIn(ofPacks engine.Table) engine.Table {
	if s.dialog == "" && !s.steering {
		return ofPacks.With(seatKey, nil)
	}
	own := engine.Table{}.With("dialog", engine.String(s.dialog)).With("args", s.args)
	own = own.With("steering", engine.Bool(s.steering)).With("index", engine.Number(s.index))
	own = own.With("send", engine.String(s.focused.Send)).With("close", engine.Bool(s.focused.Close))
	own = own.With("field", engine.String(s.focused.Field)).With("value", engine.String(s.focused.Value))
	return ofPacks.With(seatKey, own)
}

// takes reports whether a key is for the controls, and so not for the packs.
func (s seatState) takes(key string) bool {
	steers := slices.ContainsFunc(steeringKeys, func(k Key) bool { return slices.Contains(k.Keys, key) })
	return key == FocusKey || (s.steering && steers)
}

func (t *turn) steer(key string) error {
	switch key {
	case FocusKey:
		t.seat.steering = !t.seat.steering
	case "escape":
		t.seat = seatState{}
	case "enter":
		return t.use(t.seat.focused)
	case "up", "left":
		t.seat.index--
	default:
		t.seat.index++
	}
	return nil
}

// placeFocus marks the control that Enter would use. An open dialog always has the focus.
func (t *turn) placeFocus() {
	controls := t.frame.Screen.Controls()
	if t.frame.Dialog != nil {
		controls = t.frame.Dialog.Controls()
		t.seat.steering = true
	}
	if len(controls) == 0 {
		t.seat = seatState{}
		return
	}
	if !t.seat.steering {
		t.seat.focused = screen.Control{}
		t.frame.Keys = slices.Insert(t.frame.Keys, 0, Key{[]string{FocusKey}, "F2", "buttons"})
		return
	}
	t.seat.index = (t.seat.index%len(controls) + len(controls)) % len(controls)
	focused := controls[t.seat.index]
	focused.Focused = true
	t.seat.focused = *focused.Control
	if focused.Kind == screen.Field {
		t.frame.Field = focused
	}
	others := slices.DeleteFunc(t.frame.Keys, func(key Key) bool { return slices.ContainsFunc(key.Keys, t.seat.takes) })
	t.frame.Keys = slices.Concat(steeringKeys, others)
}
