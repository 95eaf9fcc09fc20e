package rewrite

import (
	"slices"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/sandboxctl/sandboxctl/scripting/internal/portable"
)

// maxFoldRun is the most arithmetic operators in a chain that the compiler sees at
// once. It tries to fold the whole chain again at each of them.
const maxFoldRun = 32

// expr rewrites an expression so that it gives exactly one value.
func (r *rewriter) expr(expr ast.Expr) ast.Expr {
	line := expr.Line()
	if value, ok := constantOf(expr); ok {
		return r.literal(line, value)
	}
	switch e := expr.(type) {
	case *ast.IdentExpr:
		return r.variable(e)
	case *ast.Comma3Expr:
		return r.varargs(line, true)
	case *ast.AttrGetExpr:
		return r.index(e)
	case *ast.FuncCallExpr:
		return r.userCall(e, true)
	case *ast.FunctionExpr:
		return r.closure(e, nil)
	case *ast.TableExpr:
		return r.table(e)
	case *ast.StringConcatOpExpr:
		return r.concat(e)
	case *ast.ArithmeticOpExpr:
		return r.arithmetic(e, 1)
	case *ast.RelationalOpExpr:
		return r.comparison(e)
	case *ast.LogicalOpExpr:
		return r.logical(line, e.Operator, r.unfolded(e.Lhs), r.unfolded(e.Rhs))
	case *ast.UnaryNotOpExpr:
		return made(r, line, &ast.UnaryNotOpExpr{Expr: r.unfolded(e.Expr)})
	case *ast.UnaryMinusOpExpr:
		return made(r, r.site(line, e.Expr), &ast.UnaryMinusOpExpr{Expr: r.unfolded(e.Expr)})
	case *ast.UnaryLenOpExpr:
		return r.call(r.site(line, e.Expr), r.helpers.Length, r.expr(e.Expr))
	}
	refuse(line, "internal error in the compiler: unknown expression %T", expr)
	return nil
}

// constantOf returns the value of a literal, or of a number with a minus sign.
func constantOf(expr ast.Expr) (lua.LValue, bool) {
	switch e := expr.(type) {
	case *ast.NilExpr:
		return lua.LNil, true
	case *ast.TrueExpr:
		return lua.LTrue, true
	case *ast.FalseExpr:
		return lua.LFalse, true
	case *ast.StringExpr:
		return lua.LString(e.Value), true
	case *ast.NumberExpr:
		return numberOf(e), true
	case *ast.UnaryMinusOpExpr:
		if number, ok := e.Expr.(*ast.NumberExpr); ok {
			return -numberOf(number), true
		}
	}
	return nil, false
}

func numberOf(e *ast.NumberExpr) lua.LNumber {
	number, ok := portable.ParseNumber(e.Value)
	if !ok {
		refuse(e.Line(), "malformed number near %+.40q", e.Value)
	}
	return lua.LNumber(number)
}

// unfolded rewrites an expression, hiding from the compiler that it is a constant.
// A constant condition becomes a bare jump, which is mispatched at the head of a
// loop; folded arithmetic confuses -0 with 0.
func (r *rewriter) unfolded(expr ast.Expr) ast.Expr {
	if value, ok := constantOf(expr); ok {
		return r.linked(expr.Line(), value)
	}
	return r.expr(expr)
}

// isOpen reports whether expr gives all its values at the end of a list.
func isOpen(expr ast.Expr) bool {
	switch e := expr.(type) {
	case *ast.FuncCallExpr:
		return !e.AdjustRet
	case *ast.Comma3Expr:
		return !e.AdjustRet
	}
	return false
}

// list rewrites a list of expressions, of which the last may give many values.
func (r *rewriter) list(exprs []ast.Expr) []ast.Expr {
	out := make([]ast.Expr, len(exprs))
	for i, expr := range exprs {
		if i < len(exprs)-1 || !isOpen(expr) {
			out[i] = r.expr(expr)
		} else if call, ok := expr.(*ast.FuncCallExpr); ok {
			out[i] = r.userCall(call, false)
		} else {
			out[i] = r.counted(r.varargs(expr.Line(), false))
		}
	}
	return out
}

// counted passes any number of values through the helper that charges for them.
func (r *rewriter) counted(open ast.Expr) ast.Expr {
	call := r.call(open.Line(), r.helpers.Values, open)
	call.AdjustRet = false
	return call
}

func (r *rewriter) varargs(line int, single bool) ast.Expr {
	if !r.fn.source.ParList.HasVargs {
		refuse(line, "cannot use '...' outside a vararg function")
	}
	return made(r, line, &ast.Comma3Expr{AdjustRet: single})
}

