package scripting

import (
	lua "github.com/yuin/gopher-lua"
)

var writingMethods = []method{
	{"add_effect", 100, 400, (*context).addEffect},
	{"damage", 60, 200, (*context).damage},
	{"drop", 60, 200, (*context).drop},
	{"give", 60, 64, (*context).give},
	{"heal", 60, 200, (*context).heal},
	{"remove_effect", 100, 0, (*context).removeEffect},
	{"set_block", 36, 48, (*context).setBlock},
	{"spawn", 300, 1000, (*context).spawn},
	{"take", 60, 0, (*context).take},
	{"teleport", 160, 0, (*context).teleport},
}

// chestBytes is the price of a chest that set_block makes.
const chestBytes = 500

func (c *context) addEffect() int {
	t := c.thread
	c.check("ctx.add_effect", c.tx.AddEffect(checkID(t), checkText(t, 2), checkDuration(t, 3), optionalNumber(t, 4).Or(1)))
	return 0
}

func (c *context) removeEffect() int {
	t := c.thread
	removed, err := c.tx.RemoveEffect(checkID(t), checkText(t, 2), optionalNumber(t, 3))
	c.check("ctx.remove_effect", err)
	return t.Return(lua.LBool(removed))
}

func (c *context) damage() int {
	killed, err := c.tx.Damage(checkID(c.thread), checkHP(c.thread, 2))
	c.check("ctx.damage", err)
	return c.thread.Return(lua.LBool(killed))
}

func (c *context) heal() int {
	healed, err := c.tx.Heal(checkID(c.thread), checkHP(c.thread, 2))
	c.check("ctx.heal", err)
	return c.thread.Return(lua.LNumber(healed))
}

func (c *context) give() int {
	t := c.thread
	left, err := c.tx.Give(checkID(t), checkText(t, 2), checkCount(t, 3))
	c.check("ctx.give", err)
	return t.Return(lua.LNumber(left))
}

func (c *context) take() int {
	t := c.thread
	taken, err := c.tx.Take(checkID(t), checkText(t, 2), checkCount(t, 3))
	c.check("ctx.take", err)
	return t.Return(lua.LBool(taken))
}

func (c *context) drop() int {
	t := c.thread
	left, err := c.tx.Drop(checkPosition(t, 1), checkText(t, 2), checkCount(t, 3))
	c.check("ctx.drop", err)
	return t.Return(lua.LNumber(left))
}

func (c *context) teleport() int {
	c.check("ctx.teleport", c.tx.Teleport(checkID(c.thread), checkPosition(c.thread, 2)))
	return 0
}

func (c *context) setBlock() int {
	t, item := c.thread, ""
	if t.Get(2) != lua.LNil && t.Get(2) != null {
		item = checkText(t, 2)
	}
	chestID, err := c.tx.SetBlock(checkPosition(t, 1), item)
	c.check("ctx.set_block", err)
	if chestID == "" {
		return 0
	}
	t.Charge(100, chestBytes)
	return t.Return(lua.LString(chestID))
}

// spawn takes (mob, id, at), the order of the request's fields, or (mob, at) with an optional ID after.
func (c *context) spawn() int {
	t, id := c.thread, ""
	idArgument, atArgument := 2, 3
	if t.Get(2).Type() == lua.LTTable {
		idArgument, atArgument = 3, 2
	}
	if t.Get(idArgument) != lua.LNil {
		id = checkText(t, idArgument)
	}
	t.Charge(0, int64(len(id)))
	id, err := c.tx.Spawn(checkText(t, 1), id, checkPosition(t, atArgument))
	c.check("ctx.spawn", err)
	return t.Return(lua.LString(id))
}
