package vm

import (
	lua "github.com/yuin/gopher-lua"
)

// Nest is [Runtime.Do] from a Go function that this thread is running. The body has another host, but shares
// the thread's budget and its limits on depth and size, so that no nesting multiplies them.
func (t *Thread) Nest(host Host, body func(*Thread)) error {
	outer, catchers := t.host, t.catchers
	t.host = host
	t.catchers = 0
	t.body = body
	failed := t.protect(0, 0)
	t.body = nil
	t.host = outer
	t.catchers = catchers
	if failed == nil {
		return nil
	}
	if refusal, refused := failed.err.(Refusal); refused { //nolint:errorlint // Abort was given this very value
		panic(refusal)
	}
	return failed.err
}

// Rethrow raises, as a Lua error that a script may catch, one that ended a call of Nest. It keeps its place and its traceback.
func (t *Thread) Rethrow(err *Error) {
	t.fail(&failure{value: lua.LString(err.Error()), at: position{err.File, err.Line}, err: err})
}

// InvokeAll is Invoke for all of fn's results.
func (t *Thread) InvokeAll(fn lua.LValue, args ...lua.LValue) []lua.LValue {
	t.Charge(callSteps, 0)
	t.chargeValues(len(args))
	base := t.GetTop()
	t.Push(fn)
	t.Return(args...)
	t.Call(len(args), lua.MultRet)
	results := make([]lua.LValue, t.GetTop()-base)
	for i := range results {
		results[i] = t.Get(base + 1 + i)
	}
	t.SetTop(base)
	return results
}
