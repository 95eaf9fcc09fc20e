package vm

import (
	lua "github.com/yuin/gopher-lua"
)

// SetUnlisted lets find answer for the keys that a frozen table lacks; it returns LNil for most. No loop
// meets those keys, the table gains no metatable, and reading it costs what it did. The table must have
// no metatable and no whole keys.
func SetUnlisted(table *lua.LTable, find func(t *Thread, key lua.LValue) lua.LValue) {
	r := &record{frozen: true, unlisted: find}
	r.shadow.RawSetString("__index", newHelper(func(t *Thread) int { return t.Return(find(t, t.Get(2))) }))
	r.shadow.Metatable = r
	table.Metatable = &r.shadow
}
