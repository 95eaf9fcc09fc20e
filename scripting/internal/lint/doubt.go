package lint

import (
	"strings"

	"github.com/yuin/gopher-lua/ast"
)

// A doubt is a set of reasons why code may name things that do not exist here.
type doubt uint8

const (
	otherPacks doubt = 1 << iota // it tests for a pack or a definition that is not loaded
	otherLua                     // it tests what this Lua has
)

// A guard is a condition that decides whether some code runs.
type guard struct {
	condition ast.Expr
	outer     *guard

	doubt  doubt // with those of the outer guards
	judged bool
}

// findProbes notes what each file tests for, and which functions are named only behind such tests.
func (c *checker) findProbes() {
	for _, probe := range c.probes {
		v := c.value(probe.node)
		// A hook that tests a global has more likely misspelt a local.
		isSlip := probe.file.isNative && probe.function.runs[playing] && !strings.Contains(v.path, ".") && luaAdvice[v.path] == ""
		if !isSlip {
			probe.file.probed[v.path] = true
		}
	}
	for _, call := range c.calls {
		if c.asksForAbsentPack(call.node) {
			call.file.pack.hasAbsentFriend = true
		}
	}
	for _, name := range c.names {
		c.countUse(name.node, name.guard)
	}
	for _, field := range c.fields {
		c.countUse(field.node, field.guard)
	}
}

func (c *checker) countUse(name ast.Expr, g *guard) {
	f := c.value(name).function
	if f == nil {
		return
	}
	f.uses++
	if c.guarded(g)&otherPacks != 0 {
		f.ifLoaded++
	}
}

func (c *checker) asksForAbsentPack(call *ast.FuncCallExpr) bool {
	return c.value(call.Func).path == "sandbox.has" && c.packs[c.text(nth(call.Args, 0))] == nil
}

// needsOtherPacks reports whether code runs only, or never, with a pack that is not loaded.
func (c *checker) needsOtherPacks(at place) bool {
	for f := at.function; f != nil; f = f.parent {
		if f.uses > 0 && f.uses == f.ifLoaded {
			return true
		}
	}
	return c.guarded(at.guard)&otherPacks != 0
}

func (c *checker) guarded(g *guard) doubt {
	if g == nil {
		return 0
	}
	if !g.judged {
		g.doubt = c.doubtIn(g.condition) | c.guarded(g.outer)
		g.judged = true
	}
	return g.doubt
}

func (c *checker) doubtIn(condition ast.Expr) doubt {
	d, known := c.doubts[condition]
	if !known {
		c.doubts[condition] = 0 // in case it leads back here
		d = c.judge(condition)
		c.doubts[condition] = d
	}
	return d
}

func (c *checker) judge(condition ast.Expr) doubt {
	switch e := condition.(type) {
	case *ast.LogicalOpExpr:
		return c.doubtIn(e.Lhs) | c.doubtIn(e.Rhs)
	case *ast.RelationalOpExpr:
		return c.doubtIn(e.Lhs) | c.doubtIn(e.Rhs)
	case *ast.UnaryNotOpExpr:
		return c.doubtIn(e.Expr)
	case *ast.IdentExpr:
		return c.doubtInPath(e) | c.doubtIn(c.bindings[e].value)
	case *ast.AttrGetExpr:
		return c.doubtInPath(e) | c.doubtIn(c.value(e.Object).table.get(lastName(e)))
	case *ast.FuncCallExpr:
		switch callee := c.value(e.Func); {
		case c.asksForAbsentPack(e):
			return otherPacks
		case callee.path == "type":
			return c.doubtIn(nth(e.Args, 0))
		case callee.function != nil && len(callee.function.returns) == 1:
			return c.doubtIn(nth(callee.function.returns[0].Exprs, 0))
		}
	}
	return 0
}

func (c *checker) doubtInPath(expr ast.Expr) doubt {
	v := c.value(expr)
	if within, isRule := strings.CutPrefix(v.path, rulesPath); isRule {
		section, id, hasID := strings.Cut(within, ".")
		id, _, _ = strings.Cut(id, ".")
		if known := c.catalogs[sections[section]]; hasID && known != nil && !known.has(id) {
			return otherPacks
		}
		return 0
	}
	if v.path == "" || v.root != nil || v.path == "math.huge" || strings.Contains(v.path, "()") {
		return 0
	}
	return otherLua
}
