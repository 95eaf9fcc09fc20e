package scripting

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/sandboxctl/sandboxctl/engine"
)

var uiMethods = []method{
	{"batch", 1, 0, func(c *context) int { c.console.Batch = true; return 0 }},
	{"fail", 1, 0, func(c *context) int { return c.console.fail() }},
	{"output", 20, 32, func(c *context) int { return c.console.collect(&c.console.Output, "the output") }},
	{"quit", 1, 0, func(c *context) int { c.console.Quit = true; return 0 }},
	{"say", 20, 32, func(c *context) int { return c.console.collect(&c.console.Said, "the text") }},
	{"send", 50, 32, func(c *context) int { return c.console.send() }},
	{"view", 50, 0, func(c *context) int { return c.console.view() }},
}

func (u *consoleCall) collect(list *[]engine.Value, what string) int {
	t := u.ctx.thread
	value := toValue(t, what, t.CheckAny(1))
	chargeOutput(t, value)
	*list = append(*list, value)
	return 0
}

func (u *consoleCall) fail() int {
	t := u.ctx.thread
	u.failure = &Failure{clipped(t.CheckString(1)), toValue(t, "the place", t.Get(2))}
	t.Abort(u.failure)
	return 0
}

func (u *consoleCall) send() int {
	c := u.ctx
	var chain []engine.Table
	for n := 1; n <= max(c.thread.GetTop(), 1); n++ {
		request := c.tableArgument(n, "the request")
		if u.Complete != nil {
			request = u.Complete(request)
		}
		c.checkRequest(request, "ui.send")
		chain = append(chain, request)
	}
	u.Sent = append(u.Sent, chain)
	return 0
}

// maxViews bounds the views that one call asks for, since each has a budget of its own.
const maxViews = 16

func (u *consoleCall) view() int {
	c, player := u.ctx, u.Player
	if c.thread.Get(1) != lua.LNil {
		player = checkText(c.thread, 1)
	}
	u.checkOwn(player, "ui.view")
	view, known := u.views[player]
	if !known {
		if len(u.views) == maxViews {
			c.thread.Limit("ui.view: one call may ask for the views of at most %d players", maxViews)
		}
		var err error
		view, err = c.tx.World().PackView(u.pack, player)
		if err != nil {
			c.thread.Abort(err)
		}
		if u.views == nil {
			u.views = map[string]engine.Value{}
		}
		view = engine.Unsealed(view) // ui.state goes to the player's browser just as it is
		u.views[player] = view
	}
	return c.thread.Return(lendValue(c.thread, view, viewManner))
}
