package rewrite

import "github.com/yuin/gopher-lua/ast"

// A Variable is a local variable or a parameter. Only its identity can be used.
type Variable = *variable

// A Tree is a parsed file whose names are bound to variables. In it, "function a.b() end" is an assignment.
type Tree struct {
	Main  *ast.FunctionExpr
	names *names
}

// Parse does the first two passes of [Compile], under the same limits.
func Parse(file, source string) (tree *Tree, err *Error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *Error:
			err = cause
		default:
			err = &Error{Line: 1, Message: "internal error in the parser"}
		}
	}()
	main := &ast.FunctionExpr{ParList: &ast.ParList{HasVargs: true}, Stmts: parseSource(file, source)}
	return &Tree{main, resolve(main)}, nil
}

// Variable returns what a name stands for, or nil for a global.
func (t *Tree) Variable(name *ast.IdentExpr) Variable { return t.names.uses[name] }

// Declared returns the variables of a local statement, a for loop or a function, in order.
func (t *Tree) Declared(node ast.PositionHolder) []Variable { return t.names.declared[node] }
