package lint

import (
	"maps"
	"slices"
	"strings"

	"github.com/yuin/gopher-lua/ast"
)

// The phases in which a function may run.
const (
	loading = iota
	playing // in a hook, when all that loading made is frozen
	phases
)

// A role is what the engine passes to a parameter.
type role struct {
	name    string          // the start of its path: ctx, ui, req, event, change or stats
	guessed bool            // from the parameter's name alone, in a file where that may mean something else
	clashes bool            // the function is a hook of several sorts, so the parameter has no role
	of      map[string]bool // the types of a req or the names of an event, with "" for an unknown one
}

// secondParameters are the roles that follow ctx, by the function of sandbox that takes the hook.
var secondParameters = map[string]string{
	"request": "req", "before": "req", "on": "req", "listen": "event", "guard": "change",
	"console": "ui", "key": "ui", "hud": "ui", "dialog": "ui",
}

// requestsOfKeys are the types of request that the hooks of items and mobs get.
var requestsOfKeys = map[string]string{"on_place": "place", "on_mine": "mine", "on_interact": "interact"}

// takersOfTables are the functions of sandbox whose tables hold hooks.
var takersOfTables = []string{"item", "mob", "effect", "request", "console", "key"}

// findHooks gives parameters their roles, and marks the functions that run in each phase.
func (c *checker) findHooks() {
	c.findNativeFiles()
	var roots [phases][]*function
	for _, call := range c.calls {
		definer, isSandbox := strings.CutPrefix(c.value(call.node.Func).path, "sandbox.")
		if definer == "finally" {
			roots[loading] = append(roots[loading], c.value(nth(call.node.Args, 0)).function)
		} else if isSandbox && definer != "copy" {
			roots[playing] = append(roots[playing], c.register(definer, call.node.Args)...)
		}
	}
	for _, f := range c.allFuncs {
		if f.parent == nil {
			roots[loading] = append(roots[loading], f)
		}
		if f.guessRoles() {
			roots[playing] = append(roots[playing], f)
		}
	}
	c.followArguments()
	for phase, functions := range roots {
		c.spread(functions, phase)
	}
}

func (c *checker) findNativeFiles() {
	for _, name := range c.names {
		if name.node.Value == "sandbox" || !strings.HasPrefix(name.file.path, moduleFolder) {
			name.file.isNative = true
		}
	}
	for _, call := range c.calls {
		method, isField := call.node.Func.(*ast.AttrGetExpr)
		if isField && lastName(method.Object) == "ctx" && call.file.pack.members["ctx"].has(lastName(method)) {
			call.file.isNative = true
		}
	}
}

// register returns the hooks among the arguments of a function of sandbox.
func (c *checker) register(definer string, args []ast.Expr) (hooks []*function) {
	if len(args) == 0 {
		return nil
	}
	id := c.text(args[0])
	last := c.value(args[min(len(args), 2)-1])
	if last.function != nil {
		last.function.takes(0, "ctx", "")
		last.function.takes(1, secondParameters[definer], id)
		return []*function{last.function}
	}
	if last.table == nil || !slices.Contains(takersOfTables, definer) || len(last.table.fields) > maxKeys {
		return nil
	}
	for _, key := range slices.Sorted(maps.Keys(last.table.fields)) {
		f := c.value(last.table.fields[key]).function
		switch {
		case f == nil:
			continue
		case key == "apply":
			f.takes(0, "stats", "")
		case requestsOfKeys[key] != "":
			f.takes(0, "ctx", "")
			f.takes(1, "req", requestsOfKeys[key])
		default:
			f.takes(0, "ctx", "")
			f.takes(1, secondParameters[definer], id)
		}
		hooks = append(hooks, f)
	}
	return hooks
}

// maxKeys is more than the table of any definition or request has.
const maxKeys = 64

// takes notes what the engine passes to a parameter. The name is empty for something that has no role.
func (f *function) takes(i int, name, of string) {
	if i >= len(f.params) {
		return
	}
	r := &f.params[i].role
	switch {
	case r.clashes:
	case r.of == nil:
		*r = role{name: name, of: map[string]bool{of: true}}
	case r.name == name:
		r.of[of] = true
	default:
		*r = role{clashes: true}
	}
}

// guessRoles goes by the names of parameters, and reports whether the function must be run by a hook.
func (f *function) guessRoles() (hasContext bool) {
	for _, p := range f.params {
		if p.role.of == nil && (p.name == "ctx" || p.name == "ui" || p.name == "req") {
			p.role = role{name: p.name, guessed: !f.file.isNative || (p.name == "ui" && !hasContext)}
		}
		hasContext = hasContext || (p.role.name == "ctx" && !p.role.guessed)
	}
	return hasContext
}

// followArguments weakens the roles in a hook that scripts call too, or give a table of their own as ctx.
// It also notes what helpers get as req.
func (c *checker) followArguments() {
	for _, call := range c.calls {
		callee, args, _ := c.callee(call.node)
		if callee.function == nil {
			continue
		}
		params := callee.function.params
		if call.node.Receiver != nil && len(params) > 0 {
			params = params[1:]
		}
		for i, p := range params[:min(len(params), len(args))] {
			switch {
			case p.role.of != nil:
				p.role.of[""] = true
			case p.role.name != "" && c.value(args[i]).table != nil:
				p.role = role{}
			case p.role.name == "req":
				p.passed = append(p.passed, args[i])
			}
		}
	}
}

// spread marks the functions in work, and those that they run. A nil one is unknown.
func (c *checker) spread(work []*function, when int) {
	for len(work) > 0 {
		f := work[len(work)-1]
		work = work[:len(work)-1]
		if f == nil || f.runs[when] {
			continue
		}
		f.runs[when] = true
		for _, call := range f.calls {
			callee, _, _ := c.callee(call)
			work = append(work, callee.function)
			work = append(work, c.dispatched(call.Func, when)...)
		}
		if when == playing {
			work = append(work, f.inner...)
		}
	}
}

// dispatched returns the functions that handlers[name] may stand for, the first time that it is asked.
func (c *checker) dispatched(callee ast.Expr, when int) (functions []*function) {
	if name, isName := callee.(*ast.IdentExpr); isName {
		callee = c.bindings[name].value
	}
	field, isField := callee.(*ast.AttrGetExpr)
	if !isField || c.value(field.Key).text != nil {
		return nil
	}
	t := c.value(field.Object).table
	if t == nil || t.runs[when] {
		return nil
	}
	t.runs[when] = true
	for _, v := range t.values {
		functions = append(functions, c.value(v).function)
	}
	return functions
}
