// Package view describes worlds and their changes for clients, with only what each caller may see.
package view

import (
	"image"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/hosting/access"
	"github.com/sandboxctl/sandboxctl/internal/hosting/history"
	"github.com/sandboxctl/sandboxctl/internal/ui/render"
)

// The sides of the area in a view: unasked, and at most.
const (
	DefaultSide = 256
	MaxSide     = 512
)

// A View is what a caller may see of a state. Lists hold what lies in the area, but for the players' IDs.
type View struct {
	Seq    uint64     `json:"seq"`
	Tick   int64      `json:"tick"`
	Paused bool       `json:"paused"`
	Width  int        `json:"width"`
	Height int        `json:"height"`
	Spawn  [2]float64 `json:"spawn"`
	Packs  string     `json:"packs"` // changes with a reload

	Area    [4]int   `json:"area"` // x, y, width, height
	Palette []string `json:"palette"`
	// Rows has, for each row of the area, pairs of a length and a block: 0 for none, or 1 + an index
	// into Palette. What is empty at the end is left out.
	Rows     [][]int        `json:"rows"`
	Entities []engine.Table `json:"entities"`
	Chests   []engine.Table `json:"chests"`
	Ground   []engine.Table `json:"ground"`
	Players  []string       `json:"players"`
	Attached []engine.Table `json:"attached,omitzero"` // for the operator, the blocks that have data or a timer

	You       *engine.Table `json:"you,omitzero"`
	View      *engine.Table `json:"view,omitzero"` // by pack
	ViewError string        `json:"view_error,omitzero"`
	Failure   error         `json:"-"` // that ViewError words
}

// Of returns a view of an area, or with an empty one of the part around the caller.
func Of(state history.State, caller access.Caller, area image.Rectangle) *View {
	w := state.World
	v := &View{
		Seq: state.Seq, Tick: w.Ticks(), Paused: w.Paused(), Width: w.Width(), Height: w.Height(),
		Spawn: [2]float64{w.Spawn().X, w.Spawn().Y}, Packs: state.Packs.Digest,
	}
	sight := caller.Sight(w)
	centre := w.Spawn()
	if player, in := w.Player(caller.Player); in {
		centre = player.Position()
		v.You = new(sight.Entity(player.Entity))
	}
	if area.Empty() {
		area = render.Around(image.Point(centre.Cell()), image.Pt(DefaultSide, DefaultSide), render.Bounds(w).Max)
	}
	cells := render.Area(area.Intersect(render.Bounds(w)))
	v.Area = [4]int{cells.X, cells.Y, cells.Width, cells.Height}
	v.addBlocks(w, cells)
	if caller.Operator {
		v.addAttached(w, cells, caller.Reader())
	}
	for e := range w.EntitiesIn(cells) {
		v.Entities = append(v.Entities, sight.Entity(e))
	}
	for chest := range w.ChestsIn(cells) {
		v.Chests = append(v.Chests, sight.Chest(chest))
	}
	for pile := range w.PilesIn(cells) {
		v.Ground = append(v.Ground, sight.Pile(pile))
	}
	for id := range w.PlayerIDs() {
		v.Players = append(v.Players, id)
	}
	if caller.Player != "" {
		if views, err := w.View(caller.Player); err != nil {
			v.ViewError = err.Error()
			v.Failure = err
		} else {
			v.View = &views
		}
	}
	return v
}

func (v *View) addAttached(w engine.WorldState, cells engine.Area, reader engine.Reader) {
	for cell := range w.BlocksIn(cells) {
		if reader.Attached(engine.Table{}, w, cell).Size() > 0 {
			v.Attached = append(v.Attached, reader.Attached(describeCell(cell), w, cell))
		}
	}
}

func describeCell(cell engine.Cell) engine.Table {
	return engine.Table{}.With("at", engine.NewList(engine.Number(cell.X), engine.Number(cell.Y)))
}

func (v *View) addBlocks(w engine.WorldState, cells engine.Area) {
	v.Rows = make([][]int, cells.Height)
	numbers := map[engine.Item]int{}
	ends := make([]int, cells.Height)
	for cell, block := range w.BlocksIn(cells) {
		if numbers[block] == 0 {
			v.Palette = append(v.Palette, block.ID())
			numbers[block] = len(v.Palette)
		}
		x, y := cell.X-cells.X, cell.Y-cells.Y
		row := v.Rows[y]
		if x > ends[y] {
			row = append(row, x-ends[y], 0)
		}
		if n := len(row); n > 0 && row[n-1] == numbers[block] {
			row[n-2]++
		} else {
			row = append(row, 1, numbers[block])
		}
		v.Rows[y], ends[y] = row, x+1
	}
}
