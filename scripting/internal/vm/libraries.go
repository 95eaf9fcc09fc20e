package vm

import (
	lua "github.com/yuin/gopher-lua"
)

// Each table of globals has its own copies of math, string and table, which its pack may add to until
// they are frozen. Strings have one metatable for all packs, so a method that it lacks is looked for in
// the string library of the code that asks.

// NewGlobals returns a table of globals that holds the standard library and _G.
func (r *Runtime) NewGlobals() *lua.LTable {
	ownStrings := copyLibrary(stringLibrary)
	globals := newLibrary(baseFunctions)
	globals.RawSetString("math", copyLibrary(mathLibrary))
	globals.RawSetString("string", ownStrings)
	globals.RawSetString("table", copyLibrary(tableLibrary))
	globals.RawSetString("_VERSION", lua.LString("Lua 5.1"))
	globals.RawSetString("_G", globals)

	metatable := newTable(0, 1)
	metatable.RawSetString("__index", ownStrings)
	metatable.Metatable = plainFrozen
	r.stringMetatables[globals] = metatable
	return globals
}

func copyLibrary(library *lua.LTable) *lua.LTable {
	copied := newTable(0, keyCount(library))
	for name, value := library.Next(lua.LNil); name != lua.LNil; name, value = library.Next(name) {
		copied.RawSet(name, value)
	}
	return copied
}

// stringMethods returns the table in which all strings find their methods.
func stringMethods() *lua.LTable {
	methods := copyLibrary(stringLibrary)
	freeze(methods)
	SetUnlisted(methods, func(t *Thread, name lua.LValue) lua.LValue {
		if _, isName := name.(lua.LString); !isName {
			return lua.LNil
		}
		return t.ownStringMetatable().RawGetString("__index").(*lua.LTable).RawGet(name)
	})
	return methods
}

// ownStringMetatable returns the metatable of strings as the running script sees it.
func (t *Thread) ownStringMetatable() *lua.LTable {
	const levels = 4 // room for the helpers, or the pcall, between here and the script
	for level := range levels {
		f, found := t.frame(level)
		if !found {
			break
		}
		if own := t.runtime.stringMetatables[f.fn.Env]; own != nil {
			return own
		}
	}
	return stringMetatable
}

// stringsOf returns the string library that goes with a table of globals, or nil for any other table.
func (r *Runtime) stringsOf(globals *lua.LTable) lua.LValue {
	if metatable := r.stringMetatables[globals]; metatable != nil {
		return metatable.RawGetString("__index")
	}
	return nil
}
