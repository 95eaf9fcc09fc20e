package lint

import (
	"github.com/yuin/gopher-lua/ast"

	"github.com/sandboxctl/sandboxctl/scripting/internal/rewrite"
)

// An index is all the packs' syntax trees, taken apart. Each list is in the order of the source.
type index struct {
	names       []site[*ast.IdentExpr]   // that are read
	fields      []site[*ast.AttrGetExpr] // likewise
	calls       []site[*ast.FuncCallExpr]
	comparisons []site[*ast.RelationalOpExpr] // by == and ~=
	literals    []site[*ast.StringExpr]       // but for the names of fields that are read
	entries     []site[*ast.Field]            // of table constructors
	probes      []site[ast.Expr]              // that are tested for being there
	joined      []ast.Expr                    // the operands of ..
	writes      []write
	allFuncs    []*function

	bindings  map[*ast.IdentExpr]*binding
	functions map[*ast.FunctionExpr]*function
	tables    map[*ast.TableExpr]*table
	callers   map[*ast.FuncCallExpr]*file
	methods   map[ast.Expr]bool // the fields that stand for a:b
}

func newIndex() index {
	return index{
		bindings: map[*ast.IdentExpr]*binding{}, functions: map[*ast.FunctionExpr]*function{},
		tables: map[*ast.TableExpr]*table{}, callers: map[*ast.FuncCallExpr]*file{}, methods: map[ast.Expr]bool{},
	}
}

// A place is where some code stands.
type place struct {
	file     *file
	function *function
	guard    *guard
}

type site[N any] struct {
	place
	node N
}

// A write is one target of an assignment. Its value is nil if that has no expression of its own.
type write struct {
	place
	target, value ast.Expr
}

// A binding is a variable, be it local or global.
type binding struct {
	name   string
	owner  *function  // nil for a global
	values int        // how many places give it a value
	value  ast.Expr   // what the last of them gives, if that is plain to see
	source ast.Expr   // for the second variable of a generic for, what the loop runs over
	role   role       // of a parameter
	passed []ast.Expr // to a parameter named req, by the calls that can be seen
}

type function struct {
	file    *file
	parent  *function // nil for a file's top level
	params  []*binding
	inner   []*function
	calls   []*ast.FuncCallExpr
	returns []*ast.ReturnStmt

	runs           [phases]bool
	uses, ifLoaded int // how often it is named, and how often of those behind a test for an absent pack
}

// A walker adds one file to an index.
type walker struct {
	*index
	place
	tree   *rewrite.Tree
	locals map[rewrite.Variable]*binding
}

func (x *index) addFile(f *file, tree *rewrite.Tree) {
	w := walker{index: x, place: place{file: f}, tree: tree, locals: map[rewrite.Variable]*binding{}}
	f.main = w.functionBody(tree.Main)
}

func (w *walker) functionBody(node *ast.FunctionExpr) *function {
	f := &function{file: w.file, parent: w.function}
	if f.parent != nil {
		f.parent.inner = append(f.parent.inner, f)
	}
	w.functions[node] = f
	w.allFuncs = append(w.allFuncs, f)
	w.function = f
	f.params = w.declare(node, node.ParList.Names...)
	w.block(node.Stmts)
	w.function = f.parent
	return f
}

func (w *walker) declare(node ast.PositionHolder, names ...string) (declared []*binding) {
	for i, variable := range w.tree.Declared(node) {
		w.locals[variable] = &binding{name: names[i], owner: w.function, values: 1}
		declared = append(declared, w.locals[variable])
		if w.file.locals[names[i]] == 0 {
			w.file.locals[names[i]] = node.Line()
		}
	}
	return declared
}

func (w *walker) bind(name *ast.IdentExpr) *binding {
	globals := w.file.pack.globals
	b := w.locals[w.tree.Variable(name)]
	if b == nil {
		b = globals[name.Value]
	}
	if b == nil {
		b = &binding{name: name.Value}
		globals[name.Value] = b
	}
	w.bindings[name] = b
	return b
}

func (w *walker) block(stmts []ast.Stmt) {
	outer := w.guard
	for _, stmt := range stmts {
		w.stmt(stmt)
	}
	w.guard = outer
}

func (w *walker) stmt(stmt ast.Stmt) {
	switch s := stmt.(type) {
	case *ast.LocalAssignStmt:
		for i, b := range w.declare(s, s.Names...) {
			b.value = nth(s.Exprs, i)
			b.values = min(len(s.Exprs), 1)
		}
		w.exprs(s.Exprs...)
	case *ast.AssignStmt:
		for i, target := range s.Lhs {
			w.assign(target, nth(s.Rhs, i))
		}
		w.exprs(s.Rhs...)
	case *ast.FuncCallStmt:
		w.expr(s.Expr)
	case *ast.ReturnStmt:
		w.function.returns = append(w.function.returns, s)
		w.exprs(s.Exprs...)
	case *ast.DoBlockStmt:
		w.block(s.Stmts)
	case *ast.WhileStmt:
		w.condition(s.Condition)
		w.block(s.Stmts)
	case *ast.RepeatStmt:
		w.block(s.Stmts)
		w.condition(s.Condition)
	case *ast.NumberForStmt:
		w.exprs(s.Init, s.Limit, s.Step)
		w.declare(s, s.Name)
		w.block(s.Stmts)
	case *ast.GenericForStmt:
		w.exprs(s.Exprs...)
		variables := w.declare(s, s.Names...)
		if len(variables) > 1 {
			variables[1].source = s.Exprs[0]
		}
		w.block(s.Stmts)
	case *ast.IfStmt:
		w.branches(s)
	}
}

// branches guards both branches by the condition, and the rest of the block too if one of them leaves it.
func (w *walker) branches(s *ast.IfStmt) {
	w.condition(s.Condition)
	outer := w.guard
	w.guard = &guard{condition: s.Condition, outer: outer}
	w.block(s.Then)
	w.block(s.Else)
	if !leaves(s.Then) && !leaves(s.Else) {
		w.guard = outer
	}
}

func (w *walker) assign(target, value ast.Expr) {
	w.writes = append(w.writes, write{w.place, target, value})
	switch t := target.(type) {
	case *ast.IdentExpr:
		b := w.bind(t)
		b.value = value
		b.values++
	case *ast.AttrGetExpr:
		w.exprs(t.Object, t.Key)
	}
}

// nth returns nil past the end of the list.
func nth(exprs []ast.Expr, i int) ast.Expr {
	if i < len(exprs) {
		return exprs[i]
	}
	return nil
}
