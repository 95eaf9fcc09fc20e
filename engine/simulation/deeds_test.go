package simulation_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/dev/randomplay"
)

// An actor is a running hook that picks deeds and their arguments at random. Some arguments are wrong.
type actor struct {
	powers
	call   call
	random *rand.Rand
	world  survey
}

func (a *actor) oneIn(n int) bool { return a.random.IntN(n) == 0 }

// deeds has each thing that a hook can do as often as it is done.
var deeds = strings.Fields(`
	set_block set_block set_block fill swap_block swap_block move_block move_block break_block find path sight
	slot set_slot copy_slot write_back count give give give take take transfer transfer transfer transfer transfer
	note set_note set_note set_note set_note set_timer set_timer after after_named after_named cancel enqueue
	near spawn remove teleport teleport damage damage heal add_effect remove_effect adjust spend has_role say emit call call`)

// act does one deed, and emits its outcome.
func (a *actor) act() (err error) {
	a.world = a.survey()
	name := pick(a.random, deeds...)
	var result any
	a.audit(name, func() error {
		result, err = a.do(name)
		return err
	})
	_, vetoed := errors.AsType[*engine.Veto](err)
	if err != nil {
		trace(a, name, "fails", codeOf(err), vetoed)
	} else {
		trace(a, name, "ok", result)
	}
	return err
}

func (a *actor) do(name string) (any, error) {
	r := a.random
	switch name {
	case "set_block":
		return a.SetBlockBy(a.place(), a.blockID(), a.agent())
	case "fill":
		from := a.place()
		return a.Fill(from, a.beside(from, 1), a.blockID(), a.agent())
	case "swap_block":
		return nil, a.SwapBlock(a.filledPlace(), pick(r, "oven", "lit_oven", a.blockID()), a.agent())
	case "move_block":
		from := a.filledPlace()
		return nil, a.MoveBlock(from, a.beside(from, 2), a.agent())
	case "break_block":
		return nil, a.BreakBlock(a.filledPlace(), a.agent())
	case "find":
		return a.Find(a.beside(a.place(), 4), a.beside(a.place(), 4), a.selector())
	case "path":
		from := a.place()
		cells, found, err := a.Path(from, a.beside(from, 4), r.IntN(14)-1)
		return []any{cells, found}, err
	case "sight":
		from := a.place()
		return a.Sight(from, a.beside(from, 3))

	case "slot":
		return a.slot(a.container(), a.index())
	case "set_slot":
		return nil, a.SetSlot(a.container(), a.index(), pick(r, engine.StackSpec{}, a.spec(3), a.spec(3)))
	case "copy_slot":
		return nil, a.copySlot(a.container(), a.index(), a.container(), a.index())
	case "write_back":
		container, index := a.container(), a.index()
		return nil, a.copySlot(container, index, container, index)
	case "count":
		return a.CountIn(a.container(), a.selector())
	case "give":
		return a.GiveTo(a.container(), a.spec(9))
	case "take":
		return a.TakeFrom(a.container(), a.selector(), r.IntN(6)-1)
	case "transfer":
		return a.transfer()

	case "note":
		return a.note(a.thing())
	case "set_note":
		return nil, a.setNote(a.thing(), r.IntN(3))
	case "set_timer":
		return nil, a.setTimer(a.thing(), r.Int64N(6)-1)
	case "after":
		return nil, a.After(r.Int64N(6), a.request())
	case "after_named":
		return nil, a.AfterNamed(r.Int64N(9), a.request(), pick(r, "dawn", "dusk"))
	case "cancel":
		return a.Cancel(pick(r, "dawn", "dusk", "")), nil
	case "enqueue":
		return nil, a.Enqueue(a.request())

	case "near":
		return a.Near(a.place(), 2), nil
	case "spawn":
		return a.Spawn(pick(r, "hen", "hen", "fox", "slime"), pick(r, "", "mob0", "mob1", "mob2"), a.place())
	case "remove":
		return a.Remove(a.entityID())
	case "teleport":
		return nil, a.Teleport(a.entityID(), pick(r, a.place(), a.filledPlace()))
	case "damage":
		return a.DamageBy(a.entityID(), r.IntN(9)-1, a.agent())
	case "heal":
		return a.Heal(a.entityID(), r.IntN(9)-1)
	case "add_effect":
		return nil, a.AddEffect(pick(r, a.playerID(), a.entityID()), a.effectID(), engine.Duration(1+r.IntN(20)), pick(r, 1.0, 2))
	case "remove_effect":
		return a.RemoveEffect(a.playerID(), a.effectID(), pick(r, engine.Optional[float64]{}, engine.Some(1.0)))
	case "adjust":
		return a.Adjust(a.playerID(), a.gaugeID(), pick(r, -20, -4, -0.6, 0.7, 3, 20))
	case "spend":
		return a.Spend(a.playerID(), a.gaugeID(), pick(r, -1, 0, 0.5, 3, 7))
	case "has_role":
		return a.hasRole(a.playerID(), "mayor"), nil
	case "say":
		return nil, a.Say(pick(r, "", a.playerID()), "hark")
	case "emit":
		a.Emit(engine.Table{}.With("event", engine.String(pick(r, "rang", "rang", "damage"))))
		return nil, nil
	}
	return a.Call(pick(r, "game:help", "farm:help", "law:help", "law:help", "law:hinder"), engine.String(a.entityID()))
}

