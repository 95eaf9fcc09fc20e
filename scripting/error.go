package scripting

import (
	"errors"
	"fmt"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/scripting/internal/vm"
)

// An Error is a mistake in a script, or a limit that it passed.
type Error struct {
	File      string // the pack's name, a slash, and the path within the pack; empty if no Lua was running
	Line      int
	Message   string // without the file and the line
	Traceback string
	Limit     bool
}

func (e *Error) Error() string {
	if e.File == "" {
		return e.Message
	}
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message)
}

func newError(err error) *Error {
	if failure, ok := errors.AsType[*vm.Error](err); ok {
		return new(Error(*failure))
	}
	return &Error{Message: err.Error()}
}

// rejection is how the engine sees a failed call of f. A fault found after f returned is placed where f starts.
func (f Function) rejection(err error) *engine.Rejection {
	if rejection, ok := errors.AsType[*engine.Rejection](err); ok {
		return rejection
	}
	failure := newError(err)
	code := engine.ScriptError
	if failure.File == "" {
		failure.File, failure.Line = f.File, f.Line
	}
	if failure.Limit {
		code = engine.ScriptLimit
	}
	return &engine.Rejection{Code: code, Message: failure.Error(), File: failure.File, Line: failure.Line, Traceback: failure.Traceback}
}
