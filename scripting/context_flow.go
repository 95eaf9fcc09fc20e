package scripting

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/sandboxctl/sandboxctl/engine"
)

var flowMethods = []method{
	{"after", 150, 400, (*context).after},
	{"cancel", 60, 0, (*context).cancel},
	{"emit", 80, 900, (*context).emit},
	{"enqueue", 150, 400, (*context).enqueue},
	{"open", 80, 900, (*context).open},
	{"say", 80, 900, (*context).say},
}

const (
	maxCodeBytes    = 64
	maxMessageBytes = 1 << 16
	maxRequestBytes = 1 << 20
)

func (c *context) refuse() int {
	t := c.thread
	rejection := &engine.Rejection{Code: engine.Refused, Message: clipped(t.OptString(1, "the request was refused"))}
	if t.Get(2) != lua.LNil {
		rejection.Code = engine.Code(detached(t, checkText(t, 2)))
		if rejection.Code == "" || len(rejection.Code) > maxCodeBytes {
			t.ArgError(2, `a code is a short word such as "no_gold"`)
		}
	}
	t.Abort(rejection)
	return 0
}

func clipped(message string) string {
	if len(message) > maxMessageBytes {
		return strings.ToValidUTF8(message[:maxMessageBytes], "") + "..."
	}
	return strings.Clone(message)
}

// emit takes a table with its name as "event", or the name and then perhaps a table.
func (c *context) emit() int {
	t := c.thread
	event := engine.Table{}
	name, named := t.Get(1).(lua.LString)
	if !named {
		event = c.tableArgument(1, "the event")
	} else if t.Get(2) != lua.LNil {
		event = c.tableArgument(2, "the event")
	}
	chargeOutput(t, event)
	if named {
		chargeOutput(t, engine.String(name))
		event = event.With("event", engine.String(detached(t, string(name))))
	}
	c.tx.Emit(event)
	return 0
}

func (c *context) enqueue() int {
	c.check("ctx.enqueue", c.tx.Enqueue(c.requestArgument(1, "ctx.enqueue")))
	return 0
}

func (c *context) after() int {
	t := c.thread
	ticks, request := checkWhole(t, 1), c.requestArgument(2, "ctx.after")
	if t.Get(3).Type() == lua.LTString && c.hasModding() {
		c.check("ctx.after", c.tx.AfterNamed(ticks, request, checkText(t, 3)))
	} else {
		c.check("ctx.after", c.tx.After(ticks, request))
	}
	return 0
}

func (c *context) cancel() int {
	return c.thread.Return(lua.LBool(c.tx.Cancel(checkText(c.thread, 1))))
}

func (c *context) say() int {
	t, player := c.thread, ""
	if t.Get(1) != lua.LNil {
		player = checkID(t)
		if player == "" {
			t.ArgError(1, "a player's ID, or nil for everybody, expected")
		}
	}
	text := checkText(t, 2)
	chargeOutput(t, engine.String(text))
	c.check("ctx.say", c.tx.Say(player, text))
	return 0
}

func (c *context) tableArgument(n int, what string) engine.Table {
	return toValue(c.thread, what, c.thread.CheckTable(n)).(engine.Table)
}

// requestArgument checks a request now, so that a mistake in it is named at the line that made it.
func (c *context) requestArgument(n int, call string) engine.Request {
	request := c.checkRequest(c.tableArgument(n, "the request"), call)
	if _, reads := request.(engine.Inspect); reads {
		c.thread.Raise("%s: inspect changes nothing, and no script sees its result; use ctx.entity", call)
	}
	return request
}

func (c *context) checkRequest(table engine.Table, call string) engine.Request {
	if table.Bytes() > maxRequestBytes {
		c.thread.Limit("%s: the request is larger than the limit of 1 MiB", call)
	}
	c.thread.Charge(table.Bytes(), 0)
	chargeOutput(c.thread, table)
	request, err := c.tx.World().RequestFromTable(table)
	c.check(call, err)
	return request
}
