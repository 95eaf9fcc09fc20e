package loader

import (
	"slices"
	"strings"

	"github.com/sandboxctl/sandboxctl/internal/text/diag"
	"github.com/sandboxctl/sandboxctl/scripting"
)

// A Panel is a HUD or a dialog: a part that a pack adds to the screen. See docs/screens.md.
type Panel struct {
	Name string // "pack:id"
	Pos  diag.Pos
	Draw scripting.ConsoleFunc
}

// addPanel takes a call of sandbox.hud or sandbox.dialog.
func (b *builder) addPanel(panels *[]Panel, h placedHook) {
	name := h.pack.Name + ":" + h.ID
	first := slices.IndexFunc(*panels, func(other Panel) bool { return other.Name == name })
	switch {
	case h.ID == "" || strings.Contains(h.ID, ":"):
		b.problems.Errorf(h.pos, `a %s needs a plain name, such as "purse"`, h.Kind)
	case first >= 0:
		b.problems.Errorf(h.pos, "the %s %q is defined twice: first at %v", h.Kind, h.ID, (*panels)[first].Pos)
	default:
		draw := h.Functions[scripting.HandleField].AsConsole(h.Kind+" "+h.ID, true)
		*panels = append(*panels, Panel{Name: name, Pos: h.pos, Draw: draw})
	}
}