func (r *rewriter) variable(e *ast.IdentExpr) ast.Expr {
	line := e.Line()
	name := lua.LString(e.Value)
	switch v := r.uses[e]; {
	case v != nil && v.boxed():
		return made(r, line, &ast.AttrGetExpr{Object: r.register(line, v), Key: r.literal(line, lua.LNumber(1))})
	case v != nil:
		return r.register(line, v)
	case name != "arg" && len(name) <= maxShortString && r.show(name, maxShownNames):
		return r.name(line, e.Value) // not arg, which the compiler declares in vararg functions
	}
	return r.call(line, r.helpers.GetGlobal, r.literal(line, name))
}

// isCheap reports whether hashing or comparing the value of expr takes bounded time
// and calls no metamethod.
func (r *rewriter) isCheap(expr ast.Expr) bool {
	switch e := expr.(type) {
	case *ast.StringExpr:
		return len(e.Value) <= maxShortString
	case *ast.NilExpr, *ast.TrueExpr, *ast.FalseExpr, *ast.RelationalOpExpr, *ast.UnaryNotOpExpr:
		return true
	}
	return r.isNumber(expr)
}

func (r *rewriter) index(e *ast.AttrGetExpr) ast.Expr {
	line := r.site(e.Key.Line(), e.Object)
	object := r.expr(e.Object)
	key := r.expr(e.Key)
	if r.isCheap(e.Key) {
		return made(r, line, &ast.AttrGetExpr{Object: object, Key: key})
	}
	return r.call(line, r.helpers.Index, object, key)
}

func (r *rewriter) userCall(e *ast.FuncCallExpr, single bool) ast.Expr {
	if e.Func != nil {
		return made(r, r.site(e.Line(), e.Func), &ast.FuncCallExpr{Func: r.expr(e.Func), Args: r.list(e.Args), AdjustRet: single})
	}
	if len(e.Method) > maxShortString {
		refuse(e.Line(), "method name is longer than the limit of %d bytes", maxShortString)
	}
	if !r.show(lua.LString(e.Method), 2*maxShownNames) {
		refuse(e.Line(), "function calls more different methods than the limit of %d: split it", maxShownNames)
	}
	line := r.fn.sites.add(Site{Line: e.Line(), Operands: []Operand{{"method", e.Method}, r.describe(e.Receiver)}})
	return made(r, line, &ast.FuncCallExpr{Receiver: r.expr(e.Receiver), Method: e.Method, Args: r.list(e.Args), AdjustRet: single})
}

func (r *rewriter) concat(e *ast.StringConcatOpExpr) ast.Expr {
	var operands []ast.Expr
	last := ast.Expr(e)
	for link, ok := e, true; ok; link, ok = last.(*ast.StringConcatOpExpr) {
		operands = append(operands, link.Lhs)
		last = link.Rhs
	}
	operands = append(operands, last)
	line := r.site(e.Line(), operands...)
	for i, operand := range operands {
		operands[i] = r.expr(operand)
	}
	return r.call(line, r.helpers.Concat, r.bundled(line, operands)...)
}

// arithmetic rewrites the run-th operator from the end of a chain.
func (r *rewriter) arithmetic(e *ast.ArithmeticOpExpr, run int) ast.Expr {
	line := r.site(e.Line(), e.Lhs, e.Rhs)
	switch e.Operator {
	case "%":
		return r.call(line, r.helpers.Modulo, r.expr(e.Lhs), r.expr(e.Rhs))
	case "^":
		return r.call(line, r.helpers.Power, r.expr(e.Lhs), r.expr(e.Rhs))
	}
	var left ast.Expr
	if chain, ok := e.Lhs.(*ast.ArithmeticOpExpr); ok {
		left = r.arithmetic(chain, run+1)
	} else if _, constant := constantOf(e.Rhs); constant {
		left = r.unfolded(e.Lhs)
	} else {
		left = r.expr(e.Lhs)
	}
	if run%maxFoldRun == 0 {
		left = r.logical(line, "and", r.linked(line, lua.LTrue), left)
	}
	return made(r, line, &ast.ArithmeticOpExpr{Operator: e.Operator, Lhs: left, Rhs: r.expr(e.Rhs)})
}

func (r *rewriter) logical(line int, operator string, left, right ast.Expr) ast.Expr {
	r.fn.labels += 4
	return made(r, line, &ast.LogicalOpExpr{Operator: operator, Lhs: left, Rhs: right})
}

func (r *rewriter) comparison(e *ast.RelationalOpExpr) ast.Expr {
	line := e.Line()
	left := r.expr(e.Lhs)
	right := r.expr(e.Rhs)
	if r.isCheap(e.Rhs) || r.isCheap(e.Lhs) {
		r.fn.labels++
		return made(r, line, &ast.RelationalOpExpr{Operator: e.Operator, Lhs: left, Rhs: right})
	}
	h := r.helpers
	if e.Operator == "~=" {
		return made(r, line, &ast.UnaryNotOpExpr{Expr: r.call(line, h.Equal, left, right)})
	}
	which := slices.Index([]string{"==", "<", "<=", ">", ">="}, e.Operator)
	return r.call(line, []lua.LValue{h.Equal, h.Less, h.LessEqual, h.Greater, h.GreaterEqual}[which], left, right)
}
