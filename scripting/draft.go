package scripting

import (
	"math/bits"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/scripting/internal/vm"
)

// The prices of a draft's work, besides entrySteps for a write.
const (
	lookupSteps = 4
	draftBytes  = 200

	// maxDraftBytes stops a table that holds another many times over long before its size overflows.
	maxDraftBytes = 1 << 38
)

// A draft is an engine.Table as a script sees it during one hook: an ordinary Lua table, at a cost that
// does not depend on its size. Inner tables get drafts of their own when they are first read, and a Lua
// table that is stored in a draft becomes one. So drafts have identity, as Lua's tables do: one held in
// a local stays live wherever it is moved.
type draft struct {
	thread *vm.Thread
	manner *manner
	handle *lua.LTable  // what the script holds
	table  engine.Table // but at the keys of children, what they hold now is what counts

	original engine.Table // as it was found
	lazy     lazySource   // stands for table until something needs all of it

	children []child            // in the order found, so that their work is charged in a fixed order
	index    map[lua.LValue]int // of the children, once there are more than a few

	// See draft_changes.go.
	loan        *loan // if it is the whole of one
	holding     holding
	alsoHeld    []holding
	changed     bool
	changedKeys []lua.LValue // of the children that have changed
}

type child struct {
	key   lua.LValue
	draft *draft // nil once the key has been given another value
}

// A manner is how a draft and those within it behave.
type manner struct {
	name      string // for messages
	readOnly  bool
	because   string // why it is
	hideNulls bool   // a field that is null reads as nil
	foldKeys  bool   // a missing field of the outermost table is looked for in any letter case
}

var (
	dataManner     = &manner{name: "ctx.data"}
	settingsManner = &manner{name: "ctx.settings", readOnly: true, because: "keep what changes in ctx.data"}
	attachedManner = &manner{name: "ctx.data_of"}
	argumentManner = &manner{name: "the argument"}
	requestManner  = &manner{name: "the request", foldKeys: true}
	innerManner    = &manner{name: "the request"}
	jsonManner     = &manner{name: "the parsed JSON"}
	stateManner    = &manner{name: "ui.state"}
	viewManner     = &manner{name: "the view"}
	copyManner     = &manner{name: "the description", hideNulls: true}
)

func newDraft(t *vm.Thread, table engine.Table, m *manner) *draft {
	t.Charge(lookupSteps, draftBytes)
	if c, inHook := t.Host().(*context); inHook && c.spares != nil && !c.escaping {
		return c.spares.draft(t, table, m)
	}
	d := &draft{thread: t, manner: m, table: table}
	d.handle = t.NewVirtual(d)
	return d
}

func draftOf(t *vm.Thread, table *lua.LTable) *draft {
	virtual, _ := t.VirtualOf(table)
	d, _ := virtual.(*draft)
	return d
}

func (d *draft) Get(key lua.LValue) lua.LValue {
	d.checkOwner()
	d.thread.Charge(lookupSteps, 0)
	chargeKey(d.thread, key)
	if found := d.child(key); found != nil {
		return found.handle
	}
	if d.lazy.kind != notLazy {
		return d.getLazily(key)
	}
	switch name := key.(type) {
	case lua.LNumber:
		return d.present(key, d.table.Item(float64(name)))
	case lua.LString:
		value := d.table.Field(string(name))
		if value == nil && d.manner.foldKeys {
			return d.fold(string(name))
		}
		return d.present(key, value)
	}
	return lua.LNil
}

func (d *draft) fold(name string) lua.LValue {
	d.thread.Charge(int64(d.table.Size()*(1+len(name)/8)), 0)
	for key, value := range d.table.All() {
		if other, _ := key.(engine.String); strings.EqualFold(string(other), name) {
			return d.present(fromScalar(key), value)
		}
	}
	return lua.LNil
}

// present returns an entry's value as the script sees it.
func (d *draft) present(key lua.LValue, value engine.Value) lua.LValue {
	switch value := value.(type) {
	case engine.Table:
		found := d.child(key)
		if found == nil {
			found = newDraft(d.thread, value, d.manner.within())
			found.original = value
			d.setChild(key, found)
		}
		return found.handle
	case engine.Null:
		if key.Type() == lua.LTString && d.manner.hideNulls {
			return lua.LNil
		}
	}
	return fromScalar(value)
}

func (m *manner) within() *manner {
	if m == requestManner {
		return innerManner
	}
	return m
}

func (d *draft) Len() int {
	d.checkOwner()
	d.load()
	length := d.table.Len()
	size := d.table.Size()
	d.thread.Charge(4*lookupSteps, 0)
	if length != size { // it took a search
		d.thread.Charge(int64(lookupSteps*bits.Len(uint(max(length, size)))), 0)
	}
	return length
}

func (d *draft) Next(after lua.LValue) (k, v lua.LValue) {
	d.checkOwner()
	d.thread.Charge(2*lookupSteps, 0)
	d.load()
	for key, value := range d.table.After(toKey(d.thread, after)) {
		k = fromScalar(key)
		chargeKey(d.thread, k)
		v = d.present(k, value)
		if v != lua.LNil {
			return k, v
		}
	}
	return lua.LNil, lua.LNil
}

