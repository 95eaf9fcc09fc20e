package rewrite

import (
	"strconv"

	"github.com/yuin/gopher-lua/ast"
)

// variable is a local variable or a parameter.
type variable struct {
	alias      string // its name in the new tree: unique, and unspellable in Lua
	owner      *ast.FunctionExpr
	captured   bool
	reassigned bool
	mixed      bool        // may hold something other than a number
	feeds      []*variable // those whose values are computed from this one
}

// boxed reports whether the variable lives in a one-slot table. Closures copy their
// upvalues, so a variable that they share and that changes needs such a home.
func (v *variable) boxed() bool { return v.captured && v.reassigned }

// names is the result of resolving a file.
type names struct {
	uses     map[*ast.IdentExpr]*variable       // globals are absent
	declared map[ast.PositionHolder][]*variable // by statement or function
}

// resolver walks the parsed tree, and refuses one too deep for the later passes.
type resolver struct {
	*names
	visible map[string][]*variable // the innermost is last
	scope   []string               // names in the order of their declaration
	all     []*variable
	owner   *ast.FunctionExpr
	nesting int
	depth   int // of the tree, chains included
}

func resolve(main *ast.FunctionExpr) *names {
	r := &resolver{
		names:   &names{uses: map[*ast.IdentExpr]*variable{}, declared: map[ast.PositionHolder][]*variable{}},
		visible: map[string][]*variable{},
		nesting: -1,
	}
	r.function(main)
	r.spreadMixed()
	return r.names
}

func (r *resolver) declare(node ast.PositionHolder, mixed bool, names ...string) []*variable {
	for _, name := range names {
		v := &variable{alias: "(" + strconv.Itoa(len(r.all)), owner: r.owner, mixed: mixed}
		r.all = append(r.all, v)
		r.visible[name] = append(r.visible[name], v)
		r.scope = append(r.scope, name)
		r.declared[node] = append(r.declared[node], v)
	}
	return r.declared[node]
}

// nested runs walk one level deeper, in a scope of its own.
func (r *resolver) nested(node ast.PositionHolder, walk func()) {
	r.nesting++
	if r.nesting > MaxNesting {
		refuseNesting(node.Line())
	}
	outer := len(r.scope)
	walk()
	for _, name := range r.scope[outer:] {
		r.visible[name] = r.visible[name][:len(r.visible[name])-1]
	}
	r.scope = r.scope[:outer]
	r.nesting--
}

func (r *resolver) function(fn *ast.FunctionExpr) {
	outer := r.owner
	r.owner = fn
	r.block(fn, fn.Stmts, true, fn.ParList.Names...)
	r.owner = outer
}

// block resolves statements, after declaring the variables that node gives them.
func (r *resolver) block(node ast.PositionHolder, stmts []ast.Stmt, mixed bool, names ...string) {
	r.nested(node, func() {
		r.declare(node, mixed, names...)
		for i, stmt := range stmts {
			if def, ok := stmt.(*ast.FuncDefStmt); ok {
				stmts[i] = asAssignment(def)
			}
			r.stmt(stmts[i])
		}
		if loop, ok := node.(*ast.RepeatStmt); ok {
			r.expr(loop.Condition) // it sees the body's locals
		}
	})
}

// asAssignment spells out "function a.b:c() end" as "a.b.c = function(self) end".
func asAssignment(def *ast.FuncDefStmt) ast.Stmt {
	target := def.Name.Func
	if target == nil {
		key := placed(def.Line(), &ast.StringExpr{Value: def.Name.Method})
		target = placed(def.Line(), &ast.AttrGetExpr{Object: def.Name.Receiver, Key: key})
		def.Func.ParList.Names = append([]string{"self"}, def.Func.ParList.Names...)
	}
	return placed(def.Line(), &ast.AssignStmt{Lhs: []ast.Expr{target}, Rhs: []ast.Expr{def.Func}})
}

// isLocalFunction tells "local function f" from "local f = function". The parser
// builds the same node for both, but gives only the first a last line.
func isLocalFunction(stmt *ast.LocalAssignStmt) bool { return stmt.LastLine() != 0 }

// clauses unrolls an if statement and its elseifs.
func clauses(stmt *ast.IfStmt) (all []*ast.IfStmt, otherwise []ast.Stmt) {
	for {
		all = append(all, stmt)
		if len(stmt.Else) != 1 {
			return all, stmt.Else
		}
		next, ok := stmt.Else[0].(*ast.IfStmt)
		if !ok {
			return all, stmt.Else
		}
		stmt = next
	}
}

