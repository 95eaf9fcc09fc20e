package scripting

import (
	"errors"

	lua "github.com/yuin/gopher-lua"

	"github.com/sandboxctl/sandboxctl/engine"
)

var blockMethods = []method{
	{"break_block", 100, 200, (*context).breakBlock},
	{"fill", 36, 0, (*context).fill},
	{"move_block", 100, 96, (*context).moveBlock},
	{"set_block", 36, 48, (*context).setBlock},
	{"set_timer", 60, 128, (*context).setTimer},
	{"swap_block", 60, 48, (*context).swapBlock},
}

// chestBytes is the price of a chest that set_block makes.
const chestBytes = 500

// blockAgent reads the last argument of a call that changes a block, and readies the hook for the guards.
func (c *context) blockAgent(n int) engine.Agent {
	c.settleForGuards(engine.GuardBlock, engine.GuardOpen)
	return c.options(n, "by", "cause").agent()
}

// optionalBlock reads an item, or nil for an empty cell.
func (c *context) optionalBlock(n int) string {
	if c.thread.Get(n) == lua.LNil || c.thread.Get(n) == null {
		return ""
	}
	return checkText(c.thread, n)
}

func (c *context) setBlock() int {
	t := c.thread
	item := c.optionalBlock(2)
	c.settleForGuards(engine.GuardBlock, engine.GuardOpen)
	chestID, err := c.tx.SetBlockBy(checkPosition(t, 1), item, c.agent(3))
	c.check("ctx.set_block", err)
	if chestID == "" {
		return 0
	}
	t.Charge(100, chestBytes)
	return t.Return(lua.LString(chestID))
}

func (c *context) fill() int {
	t := c.thread
	changed, err := c.tx.Fill(checkPosition(t, 1), checkPosition(t, 2), c.optionalBlock(3), c.blockAgent(4))
	c.check("ctx.fill", err)
	return t.Return(lua.LNumber(changed))
}

func (c *context) swapBlock() int {
	t := c.thread
	c.check("ctx.swap_block", c.tx.SwapBlock(checkPosition(t, 1), checkText(t, 2), c.blockAgent(3)))
	return 0
}

func (c *context) moveBlock() int {
	t := c.thread
	c.check("ctx.move_block", c.tx.MoveBlock(checkPosition(t, 1), checkPosition(t, 2), c.blockAgent(3)))
	return 0
}

func (c *context) breakBlock() int {
	t := c.thread
	err := c.tx.BreakBlock(checkPosition(t, 1), c.blockAgent(2))
	if err == nil {
		return t.Return(lua.LTrue)
	}
	rejection, _ := errors.AsType[*engine.Rejection](err)
	if _, vetoed := errors.AsType[*engine.Veto](err); !vetoed && (rejection.Code == engine.ScriptLimit || rejection.Code == engine.BadRequest) {
		c.check("ctx.break_block", err)
	}
	return t.Return(lua.LFalse, lua.LString(rejection.Code))
}

func (c *context) setTimer() int {
	t := c.thread
	named := c.container(1)
	ticks := int64(0)
	if t.Get(2) != lua.LNil {
		ticks = checkWhole(t, 2)
		if ticks < 1 {
			t.ArgError(2, "a timer takes at least 1 tick; nil cancels it")
		}
	}
	owner, found := c.owner(named)
	if at, isCell := named.Pile.Get(); isCell && !found {
		t.Raise("ctx.set_timer: %v holds no block [%s]", at.Cell(), engine.NoBlock)
	} else if !found {
		t.Raise("ctx.set_timer: unknown mob or chest %.64q [%s]", named.ID, engine.UnknownEntity)
	}
	c.check("ctx.set_timer", c.tx.SetTimer(owner, ticks))
	return 0
}

func (c *context) find() int {
	t := c.thread
	cells, err := c.tx.Find(checkPosition(t, 1), checkPosition(t, 2), checkText(t, 3))
	c.check("ctx.find", err)
	return c.returnCells(cells)
}

func (c *context) path() int {
	t := c.thread
	limit := c.options(3, "limit").whole("limit").Or(engine.DefaultPathLimit)
	cells, found, err := c.tx.Path(checkPosition(t, 1), checkPosition(t, 2), limit)
	c.check("ctx.path", err)
	if !found {
		return t.Return(lua.LNil)
	}
	return c.returnCells(cells)
}

func (c *context) sight() int {
	t := c.thread
	visible, err := c.tx.Sight(checkPosition(t, 1), checkPosition(t, 2))
	c.check("ctx.sight", err)
	return t.Return(lua.LBool(visible))
}

func (c *context) returnCells(cells []engine.Cell) int {
	list := c.thread.NewTable(len(cells), 0)
	for _, cell := range cells {
		list.Append(c.cell(cell))
	}
	return c.thread.Return(list)
}
