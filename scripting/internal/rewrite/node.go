package rewrite

import (
	"slices"
	"strconv"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

const (
	// The compiler searches a function's constants one by one, so it is shown only
	// so many literals, and so many constants once globals and methods are counted.
	maxShownLiterals = 250
	maxShownNames    = 1000
	// maxShortString is the longest string that one step may hash or compare.
	maxShortString = 128
	// bundleSize is how many values a helper is given before they are bundled.
	bundleSize = 12
)

func placed[N ast.PositionHolder](line int, node N) N {
	node.SetLine(line)
	return node
}

// made places a node of the new tree and counts it.
func made[N ast.PositionHolder](r *rewriter, line int, node N) N {
	r.fn.nodes++
	return placed(line, node)
}

// show reports whether the compiler may be given value as a constant, if it is to
// have no more than limit of them.
func (r *rewriter) show(value lua.LValue, limit int) bool {
	if len(r.fn.constants) < limit {
		r.fn.constants[value] = true
	}
	return r.fn.constants[value]
}

// linked returns an expression for any value, about which the compiler can assume
// nothing: it sees a global, which the linker turns into a constant.
func (r *rewriter) linked(line int, value lua.LValue) ast.Expr {
	site := Site{Line: r.fn.sites.lookup(line).Line, constant: value}
	return r.name(r.fn.sites.add(site), "(linked)")
}

// literal returns an expression for nil, a boolean, a number or a string.
func (r *rewriter) literal(line int, value lua.LValue) ast.Expr {
	switch v := value.(type) {
	case lua.LString:
		if len(v) <= maxShortString && r.show(v, maxShownLiterals) {
			return made(r, line, &ast.StringExpr{Value: string(v)})
		}
	case lua.LNumber:
		if !isIrregular(v) && r.show(v, maxShownLiterals) {
			return made(r, line, &ast.NumberExpr{Value: strconv.FormatFloat(float64(v), 'e', -1, 64)})
		}
	}
	return r.linked(line, value)
}

func (r *rewriter) name(line int, name string) ast.Expr {
	return made(r, line, &ast.IdentExpr{Value: name})
}

// register returns the variable itself, which is its box if it has one.
func (r *rewriter) register(line int, v *variable) ast.Expr {
	if v.owner != r.fn.source {
		r.fn.upvalues[v.alias] = v
	}
	return r.name(line, v.alias)
}

// freshNames returns names for temporaries or labels.
func (r *rewriter) freshNames(count int) []string {
	names := make([]string, count)
	for i := range names {
		r.fresh++
		names[i] = "(t" + strconv.Itoa(r.fresh)
	}
	return names
}

// call returns a call of a helper, with one value for each argument and one result.
func (r *rewriter) call(line int, helper lua.LValue, args ...ast.Expr) *ast.FuncCallExpr {
	return made(r, line, &ast.FuncCallExpr{Func: r.linked(line, helper), Args: args, AdjustRet: true})
}

func (r *rewriter) callStmt(line int, helper lua.LValue, args ...ast.Expr) ast.Stmt {
	return &ast.FuncCallStmt{Expr: r.call(line, helper, args...)}
}

// bundled shortens a list of a helper's arguments to at most bundleSize.
func (r *rewriter) bundled(line int, values []ast.Expr) []ast.Expr {
	for len(values) > bundleSize {
		var bundles []ast.Expr
		for run := range slices.Chunk(values, bundleSize) {
			bundles = append(bundles, r.call(line, r.helpers.Bundle, run...))
		}
		values = bundles
	}
	return values
}
