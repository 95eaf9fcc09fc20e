package packtest

import (
	"errors"
	"maps"
	"slices"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/packs/loader"
	"github.com/sandboxctl/sandboxctl/internal/ui/console"
	"github.com/sandboxctl/sandboxctl/internal/ui/screen"
)

// Screens are what the players of a test have open. A value never changes.
type Screens struct {
	console *loader.Console
	dialogs []engine.Event // the latest that opened or closed one, for each player
}

// NewScreens returns screens with no dialog open.
func NewScreens(set *loader.Set) Screens { return Screens{console: &set.Console} }

// After returns the screens once a result's events have reached them, and whether any dialog opened or closed.
func (s Screens) After(result *engine.Result) (after Screens, changed bool) {
	for i := range result.Events {
		event := &result.Events[i]
		if event.Name == engine.EventOpenDialog && event.Pack == "" {
			others := slices.DeleteFunc(slices.Clone(s.dialogs), func(e engine.Event) bool { return e.Data.Field("to") == event.Data.Field("to") })
			s.dialogs = append(others, *event) //nolint:gocritic // others is a copy
			changed = true
		}
	}
	return s, changed
}

// Draw runs all that only shows a state: each player's views, HUDs and open dialog, and the metrics. It
// returns what fails, and hands over each control that a player is offered.
func (s Screens) Draw(world engine.WorldState, offer func(player string, control screen.Control)) (faults []*Fault) {
	for player := range world.PlayerIDs() {
		_, err := world.View(player)
		if failure, failed := errors.AsType[*engine.Rejection](err); failed {
			faults = append(faults, &Fault{What: "the view of " + player + " failed", Cause: failure})
			continue // and so would each panel that reads it
		}
		seat := console.Seat{Console: s.console, Table: stillTable{world}, Player: player}
		frame, _ := seat.Handle(console.Input{Map: true, Events: s.dialogs}) // only a request can give an error
		for _, failure := range frame.Failures {
			faults = append(faults, &Fault{What: "the screen of " + player + " failed", Cause: failure})
		}
		for _, node := range append(frame.HUD, frame.Dialog) {
			eachControl(node, func(control screen.Control) { offer(player, control) })
		}
	}
	failures := world.Statistics(0).MetricErrors
	for _, name := range slices.Sorted(maps.Keys(failures)) {
		cause := &engine.Rejection{Code: engine.ScriptError, Message: failures[name]}
		faults = append(faults, &Fault{What: "the metric " + name + " failed", Cause: cause})
	}
	return faults
}

func eachControl(node *screen.Node, visit func(screen.Control)) {
	if node == nil {
		return
	}
	if node.Control != nil && node.Control.Send != "" {
		visit(*node.Control)
	}
	for _, child := range node.Children {
		eachControl(child, visit)
	}
}

// A stillTable is a state that a console only draws.
type stillTable struct{ world engine.WorldState }

func (t stillTable) World() engine.WorldState { return t.world }

func (stillTable) Submit(*engine.Envelope) ([]engine.Result, error) {
	return nil, errors.New("drawing a screen sends no request")
}