func (r *resolver) stmt(stmt ast.Stmt) {
	switch s := stmt.(type) {
	case *ast.LocalAssignStmt:
		r.local(s)
	case *ast.AssignStmt:
		r.assignment(s)
	case *ast.FuncCallStmt:
		r.expr(s.Expr)
	case *ast.ReturnStmt:
		r.exprs(s.Exprs...)
	case *ast.DoBlockStmt:
		r.block(s, s.Stmts, true)
	case *ast.WhileStmt:
		r.expr(s.Condition)
		r.block(s, s.Stmts, true)
	case *ast.RepeatStmt:
		r.block(s, s.Stmts, true)
	case *ast.NumberForStmt:
		r.exprs(s.Init, s.Limit, s.Step)
		r.block(s, s.Stmts, false, s.Name)
	case *ast.GenericForStmt:
		r.exprs(s.Exprs...)
		r.block(s, s.Stmts, true, s.Names...)
	case *ast.IfStmt:
		all, otherwise := clauses(s)
		for _, clause := range all {
			r.expr(clause.Condition)
			r.block(clause, clause.Then, true)
		}
		r.block(s, otherwise, true)
	}
}

func (r *resolver) local(s *ast.LocalAssignStmt) {
	if isLocalFunction(s) {
		r.declare(s, true, s.Names...)
		r.exprs(s.Exprs...)
		return
	}
	r.exprs(s.Exprs...)
	for i, v := range r.declare(s, false, s.Names...) {
		r.receives(v, s.Exprs, i)
	}
}

func (r *resolver) assignment(s *ast.AssignStmt) {
	r.exprs(s.Lhs...)
	r.exprs(s.Rhs...)
	for i, target := range s.Lhs {
		if name, ok := target.(*ast.IdentExpr); ok && r.uses[name] != nil {
			r.uses[name].reassigned = true
			r.receives(r.uses[name], s.Rhs, i)
		}
	}
}

// exprs resolves expressions; nil stands for an absent one.
func (r *resolver) exprs(exprs ...ast.Expr) {
	for _, e := range exprs {
		if e != nil {
			r.expr(e)
		}
	}
}

// expr resolves an expression. As in Lua 5.1, the left side of an operator and the
// start of a.b.c or f()() do not count as nesting. Nor, here, does a..b..c.
func (r *resolver) expr(expr ast.Expr) {
	r.depth++
	if r.depth > MaxChain {
		refuseChain(expr.Line())
	}
	switch e := expr.(type) {
	case *ast.IdentExpr:
		if stack := r.visible[e.Value]; len(stack) > 0 {
			v := stack[len(stack)-1]
			v.captured = v.captured || v.owner != r.owner
			r.uses[e] = v
		}
	case *ast.FunctionExpr:
		r.function(e)
	case *ast.TableExpr:
		for _, field := range e.Fields {
			r.operands(e, nil, field.Key, field.Value)
		}
	case *ast.FuncCallExpr:
		r.exprs(e.Func)
		r.operands(e, e.Receiver, e.Args...)
	case *ast.StringConcatOpExpr:
		r.exprs(e.Lhs, e.Rhs)
	case *ast.AttrGetExpr:
		r.operands(e, e.Object, e.Key)
	case *ast.ArithmeticOpExpr:
		r.operands(e, e.Lhs, e.Rhs)
	case *ast.RelationalOpExpr:
		r.operands(e, e.Lhs, e.Rhs)
	case *ast.LogicalOpExpr:
		r.operands(e, e.Lhs, e.Rhs)
	case *ast.UnaryMinusOpExpr:
		r.operands(e, nil, e.Expr)
	case *ast.UnaryNotOpExpr:
		r.operands(e, nil, e.Expr)
	case *ast.UnaryLenOpExpr:
		r.operands(e, nil, e.Expr)
	}
	r.depth--
}

func (r *resolver) operands(parent, chained ast.Expr, inner ...ast.Expr) {
	r.exprs(chained)
	r.nested(parent, func() { r.exprs(inner...) })
}

// receives notes that v is given the i-th of values.
func (r *resolver) receives(v *variable, values []ast.Expr, i int) {
	feed := func(source *variable) bool {
		source.feeds = append(source.feeds, v)
		return true
	}
	if i >= len(values) || !r.numberIf(values[i], feed) {
		v.mixed = true
	}
}

// spreadMixed marks each variable that is computed from a mixed one.
func (r *resolver) spreadMixed() {
	work := r.all
	for len(work) > 0 {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		for _, fed := range v.feeds {
			if v.mixed && !fed.mixed {
				fed.mixed = true
				work = append(work, fed)
			}
		}
	}
}

// isNumber reports whether expr can only give a number. Comparing such a value, or
// indexing with it, takes bounded time and needs no helper.
func (n *names) isNumber(expr ast.Expr) bool {
	return n.numberIf(expr, func(v *variable) bool { return !v.mixed })
}

// numberIf reports whether expr gives a number, asking numeric about its variables.
func (n *names) numberIf(expr ast.Expr, numeric func(*variable) bool) bool {
	switch e := expr.(type) {
	case *ast.NumberExpr, *ast.UnaryLenOpExpr:
		return true
	case *ast.IdentExpr:
		return n.uses[e] != nil && numeric(n.uses[e])
	case *ast.UnaryMinusOpExpr:
		return n.numberIf(e.Expr, numeric)
	case *ast.ArithmeticOpExpr:
		return n.numberIf(e.Rhs, numeric) && n.numberIf(e.Lhs, numeric)
	}
	return false
}
