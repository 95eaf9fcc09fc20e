package lint

import (
	"maps"
	"slices"
	"strings"

	"github.com/yuin/gopher-lua/ast"
)

const (
	notInScripts = "scripts do not have that part of Lua's library"
	notInLua51   = "it is not part of Lua 5.1"
	forBits      = notInLua51 + "; for bits, see sandbox.int"
	forModules   = notInScripts + "; load a file of lib/ with require"
)

// luaAdvice is for names that other Luas have.
var luaAdvice = map[string]string{
	"os": notInScripts + "; for the time, use ctx.tick",
	"io": notInScripts + "; use sandbox.data to read, and ctx.data to keep",

	"dofile": forModules, "load": forModules, "loadfile": forModules, "loadstring": forModules, "module": forModules,
	"collectgarbage": notInScripts, "coroutine": notInScripts, "debug": notInScripts, "gcinfo": notInScripts,
	"getfenv": notInScripts, "newproxy": notInScripts, "package": notInScripts, "setfenv": notInScripts,
	"string.dump": notInScripts, "table.setn": notInScripts,

	"bit": forBits, "bit32": forBits, "_ENV": notInLua51, "jit": notInLua51, "rawlen": notInLua51, "utf8": notInLua51,
	"math.maxinteger": notInLua51, "math.mininteger": notInLua51, "math.tointeger": notInLua51, "math.type": notInLua51,
	"table.move": notInLua51, "table.pack": notInLua51, "table.unpack": notInLua51 + "; use unpack",
}

func (c *checker) checkGlobals() {
	for _, call := range c.calls {
		if c.value(call.node.Func).path == "setmetatable" && c.value(nth(call.node.Args, 0)).path == Globals {
			call.file.pack.hasOpenGlobals = true
		}
	}
	candidates := map[*file][]string{}
	for _, use := range c.names {
		b := c.bindings[use.node]
		f := use.file
		if b.owner != nil || b.values > 0 || f.pack.hasOpenGlobals || f.pack.members[Globals].has(b.name) || c.expectsGap(use.place, b.name) {
			continue
		}
		switch {
		case luaAdvice[b.name] != "":
			c.warn(f, use.node, "undefined global %q: %s", b.name, luaAdvice[b.name])
		case f.locals[b.name] > 0:
			c.warn(f, use.node, "undefined global %.64q: the local of that name at line %d is not in scope here", b.name, f.locals[b.name])
		default:
			if candidates[f] == nil && c.compared <= maxCompared {
				candidates[f] = slices.Concat(slices.Sorted(maps.Keys(f.locals)), f.pack.members[Globals].names)
			}
			c.warn(f, use.node, "undefined global %.64q%s", b.name, c.hint(b.name, candidates[f]))
		}
	}
}

// expectsGap reports whether code is ready for a global, or a field of a library, to be missing.
func (c *checker) expectsGap(at place, path string) bool {
	isForeign := luaAdvice[path] != "" || !at.file.isNative || !at.function.runs[playing]
	return at.file.probed[path] || (isForeign && c.guarded(at.guard)&otherLua != 0)
}

func (c *checker) checkMembers() {
	for _, w := range c.writes {
		if target, isField := w.target.(*ast.AttrGetExpr); isField {
			w.file.pack.assigned[c.value(target).path] = true
		}
	}
	for _, field := range c.fields {
		c.checkMember(field)
	}
	for _, call := range c.calls {
		if call.node.Receiver == nil {
			continue
		}
		owner := c.value(call.node.Receiver).path
		members := call.file.pack.members[owner]
		if strings.HasPrefix(owner, "sandbox") && members != nil && members.has(call.node.Method) {
			c.warn(call.file, call.node, "%[1]s:%[2]s takes a dot, not a colon: %[1]s.%[2]s", owner, call.node.Method)
		}
	}
}

func (c *checker) checkMember(field site[*ast.AttrGetExpr]) {
	object := c.value(field.node.Object)
	members := field.file.pack.members[object.path]
	name := c.text(field.node.Key)
	if members == nil || name == "" || members.has(name) || object.path == Globals {
		return
	}
	isHandle := object.path == "ctx" || object.path == "ui"
	if isHandle && object.root == nil {
		return // it is an undefined global
	}
	path := object.path + "." + name
	hint := c.hint(name, members.names)
	isExpected := field.file.pack.assigned[path] || c.expectsGap(field.place, path)
	switch {
	case isHandle && object.root.role.guessed && (hint == "" || isExpected):
	case isExpected && (hint == "" || !isHandle && !strings.HasPrefix(path, "sandbox.")):
	case luaAdvice[path] != "":
		c.warn(field.file, field.node.Key, "%s has no %q: %s", object.path, name, luaAdvice[path])
	default:
		c.warn(field.file, field.node.Key, "%s has no %q%s", object.path, name, hint)
	}
}
