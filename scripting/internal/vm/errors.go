package vm

import (
	"fmt"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// maxMessageBytes is how much of a script's error value an [Error] keeps.
const maxMessageBytes = 4096

// Error is a mistake in a script, or a limit that it passed.
type Error struct {
	File      string // empty if no Lua function was running
	Line      int
	Message   string // without the file and the line
	Traceback string // one call a line, innermost first
	Limit     bool   // a budget, or a limit on depth or size, was passed
}

func (e *Error) Error() string { return position{e.File, e.Line}.prefix() + e.Message }

// failure is an error on its way up the stack.
type failure struct {
	value lua.LValue // what pcall returns; nil if the failure cannot be caught
	at    position
	err   error // what Do returns; nil if a script will catch the failure
}

// unwinding is the value of every panic that carries a failure. It has a stack trace,
// or gopher-lua would build one, at a cost that grows with the square of the depth.
var unwinding = &lua.ApiError{Type: lua.ApiErrorRun, Object: lua.LNil, StackTrace: "-"}

// Raise raises a Lua error, which a script may catch, at the line that is running.
func (t *Thread) Raise(format string, args ...any) {
	at := t.position()
	t.throw(lua.LString(at.prefix()+fmt.Sprintf(format, args...)), at)
}

// RaiseAt is Raise for a mistake that lies elsewhere, such as in a file that did not compile.
func (t *Thread) RaiseAt(err *Error) { t.throw(lua.LString(err.Error()), position{err.File, err.Line}) }

// Limit ends the script with an error that has Limit set. A script cannot catch it.
func (t *Thread) Limit(format string, args ...any) {
	err := t.newError(t.position(), fmt.Sprintf(format, args...))
	err.Limit = true
	t.Abort(err)
}

// Abort ends the script, and makes Do return err. A script cannot catch it.
func (t *Thread) Abort(err error) { t.fail(&failure{err: err}) }

// throw raises any value as a Lua error.
func (t *Thread) throw(value lua.LValue, at position) {
	f := &failure{value: value, at: at}
	if t.catchers == 0 {
		f.err = t.newError(at, strings.TrimPrefix(t.errorText(value), at.prefix()))
	}
	t.fail(f)
}

func (t *Thread) fail(f *failure) {
	t.failure = f
	panic(unwinding)
}

func (t *Thread) newError(at position, message string) *Error {
	if len(message) > maxMessageBytes {
		message = strings.ToValidUTF8(message[:maxMessageBytes], "") + "..."
	}
	return &Error{File: at.file, Line: at.line, Message: strings.Clone(message), Traceback: t.traceback()}
}

// errorText describes an error value that no script caught.
func (t *Thread) errorText(value lua.LValue) string {
	if value.Type() == lua.LTString || value.Type() == lua.LTNumber || t.metamethod(value, "__tostring") != lua.LNil {
		return t.Text(value)
	}
	return fmt.Sprintf("(error object is a %s value)", value.Type())
}

// protect calls the value below the top count values of the stack, or else the body of
// Do. It returns the failure that ended the call, if any.
func (t *Thread) protect(count, results int) *failure {
	if t.body != nil {
		t.Push(t.guard)
	} else {
		t.Insert(t.guard, t.GetTop()-count)
		count++
	}
	if t.PCall(count, results, nil) != nil && t.failure == nil {
		t.worn = true // there was no room even for the guard
		t.limitDepth()
	}
	failed := t.failure
	t.failure = nil
	return failed
}

// guarded is the inside of a protected call, where the stack is still whole when
// something goes wrong.
func (t *Thread) guarded() int {
	t.Panic = translateError // PCall has just replaced it
	finished := false
	defer func() {
		if !finished && t.failure == nil {
			t.worn = true
			cause := recover()
			if refusal, refused := cause.(Refusal); refused { // of a Do within this one
				t.Abort(refusal)
			}
			t.Abort(t.newError(t.position(), fmt.Sprintf("internal error: %v", cause)))
		}
	}()
	if body := t.body; body != nil {
		t.body = nil
		body(t)
		t.SetTop(0)
	} else {
		t.checkCallable(t.Get(1))
		t.Call(t.GetTop()-1, lua.MultRet)
	}
	finished = true
	return t.GetTop()
}

// try calls the value below the top count values of the stack, for pcall. It returns
// the error's value, or nil and leaves the results on the stack.
func (t *Thread) try(count int) lua.LValue {
	t.Charge(callSteps, 0)
	t.catchers++
	failed := t.protect(count, lua.MultRet)
	t.catchers--
	if failed == nil {
		t.chargeValues(t.GetTop())
		return nil
	}
	if failed.value == nil {
		t.fail(failed)
	}
	t.caught = failed
	t.Charge(errorSteps, errorSteps)
	if text, ok := failed.value.(lua.LString); ok {
		t.chargeString(len(text))
	}
	return failed.value
}

func (t *Thread) limitDepth() {
	t.Limit("call depth is over the limit of %d (stack overflow)", maxCallDepth)
}
