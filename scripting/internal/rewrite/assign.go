package rewrite

import (
	"slices"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

// assignment rewrites an assignment. With several targets, it evaluates their tables
// and keys and then all the values into temporaries, and stores from right to left,
// as Lua 5.1 does. The compiler would store each local as soon as it had its value.
func (r *rewriter) assignment(s *ast.AssignStmt) ast.Stmt {
	line := s.Line()
	if len(s.Lhs) == 1 && len(s.Rhs) == 1 {
		return r.store(s.Lhs[0], r.place(s.Lhs[0]), r.expr(s.Rhs[0]))
	}
	var steps, stores []ast.Stmt
	values := r.freshNames(len(s.Lhs))
	for i, target := range s.Lhs {
		place := r.place(target)
		if place != nil {
			names := r.freshNames(len(place))
			steps = append(steps, r.declare(line, names, place))
			place = []ast.Expr{r.name(line, names[0]), r.name(line, names[1])}
		}
		stores = append(stores, r.store(target, place, r.name(line, values[i])))
	}
	steps = append(steps, r.declare(line, values, r.list(s.Rhs)))
	slices.Reverse(stores)
	return scoped(line, append(steps, stores...)...)
}

// place returns the table and the key of a target, or nil if it is a variable.
func (r *rewriter) place(target ast.Expr) []ast.Expr {
	if field, ok := target.(*ast.AttrGetExpr); ok {
		return []ast.Expr{r.expr(field.Object), r.expr(field.Key)}
	}
	return nil
}

// store assigns value to target, whose table and key, if it has them, are in place.
func (r *rewriter) store(target ast.Expr, place []ast.Expr, value ast.Expr) ast.Stmt {
	line := target.Line()
	if field, ok := target.(*ast.AttrGetExpr); ok {
		return r.callStmt(r.site(line, field.Object), r.helpers.Set, place[0], place[1], value)
	}
	name := target.(*ast.IdentExpr)
	switch v := r.uses[name]; {
	case v == nil:
		return r.callStmt(line, r.helpers.SetGlobal, r.literal(line, lua.LString(name.Value)), value)
	case v.boxed():
		return r.callStmt(r.site(line, name), r.helpers.SetBox, r.register(line, v), value)
	default:
		return r.move(line, v, value)
	}
}

// move assigns the register of a variable. The compiler builds some values right in
// that register, while it may still be read, so those are built elsewhere first.
func (r *rewriter) move(line int, v *variable, value ast.Expr) ast.Stmt {
	switch e := value.(type) {
	case *ast.FuncCallExpr:
		e.AdjustRet = false // an open call is made in fresh registers
	case *ast.Comma3Expr:
		e.AdjustRet = false
	case *ast.LogicalOpExpr:
		temporary := r.freshNames(1)
		return scoped(line, r.declare(line, temporary, []ast.Expr{value}), r.move(line, v, r.name(line, temporary[0])))
	}
	return made(r, line, &ast.AssignStmt{Lhs: []ast.Expr{r.register(line, v)}, Rhs: []ast.Expr{value}})
}
