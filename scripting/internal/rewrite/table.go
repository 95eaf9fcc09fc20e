package rewrite

import (
	"slices"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

// Shape describes a table constructor to [Helpers].Table.
//
// A key or a value in it is a literal, another *Shape, or nil for a hole. The helper's
// other arguments fill the holes in order, and any left over extend the list. So a
// table of plain data compiles to three instructions, however large it is.
type Shape struct {
	Opaque
	Fields []Field
	Items  int // how many of the fields have no key
}

// Field is one entry of a constructor.
type Field struct {
	Keyed      bool
	Key, Value lua.LValue
}

func (r *rewriter) table(e *ast.TableExpr) ast.Expr {
	line := e.Line()
	fields := e.Fields
	var holes, tail []ast.Expr
	if hasOpenTail(e) {
		fields = fields[:len(fields)-1]
	}
	shape := r.shape(fields, &holes)
	if hasOpenTail(e) {
		tail = r.list([]ast.Expr{e.Fields[len(fields)].Value})
	}
	return r.call(line, r.helpers.Table, slices.Concat([]ast.Expr{r.linked(line, shape)}, r.bundled(line, holes), tail)...)
}

func hasOpenTail(e *ast.TableExpr) bool {
	n := len(e.Fields)
	return n > 0 && e.Fields[n-1].Key == nil && isOpen(e.Fields[n-1].Value)
}

// shape describes fields, and appends to holes the expressions that must be run.
func (r *rewriter) shape(fields []*ast.Field, holes *[]ast.Expr) *Shape {
	shape := &Shape{Fields: make([]Field, len(fields))}
	for i, field := range fields {
		if field.Key == nil {
			shape.Items++
		} else {
			shape.Fields[i] = Field{Keyed: true, Key: r.part(field.Key, holes)}
		}
		shape.Fields[i].Value = r.part(field.Value, holes)
	}
	return shape
}

func (r *rewriter) part(expr ast.Expr, holes *[]ast.Expr) lua.LValue {
	if value, ok := constantOf(expr); ok {
		return value
	}
	if inner, ok := expr.(*ast.TableExpr); ok && !hasOpenTail(inner) {
		return r.shape(inner.Fields, holes)
	}
	*holes = append(*holes, r.expr(expr))
	return nil
}
