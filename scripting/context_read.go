package scripting

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/scripting/internal/vm"
)

var readingMethods = []method{
	{"block", 10, 0, (*context).block},
	{"count", 20, 0, (*context).count},
	{"entity", 20, 0, (*context).entity},
	{"find", 20, 0, (*context).find},
	{"ground", 20, 0, (*context).ground},
	{"has_role", 20, 0, (*context).hasRole},
	{"mobs", 10, 0, (*context).mobs},
	{"near", 20, 0, (*context).near},
	{"path", 40, 0, (*context).path},
	{"players", 10, 0, (*context).players},
	{"random", 2, 0, func(c *context) int { return vm.Random(c.thread) }},
	{"reaches", 30, 0, (*context).reaches},
	{"sight", 20, 0, (*context).sight},
	{"slot", 20, 0, (*context).slot},
}

// listedSteps is the price of each ID in a list, which pays for sorting it too.
const listedSteps = 10

func (c *context) block() int {
	at := checkPosition(c.thread, 1)
	world := c.tx.World()
	block, filled := world.BlockAt(at)
	if !filled {
		return c.thread.Return(lua.LNil)
	}
	if chest, ok := world.ChestAt(at.Cell()); ok {
		return c.thread.Return(lua.LString(block.ID()), lua.LString(chest.ID))
	}
	return c.thread.Return(lua.LString(block.ID()))
}

func (c *context) count() int {
	container := c.container(1)
	c.console.checkSight(container.ID, "ctx.count")
	count, err := c.tx.CountIn(container, checkText(c.thread, 2))
	c.check("ctx.count", err)
	return c.thread.Return(lua.LNumber(count))
}

func (c *context) slot() int {
	container := c.container(1)
	c.console.checkSight(container.ID, "ctx.slot")
	stack, err := c.tx.Slot(container, checkIndex(c.thread, 2))
	c.check("ctx.slot", err)
	if stack.IsEmpty() {
		return c.thread.Return(lua.LNil)
	}
	return c.thread.Return(c.describe(c.reader().Stack(stack).(engine.Table)))
}

func (c *context) hasRole() int {
	t := c.thread
	if t.Get(1) == lua.LNil { // as a change's "by" is when nobody made it
		return t.Return(lua.LFalse)
	}
	id := checkID(t)
	c.console.checkOwn(id, "ctx.has_role")
	return t.Return(lua.LBool(c.tx.World().HasRole(id, checkText(t, 2))))
}

func (c *context) entity() int {
	id := checkID(c.thread)
	world := c.tx.World()
	if e, ok := world.Entity(id); ok {
		return c.thread.Return(c.describeEntity(&e))
	}
	if chest, ok := world.Chest(id); ok {
		return c.thread.Return(c.describe(c.console.censored(c.reader().Chest(chest))))
	}
	return c.thread.Return(lua.LNil)
}

func (c *context) reaches() int {
	t, world := c.thread, c.tx.World()
	e, in := world.Entity(checkID(t))
	at := checkPosition(t, 2)
	if in {
		t.Charge(int64(min(e.Stats().Reach, float64(world.Width()+world.Height()))), 0)
	}
	return t.Return(lua.LBool(in && !e.IsDead() && world.Reaches(e, at)))
}

func (c *context) ground() int {
	cell := checkPosition(c.thread, 1).Cell()
	pile := engine.Pile{Cell: cell, Stacks: c.tx.World().Ground(cell)}
	return c.thread.Return(c.describe(c.console.censored(c.reader().Pile(pile)).Field("stacks").(engine.Table)))
}

func (c *context) mobs() int {
	var ids []string
	for e := range c.tx.World().Entities() {
		c.thread.Charge(1, 0)
		if _, isMob := e.AsMob(); isMob {
			ids = append(ids, e.ID())
		}
	}
	slices.Sort(ids)
	return c.returnIDs(ids)
}

func (c *context) near() int {
	at := checkPosition(c.thread, 1)
	radius, ok := c.thread.Get(2).(lua.LNumber)
	if !ok {
		c.thread.ArgTypeError(2, "number")
	}
	return c.returnIDs(c.tx.Near(at, float64(radius)))
}

func (c *context) players() int {
	world := c.tx.World()
	ids := slices.Collect(world.PlayerIDs())
	if c.thread.Get(1) == lua.LString("all") && c.hasModding() {
		c.console.checkOwn("", `ctx.players("all")`)
		ids = slices.Sorted(slices.Values(slices.AppendSeq(ids, world.AbsentPlayerIDs())))
	}
	return c.returnIDs(ids)
}

func (c *context) returnIDs(ids []string) int {
	c.thread.Charge(int64(listedSteps*len(ids)), 0)
	list := c.thread.NewTable(len(ids), 0)
	for _, id := range ids {
		c.thread.Charge(int64(len(id)/8), 0)
		list.Append(lua.LString(id))
	}
	return c.thread.Return(list)
}
