package scripting

import (
	"sync/atomic"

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

	BlockHook      // (ctx, at)
	BlockTimerHook // (ctx, at), returning the ticks until the next time
	MobTimerHook   // (ctx, entity), likewise
	RemoveHook     // (ctx, at, data)
	NeighborHook   // (ctx, at, changed)
	EnterHook      // (ctx, at, entity)
	ListenerHook   // (ctx, event)
	GuardHook      // (ctx, change), perhaps returning an amount
	ExportHook     // (ctx, ...), returning any values
	MetricHook     // (ctx), returning a number or a table of numbers
	InvariantHook  // (ctx), returning true, or else failing
)

// AsHook returns the function as a hook of the pack that defined it. The label names it in the profile.
func (f Function) AsHook(label string, signature Signature) engine.Hook {
	hook := f.asHook(label, signature)
	if proto := f.fn.Proto; signature == InvariantHook && proto != nil && proto.NumParameters == 0 && proto.IsVarArg == 0 {
		hook.Run = untilItHolds(hook.Run)
	}
	return hook
}

// untilItHolds is for an invariant that takes no ctx. All that it can read is frozen, so once is enough.
func untilItHolds(run engine.HookFunc) engine.HookFunc {
	var held atomic.Bool
	return func(tx *engine.Tx, call engine.Call) (_ engine.Value, err error) {
		if !held.Load() {
			_, err = run(tx, call)
			held.Store(err == nil)
		}
		return nil, err
	}
}

func (f Function) asHook(label string, signature Signature) engine.Hook {
	loader := f.pack.loader
	meter := f.pack.newWorldMeter(label)
	return engine.Hook{Pack: f.pack.pack.Name, Run: func(tx *engine.Tx, call engine.Call) (output engine.Value, err error) {
		budget := (*vm.Budget)(tx.Budget())
		granted := *budget
		outer, nested := tx.Session().(*context)
		r := hookRuns.Get().(*hookRun)
		r.function, r.signature, r.call = &f, signature, call
		c := &r.context
		c.begin(&f, tx)
		c.spares = &r.spares
		c.loans.noticed = len(tx.Notices())
		tx.SetSession(c)
		if nested && outer.loader == loader {
			err = outer.thread.Nest(c, r.body)
		} else {
			err = loader.runtime.Do(budget, c, r.body)
		}
		output = r.output
		r.release()
		meter.recordIn(tx, granted, *budget)
		if err != nil {
			return nil, f.rejection(err)
		}
		return output, nil
	}}
}

func (c *context) run(t *vm.Thread, fn *lua.LFunction, signature Signature, call *engine.Call) (output engine.Value) {
	c.thread = t
	c.handle = t.Borrow(c)
	args := c.appendArguments(append(make([]lua.LValue, 0, 3), c.handle), signature, call)
	switch signature {
	case ExportHook:
		output = packValues(t, "a result", t.InvokeAll(fn, args...))
	case InvariantHook:
		demandTrue(t, t.InvokeAll(fn, args...))
	default:
		output = c.output(signature, t.Invoke(fn, args...))
	}
	c.finish()
	return output
}

// finish hands what the hook has changed to the transaction.
func (c *context) finish() {
	c.commit()
	if err := c.tx.CheckMemory(); err != nil {
		c.thread.Limit("%v", err)
	}
}

// demandTrue takes the results of an invariant, of which a second says what is wrong.
func demandTrue(t *vm.Thread, results []lua.LValue) {
	results = append(results, lua.LNil, lua.LNil)
	switch verdict := results[0]; {
	case verdict == lua.LTrue:
	case results[1] != lua.LNil:
		t.Raise("%s", t.Text(results[1]))
	case verdict == lua.LFalse:
		t.Raise("it returned false")
	default:
		t.Raise("an invariant must return true, but this returned %s", describe(verdict))
	}
}

func (c *context) appendArguments(args []lua.LValue, signature Signature, call *engine.Call) []lua.LValue {
	switch signature {
	case RequestHook, Handler:
		return append(args, c.lend(engine.RequestTable(call.Request), requestManner))
	case MobHook, MobTimerHook:
		return append(args, c.describeEntity(&call.Entity))
	case EffectHook:
		return append(args, c.describeEntity(&call.Entity), lua.LNumber(call.Value))
	case ViewHook:
		return append(args, lua.LString(call.PlayerID))
	case BlockHook, BlockTimerHook:
		return append(args, c.cell(call.At))
	case RemoveHook:
		return append(args, c.cell(call.At), c.lend(call.Data, argumentManner))
	case NeighborHook:
		return append(args, c.cell(call.At), c.cell(call.Neighbor))
	case EnterHook:
		return append(args, c.cell(call.At), c.describeEntity(&call.Entity))
	case ListenerHook:
		return append(args, c.event(call.Event))
	case GuardHook:
		return append(args, c.describe(call.Change.Describe()))
	case ExportHook:
		for _, arg := range call.Args {
			args = append(args, lendValue(c.thread, arg, argumentManner))
		}
	}
	return args
}

func (c *context) output(signature Signature, returned lua.LValue) (output engine.Value) {
	t := c.thread
	number, isNumber := returned.(lua.LNumber)
	switch signature {
	case Handler, ViewHook:
		output = toValue(t, "the output", returned)
		chargeOutput(t, output)
	case MetricHook:
		output = toValue(t, "the metric", returned)
		if err := engine.CheckMetric(output); err != nil {
			t.Raise("%v", err)
		}
	case BlockTimerHook, MobTimerHook:
		if lua.LVAsBool(returned) && (!isNumber || !(number >= 1 && number <= engine.MaxWhole)) {
			t.Raise("on_timer must return a number of ticks from 1 up, or nothing, not %.64s", t.Text(returned))
		}
		if isNumber {
			output = engine.Number(number)
		}
	case GuardHook:
		if returned == lua.LFalse {
			t.Raise("a guard refuses with ctx.refuse(message, code), not by returning false")
		}
		if isNumber {
			output = engine.Number(number)
		}
	}
	return output
}

// reader is whom descriptions are for. A console is shown no data.
func (c *context) reader() engine.Reader {
	if c.console != nil {
		return engine.Reader{}
	}
	return engine.Reader{Pack: c.pack}
}

func (c *context) cell(cell engine.Cell) lua.LValue {
	list := c.thread.NewTable(2, 0)
	list.RawSetInt(1, vm.Number(float64(cell.X)))
	list.RawSetInt(2, vm.Number(float64(cell.Y)))
	return list
}

func (c *context) event(event *engine.Event) lua.LValue {
	c.thread.Charge(2*entrySteps, 4*entryBytes)
	table := event.Describe()
	if event.Pack != "" {
		table = table.With("pack", engine.String(event.Pack))
	}
	return c.lend(table, argumentManner)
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
	c.chargeDescription(table.Bytes())
	return c.lend(table, copyManner)
}

func (c *context) chargeDescription(bytes int64) {
	const overhead = 3 // a small table takes that many times its Bytes in memory
	c.thread.Charge(bytes/6, overhead*bytes)
}
