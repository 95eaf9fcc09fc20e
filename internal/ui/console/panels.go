package console

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/sandboxctl/sandboxctl/content"
	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/packs/loader"
	"github.com/sandboxctl/sandboxctl/internal/ui/screen"
)

// maxPanelSteps keeps a HUD that runs away from using up its player's share of a server, frame after frame.
const maxPanelSteps = 200_000

func panelBudget(settings engine.Table) engine.Budget {
	budget := engine.RequestBudget(settings)
	budget.Steps = min(budget.Steps, maxPanelSteps)
	return budget
}

// drawPanels fills in the gauges, the HUDs and the open dialog. In the block game they are for those who have joined.
func (t *turn) drawPanels() {
	world := t.Table.World()
	player, in := world.Player(t.Player)
	if !in && (t.input.Map || t.Console.Pack == content.Name) {
		t.seat = seatState{}
		return
	}
	if in {
		t.drawGauges(player.Entity, world.Rules().Stats())
	}
	for _, hud := range t.Console.HUDs {
		t.room.X = hudWidth
		n, _ := t.drawPanel(hud, "hud")
		if n != nil {
			t.frame.HUD = append(t.frame.HUD, n)
		}
	}
	t.drawDialog()
	t.frame.Follows = t.frame.Follows || len(t.Console.HUDs) > 0 || t.frame.Dialog != nil
}

func (t *turn) drawGauges(player engine.Entity, stats []engine.StatDef) {
	gauges := &screen.Node{Kind: screen.Rows}
	for _, def := range stats {
		level, isGauge := player.Gauge(def.ID)
		if !isGauge {
			continue
		}
		most, _ := player.Stat("max_" + def.ID)
		t.frame.Follows = true
		if def.HideFull && float64(level) >= math.Floor(most) {
			continue
		}
		gauges.Children = append(gauges.Children, &screen.Node{
			Kind: screen.Bar, Text: screen.Plain(cmp.Or(def.Name, def.ID)), Value: float64(level), Max: math.Floor(most), Color: def.Look.Color,
		})
	}
	if len(gauges.Children) > 0 {
		t.frame.HUD = append(t.frame.HUD, gauges)
	}
}

// drawDialog closes a dialog that returns nothing, or whose pack has gone.
func (t *turn) drawDialog() {
	i := slices.IndexFunc(t.Console.Dialogs, func(dialog loader.Panel) bool { return dialog.Name == t.seat.dialog })
	var n *screen.Node
	failed := false
	if i >= 0 {
		t.room.X = t.dialogWidth() - 2
		n, failed = t.drawPanel(t.Console.Dialogs[i], "dialog", t.seat.args)
	}
	if failed && n == nil {
		n = &screen.Node{Kind: screen.Words, Text: screen.Alarm("This cannot be shown, because its script failed.")}
	}
	if n == nil {
		if t.seat.dialog != "" {
			t.seat = seatState{}
		}
		return
	}
	t.frame.Dialog = &screen.Node{Kind: screen.Rows, Title: cmp.Or(n.Title, new("")), Frame: n.Frame, Scrolls: true, Children: []*screen.Node{n}}
	n.Title = nil
	if n.Has(screen.Slots) {
		t.frame.Dialog.Children = append(t.frame.Dialog.Children, t.hand())
	}
}

// drawPanel returns nil for one that shows nothing. If it fails, only the operator gets a node, which says why.
func (t *turn) drawPanel(panel loader.Panel, kind string, args ...engine.Value) (n *screen.Node, failed bool) {
	described, err := t.callWithin(panelBudget, panel.Draw, args...)
	if err == nil {
		n, err = t.parsePanel(described, kind)
		if err != nil {
			err = &engine.Rejection{Code: engine.ScriptError, Message: fmt.Sprintf("%v: %v", panel.Pos, err), File: panel.Pos.File, Line: panel.Pos.Line}
		}
	}
	if err == nil {
		return n, false
	}
	t.noteFailure(err)
	if !t.Operator {
		return nil, true
	}
	t.frame.Faults++
	return &screen.Node{Kind: screen.Words, Text: screen.Alarm(err.Error())}, true
}

func (t *turn) parsePanel(described engine.Value, kind string) (*screen.Node, error) {
	table, _ := described.(engine.Table)
	if tint := table.Field("tint"); tint != nil {
		err := t.addTint(tint)
		if err != nil {
			return nil, fmt.Errorf("%s.tint is %w", kind, err)
		}
		table = table.With("tint", nil)
		described = table
		if table.Size() == 0 {
			described = nil
		}
	}
	if !isShown(described) {
		return nil, nil
	}
	return screen.Parse(described, kind, t)
}

func (t *turn) noteFailure(err error) {
	failure, isRejection := errors.AsType[*engine.Rejection](err)
	if !isRejection {
		failure = &engine.Rejection{Code: engine.ScriptError, Message: err.Error()}
	}
	t.frame.Failures = append(t.frame.Failures, failure)
}

// openDialog takes the data of an event, which the operator also gets when it is for somebody else.
func (t *turn) openDialog(data engine.Table) {
	if data.Field("to") != engine.String(t.Player) {
		return
	}
	name, _ := data.Field("dialog").(engine.String)
	args, _ := data.Field("args").(engine.Table)
	t.seat = seatState{dialog: string(name), args: args}
}
