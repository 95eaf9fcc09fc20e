package scripting

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/scripting/internal/vm"
)

// A Signature says what a hook's Lua function gets after ctx, and whether what it returns is used.
type Signature uint8

// The signatures of hooks.
const (
	SetUpHook   Signature = iota // (ctx)
	RequestHook                  // (ctx, req)
	Handler                      // (ctx, req), returning the output
	MobHook                      // (ctx, entity)
	EffectHook                   // (ctx, entity, value)
	ViewHook                     // (ctx, player_id), returning the view
)

// AsHook returns the function as a hook of the pack that defined it. The label names it in the profile.
func (f Function) AsHook(label string, signature Signature) engine.Hook {
	loader := f.pack.loader
	meter := f.pack.newMeter(label)
	return engine.Hook{Pack: f.pack.pack.Name, Run: func(tx *engine.Tx, call engine.Call) (output engine.Value, err error) {
		budget := (*vm.Budget)(tx.Budget())
		granted := *budget
		c := &context{host: host{loader}, tx: tx, grantedMemory: granted.Memory}
		err = loader.runtime.Do(budget, c, func(t *vm.Thread) { output = c.run(t, f.fn, signature, call) })
		meter.record(granted, *budget)
		if err != nil {
			return nil, f.rejection(err)
		}
		return output, nil
	}}
}

func (c *context) run(t *vm.Thread, fn *lua.LFunction, signature Signature, call engine.Call) (output engine.Value) {
	c.thread = t
	c.handle = t.NewVirtual(c)
	args := append(make([]lua.LValue, 0, 3), c.handle)
	switch signature {
	case RequestHook, Handler:
		args = append(args, c.lend(engine.RequestTable(call.Request), requestManner))
	case MobHook:
		args = append(args, c.describe(call.Entity.Describe()))
	case EffectHook:
		args = append(args, c.describe(call.Entity.Describe()), lua.LNumber(call.Value))
	case ViewHook:
		args = append(args, lua.LString(call.PlayerID))
	}
	returned := t.Invoke(fn, args...)
	if signature == Handler || signature == ViewHook {
		output = toValue(t, "the output", returned)
		chargeOutput(t, output)
	}
	c.commit()
	if err := c.tx.CheckMemory(); err != nil {
		t.Limit("%v", err)
	}
	return output
}

// commit hands ctx.data back to the transaction. Growth is charged as a save would hold it, since a
// table that is stored twice costs a script next to nothing.
func (c *context) commit() {
	if c.data == nil {
		return
	}
	before := c.tx.Data()
	after := c.data.value(0)
	c.thread.Charge(0, max(after.Bytes()-before.Bytes(), 0))
	if after != before {
		c.check("ctx.data", c.tx.SetData(after))
	}
}

func (c *context) lend(table engine.Table, m *manner) lua.LValue {
	return newDraft(c.thread, table, m).handle
}

// lendValue is lend for any value.
func lendValue(t *vm.Thread, value engine.Value, m *manner) lua.LValue {
	if table, ok := value.(engine.Table); ok {
		return newDraft(t, table, m).handle
	}
	return fromScalar(value)
}

// describe lends a description that the engine has just made, and charges for the making.
func (c *context) describe(table engine.Table) lua.LValue {
	const overhead = 3 // a small table takes that many times its Bytes in memory
	c.thread.Charge(table.Bytes()/6, overhead*table.Bytes())
	return c.lend(table, copyManner)
}
