package scripting

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/sandboxctl/sandboxctl/engine"
)

var writingMethods = []method{
	{"add_effect", 100, 400, (*context).addEffect},
	{"adjust", 60, 0, (*context).adjust},
	{"damage", 60, 200, (*context).damage},
	{"drop", 60, 200, (*context).drop},
	{"give", 60, 64, (*context).give},
	{"heal", 60, 200, (*context).heal},
	{"remove", 200, 0, (*context).remove},
	{"remove_effect", 100, 0, (*context).removeEffect},
	{"set_slot", 80, 200, (*context).setSlot},
	{"spawn", 300, 1000, (*context).spawn},
	{"spend", 60, 0, (*context).spend},
	{"take", 60, 0, (*context).take},
	{"teleport", 160, 0, (*context).teleport},
	{"transfer", 120, 64, (*context).transfer},
}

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
	c.settleForGuards(engine.GuardDamage)
	killed, err := c.tx.DamageBy(checkID(c.thread), checkHP(c.thread, 2), c.agent(3))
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
	left, err := c.tx.GiveTo(c.container(1), c.items(2, "ctx.give"))
	c.check("ctx.give", err)
	return t.Return(lua.LNumber(left))
}

func (c *context) take() int {
	t := c.thread
	taken, err := c.tx.TakeFrom(c.container(1), checkText(t, 2), checkCount(t, 3))
	c.check("ctx.take", err)
	return t.Return(lua.LBool(taken))
}

func (c *context) drop() int {
	t := c.thread
	left, err := c.tx.GiveTo(engine.Container{Pile: engine.Some(checkPosition(t, 1))}, c.items(2, "ctx.drop"))
	c.check("ctx.drop", err)
	return t.Return(lua.LNumber(left))
}

func (c *context) teleport() int {
	c.check("ctx.teleport", c.tx.Teleport(checkID(c.thread), checkPosition(c.thread, 2)))
	return 0
}

func (c *context) setSlot() int {
	t := c.thread
	var spec engine.StackSpec
	if t.Get(3) != lua.LNil && t.Get(3) != null {
		spec = c.stack(3, "ctx.set_slot")
	}
	c.check("ctx.set_slot", c.tx.SetSlot(c.container(1), checkIndex(t, 2), spec))
	return 0
}

func (c *context) transfer() int {
	o := c.options(3, "item", "count", "by")
	options := engine.TransferOptions{Item: o.text("item"), Count: o.whole("count"), By: o.text("by")}
	if options.By != "" {
		c.settleForGuards(engine.GuardOpen)
	}
	moved, err := c.tx.Transfer(c.container(1), c.container(2), options)
	c.check("ctx.transfer", err)
	return c.thread.Return(lua.LNumber(moved))
}

func (c *context) adjust() int {
	t := c.thread
	amount, isNumber := t.Get(3).(lua.LNumber) // math.huge fills it
	if !isNumber {
		t.ArgTypeError(3, "number")
	}
	value, err := c.tx.Adjust(checkID(t), checkText(t, 2), float64(amount))
	c.check("ctx.adjust", err)
	return t.Return(lua.LNumber(value))
}

func (c *context) spend() int {
	t := c.thread
	spent, err := c.tx.Spend(checkID(t), checkText(t, 2), checkFinite(t, 3))
	c.check("ctx.spend", err)
	return t.Return(lua.LBool(spent))
}

func (c *context) remove() int {
	removed, err := c.tx.Remove(checkID(c.thread))
	c.check("ctx.remove", err)
	return c.thread.Return(lua.LBool(removed))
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