func (d *draft) Set(luaKey, luaValue lua.LValue) {
	d.checkWritable()
	d.thread.Charge(entrySteps, entryBytes)
	c := copier{thread: d.thread, what: d.manner.name, stored: true}
	table, isTable := luaValue.(*lua.LTable)
	if !isTable {
		if name, named := luaKey.(lua.LString); named && !d.thread.HasSliced() { // spares the key an allocation
			chargeKey(d.thread, luaKey)
			d.table = d.table.With(string(name), c.copy(luaValue, 1))
		} else {
			d.table = d.table.Set(c.key(luaKey), c.copy(luaValue, 1))
		}
		d.setChild(luaKey, nil)
		d.noteChange()
		return
	}
	key := c.key(luaKey)
	adopted := adopt(c, table, d.manner.within())
	if adopted == d.child(luaKey) {
		return
	}
	if adopted.holds(d, 1) {
		d.thread.Raise("%s cannot hold a table that holds itself", d.manner.name)
	}
	adopted.load()
	d.table = d.table.Set(key, adopted.table)
	d.setChild(luaKey, adopted)
	d.noteChange()
}

func (d *draft) checkWritable() {
	if d.manner.readOnly {
		d.thread.Raise("%s is read-only; %s", d.manner.name, d.manner.because)
	}
	d.checkKept()
	d.load()
}

// adopt returns a writable draft for a table that is being stored. The table is checked as a whole
// before any of it is touched. One that is read-only is copied.
func adopt(c copier, table *lua.LTable, m *manner) *draft {
	if d := draftOf(c.thread, table); d != nil && !d.manner.readOnly {
		d.checkOwner()
		return d
	}
	return attach(c.thread, table, c.copyTable(table, 1), m)
}

// replacement returns the draft of a value that a script puts in the place of a whole one, such as ctx.data.
func replacement(t *vm.Thread, value lua.LValue, m *manner) *draft {
	table, ok := value.(*lua.LTable)
	if !ok {
		t.Raise("%s must be a table, not %s", m.name, describe(value))
	}
	return adopt(copier{thread: t, what: m.name, stored: true}, table, m)
}

// attach turns a table, and those within it, into drafts of their copy.
func attach(t *vm.Thread, table *lua.LTable, copied engine.Table, m *manner) *draft {
	if d := draftOf(t, table); d != nil && !d.manner.readOnly {
		return d
	}
	if _, virtual := t.VirtualOf(table); virtual || t.Frozen(table) {
		return newDraft(t, copied, m)
	}
	t.Charge(lookupSteps, draftBytes)
	d := &draft{thread: t, manner: m, handle: table, table: copied}
	t.Each(table, func(luaKey, value lua.LValue) {
		if inner, ok := value.(*lua.LTable); ok {
			key := toKey(t, luaKey)
			d.setChild(luaKey, attach(t, inner, copied.Get(key).(engine.Table), m))
		}
	})
	t.Virtualize(table, d)
	return d
}

// fewChildren are quicker to go through than to index.
const fewChildren = 8

func (d *draft) childIndex(key lua.LValue) int {
	if d.index != nil {
		return d.index[key] - 1
	}
	for i := range d.children {
		if d.children[i].key == key {
			return i
		}
	}
	return -1
}

func (d *draft) child(key lua.LValue) *draft {
	if i := d.childIndex(key); i >= 0 {
		return d.children[i].draft
	}
	return nil
}

func (d *draft) setChild(key lua.LValue, inner *draft) {
	if i := d.childIndex(key); i >= 0 {
		d.children[i].draft = inner
	} else if inner != nil {
		d.addChild(key, inner)
	}
	if inner != nil {
		inner.heldBy(holding{d, key})
	}
}

func (d *draft) addChild(key lua.LValue, inner *draft) {
	d.thread.Charge(lookupSteps, entryBytes)
	d.children = append(d.children, child{key, inner})
	if len(d.children) <= fewChildren {
		return
	}
	if d.index == nil {
		d.index = map[lua.LValue]int{}
	}
	for i := len(d.index); i < len(d.children); i++ {
		d.index[d.children[i].key] = i + 1
	}
}

// holds reports whether other is this draft or lies within it.
func (d *draft) holds(other *draft, depth int) bool {
	copier{thread: d.thread, what: d.manner.name}.checkDepth(depth)
	d.thread.Charge(int64(1+len(d.children)), 0)
	for _, c := range d.children {
		if c.draft != nil && c.draft.holds(other, depth+1) {
			return true
		}
	}
	return d == other
}

// value returns what the draft holds now. Inner tables that did not change stay shared with the state.
func (d *draft) value(depth int) engine.Table {
	copier{thread: d.thread, what: d.manner.name}.checkDepth(depth)
	d.thread.Charge(int64(1+lookupSteps*len(d.children)), 0)
	d.load()
	for _, c := range d.children {
		if c.draft == nil {
			continue
		}
		key := toKey(d.thread, c.key)
		if inner := c.draft.value(depth + 1); d.table.Get(key) != engine.Value(inner) {
			d.thread.Charge(entrySteps, 0)
			d.table = d.table.Set(key, inner)
		}
	}
	d.checkSize()
	return d.table
}

func (d *draft) checkSize() {
	if d.table.Bytes() > maxDraftBytes {
		d.thread.Limit("script used up its budget of memory")
	}
}
