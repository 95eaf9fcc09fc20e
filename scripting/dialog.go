package scripting

import (
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/text/suggest"
	"github.com/sandboxctl/sandboxctl/scripting/internal/vm"
)

// defineDialog is sandbox.dialog. The loader keeps the name, so that ctx.open can refuse a wrong one at its line.
func (p *PackLoader) defineDialog(t *vm.Thread) int {
	id := checkText(t, 1)
	p.loader.dialogs = append(p.loader.dialogs, loading(t, "sandbox.dialog").pack.Name+":"+id)
	return defineFunction(t, "dialog", id, 2)
}

// open takes the ID of one of the pack's own dialogs, or "pack:id", or nil to close.
func (c *context) open() int {
	t := c.thread
	player := checkID(t)
	var name string
	var args engine.Table
	if t.Get(2) != lua.LNil {
		name = c.dialogName(checkText(t, 2))
	}
	if t.Get(3) != lua.LNil {
		args = c.tableArgument(3, "the dialog's arguments")
		chargeOutput(t, args)
	}
	c.check("ctx.open", c.tx.OpenDialog(player, name, args))
	return 0
}

func (c *context) dialogName(id string) string {
	name := id
	if !strings.Contains(id, ":") {
		name = c.pack + ":" + id
	}
	known := c.loader.dialogs
	c.thread.Charge(int64(len(known)), 0)
	i := slices.Index(known, name)
	if i < 0 {
		c.thread.Charge(rejectionSteps, 0)
		c.thread.Raise("ctx.open: unknown dialog %.64q%s", name, suggest.Choices(name, known))
	}
	return known[i]
}
