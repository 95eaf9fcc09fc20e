package scripting

import (
	"errors"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/text/suggest"
	"github.com/sandboxctl/sandboxctl/scripting/internal/vm"
)

// A context is one call of a hook: its host, and what stands behind its ctx table.
type context struct {
	host
	tx       *engine.Tx
	thread   *vm.Thread
	handle   *lua.LTable
	pack     string
	revision int

	spares   *spares // nil in a console
	escaping bool    // the function can keep its tables, so none may be borrowed
	loans    loans
	settings lua.LValue // nil until ctx.settings is used

	grantedMemory, copied int64 // see detached

	console *consoleCall // nil unless a console's function is running, which may only read
}

// begin readies a blank context for a call of f.
func (c *context) begin(f *Function, tx *engine.Tx) {
	c.loader = f.pack.loader
	c.tx = tx
	c.pack = f.pack.pack.Name
	c.revision = tx.Revision()
	c.grantedMemory = tx.Budget().Memory
}

// A method is a function of ctx, with its price in steps and in bytes that the state may keep.
type method struct {
	name         string
	steps, bytes int64
	run          func(*context) int
}

// rejectionSteps is the price of an error from the engine, besides its search for a suggestion.
const rejectionSteps = 5000

// maxNameBytes is longer than any name in ctx, and spares hashing a huge key.
const maxNameBytes = 64

// A methodSet is the names that ctx has under some revision.
type methodSet struct {
	names     []string // of fields and methods, in order
	functions map[string]*lua.LFunction
}

var allMethods, firstMethodSet methodSet

func init() {
	methods := slices.Clone(readingMethods)
	for _, m := range slices.Concat(writingMethods, blockMethods, flowMethods) {
		m.run = notInConsole(m.name, writing(m))
		methods = append(methods, m)
	}
	for _, m := range privateMethods {
		m.run = notInConsole(m.name, m.run)
		methods = append(methods, m)
	}
	allMethods = newMethodSet(methods)
	firstMethodSet = newMethodSet(slices.DeleteFunc(methods, func(m method) bool { return !slices.Contains(firstMethods, m.name) }))
}

func newMethodSet(methods []method) methodSet {
	set := methodSet{[]string{"data", "height", "settings", "tick", "width"}, map[string]*lua.LFunction{}}
	for _, m := range methods {
		set.names = append(set.names, m.name)
		set.functions[m.name] = vm.NewFunction(m.name, m.call)
	}
	slices.Sort(set.names)
	return set
}

func (c *context) methods() *methodSet {
	if c.hasModding() {
		return &allMethods
	}
	return &firstMethodSet
}

// writing keeps a method that changes the world from the hooks that only read.
func writing(m method) func(*context) int {
	return func(c *context) int {
		if c.tx.ReadOnly() {
			c.thread.Raise("ctx.%s changes the world, and %s", m.name, onlyReads)
		}
		return m.run(c)
	}
}

const onlyReads = "a guard, a metric, an invariant, and an export that they or a view call, may only read; write in a listener or an on hook"

// call finds the context through the thread, so that every hook can share the same functions.
func (m method) call(t *vm.Thread) int {
	c, inHook := t.Host().(*context)
	if !inHook { // only a test can keep one of these functions
		t.Raise("ctx.%s works only inside the function that was given ctx", m.name)
	}
	if t.Get(1) == c.handle || (c.console != nil && t.Get(1) == c.console.handle) {
		t.Remove(1) // ctx:give(…) is ctx.give(…)
	}
	t.Charge(m.steps, m.bytes)
	c.settleAttached()
	results := m.run(c)
	c.catchUp()
	t.Charge(0, 0) // the transaction has deducted its own work
	return results
}

