package scripting

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/text/suggest"
	"github.com/sandboxctl/sandboxctl/scripting/internal/vm"
)

// container reads an ID or a description, { ID, section }, or a position.
func (c *context) container(n int) engine.Container {
	t := c.thread
	table, isTable := t.Get(n).(*lua.LTable)
	if !isTable || !c.hasModding() {
		return engine.Container{ID: checkIDAt(t, n)}
	}
	if id := idOf(t, table); id != nil {
		t.Replace(n, id)
		return engine.Container{ID: checkText(t, n)}
	}
	first := t.Field(table, lua.LNumber(1))
	if first.Type() == lua.LTNumber {
		return engine.Container{Pile: engine.Some(checkPosition(t, n))}
	}
	if described, ok := first.(*lua.LTable); ok {
		first = idOf(t, described)
	}
	id, hasID := first.(lua.LString)
	section, hasSection := t.Field(table, lua.LNumber(2)).(lua.LString)
	if !hasID || !hasSection || section == "" {
		t.ArgError(n, `a container is an ID, an ID with a section as in { "ada", "weapon" }, or a position`)
	}
	t.Charge(int64(len(id)+len(section))/4, 0)
	return engine.Container{ID: string(id), Section: string(section)}
}

// checkIndex reads the number of a slot, which is 0 unless given.
func checkIndex(t *vm.Thread, n int) int {
	switch t.Get(n).Type() {
	case lua.LTNil:
		return 0
	case lua.LTString:
		t.ArgError(n, `a slot's number expected; a section is part of the container, as in { "ada", "weapon" }`)
	case lua.LTTable:
		t.ArgError(n, "a slot's number expected, counted from 0, before the stack")
	}
	return int(checkWhole(t, n))
}

// items reads an item and a count, or a stack in their place.
func (c *context) items(n int, call string) engine.StackSpec {
	t := c.thread
	if t.Get(n).Type() != lua.LTTable || !c.hasModding() {
		return engine.StackOf(checkText(t, n), checkCount(t, n+1))
	}
	spec := c.stack(n, call)
	if t.Get(n+1) != lua.LNil {
		spec.Count = engine.Some(checkCount(t, n+1))
	}
	return spec
}

func (c *context) stack(n int, call string) engine.StackSpec {
	table := c.tableArgument(n, "the stack")
	c.thread.Charge(table.Bytes()/16, 0)
	spec, err := c.tx.Rules().StackSpecOf(table)
	c.check(call, err)
	return spec
}

// options is the table of named values that a call may take last.
type options struct {
	thread *vm.Thread
	n      int
	table  *lua.LTable // nil if there is none
}

// options reads such a table, which may have only the given names.
func (c *context) options(n int, names ...string) options {
	t := c.thread
	if t.Get(n) == lua.LNil {
		return options{}
	}
	table, isTable := t.Get(n).(*lua.LTable)
	if !isTable {
		t.ArgError(n, "a table of options expected, such as { "+names[0]+" = ... }, got "+describe(t.Get(n)))
	}
	t.Each(table, func(key, _ lua.LValue) {
		if name := t.Text(key); !slices.Contains(names, name) {
			t.ArgError(n, "unknown option "+quoted(name)+suggest.Choices(name, names))
		}
	})
	return options{t, n, table}
}

func quoted(name string) string { return fmt.Sprintf("%.64q", name) }

func (o options) get(name string) lua.LValue {
	if o.table == nil {
		return lua.LNil
	}
	return o.thread.Field(o.table, lua.LString(name))
}

// text reads a string, or the ID from a description.
func (o options) text(name string) string {
	value := o.get(name)
	if described, ok := value.(*lua.LTable); ok && name == "by" {
		value = cmp.Or[lua.LValue](idOf(o.thread, described), value)
	}
	text, isText := value.(lua.LString)
	if !isText && value != lua.LNil {
		o.thread.ArgError(o.n, name+" must be a string, not "+describe(value))
	}
	if text == "" {
		return ""
	}
	o.thread.Charge(int64(len(text)/4), int64(len(text)))
	return strings.Clone(string(text))
}

// idOf returns the ID in a description, or nil.
func idOf(t *vm.Thread, described *lua.LTable) lua.LValue {
	if id := t.Field(described, lua.LString("id")); id.Type() == lua.LTString {
		return id
	}
	return nil
}

func (o options) whole(name string) (none engine.Optional[int]) {
	value := o.get(name)
	if value == lua.LNil {
		return none
	}
	number, isNumber := value.(lua.LNumber)
	if !isNumber || float64(number) != math.Trunc(float64(number)) {
		o.thread.ArgError(o.n, name+" must be a whole number")
	}
	return engine.Some(int(min(max(number, -engine.MaxWhole), engine.MaxWhole)))
}

// agent reads { by, cause } for a call of the first release. That ignored such an argument, so anything else there still is.
func (c *context) agent(n int) engine.Agent {
	table, isTable := c.thread.Get(n).(*lua.LTable)
	if !isTable || !c.hasModding() {
		return engine.Agent{}
	}
	names := []string{"by", "cause"}
	c.thread.Each(table, func(key, _ lua.LValue) {
		name, _ := key.(lua.LString)
		if len(name) > maxNameBytes || slices.Contains(names, string(name)) {
			return
		}
		if hint := suggest.Hint(string(name), slices.Values(names)); hint != "" {
			c.thread.ArgError(n, "unknown option "+quoted(string(name))+hint)
		}
	})
	return options{c.thread, n, table}.agent()
}

func (o options) agent() engine.Agent { return engine.Agent{By: o.text("by"), Cause: o.text("cause")} }
