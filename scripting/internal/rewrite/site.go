package rewrite

import (
	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

// Operand says where a value came from, for error messages. The zero Operand is a
// value without a name.
type Operand struct {
	Kind string // "global", "local", "upvalue", "field" or "method"
	Name string
}

// Site is the place in the source that an instruction came from.
type Site struct {
	Line int
	// Operands are those of an operator, in order; the object of an index or a
	// store; or the function of a call and then, for a method, its receiver.
	Operands []Operand

	constant lua.LValue // what the linker loads here, if anything
}

// Operand returns the i-th operand, which may have no name.
func (s Site) Operand(i int) Operand {
	if i < 0 || i >= len(s.Operands) {
		return Operand{}
	}
	return s.Operands[i]
}

// siteTable maps a function's instructions to their sites.
//
// gopher-lua's compiler copies each node's line to the instructions made from it. A
// positive line is just that; a negative one stands for an entry of sites.
type siteTable struct {
	Opaque
	lines []int // by instruction
	sites []Site
}

func (t *siteTable) add(site Site) (line int) {
	t.sites = append(t.sites, site)
	return -len(t.sites)
}

func (t *siteTable) lookup(line int) Site {
	if line < 0 {
		return t.sites[-line-1]
	}
	return Site{Line: line}
}

// SiteOf returns the site of an instruction of a function made by [Compile]. For such
// a function, what gopher-lua reports as the current line is the instruction's index.
func SiteOf(proto *lua.FunctionProto, pc int) Site {
	table := proto.Constants[len(proto.Constants)-1].(*siteTable)
	return table.lookup(table.lines[pc])
}

// site returns a line that stands for an operation on the given parsed expressions.
func (r *rewriter) site(line int, operands ...ast.Expr) int {
	site := Site{Line: line, Operands: make([]Operand, len(operands))}
	for i, operand := range operands {
		site.Operands[i] = r.describe(operand)
	}
	return r.fn.sites.add(site)
}

func (r *rewriter) describe(expr ast.Expr) Operand {
	switch e := expr.(type) {
	case *ast.IdentExpr:
		switch v := r.uses[e]; {
		case v == nil:
			return Operand{"global", e.Value}
		case v.owner == r.fn.source:
			return Operand{"local", e.Value}
		}
		return Operand{"upvalue", e.Value}
	case *ast.AttrGetExpr:
		if key, ok := e.Key.(*ast.StringExpr); ok {
			return Operand{"field", key.Value}
		}
		return Operand{"field", "?"}
	}
	return Operand{}
}
