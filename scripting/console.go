package scripting

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/scripting/internal/vm"
)

// A UI is what a console's function knows of the person at it, and where it leaves what it asks for.
// After a failed call it must be dropped. See docs/console.md.
type UI struct {
	Player        string
	Operator      bool
	Interactive   bool
	Width, Height int
	// Censor, if given, removes from the description of an entity, a chest or a pile what the player may not see.
	Censor func(engine.Table) engine.Table
	// Complete, if given, fills in what a request may leave out, before ui.send checks it.
	Complete func(engine.Table) engine.Table

	State engine.Table // read and written

	Sent        [][]engine.Table // a chain of well-formed requests for each call of ui.send
	Said        []engine.Value
	Output      []engine.Value
	Batch, Quit bool
}

// A Failure is a console's own report of bad input, through ui.fail.
type Failure struct {
	Message string
	Place   engine.Value // a line, a path in JSON, or nil
}

func (f *Failure) Error() string { return f.Message }

// A ConsoleFunc is one of a console's functions. It never changes the world. Its error is a [*Failure],
// or the *engine.Rejection of a script that went wrong.
type ConsoleFunc func(world engine.WorldState, budget engine.Budget, ui *UI, args ...engine.Value) (engine.Value, error)

// AsConsole returns the function as one of a console's, which gets ctx, ui and the arguments. Its result
// is dropped unless it returns one. The label names it in the profile.
func (f Function) AsConsole(label string, returns bool) ConsoleFunc {
	loader := f.pack.loader
	meter := f.pack.newWorldMeter(label)
	pack := f.pack.pack.Name
	return func(world engine.WorldState, granted engine.Budget, ui *UI, args ...engine.Value) (engine.Value, error) {
		call := &consoleCall{UI: ui, pack: pack}
		output, err := world.Consult(engine.Hook{Pack: pack, Run: func(tx *engine.Tx, _ engine.Call) (output engine.Value, err error) {
			budget := (*vm.Budget)(tx.Budget())
			call.ctx = &context{console: call}
			call.ctx.begin(&f, tx)
			err = loader.runtime.Do(budget, call.ctx, func(t *vm.Thread) { output = call.run(t, f.fn, returns, args) })
			meter.recordIn(tx, vm.Budget(granted), *budget)
			if err != nil {
				return nil, f.rejection(err)
			}
			return output, nil
		}}, engine.Call{}, granted)
		if call.failure != nil {
			return nil, call.failure
		}
		return output, err
	}
}

// A consoleCall stands behind the ui table.
type consoleCall struct {
	*UI
	ctx     *context
	pack    string
	handle  *lua.LTable
	state   *draft // nil until ui.state is used
	views   map[string]engine.Value
	failure *Failure
}

func (u *consoleCall) run(t *vm.Thread, fn *lua.LFunction, returns bool, args []engine.Value) (output engine.Value) {
	u.ctx.thread = t
	u.ctx.handle, u.handle = t.NewVirtual(u.ctx), t.NewVirtual(u)
	values := []lua.LValue{u.ctx.handle, u.handle}
	for _, arg := range args {
		values = append(values, lendValue(t, engine.Unsealed(arg), innerManner))
	}
	returned := t.Invoke(fn, values...)
	if returns {
		output = toValue(t, "the screen", returned)
	}
	if u.state != nil {
		before := u.State.Bytes()
		u.State = u.state.value(1)
		t.Charge(0, max(u.State.Bytes()-before, 0))
	}
	return output
}

var (
	uiNames     = []string{"height", "interactive", "operator", "player", "state", "width"} // and methods, in order
	uiFunctions = map[string]*lua.LFunction{}
)

func init() {
	for _, m := range uiMethods {
		uiNames = append(uiNames, m.name)
		uiFunctions[m.name] = vm.NewFunction(m.name, m.call)
	}
	slices.Sort(uiNames)
}

func (u *consoleCall) Get(key lua.LValue) lua.LValue {
	name, _ := key.(lua.LString)
	switch name {
	case "player":
		return lua.LString(u.Player)
	case "operator":
		return lua.LBool(u.Operator)
	case "interactive":
		return lua.LBool(u.Interactive)
	case "width":
		return lua.LNumber(u.Width)
	case "height":
		return lua.LNumber(u.Height)
	case "state":
		if u.state == nil {
			u.state = newDraft(u.ctx.thread, u.State, stateManner)
		}
		return u.state.handle
	}
	return findMethod(u.ctx.thread, "ui", string(name), uiFunctions, uiNames)
}

func (u *consoleCall) Set(key, value lua.LValue) {
	if key != lua.LString("state") {
		u.ctx.thread.Raise("cannot set ui.%.64s; keep your own values in ui.state", u.ctx.thread.Text(key))
	}
	u.state = replacement(u.ctx.thread, value, stateManner)
}

func (*consoleCall) Len() int { return 0 }

func (u *consoleCall) Next(key lua.LValue) (k, v lua.LValue) { return nextNamed(u, uiNames, key) }

// censored, checkOwn and checkSight do nothing outside a console, where u is nil.
func (u *consoleCall) censored(description engine.Table) engine.Table {
	if u == nil || u.Censor == nil {
		return description
	}
	return u.Censor(description)
}

func (u *consoleCall) checkOwn(player, call string) {
	if u != nil && !u.Operator && player != u.Player {
		u.ctx.thread.Raise("%s: a player's console may ask only about that player", call)
	}
}

// checkSight is checkOwn for a container, which may also be a chest that the censor leaves open.
func (u *consoleCall) checkSight(id, call string) {
	if u == nil || u.Operator {
		return
	}
	chest, isChest := u.ctx.tx.World().Chest(id)
	if !isChest {
		u.checkOwn(id, call)
		return
	}
	u.ctx.thread.Charge(int64(chest.Contents.Capacity()), 0)
	if u.censored(chest.Describe()).Field("slots") == nil {
		u.ctx.thread.Raise("%s: the player cannot see into that chest; ctx.entity(id).slots is nil then", call)
	}
}

// notInConsole guards a method of ctx that writes, or that reads what packs keep to themselves.
func notInConsole(name string, run func(*context) int) func(*context) int {
	return func(c *context) int {
		if c.console != nil {
			c.thread.Raise("a console cannot call ctx.%s; send a request with ui.send, or stop with ui.fail", name)
		}
		return run(c)
	}
}
