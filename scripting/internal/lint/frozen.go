package lint

import (
	"slices"

	"github.com/yuin/gopher-lua/ast"
)

const keepInData = "it is read-only after loading; keep state that changes in ctx.data"

// mutators change the table that is their first argument.
var mutators = []string{"table.insert", "table.remove", "table.sort", "rawset", "setmetatable"}

// checkWrites warns of what functions that run as hooks change, and may not.
func (c *checker) checkWrites() {
	for _, w := range c.writes {
		if !w.function.runs[playing] {
			continue
		}
		switch target := w.target.(type) {
		case *ast.IdentExpr:
			c.checkVariableWrite(w.file, target)
		case *ast.AttrGetExpr:
			c.checkFieldWrite(w.file, target)
		}
	}
	for _, call := range c.calls {
		callee, args, _ := c.callee(call.node)
		if call.function.runs[playing] && slices.Contains(mutators, callee.path) && c.value(nth(args, 0)).frozen {
			c.warn(call.file, call.node, "%s in a hook cannot change %s: %s", callee.path, tableName(args[0]), keepInData)
		}
	}
}

func (c *checker) checkVariableWrite(f *file, target *ast.IdentExpr) {
	switch b := c.bindings[target]; {
	case b.owner == nil:
		c.warn(f, target, "a hook cannot set the global %.64q: declare it with local, or keep state that changes in ctx.data", b.name)
	case b.isFrozen():
		c.warn(f, target, "a hook cannot set the local %.64q from outside it: %s", b.name, keepInData)
	}
}

func (c *checker) checkFieldWrite(f *file, target *ast.AttrGetExpr) {
	object := c.value(target.Object)
	name := c.text(target.Key)
	own := map[string]string{"ctx": "data", "ui": "state"}[object.path]
	switch {
	case object.frozen:
		c.warn(f, target, "a hook cannot change %s: %s", tableName(target.Object), keepInData)
	case own != "" && object.root != nil && !object.root.role.guessed && name != "" && name != own:
		c.warn(f, target, "cannot set %[1]s.%[2]s; keep your own values in %[1]s.%[3]s", object.path, name, own)
	}
}

// tableName words an expression that gives a table, for a message.
func tableName(expr ast.Expr) string {
	const mostParts = 6
	if spelt := spelling(expr, mostParts); len(spelt) <= maxText {
		return "the table " + spelt
	}
	return "this table"
}

func spelling(expr ast.Expr, parts int) string {
	if parts == 0 {
		return "..."
	}
	switch e := expr.(type) {
	case *ast.IdentExpr:
		return e.Value
	case *ast.FuncCallExpr:
		return spelling(e.Func, parts-1) + "(...)"
	case *ast.AttrGetExpr:
		if name := lastName(e); name != "" {
			return spelling(e.Object, parts-1) + "." + name
		}
		return spelling(e.Object, parts-1) + "[...]"
	}
	return "..."
}
