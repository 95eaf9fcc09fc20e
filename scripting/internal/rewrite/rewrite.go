// Package rewrite compiles Lua 5.1 source into gopher-lua functions that can be
// metered and frozen, and that avoid the faults of gopher-lua's compiler.
//
// [Compile] works in four passes:
//
//  1. parse.go bounds the source and parses it.
//  2. resolve.go binds names to variables and learns which are captured,
//     reassigned or always numbers.
//  3. stmt.go, expr.go and table.go build a new tree, in which every operation that
//     writes, allocates or takes unbounded time is a call to one of the [Helpers].
//  4. function.go gives each function to gopher-lua's compiler on its own, and
//     links the helpers into the result.
//
// The code that comes out has no instruction that stores into a table, a global or
// an upvalue, or that makes a table, a string or a closure. The linker checks this.
package rewrite

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

// Limits on source text.
const (
	// MaxSourceBytes is the size of the largest file.
	MaxSourceBytes = 1 << 20
	// MaxNesting is how deep blocks and expressions may be nested.
	MaxNesting = 200
	// MaxChain is the length of the longest chain, such as a+b+c or a.b.c.
	MaxChain = 10_000
)

// Helpers are the functions that compiled code calls. They become constants of the
// code, so a script cannot name or replace them.
type Helpers struct {
	Index     lua.LValue // (object, key) is object[key]
	Set       lua.LValue // (object, key, value) does object[key] = value
	GetGlobal lua.LValue // (name) is a global of the caller
	SetGlobal lua.LValue // (name, value) assigns a global of the caller
	NewBox    lua.LValue // (value) is a table that holds value at index 1
	SetBox    lua.LValue // (box, value) replaces what a box holds
	Values    lua.LValue // (...) returns its arguments
	ForNumber lua.LValue // (value, role) is value as a bound or the step of a for loop

	// Bundle packs its arguments into one value. The next three helpers may be given
	// bundles in place of runs of arguments, as a function has only 200 registers.
	Bundle  lua.LValue
	Closure lua.LValue // (*Function, upvalues...) is a closure
	Table   lua.LValue // (*Shape, values...) is a new table
	Concat  lua.LValue // (operands...) is their concatenation

	Length, Modulo, Power                         lua.LValue // the operators # % ^
	Equal, Less, LessEqual, Greater, GreaterEqual lua.LValue // the operators == < <= > >=
}

// Error is a mistake in source text.
type Error struct {
	Line    int
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

// refuse abandons the compilation. Compile recovers the panic.
func refuse(line int, format string, args ...any) {
	panic(&Error{Line: line, Message: fmt.Sprintf(format, args...)})
}

// Compile turns source into the prototype of its main function. It is safe to call
// from many goroutines.
func Compile(file, source string, helpers *Helpers) (proto *lua.FunctionProto, err *Error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *Error:
			err = cause
		default:
			err = &Error{Line: 1, Message: fmt.Sprintf("internal error in the compiler: %v", cause)}
		}
	}()
	main := &ast.FunctionExpr{ParList: &ast.ParList{HasVargs: true}, Stmts: parseSource(file, source)}
	r := &rewriter{file: file, helpers: helpers, names: resolve(main)}
	proto, _ = r.compile(main)
	return proto, nil
}

// rewriter holds the state of the third and fourth passes.
type rewriter struct {
	file    string
	helpers *Helpers
	*names
	fn    *function // the function being rewritten
	fresh int       // how many names of temporaries and labels have been made
}

// Opaque makes the struct that embeds it a Lua value, so that it can be a constant or
// an argument of a helper. Scripts never see such values.
type Opaque struct{}

// String implements [lua.LValue].
func (Opaque) String() string { return "internal value" }

// Type implements [lua.LValue].
func (Opaque) Type() lua.LValueType { return lua.LTUserData }
