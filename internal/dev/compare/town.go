package main

import (
	"cmp"
	"fmt"
	"io"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/atomicfile"
	"github.com/sandboxctl/sandboxctl/internal/packs/launch"
)

// A town is a world that grows in every part. Each of its plots has a player with gear, a chest with
// contents, a block and ten mobs.
type town struct {
	*launch.Game
	file  string // its save
	moves int
}

const (
	plotSide   = 16
	plotsInRow = 100
)

// newTown builds a town from a workload's pack, and saves it.
func newTown(pack string, plots int, file string) (*town, error) {
	s, err := open(launch.Options{Packs: []string{pack}})
	if err != nil {
		return nil, err
	}
	layout := engine.Layout{Width: plotSide * plotsInRow, Height: plotSide * (plots/plotsInRow + 1)}
	s.World, err = engine.NewWorld(s.Packs.Rules, layout)
	if err != nil {
		return nil, err
	}
	t := &town{Game: s, file: file}
	for i := range plots {
		if err := t.settle(i); err != nil {
			return nil, err
		}
	}
	t.World.Hash()
	return t, atomicfile.Write(file, t.Save)
}

func open(options launch.Options) (*launch.Game, error) {
	s, problems, err := launch.Open(options)
	if err == nil && problems.HasErrors() {
		err = problems
	}
	return s, err
}

func (t *town) settle(plot int) error {
	at := func(x, y int) engine.Position {
		return engine.Cell{X: plot%plotsInRow*plotSide + x, Y: plot/plotsInRow*plotSide + y}.Position()
	}
	actor := fmt.Sprint("player", plot)
	wood := engine.StackSpec{Item: "wood", Count: engine.Some(10)}
	requests := []engine.Request{
		engine.Join{
			Actor: actor, At: engine.Some(at(0, 0)), Weapon: engine.Some("sword"),
			Cursor:    engine.Some(engine.StackSpec{Item: "trunk", Slots: []engine.StackSpec{wood}}),
			Inventory: engine.Some([]engine.StackSpec{{Item: "stone"}, wood}),
		},
		engine.Place{Actor: actor, At: at(2, 0)},
		engine.Loot{Actor: actor, Container: engine.InventorySlots},
		engine.Place{Actor: actor, At: at(3, 0)},
	}
	for i := range 10 {
		requests = append(requests, engine.Spawn{Mob: "dummy", ID: fmt.Sprintf("mob%d-%d", plot, i), At: at(i, 2)})
	}
	return t.submit(requests...)
}

func (t *town) submit(requests ...engine.Request) (err error) {
	for _, request := range requests {
		t.World = t.World.Submit(engine.Origin{}, request, func(result engine.Result) {
			if !result.OK() {
				err = cmp.Or[error](err, result.Rejection)
			}
		})
	}
	return err
}

func (t *town) save() error { return t.Save(io.Discard) }

func (t *town) load() error {
	_, err := open(launch.Options{World: t.file, IsSave: true})
	return err
}

func (t *town) stats() error {
	const defaultRadius = 10
	t.World.Statistics(defaultRadius)
	return nil
}

func (t *town) moveAndHash() error {
	t.moves++
	err := t.submit(engine.Move{Actor: "player0", At: engine.Position{X: float64(t.moves % 2)}})
	t.World.Hash()
	return err
}