// Random makes math.random draw from the world's generator.
func (c *context) Random() (float64, error) {
	if c.console != nil {
		return 0, errors.New("a console cannot draw random numbers; do that in a request")
	}
	if c.tx.ReadOnly() {
		return 0, errors.New("a guard cannot draw random numbers, and nor can a metric, an invariant, or an export that they or a view call")
	}
	return c.tx.Random(), nil
}

func (c *context) Get(key lua.LValue) lua.LValue {
	name, _ := key.(lua.LString)
	switch name {
	case "data":
		if c.console != nil {
			c.thread.Raise("a console cannot read ctx.data; show it with sandbox.view, and read that with ui.view()")
		}
		return c.ownData().handle
	case "settings":
		return c.lendSettings()
	case "tick":
		return vm.Number(float64(c.tx.World().Ticks()))
	case "width":
		return vm.Number(float64(c.tx.World().Width()))
	case "height":
		return vm.Number(float64(c.tx.World().Height()))
	}
	return findMethod(c.thread, "ctx", string(name), c.methods().functions, c.methods().names)
}

// lendSettings gives the same table each time, at the price of a new one, which is what the first release charged.
func (c *context) lendSettings() lua.LValue {
	fresh := c.lend(c.tx.World().Settings(), settingsManner)
	if c.settings == nil || !c.hasModding() {
		c.settings = fresh
	}
	return c.settings
}

func (c *context) Set(key, value lua.LValue) {
	if c.console != nil {
		c.thread.Raise("a console cannot set ctx.%.64s; keep its own values in ui.state", c.thread.Text(key))
	}
	if key != lua.LString("data") {
		c.thread.Raise("cannot set ctx.%.64s; keep your own values in ctx.data", c.thread.Text(key))
	}
	c.replaceData(value)
}

func (*context) Len() int { return 0 }

func (c *context) Next(key lua.LValue) (k, v lua.LValue) {
	if c.console != nil {
		return nextNamed(c, slices.DeleteFunc(slices.Clone(c.methods().names), func(name string) bool { return name == "data" }), key)
	}
	return nextNamed(c, c.methods().names, key)
}

// nextNamed is Next for a table with a fixed list of names.
func nextNamed(table vm.Virtual, names []string, key lua.LValue) (k, v lua.LValue) {
	name, _ := key.(lua.LString)
	i := slices.Index(names, string(name)) + 1
	if i == len(names) {
		return lua.LNil, lua.LNil
	}
	return lua.LString(names[i]), table.Get(lua.LString(names[i]))
}

// findMethod returns a method of ctx or ui. A name that is nearly one of theirs is an error, and any other nil.
func findMethod(t *vm.Thread, owner, name string, functions map[string]*lua.LFunction, names []string) lua.LValue {
	if len(name) > maxNameBytes {
		return lua.LNil
	}
	if function := functions[name]; function != nil {
		return function
	}
	t.Charge(1000, 0)
	if hint := suggest.Hint(name, slices.Values(names)); hint != "" {
		t.Raise("%s has no %q%s", owner, name, hint)
	}
	return lua.LNil
}

// check turns the engine's refusal into a Lua error at the calling line. A limit stays one, and so
// does not yield to pcall.
func (c *context) check(call string, err error) {
	if err == nil {
		return
	}
	t := c.thread
	rejection, isRejection := errors.AsType[*engine.Rejection](err)
	code := engine.UnknownRequest // a request that does not parse may have a misspelt type
	if isRejection {
		code = rejection.Code
	}
	t.Charge(rejectionSteps+c.tx.World().Rules().RejectionSteps(code), 0)
	_, vetoed := errors.AsType[*engine.Veto](err)
	switch {
	case vetoed:
		t.Raise("%s: a guard refused: %v [%s]", call, err, rejection.Code)
	case !isRejection || rejection.Code == engine.ScriptError:
		t.Raise("%s: %v", call, err)
	case rejection.Code == engine.ScriptLimit:
		t.Limit("%s: %v", call, err)
	default:
		t.Raise("%s: %v [%s]", call, err, rejection.Code)
	}
}
