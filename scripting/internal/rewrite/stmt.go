package rewrite

import (
	"slices"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

const (
	// maxLoopNodes keeps a loop within reach of its backward jump, which the compiler
	// does not check. Nodes average at most three instructions.
	maxLoopNodes = maxJump / 3
	// maxClauseRun is the most elseifs that are nested in one another. The compiler
	// walks out through all of them to look up each name.
	maxClauseRun = 32
)

// block rewrites statements, first boxing the parameters or loop variables that need it.
func (r *rewriter) block(line int, declared []*variable, stmts []ast.Stmt) []ast.Stmt {
	out := r.box(line, declared)
	for _, stmt := range stmts {
		out = append(out, r.stmt(stmt)...)
	}
	return out
}

func (r *rewriter) box(line int, variables []*variable) (out []ast.Stmt) {
	for _, v := range variables {
		if v.boxed() {
			out = append(out, r.move(line, v, r.call(line, r.helpers.NewBox, r.register(line, v))))
		}
	}
	return out
}

func (r *rewriter) stmt(stmt ast.Stmt) []ast.Stmt {
	line := stmt.Line()
	var out ast.Stmt
	switch s := stmt.(type) {
	case *ast.LocalAssignStmt:
		return r.local(s)
	case *ast.AssignStmt:
		out = r.assignment(s)
	case *ast.FuncCallStmt:
		out = &ast.FuncCallStmt{Expr: r.expr(s.Expr)}
	case *ast.DoBlockStmt:
		out = scoped(line, r.block(line, nil, s.Stmts)...)
	case *ast.IfStmt:
		out = r.branches(s)
	case *ast.ReturnStmt:
		out = r.results(s)
	case *ast.BreakStmt:
		if r.fn.loops == 0 {
			refuse(line, "no loop to break")
		}
		// The condition keeps a bare jump from being the head of a loop; see unfolded.
		out = r.branch(line, r.linked(line, lua.LTrue), []ast.Stmt{s})
	default:
		out = r.loop(stmt)
	}
	return []ast.Stmt{out}
}

func scoped(line int, stmts ...ast.Stmt) ast.Stmt {
	return placed(line, &ast.DoBlockStmt{Stmts: stmts})
}

func (r *rewriter) results(s *ast.ReturnStmt) ast.Stmt {
	values := r.list(s.Exprs)
	if last := len(values) - 1; last >= 0 && isOpen(values[last]) {
		if _, ok := s.Exprs[last].(*ast.FuncCallExpr); ok {
			values[last] = r.counted(values[last]) // each return copies them again
		}
	}
	return made(r, s.Line(), &ast.ReturnStmt{Exprs: values})
}

func (r *rewriter) branch(line int, condition ast.Expr, then []ast.Stmt) *ast.IfStmt {
	r.fn.labels += 3
	return made(r, line, &ast.IfStmt{Condition: condition, Then: then})
}

// branches rewrites an if statement. A long one becomes a row of short ones, each of
// whose branches jumps to the end of the row.
func (r *rewriter) branches(s *ast.IfStmt) ast.Stmt {
	all, otherwise := clauses(s)
	end := r.freshNames(1)[0]
	long := len(all) > maxClauseRun
	var row []ast.Stmt
	var last *ast.IfStmt
	for i, clause := range all {
		line := clause.Line()
		next := r.branch(line, r.unfolded(clause.Condition), r.block(line, nil, clause.Then))
		if long {
			next.Then = append(next.Then, made(r, line, &ast.GotoStmt{Label: end}))
		}
		if i%maxClauseRun == 0 {
			row = append(row, next)
		} else {
			last.Else = []ast.Stmt{next}
		}
		last = next
	}
	last.Else = r.block(s.Line(), nil, otherwise)
	if !long {
		return row[0]
	}
	r.fn.labels++
	return scoped(s.Line(), append(row, placed(s.Line(), &ast.LabelStmt{Name: end}))...)
}

func (r *rewriter) loop(stmt ast.Stmt) (out ast.Stmt) {
	line := stmt.Line()
	declared := r.declared[stmt]
	before := r.fn.nodes
	r.fn.loops++
	r.fn.labels += 3
	switch s := stmt.(type) {
	case *ast.WhileStmt:
		out = &ast.WhileStmt{Condition: r.unfolded(s.Condition), Stmts: r.block(line, nil, s.Stmts)}
	case *ast.RepeatStmt:
		out = &ast.RepeatStmt{Stmts: r.block(line, nil, s.Stmts), Condition: r.unfolded(s.Condition)}
	case *ast.NumberForStmt:
		out = &ast.NumberForStmt{
			Name: declared[0].alias,
			Init: r.forNumber(s.Init, "initial value"), Limit: r.forNumber(s.Limit, "limit"), Step: r.forNumber(s.Step, "step"),
			Stmts: r.block(line, declared, s.Stmts),
		}
	case *ast.GenericForStmt:
		out = r.genericFor(s)
	default:
		refuse(line, "internal error in the compiler: unknown statement %T", stmt)
	}
	r.fn.loops--
	if r.fn.nodes-before > maxLoopNodes {
		refuse(line, "loop is longer than the limit of %d operations: move part of it into functions", maxLoopNodes)
	}
	return made(r, line, out)
}

func (r *rewriter) forNumber(expr ast.Expr, role lua.LString) ast.Expr {
	switch {
	case expr == nil:
		return nil
	case r.isNumber(expr):
		return r.expr(expr)
	}
	return r.call(expr.Line(), r.helpers.ForNumber, r.expr(expr), r.linked(expr.Line(), role))
}

// genericFor puts the iterator, its state and its control value in locals first. Left
// to itself, the compiler leaves stale values in those that the list does not give.
func (r *rewriter) genericFor(s *ast.GenericForStmt) ast.Stmt {
	line := s.Line()
	names := r.freshNames(3)
	return scoped(line, r.declare(line, names, r.list(s.Exprs)), made(r, line, &ast.GenericForStmt{
		Names: aliases(r.declared[s]),
		Exprs: []ast.Expr{r.name(line, names[0]), r.name(line, names[1]), r.name(line, names[2])},
		Stmts: r.block(line, r.declared[s], s.Stmts),
	}))
}

// declare returns "local names = values". Missing values are spelt out, so that each
// costs a step.
func (r *rewriter) declare(line int, names []string, values []ast.Expr) ast.Stmt {
	if len(values) == 0 || !isOpen(values[len(values)-1]) {
		for len(values) < len(names) {
			values = append(values, r.literal(line, lua.LNil))
		}
	}
	return made(r, line, &ast.LocalAssignStmt{Names: names, Exprs: values})
}

func (r *rewriter) local(s *ast.LocalAssignStmt) []ast.Stmt {
	line := s.Line()
	declared := r.declared[s]
	names := aliases(declared)
	if !isLocalFunction(s) {
		return slices.Insert(r.box(line, declared), 0, r.declare(line, names, r.list(s.Exprs)))
	}
	v, source := declared[0], s.Exprs[0].(*ast.FunctionExpr)
	if !v.boxed() {
		return []ast.Stmt{r.declare(line, names, []ast.Expr{r.closure(source, v)})}
	}
	return []ast.Stmt{
		r.declare(line, names, []ast.Expr{r.call(line, r.helpers.NewBox)}),
		r.callStmt(line, r.helpers.SetBox, r.register(line, v), r.closure(source, nil)),
	}
}
