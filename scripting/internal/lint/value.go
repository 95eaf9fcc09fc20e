package lint

import (
	"path"
	"strings"

	"github.com/yuin/gopher-lua/ast"
)

const (
	// maxSteps is how many expressions are followed to learn one value. It also ends every cycle.
	maxSteps = 24
	// maxText is longer than any ID that is worth checking.
	maxText = 256

	moduleFolder = "lib/"
)

// A value is what is known of an expression. Of most, nothing is.
type value struct {
	// path names something of the engine's or Lua's by the way to it, whatever the script calls it:
	// "sandbox.rules.items", "ctx.give", or "ctx.block()" for a result.
	path     string
	root     *binding // the parameter that the path starts from, if any
	text     *ast.StringExpr
	function *function
	table    *table
	frozen   bool // it was made while the packs loaded
}

// A table is a constructor, with what is assigned to its fields later.
type table struct {
	node   *ast.TableExpr
	file   *file
	fields map[string]ast.Expr // nil for one that is set more than once
	values []ast.Expr          // under any key
	runs   [phases]bool        // whether all of its functions may
}

// set takes a nil key for one that is not a literal.
func (t *table) set(key *ast.StringExpr, v ast.Expr) {
	t.values = append(t.values, v)
	if key == nil {
		return
	}
	if t.fields == nil {
		t.fields = map[string]ast.Expr{}
	}
	if _, twice := t.fields[key.Value]; twice {
		v = nil
	}
	t.fields[key.Value] = v
}

// get returns nil if the table or its field is unknown.
func (t *table) get(key string) ast.Expr {
	if t == nil {
		return nil
	}
	return t.fields[key]
}

// bindFields enters each assignment to a field in the table that it goes to.
func (c *checker) bindFields() {
	for _, w := range c.writes {
		target, isField := w.target.(*ast.AttrGetExpr)
		if !isField {
			continue
		}
		if t := c.value(target.Object).table; t != nil {
			t.set(c.value(target.Key).text, w.value)
		}
	}
}

// value takes nil for an unknown expression.
func (c *checker) value(expr ast.Expr) value {
	if v, known := c.settled[expr]; known {
		return v
	}
	e := evaluator{checker: c}
	v := e.eval(expr)
	if c.settled != nil && e.steps > maxSteps/2 {
		c.settled[expr] = v
	}
	return v
}

// text returns the literal that an expression stands for, or nothing.
func (c *checker) text(expr ast.Expr) string {
	if literal := c.value(expr).text; literal != nil {
		return literal.Value
	}
	return ""
}

type evaluator struct {
	*checker
	steps int
}

func (e *evaluator) eval(expr ast.Expr) value {
	e.steps++
	if e.steps > maxSteps {
		return value{}
	}
	switch node := expr.(type) {
	case *ast.StringExpr:
		if len(node.Value) <= maxText {
			return value{text: node}
		}
	case *ast.FunctionExpr:
		return value{function: e.functions[node]}
	case *ast.TableExpr:
		return value{table: e.tables[node]}
	case *ast.IdentExpr:
		return e.variable(e.bindings[node])
	case *ast.AttrGetExpr:
		return e.field(node)
	case *ast.FuncCallExpr:
		return e.result(node)
	}
	return value{}
}

func (e *evaluator) variable(b *binding) (v value) {
	switch {
	case b.values == 0 && b.owner == nil && len(b.name) <= maxText:
		v.path = b.name
	case b.values != 1:
	case b.role.name != "":
		v = value{path: b.role.name, root: b}
	case b.source != nil:
		v.frozen = e.runsOverFrozen(b.source)
	default:
		v = e.eval(b.value)
	}
	v.frozen = v.frozen || b.isFrozen()
	return v
}

// isFrozen reports whether the variable is made only while the packs load.
func (b *binding) isFrozen() bool {
	return b.owner == nil || (b.owner.runs[loading] && !b.owner.runs[playing])
}

func (e *evaluator) runsOverFrozen(source ast.Expr) bool {
	call, isCall := source.(*ast.FuncCallExpr)
	if !isCall {
		return false
	}
	iterator := e.eval(call.Func).path
	return (iterator == "pairs" || iterator == "ipairs") && e.eval(nth(call.Args, 0)).frozen
}

func (e *evaluator) field(node *ast.AttrGetExpr) (v value) {
	object := e.eval(node.Object)
	key := e.eval(node.Key).text
	switch {
	case key == nil:
	case object.path != "":
		v = value{path: object.path + "." + key.Value, root: object.root}
	case object.table != nil:
		v = e.eval(object.table.get(key.Value))
	}
	v.frozen = v.frozen || object.frozen || v.path == "ctx.settings"
	return v
}

func (e *evaluator) result(call *ast.FuncCallExpr) (v value) {
	switch callee := e.eval(call.Func); {
	case callee.function != nil:
		return e.returned(callee.function)
	case callee.path == "setmetatable":
		return e.eval(nth(call.Args, 0))
	case callee.path == "require":
		v = e.returned(e.module(e.callers[call], e.eval(nth(call.Args, 0)).text))
		v.frozen = true
	case callee.path != "":
		v = value{path: callee.path + "()", frozen: callee.path == "sandbox.data"}
	}
	return v
}

// returned takes nil for an unknown function.
func (e *evaluator) returned(f *function) value {
	if f == nil || len(f.returns) != 1 {
		return value{}
	}
	return e.eval(nth(f.returns[0].Exprs, 0))
}

// module returns the top level of the file that a name most plainly stands for, or nil.
func (c *checker) module(from *file, name *ast.StringExpr) *function {
	if name == nil {
		return nil
	}
	owner := from.pack
	stem := name.Value
	if packName, rest, qualified := strings.Cut(stem, ":"); qualified {
		owner = c.packs[packName]
		stem = rest
	}
	if owner == nil {
		return nil
	}
	if strings.HasPrefix(stem, ".") {
		stem = path.Join(path.Dir(from.path), stem)
	} else {
		stem = moduleFolder + strings.TrimPrefix(strings.ReplaceAll(stem, ".", "/"), moduleFolder)
	}
	for _, ending := range []string{".lua", "/init.lua"} {
		if f := owner.files[stem+ending]; f != nil {
			return f.main
		}
	}
	return nil
}

// callee returns what a call runs and with which arguments, and whether that is through pcall.
func (c *checker) callee(call *ast.FuncCallExpr) (callee value, args []ast.Expr, protected bool) {
	callee = c.value(call.Func)
	args = call.Args
	if callee.path == "pcall" && len(args) > 0 {
		callee = c.value(args[0])
		args = args[1:]
		protected = true
	}
	if first := c.value(nth(args, 0)).path; (first == "ctx" || first == "ui") && strings.HasPrefix(callee.path, first+".") {
		args = args[1:] // ctx.give(ctx, …) is ctx.give(…)
	}
	return callee, args, protected
}