func (a *actor) transfer() (int, error) {
	from, to := a.container(), a.container()
	if from.ID != "" && a.oneIn(3) {
		to = a.partOf(from.ID)
	}
	var options engine.TransferOptions
	if a.oneIn(3) {
		options.Item = a.selector()
	}
	if a.oneIn(2) {
		options.Count = engine.Some(a.random.IntN(9) - 1)
	}
	options.By = a.agent().By
	return a.Transfer(from, to, options)
}

// place is often the hook's own cell, and is sometimes off the map.
func (a *actor) place() engine.Position {
	if a.call.isAboutABlock() && a.oneIn(2) {
		return a.beside(corner(a.call.at), a.random.IntN(2))
	}
	return engine.Position{X: float64(a.random.IntN(4*a.world.width+2)-1) / 4, Y: float64(a.random.IntN(4*a.world.height)) / 4}
}

func (a *actor) beside(at engine.Position, cells int) engine.Position {
	offset := func() float64 { return float64(a.random.IntN(8*cells+1)-4*cells) / 4 }
	return engine.Position{X: at.X + offset(), Y: at.Y + offset()}
}

func (a *actor) filledPlace() engine.Position {
	at := a.place()
	for i := 0; i < 4 && a.block(at) == ""; i++ {
		at = a.place()
	}
	return at
}

func (a *actor) oneOf(ids []string) string {
	if len(ids) == 0 || a.oneIn(30) {
		return "no-such-thing"
	}
	return pick(a.random, ids...)
}

func (a *actor) playerID() string {
	if a.oneIn(20) {
		return a.oneOf(a.world.others)
	}
	return a.oneOf(a.world.players)
}

func (a *actor) entityID() string {
	if a.call.entity != "" && a.oneIn(3) {
		return a.call.entity
	}
	return a.oneOf(slices.Concat(a.world.players, a.world.others))
}

func (a *actor) blockID() string {
	return a.oneOf([]string{"", "", "", "", "", "", "", "dirt", "ore", "box", "wheat", "wheat", "grass", "grass", "lamp", "oven", "lit_oven", "nest", "gem"})
}

func (a *actor) selector() string {
	return a.oneOf([]string{"#fuel", "#fuel", "#soft", "#soft", "#warm", "gem", "wood", "dirt", "basket", "wheat", "#nothing"})
}

func (a *actor) effectID() string { return a.oneOf([]string{"focus", "drain", "girth", "frailty"}) }

func (a *actor) gaugeID() string {
	return a.oneOf([]string{"mana", "mana", "water", "stamina", "luck"})
}

func (a *actor) agent() engine.Agent {
	return engine.Agent{By: pick(a.random, "", "player0", "player1"), Cause: pick(a.random, "", "", "blast")}
}

func (a *actor) index() int { return pick(a.random, 0, 0, 0, 0, 0, 1, 1, 2, 3, 5, -1) }

// container keeps to a few piles, so that they grow.
func (a *actor) container() engine.Container {
	switch a.random.IntN(5) {
	case 0:
		return engine.Container{Pile: engine.Some(engine.Position{X: float64(a.random.IntN(13)-1) / 4, Y: 3})}
	case 1, 2:
		return a.partOf(a.playerID())
	}
	for _, id := range a.world.chests {
		if a.call.detail == id && a.oneIn(2) {
			return a.partOf(id)
		}
	}
	return a.partOf(a.oneOf(a.world.chests))
}

func (a *actor) partOf(id string) engine.Container {
	if slices.Contains(a.world.players, id) {
		return engine.Container{ID: id, Section: a.oneOf([]string{"", "", "", "inventory", "cursor", "weapon", "armor", "equipment", "equipment"})}
	}
	if !strings.Contains(id, "oven") && !a.oneIn(4) {
		return engine.Container{ID: id}
	}
	return engine.Container{ID: id, Section: pick(a.random, "", "", "", "in", "fuel", "out", "gems")}
}

func (a *actor) thing() thing {
	switch a.random.IntN(8) {
	case 0:
		return thing{}
	case 1, 2:
		return thing{id: a.entityID()}
	case 3:
		return thing{id: a.oneOf(a.world.chests)}
	case 4, 5:
		return thing{at: engine.Some(a.filledPlace())}
	}
	return thing{in: engine.Some(a.container()), index: a.index()}
}

func (a *actor) spec(most int) engine.StackSpec {
	item := a.oneOf([]string{"gem", "gem", "wood", "wood", "dirt", "wheat", "basket", "oven", "amulet", "amulet", "mail", "dart"})
	spec := engine.StackOf(item, pick(a.random, 1, a.random.IntN(most+1)))
	switch a.random.IntN(9) {
	case 0:
		spec.Label = "label0"
	case 1:
		spec.Bar = engine.Some(pick(a.random, 0, 0.5, 0.5, 2))
	case 2:
		spec.Data = engine.Table{}.With(pick(a.random, packs[:]...), engine.Table{}.With(randomplay.DataKey, engine.Number(1)))
	case 3:
		if item == "basket" {
			spec = engine.StackSpec{Item: item, Slots: []engine.StackSpec{{}, {Item: "gem", Label: "label1"}}}
		}
	}
	return spec
}

func (a *actor) request() engine.Request {
	return pick[engine.Request](a.random, engine.Custom{Name: "meddle"}, engine.Custom{Name: "decree"}, engine.Die{Target: a.entityID()},
		engine.Hit{Actor: a.entityID(), Target: a.entityID()}, engine.Say{Actor: a.entityID(), Text: "later"})
}
