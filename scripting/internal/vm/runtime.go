// Package vm runs Lua 5.1 that cannot crash, hang or hide state from its host, and
// that gives the same results, at the same price, on every machine.
//
// A host compiles files with [Compile], gives each pack its own [Runtime.NewGlobals],
// and runs the chunks inside [Runtime.Do]. It then calls [Runtime.Freeze] on all that
// it keeps. From then on it may call the packs' functions from many goroutines, each
// call inside a Do with its own [Budget].
//
// Values are gopher-lua's, but a table's Metatable field belongs to this package, and
// not all of a table's entries are where gopher-lua would look for them. A host may
// fill a new table with RawSetString and Append. It must read a table that a script
// has held through [Thread.Field], [Thread.Each] and [Thread.Length], and write it
// through [Thread.SetField].
package vm

import (
	"errors"
	"sync"
	"sync/atomic"

	lua "github.com/yuin/gopher-lua"

	"github.com/sandboxctl/sandboxctl/scripting/internal/rewrite"
)

// Host is the world outside a script.
type Host interface {
	// Print receives the text of a call of print, and its place.
	Print(file string, line int, text string)
	// Random returns a number in [0, 1) for math.random. An error becomes a Lua error.
	Random() (float64, error)
}

// A LoadingHost is the [Host] of files that are loading. Messages give it other advice.
type LoadingHost interface {
	Host
	Loading()
}

// Chunk is a compiled file. It is immutable, and belongs to no runtime.
type Chunk struct{ proto *lua.FunctionProto }

// Compile compiles Lua source. Its error is an [*Error]. It is safe to call from many
// goroutines.
func Compile(file, source string) (*Chunk, error) {
	proto, err := rewrite.Compile(file, source, helpers)
	if err != nil {
		return nil, &Error{File: file, Line: err.Line, Message: err.Message}
	}
	return &Chunk{proto}, nil
}

// Runtime runs one set of packs. Only one goroutine may use it until the last Freeze.
type Runtime struct {
	// Gate, if it is set before the first call, has a say in every Do.
	Gate Gate
	// Coverage, likewise, counts what runs. Only one goroutine may ever use the runtime then.
	Coverage *Coverage
	threads  sync.Pool

	stringMetatables map[*lua.LTable]*lua.LTable // by table of globals
	printDebt        atomic.Int64
}

// New returns a runtime with no packs.
func New() *Runtime {
	r := &Runtime{stringMetatables: map[*lua.LTable]*lua.LTable{}}
	r.threads.New = func() any { return newThread(r) }
	return r
}

// Do runs body, and deducts what it spends from budget, which never falls below zero.
// It returns nil, an [*Error], or the error given to [Thread.Abort]. A Go function
// called from Lua may call Do again, with the same budget or another. The thread must
// not be used after body returns.
func (r *Runtime) Do(budget *Budget, host Host, body func(*Thread)) error {
	t := r.threads.Get().(*Thread)
	t.budget = budget
	t.host = host
	t.body = body
	if r.Gate != nil {
		t.passage.begin(r.Gate, budget.Memory)
	}
	failed := t.protect(0, 0)
	if r.Gate != nil {
		t.passage.end(budget.Memory)
	}
	if t.reset() {
		r.threads.Put(t)
	}
	if failed == nil {
		return nil
	}
	if refusal, refused := errors.AsType[Refusal](failed.err); refused {
		panic(refusal)
	}
	return failed.err
}

// Func is a Go function that Lua can call. Its arguments are at 1 to t.GetTop(). It
// pushes its results and returns how many there are.
type Func func(t *Thread) int

// NewFunction wraps f as a Lua value that any runtime and goroutine may share. The name
// is used in error messages.
func NewFunction(name string, f Func) *lua.LFunction {
	return &lua.LFunction{IsG: true, Upvalues: newUpvalues(lua.LString(name)), GFunction: func(state *lua.LState) int {
		t := threadOf(state)
		t.Charge(callSteps, 0)
		return f(t)
	}}
}

// newHelper wraps f as a function that has no name, and is left out of tracebacks.
func newHelper(f Func) *lua.LFunction {
	return &lua.LFunction{IsG: true, GFunction: func(state *lua.LState) int { return f(threadOf(state)) }}
}

// newUpvalues returns closed upvalues that hold values.
func newUpvalues(values ...lua.LValue) []*lua.Upvalue {
	cells := make([]lua.Upvalue, len(values))
	upvalues := make([]*lua.Upvalue, len(values))
	for i, value := range values {
		cells[i].SetValue(value)
		upvalues[i] = &cells[i]
	}
	return upvalues
}

// entry is one function of a library. Libraries are lists, as their order shows in pairs.
type entry struct {
	name string
	f    Func
}

func newLibrary(entries []entry) *lua.LTable {
	library := newTable(0, len(entries))
	for _, e := range entries {
		library.RawSetString(e.name, NewFunction(e.name, e.f))
	}
	return library
}

// frozenTable freezes a table that all runtimes share.
func frozenTable(table *lua.LTable) *lua.LTable {
	freeze(table)
	return table
}

// SameTokens reports whether two texts differ only in their comments and spacing.
func SameTokens(a, b string) bool { return rewrite.SameTokens(a, b) }
