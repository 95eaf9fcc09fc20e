package scripting

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/scripting/internal/vm"
)

// A Definition is one call such as sandbox.effect(id, table), with its table as it was then, unchecked.
type Definition struct {
	Kind      string // the name of the call, such as "effect"
	ID        string
	File      string // the pack's name, a slash, and the path within the pack
	Line      int
	Fields    engine.Table
	Functions map[string]Function // the fields that hold functions
}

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
	sandbox := &lua.LTable{Metatable: lua.LNil}
	for _, kind := range []string{"item", "recipe", "mob", "effect"} {
		sandbox.RawSetString(kind, vm.NewFunction(kind, func(t *vm.Thread) int { return define(t, kind) }))
	}
	return sandbox
}

func define(t *vm.Thread, kind string) int {
	p := loading(t, "sandbox."+kind)
	def := p.newDefinition(t, kind, checkText(t, 1))
	t.Each(t.CheckTable(2), func(key, value lua.LValue) {
		name, ok := key.(lua.LString)
		if !ok {
			t.Raise("%s: the table of sandbox.%s takes named fields, not a list", def.ID, kind)
		}
		if fn, ok := value.(*lua.LFunction); ok {
			def.Functions[string(name)] = p.keep(t, fn)
		} else {
			def.Fields = def.Fields.With(string(name), toValue(t, def.ID+": "+string(name), value))
		}
	})
	p.defined = append(p.defined, def)
	return 0
}

func (p *PackLoader) newDefinition(t *vm.Thread, kind, id string) Definition {
	t.Charge(20, definitionBytes)
	def := Definition{Kind: kind, ID: id, Functions: map[string]Function{}}
	def.File, def.Line = t.Where()
	return def
}

// keep wraps a function that outlives the file.
func (p *PackLoader) keep(t *vm.Thread, fn *lua.LFunction) Function {
	p.kept = append(p.kept, fn)
	f := Function{fn: fn, pack: p}
	if f.File, f.Line = t.Where(); fn.Proto != nil {
		f.File, f.Line = fn.Proto.SourceName, fn.Proto.LineDefined
	}
	return f
}

// checkText returns an argument that is a string. Unlike in Lua's own library, a number will not do.
func checkText(t *vm.Thread, n int) string {
	text, ok := t.Get(n).(lua.LString)
	if !ok {
		t.ArgTypeError(n, "string")
	}
	return string(text)
}
