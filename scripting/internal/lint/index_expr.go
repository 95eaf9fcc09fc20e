package lint

import "github.com/yuin/gopher-lua/ast"

func (w *walker) exprs(exprs ...ast.Expr) {
	for _, e := range exprs {
		w.expr(e)
	}
}

// expr takes nil for an absent expression.
func (w *walker) expr(expr ast.Expr) {
	switch e := expr.(type) {
	case *ast.IdentExpr:
		w.bind(e)
		w.names = append(w.names, site[*ast.IdentExpr]{w.place, e})
	case *ast.StringExpr:
		w.literals = append(w.literals, site[*ast.StringExpr]{w.place, e})
	case *ast.AttrGetExpr:
		w.field(e)
	case *ast.FunctionExpr:
		w.functionBody(e)
	case *ast.TableExpr:
		w.constructor(e)
	case *ast.FuncCallExpr:
		w.call(e)
	case *ast.LogicalOpExpr:
		w.logical(e, w.expr)
	case *ast.RelationalOpExpr:
		w.comparison(e)
	case *ast.StringConcatOpExpr:
		w.joined = append(w.joined, e.Lhs, e.Rhs)
		w.exprs(e.Lhs, e.Rhs)
	case *ast.ArithmeticOpExpr:
		w.exprs(e.Lhs, e.Rhs)
	case *ast.UnaryNotOpExpr:
		w.condition(e.Expr)
	case *ast.UnaryMinusOpExpr:
		w.expr(e.Expr)
	case *ast.UnaryLenOpExpr:
		w.expr(e.Expr)
	}
}

// condition walks an expression that is tested for being there.
func (w *walker) condition(expr ast.Expr) {
	switch e := expr.(type) {
	case *ast.LogicalOpExpr:
		w.logical(e, w.condition)
	case *ast.IdentExpr, *ast.AttrGetExpr:
		w.probes = append(w.probes, site[ast.Expr]{w.place, e})
		w.expr(e)
	default:
		w.expr(e)
	}
}

func (w *walker) logical(e *ast.LogicalOpExpr, walkRight func(ast.Expr)) {
	w.condition(e.Lhs)
	outer := w.guard
	w.guard = &guard{condition: e.Lhs, outer: outer}
	walkRight(e.Rhs)
	w.guard = outer
}

func (w *walker) comparison(e *ast.RelationalOpExpr) {
	if e.Operator == "==" || e.Operator == "~=" {
		w.comparisons = append(w.comparisons, site[*ast.RelationalOpExpr]{w.place, e})
	}
	for _, pair := range sides(e) {
		if _, isNil := pair[1].(*ast.NilExpr); isNil {
			w.condition(pair[0])
		} else {
			w.expr(pair[0])
		}
	}
}

// sides returns the operands of a comparison in both orders.
func sides(e *ast.RelationalOpExpr) [2][2]ast.Expr {
	return [2][2]ast.Expr{{e.Lhs, e.Rhs}, {e.Rhs, e.Lhs}}
}

func (w *walker) field(e *ast.AttrGetExpr) {
	w.expr(e.Object)
	if _, isName := e.Key.(*ast.StringExpr); !isName {
		w.expr(e.Key)
	}
	w.fields = append(w.fields, site[*ast.AttrGetExpr]{w.place, e})
}

func (w *walker) constructor(e *ast.TableExpr) {
	t := &table{node: e, file: w.file}
	w.tables[e] = t
	for _, field := range e.Fields {
		key, _ := field.Key.(*ast.StringExpr)
		t.set(key, field.Value)
		w.entries = append(w.entries, site[*ast.Field]{w.place, field})
		w.exprs(field.Key, field.Value)
	}
}

// call spells out a:b() as a.b(a), but leaves the receiver in place to show how it was written.
func (w *walker) call(e *ast.FuncCallExpr) {
	if e.Receiver != nil {
		key := &ast.StringExpr{Value: e.Method}
		key.SetLine(e.Line())
		e.Func = &ast.AttrGetExpr{Object: e.Receiver, Key: key}
		e.Func.SetLine(e.Line())
		w.methods[e.Func] = true
	}
	w.callers[e] = w.file
	w.calls = append(w.calls, site[*ast.FuncCallExpr]{w.place, e})
	w.function.calls = append(w.function.calls, e)
	w.expr(e.Func)
	if lastName(e.Func) == "type" && len(e.Args) == 1 {
		w.condition(e.Args[0])
	} else {
		w.exprs(e.Args...)
	}
}

// leaves reports whether a block ends in something that skips what follows it.
func leaves(stmts []ast.Stmt) bool {
	if len(stmts) == 0 {
		return false
	}
	switch last := stmts[len(stmts)-1].(type) {
	case *ast.ReturnStmt, *ast.BreakStmt:
		return true
	case *ast.FuncCallStmt:
		call, isCall := last.Expr.(*ast.FuncCallExpr)
		if isCall {
			name := lastName(call.Func)
			return name == "error" || name == "refuse" || name == "fail"
		}
	}
	return false
}

// lastName returns "b" for b and for a.b, and otherwise nothing.
func lastName(expr ast.Expr) string {
	switch e := expr.(type) {
	case *ast.IdentExpr:
		return e.Value
	case *ast.AttrGetExpr:
		if key, isName := e.Key.(*ast.StringExpr); isName {
			return key.Value
		}
	}
	return ""
}
