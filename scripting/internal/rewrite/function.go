package rewrite

import (
	"errors"
	"maps"
	"slices"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

// maxLabels is how many jump targets fit the field where the compiler numbers them.
const maxLabels = 1<<17 - 2

// Function is a compiled function expression, the first argument of [Helpers].Closure.
type Function struct {
	Opaque
	Proto *lua.FunctionProto
	// Self is the index of the upvalue that is the closure itself, or -1.
	Self int
}

// function is the state of rewriting one function.
type function struct {
	source    *ast.FunctionExpr
	sites     *siteTable
	upvalues  map[string]*variable // by alias
	constants map[lua.LValue]bool  // those that gopher-lua's compiler is shown
	nodes     int                  // a measure of the code's size
	labels    int                  // at least as many as the compiler will make
	loops     int                  // around the current statement
}

// compile rewrites and compiles a function, and returns its upvalues in order.
//
// It compiles "local upvalues...; return function() ... end" and keeps the inner
// function. One function at a time keeps memory low, as the compiler reserves 20 KB
// for each, and lets closures be made by a helper, so that no upvalue is ever open.
func (r *rewriter) compile(source *ast.FunctionExpr) (*lua.FunctionProto, []*variable) {
	outer := r.fn
	fn := &function{source: source, sites: &siteTable{}, upvalues: map[string]*variable{}, constants: map[lua.LValue]bool{}}
	r.fn = fn
	line := max(source.Line(), 1)
	params := r.declared[source]
	body := placed(line, &ast.FunctionExpr{
		ParList: &ast.ParList{HasVargs: source.ParList.HasVargs, Names: aliases(params)},
		Stmts:   r.block(line, params, source.Stmts),
	})
	body.SetLastLine(source.LastLine())
	r.fn = outer
	if fn.labels > maxLabels {
		refuse(line, "function has more branches than the limit of %d: split it", maxLabels)
	}

	chunk := []ast.Stmt{&ast.ReturnStmt{Exprs: []ast.Expr{body}}}
	if len(fn.upvalues) > 0 {
		chunk = slices.Insert(chunk, 0, ast.Stmt(&ast.LocalAssignStmt{Names: slices.Sorted(maps.Keys(fn.upvalues))}))
	}
	wrapper, err := lua.Compile(chunk, r.file)
	if err != nil {
		refuseSize(line, err)
	}
	proto := wrapper.FunctionPrototypes[0]
	upvalues := make([]*variable, len(proto.DbgUpvalues))
	for i, alias := range proto.DbgUpvalues {
		upvalues[i] = fn.upvalues[alias]
	}
	proto.LineDefined = source.Line()
	link(proto, fn.sites)
	return proto, upvalues
}

// refuseSize explains an error of gopher-lua's compiler. The rewriter has found every
// other mistake, so the function is too large in some way.
func refuseSize(line int, err error) {
	var cause *lua.CompileError
	if errors.As(err, &cause) && cause.Message == "too long to jump." {
		refuse(line, "a block in this function is longer than the limit of %d instructions: split it", maxJump)
	}
	refuse(line, "function needs more than the limit of 200 local variables and temporary values: split it, or keep some in a table")
}

// closure rewrites a function expression. self is the variable of "local function".
func (r *rewriter) closure(source *ast.FunctionExpr, self *variable) ast.Expr {
	proto, upvalues := r.compile(source)
	line := source.Line()
	fn := &Function{Proto: proto, Self: slices.Index(upvalues, self)}
	values := make([]ast.Expr, len(upvalues))
	for i, v := range upvalues {
		if v == self {
			values[i] = r.literal(line, lua.LNil)
		} else {
			values[i] = r.register(line, v)
		}
	}
	return r.call(line, r.helpers.Closure, slices.Insert(r.bundled(line, values), 0, r.linked(line, fn))...)
}

func aliases(variables []*variable) []string {
	names := make([]string, len(variables))
	for i, v := range variables {
		names[i] = v.alias
	}
	return names
}
