package vm

import (
	lua "github.com/yuin/gopher-lua"
)

// Thread is the Lua stack of one [Runtime.Do].
//
// Of the embedded state, use only the methods that work on the stack: Get, GetTop,
// SetTop, Push, Pop and Call. The others are not metered.
type Thread struct {
	*lua.LState

	runtime *Runtime
	budget  *Budget
	host    Host
	passage passage
	body    func(*Thread)  // what Do is about to run
	guard   *lua.LFunction // runs inside each protected call

	failure  *failure // the error that is being raised
	caught   *failure // the last one that a script caught
	catchers int      // how many calls of pcall and xpcall are running
	worn     bool     // the state may differ from a new one
	sliced   bool     // it has made a substring

	virtuals   []virtualBinding
	room       [usualArguments]lua.LValue // for a constructor
	spares     []*spare
	borrowed   int                // how many of those are in use
	identities map[lua.LValue]int // for tostring
}

func newThread(r *Runtime) *Thread {
	t := &Thread{runtime: r, guard: newHelper((*Thread).guarded), LState: lua.NewState(lua.Options{
		SkipOpenLibs:     true,
		CallStackSize:    maxCallDepth,
		RegistrySize:     1024,
		RegistryGrowStep: maxStackValues / 8,
		RegistryMaxSize:  maxStackValues,
	})}
	t.SetContext((*meter)(t))
	if r.Coverage != nil {
		t.SetContext((*tracer)(t))
	}
	t.LState.SetMetatable(lua.LString(""), stringDispatch)
	return t
}

func threadOf(state *lua.LState) *Thread {
	if m, plain := state.Context().(*meter); plain {
		return (*Thread)(m)
	}
	return (*Thread)(state.Context().(*tracer))
}

// reset forgets a call of Do, and reports whether the thread can serve another.
func (t *Thread) reset() bool {
	t.releaseVirtuals()
	clear(t.room[:])
	t.budget = nil
	t.host = nil
	t.failure = nil
	t.caught = nil
	t.sliced = false
	t.identities = nil
	return !t.worn
}

// Host returns the host that was given to Do.
func (t *Thread) Host() Host { return t.host }

// Run runs a chunk with the given globals, and returns its first result. The chunk
// receives args as "...".
func (t *Thread) Run(chunk *Chunk, globals *lua.LTable, args ...lua.LValue) lua.LValue {
	return t.Invoke(&lua.LFunction{Proto: chunk.proto, Env: globals}, args...)
}

// Invoke calls fn and returns its first result. An error passes on to the caller.
func (t *Thread) Invoke(fn lua.LValue, args ...lua.LValue) lua.LValue {
	t.Charge(callSteps, 0)
	t.checkCallable(fn)
	t.Push(fn)
	for _, arg := range args {
		t.Push(arg)
	}
	t.Call(len(args), 1)
	result := t.Get(-1)
	t.Pop(1)
	return result
}

// Return pushes values and returns their number, to end a [Func].
func (t *Thread) Return(values ...lua.LValue) int {
	for _, value := range values {
		t.Push(value)
	}
	return len(values)
}
