package scripting

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/scripting/internal/vm"
)

// A rulesMirror is sandbox.rules. Its sections are refilled in place between files, so that a local
// that holds one is complete by the time hooks run, and no loop over one sees it change.
type rulesMirror struct {
	root     *lua.LTable
	shown    engine.Table
	mirrored map[engine.Value]lua.LValue // each definition that has been converted
	wanted   bool                        // some script has the word "rules"; if none has, the work is saved
}

var ruleSections = []string{"effects", "items", "mobs", "recipes"}

func (m *rulesMirror) init(runtime *vm.Runtime) {
	m.root = emptyTable()
	m.mirrored = map[engine.Value]lua.LValue{}
	for _, name := range ruleSections {
		m.root.RawSetString(name, emptyTable())
	}
	runtime.Freeze(m.root)
}

func (l *Loader) refreshRules() {
	m := &l.rules
	if !m.wanted || l.options.Rules == nil {
		return
	}
	current := l.options.Rules()
	for _, name := range ruleSections {
		section, ok := current.Field(name).(engine.Table)
		if !ok || current.Field(name) == m.shown.Field(name) {
			continue
		}
		refilled := emptyTable()
		for key, def := range section.All() {
			if m.mirrored[def] == nil {
				m.mirrored[def] = constant(l.runtime, def)
			}
			if id, ok := key.(engine.String); ok {
				refilled.RawSetString(string(id), m.mirrored[def])
			}
		}
		l.runtime.Freeze(refilled)
		*m.root.RawGetString(name).(*lua.LTable) = *refilled
	}
	m.shown = current
}
