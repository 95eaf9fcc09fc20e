package scripting

import (
	"cmp"
	"maps"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/text/suggest"
	"github.com/sandboxctl/sandboxctl/scripting/internal/vm"
)

// A Definition is one call of a sandbox function that defines something, unchecked.
//
// An item, recipe, mob, effect, stat, request, console or key has its table as it was at the call. A call that takes
// a function (before, on, view, migrate, export, listen, guard, metric, invariant, install, and request in its short form) has it as [HandleField].
type Definition struct {
	Kind      string // the name of the call, such as "effect"
	ID        string // its first argument: an ID, a name or a version; empty for view, install, console and key
	File      string // the pack's name, a slash, and the path within the pack
	Line      int
	Fields    engine.Table
	Functions map[string]Function // the fields that hold functions
}

// HandleField is the name under which a [Definition] has a function that was given by itself.
const HandleField = "handle"

// A Function is a Lua function that a pack handed over.
type Function struct {
	File string // where it starts
	Line int

	fn   *lua.LFunction
	pack *PackLoader
}

// definitionBytes is the price of keeping one definition, over that of its fields.
const definitionBytes = 500

func (p *PackLoader) sandboxTable() *lua.LTable {
	sandbox := emptyTable()
	add := func(name string, f vm.Func) { sandbox.RawSetString(name, vm.NewFunction(name, f)) }
	for _, kind := range []string{"item", "recipe", "mob", "effect", "request"} {
		add(kind, func(t *vm.Thread) int { return defineTable(t, kind) })
	}
	for _, kind := range []string{"before", "on", "migrate"} {
		add(kind, func(t *vm.Thread) int { return defineFunction(t, kind, checkText(t, 1), 2) })
	}
	add("view", func(t *vm.Thread) int { return defineFunction(t, "view", "", 1) })
	for _, kind := range []string{"console", "key"} {
		add(kind, func(t *vm.Thread) int { return defineFields(t, kind, "", 1) })
	}
	add("data", p.dataFunction())
	add("object", markObject)
	add("copy", copyData)
	add("parse_json", parseJSON)
	sandbox.RawSetString("int", intLibrary())
	sandbox.RawSetString("null", null)
	sandbox.RawSetString("rules", p.loader.rules.root)
	add("has", p.loader.hasPack)
	add("finally", defineFinal)
	add("noise", noise)
	add("stat", func(t *vm.Thread) int { return defineTable(t, "stat") })
	for _, kind := range []string{"export", "listen", "guard", "metric"} {
		add(kind, func(t *vm.Thread) int { return defineFunction(t, kind, checkText(t, 1), 2) })
	}
	add("install", func(t *vm.Thread) int { return defineFunction(t, "install", "", 1) })
	add("hud", func(t *vm.Thread) int { return defineFunction(t, "hud", checkText(t, 1), 2) })
	add("dialog", p.defineDialog)
	add("invariant", func(t *vm.Thread) int { return defineFunction(t, "invariant", checkText(t, 1), 2) })
	p.loader.runtime.Freeze(sandbox)
	return sandbox
}

func defineTable(t *vm.Thread, kind string) int {
	id := checkText(t, 1)
	if kind == "request" && t.Get(2).Type() != lua.LTTable {
		return defineFunction(t, kind, id, 2)
	}
	return defineFields(t, kind, id, 2)
}

func defineFields(t *vm.Thread, kind, id string, argument int) int {
	p, def := newDefinition(t, kind, id)
	id = cmp.Or(id, kind)
	t.Each(t.CheckTable(argument), func(key, value lua.LValue) {
		name, ok := key.(lua.LString)
		if !ok {
			t.Raise("%s: the table of sandbox.%s takes named fields, not a list", id, kind)
		}
		if fn, ok := value.(*lua.LFunction); ok {
			def.Functions[string(name)] = p.keep(t, fn)
		} else {
			def.Fields = def.Fields.With(string(name), fieldValue(t, id, string(name), value))
		}
	})
	p.defined = append(p.defined, def)
	return 0
}

// fieldValue converts a field of a definition. Only extra may hold infinities and NaN, since it is never saved.
func fieldValue(t *vm.Thread, id, name string, value lua.LValue) engine.Value {
	return copier{thread: t, what: id + ": " + name, anyNumber: name == "extra"}.copyAndCharge(value)
}

// defineFinal is sandbox.finally.
func defineFinal(t *vm.Thread) int {
	p := loading(t, "sandbox.finally")
	p.finals = append(p.finals, p.keep(t, t.CheckFunction(1)))
	return 0
}

// hasPack is sandbox.has.
func (l *Loader) hasPack(t *vm.Thread) int {
	name := checkText(t, 1)
	t.Charge(int64(len(l.options.Packs)), 0)
	return t.Return(lua.LBool(slices.Contains(l.options.Packs, name)))
}

func defineFunction(t *vm.Thread, kind, id string, argument int) int {
	p, def := newDefinition(t, kind, id)
	def.Functions[HandleField] = p.keep(t, t.CheckFunction(argument))
	p.defined = append(p.defined, def)
	return 0
}

func newDefinition(t *vm.Thread, kind, id string) (*PackLoader, Definition) {
	p := loading(t, "sandbox."+kind)
	t.Charge(20, int64(definitionBytes+len(id)))
	def := Definition{Kind: kind, ID: id, Functions: map[string]Function{}}
	def.File, def.Line = t.Where()
	return p, def
}

// keep wraps a function that outlives the file.
func (p *PackLoader) keep(t *vm.Thread, fn *lua.LFunction) Function {
	t.Charge(10, definitionBytes)
	p.kept = append(p.kept, fn)
	f := Function{fn: fn, pack: p}
	f.File, f.Line = t.Where()
	if fn.Proto != nil {
		f.File, f.Line = fn.Proto.SourceName, fn.Proto.LineDefined
	}
	return f
}

// dataFunction returns the pack's sandbox.data.
func (p *PackLoader) dataFunction() vm.Func {
	tables := map[string]lua.LValue{}
	names := slices.Sorted(maps.Keys(p.pack.Data))
	for name, table := range p.pack.Data {
		tables[name] = constant(p.loader.runtime, table)
	}
	return func(t *vm.Thread) int {
		name := checkText(t, 1)
		if tables[name] == nil {
			t.Charge(int64(100*len(names)), 0)
			t.Raise("there is no data/%.64s.toml%s", name, suggest.Hint(name, slices.Values(names)))
		}
		return t.Return(tables[name])
	}
}
