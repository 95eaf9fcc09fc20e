package vm

import (
	"fmt"
	"iter"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/sandboxctl/sandboxctl/scripting/internal/rewrite"
)

// maxTracebackCalls is how many calls a traceback shows.
const maxTracebackCalls = 12

// position is a line of a file. The zero position is no place.
type position struct {
	file string
	line int
}

func (p position) prefix() string {
	if p.file == "" {
		return ""
	}
	return p.file + ":" + strconv.Itoa(p.line) + ": "
}

// frame is a running call.
type frame struct {
	fn    *lua.LFunction
	debug *lua.Debug
}

func (f frame) isLua() bool    { return f.fn != nil && !f.fn.IsG }
func (f frame) isHelper() bool { return f.fn.IsG && len(f.fn.Upvalues) == 0 }

func (f frame) site() rewrite.Site { return rewrite.SiteOf(f.fn.Proto, f.debug.CurrentLine) }

func (f frame) instruction() rewrite.Instruction {
	return rewrite.Instruction(f.fn.Proto.Code[f.debug.CurrentLine])
}

func (f frame) position() position {
	if !f.isLua() {
		return position{}
	}
	return position{f.fn.Proto.SourceName, f.site().Line}
}

// callee describes the function that f is calling, if it has a name there.
func (f frame) callee() rewrite.Operand {
	if f.isLua() && f.instruction().Opcode() == lua.OP_CALL {
		return f.site().Operand(0)
	}
	return rewrite.Operand{}
}

// frame returns the call at a level of the stack, where 0 is the innermost.
func (t *Thread) frame(level int) (frame, bool) {
	debug, ok := t.GetStack(level)
	if !ok {
		return frame{}, false
	}
	value, _ := t.GetInfo("fl", debug, nil) // it fails only for unknown letters
	return frame{value.(*lua.LFunction), debug}, true
}

// frames yields the calls that a script knows of, innermost first.
func (t *Thread) frames() iter.Seq[frame] {
	return func(yield func(frame) bool) {
		for level := 0; ; level++ {
			f, ok := t.frame(level)
			if !ok || !f.isHelper() && !yield(f) {
				return
			}
		}
	}
}

// Where returns the line that the innermost Lua function is running, or "" and 0.
func (t *Thread) Where() (file string, line int) {
	at := t.position()
	return at.file, at.line
}

// position looks only at the innermost calls, as each level costs more than the last.
func (t *Thread) position() position {
	const reach = 32
	for level := range reach {
		if f, ok := t.frame(level); !ok || f.isLua() {
			return f.position()
		}
	}
	return position{}
}

func (t *Thread) traceback() string {
	var lines []string
	for level := 0; ; level++ {
		f, ok := t.frame(level)
		switch {
		case !ok:
			return strings.Join(lines, "\n")
		case !f.isLua():
		case len(lines) == maxTracebackCalls:
			return strings.Join(append(lines, "..."), "\n")
		default:
			caller, _ := t.frame(level + 1)
			lines = append(lines, f.position().prefix()+"in "+functionName(f, caller))
		}
	}
}

func functionName(f, caller frame) string {
	proto := f.fn.Proto
	if name := caller.callee().Name; name != "" && name != "?" {
		return fmt.Sprintf("function '%s'", abridged(name))
	}
	if proto.LineDefined == 0 {
		return "main chunk"
	}
	return fmt.Sprintf("function <%s:%d>", proto.SourceName, proto.LineDefined)
}

// LineIn returns the line that the innermost call in a file is running, or 0.
func (t *Thread) LineIn(file string) int {
	for f := range t.frames() {
		if at := f.position(); at.file == file {
			return at.line
		}
	}
	return 0
}

// LineIn is [Thread.LineIn] for the moment of an error, as far as its traceback goes.
func (e *Error) LineIn(file string) int {
	if e.File == file {
		return e.Line
	}
	for call := range strings.Lines(e.Traceback) {
		if rest, found := strings.CutPrefix(call, file+":"); found {
			digits, _, _ := strings.Cut(rest, ":")
			line, _ := strconv.Atoi(digits) // traceback wrote them
			return line
		}
	}
	return 0
}
