package scripting

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/scripting/internal/vm"
)

// A rulesMirror is sandbox.rules. Its sections are refilled in place between files, so that a local
// that holds one is complete by the time hooks run, and no loop over one sees it change.
type rulesMirror struct {
	root     *lua.LTable
	sections map[string]*lua.LTable
	shown    engine.Table
	mirrored map[engine.Value]lua.LValue // each definition that has been converted
	wanted   bool                        // some script has the word "rules"; if none has, the work is saved
}

// The first release's sections are always listed. A later one is listed only while it holds something, so
// that packs which know nothing of it see the table that they always saw.
var (
	firstSections = []string{"effects", "items", "mobs", "recipes"}
	ruleSections  = append(slices.Clone(firstSections), "stats", "tags")
)

func (m *rulesMirror) init(runtime *vm.Runtime) {
	m.root = emptyTable()
	m.mirrored = map[engine.Value]lua.LValue{}
	m.sections = map[string]*lua.LTable{}
	for _, name := range ruleSections {
		m.sections[name] = emptyTable()
		runtime.Freeze(m.sections[name])
	}
	m.listSections(runtime)
}

func (l *Loader) refreshRules() {
	m := &l.rules
	if !m.wanted || l.options.Rules == nil {
		return
	}
	current := l.options.Rules()
	for _, name := range ruleSections {
		if section, ok := current.Field(name).(engine.Table); ok && current.Field(name) != m.shown.Field(name) {
			m.refillSection(l.runtime, name, section)
		}
	}
	m.shown = current
	m.listSections(l.runtime)
}

func (m *rulesMirror) refillSection(runtime *vm.Runtime, name string, section engine.Table) {
	listed := emptyTable()
	byAlias := map[string]lua.LValue{}
	for key, def := range section.All() {
		if m.mirrored[def] == nil {
			m.mirrored[def] = constant(runtime, def)
		}
		if id, ok := key.(engine.String); ok {
			listed.RawSetString(string(id), m.mirrored[def])
		}
		fields, _ := def.(engine.Table)
		aliases, _ := fields.Field("aliases").(engine.Table)
		for _, alias := range aliases.All() {
			if id, ok := alias.(engine.String); ok {
				byAlias[string(id)] = m.mirrored[def]
			}
		}
	}
	refill(runtime, m.sections[name], listed, byAlias)
}

func (m *rulesMirror) listSections(runtime *vm.Runtime) {
	listed := emptyTable()
	unlisted := map[string]lua.LValue{}
	for _, name := range ruleSections {
		if section, _ := m.shown.Field(name).(engine.Table); section.Size() > 0 || slices.Contains(firstSections, name) {
			listed.RawSetString(name, m.sections[name])
		} else {
			unlisted[name] = m.sections[name]
		}
	}
	refill(runtime, m.root, listed, unlisted)
}

// refill gives a read-only table new entries: those that loops meet, and those that only a lookup finds.
// A hook that replays under the first revision finds just the former.
func refill(runtime *vm.Runtime, table, listed *lua.LTable, unlisted map[string]lua.LValue) {
	runtime.Freeze(listed)
	*table = *listed
	if len(unlisted) == 0 {
		return
	}
	vm.SetUnlisted(table, func(t *vm.Thread, key lua.LValue) lua.LValue {
		name, isName := key.(lua.LString)
		value := unlisted[string(name)]
		c, inHook := t.Host().(*context)
		if !isName || value == nil || inHook && !c.hasModding() {
			return lua.LNil
		}
		return value
	})
}
