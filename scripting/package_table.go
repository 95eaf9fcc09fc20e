package scripting

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/sandboxctl/sandboxctl/scripting/internal/vm"
)

// packageFields are what libraries use of Lua's package table. Only a pack whose source names one of them
// gets the table. The first release had none, and the globals of its packs must stay as they were.
var packageFields = []string{"package.loaded", "package.preload", "package.config", "package.path", "package.cpath"}

func (p *PackLoader) addPackageTable() {
	loaded := emptyTable()
	for _, name := range standardModules {
		loaded.RawSetString(name, p.globals.RawGetString(name))
	}
	p.packageTable = emptyTable()
	p.packageTable.RawSetString("loaded", loaded)
	p.packageTable.RawSetString("preload", emptyTable())
	p.packageTable.RawSetString("config", lua.LString("/\n;\n?\n!\n-"))
	p.packageTable.RawSetString("path", lua.LString("lib/?.lua;lib/?/init.lua"))
	p.packageTable.RawSetString("cpath", lua.LString(""))
	loaded.RawSetString("package", p.packageTable)
	p.globals.RawSetString("package", p.packageTable)
}

// packageSection returns package.loaded or package.preload, or nil.
func (p *PackLoader) packageSection(section string) *lua.LTable {
	if p.packageTable == nil {
		return nil
	}
	table, _ := p.packageTable.RawGetString(section).(*lua.LTable)
	return table
}

// packageEntry returns what a section has for a module, or nil if that is nil or false.
func (p *PackLoader) packageEntry(section, name string) lua.LValue {
	if table := p.packageSection(section); table != nil && lua.LVAsBool(table.RawGetString(name)) {
		return table.RawGetString(name)
	}
	return nil
}

// noteLoaded returns the value of a module that has returned something, and puts it in package.loaded.
func (p *PackLoader) noteLoaded(t *vm.Thread, name string, returned lua.LValue) lua.LValue {
	value := returned
	if value == lua.LNil {
		value = p.packageEntry("loaded", name)
	}
	if value == nil {
		value = lua.LTrue
	}
	if loaded := p.packageSection("loaded"); loaded != nil && !t.Frozen(loaded) {
		t.SetField(loaded, lua.LString(name), value)
	}
	return value
}
