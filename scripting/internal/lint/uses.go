package lint

import (
	"slices"
	"strings"

	"github.com/yuin/gopher-lua/ast"
)

// A use is a literal that stands where an ID goes.
type use struct {
	place
	expr ast.Expr // the literal, or a constant that holds it
	id   string
	kind kind
	manner
}

// A manner is what the surroundings of a use say about it.
type manner struct {
	unsure   bool // it may be no ID at all, or the script is ready for it to be unknown
	harmless bool // an unknown ID raises no error there
}

// An argument is the place of an ID in a call.
type argument struct {
	index   int // from 0
	kind    kind
	passive bool // the call cannot bring the thing into the world
}

var arguments = map[string]argument{
	"ctx.give":          {1, aStack, false},
	"ctx.drop":          {1, aStack, false},
	"ctx.set_slot":      {2, aStack, false},
	"ctx.set_block":     {1, anItem, false},
	"ctx.swap_block":    {1, anItem, false},
	"ctx.fill":          {2, anItem, false},
	"ctx.spawn":         {0, aMob, false},
	"ctx.enqueue":       {0, aRequest, false},
	"ctx.after":         {1, aRequest, false},
	"ctx.take":          {1, anItemOrTag, true},
	"ctx.count":         {1, anItemOrTag, true},
	"ctx.find":          {2, anItemOrTag, true},
	"ctx.transfer":      {2, aFilter, true},
	"ctx.add_effect":    {1, anEffect, true},
	"ctx.remove_effect": {1, anEffect, true},
	"ctx.adjust":        {1, aStat, true},
	"ctx.spend":         {1, aStat, true},
	"ctx.call":          {0, anExport, true},
	"ctx.open":          {1, aDialog, true},
	"sandbox.data":      {0, aDataFile, true},
	"sandbox.listen":    {0, anEvent, true},
}

// kindsOfFields are what the fields of built-in requests, events and stacks hold.
var kindsOfFields = map[string]kind{"item": anItem, "recipe": aRecipe, "mob": aMob, "effect": anEffect}

func (c *checker) findUses() {
	for _, call := range c.calls {
		c.usesInCall(call)
	}
	for _, field := range c.fields {
		c.useAsKey(field)
	}
	for _, comparison := range c.comparisons {
		for _, pair := range sides(comparison.node) {
			c.passive[pair[1]] = true
			c.useInComparison(comparison.place, pair[0], pair[1])
		}
	}
	for _, entry := range c.entries {
		if c.text(entry.node.Key) == "send" { // of a button, or of anything else that has such a key
			c.use(entry.place, entry.node.Value, aRequest, manner{unsure: true})
		}
	}
}

func (c *checker) usesInCall(call site[*ast.FuncCallExpr]) {
	callee, args, protected := c.callee(call.node)
	m := manner{unsure: protected || (callee.root != nil && callee.root.role.guessed), harmless: callee.path == "sandbox.listen"}
	if callee.path == "ui.send" {
		for _, arg := range args {
			c.use(call.place, arg, aRequest, m)
		}
	}
	arg, takesID := arguments[callee.path]
	if !takesID {
		return
	}
	before := len(c.uses)
	c.use(call.place, nth(args, arg.index), arg.kind, m)
	for _, u := range c.uses[before:] {
		c.passive[u.expr] = arg.passive
	}
}

func (c *checker) useAsKey(field site[*ast.AttrGetExpr]) {
	object := c.value(field.node.Object)
	section, isRule := strings.CutPrefix(object.path, rulesPath)
	switch name := lastName(field.node.Object); {
	case isRule && sections[section] != "":
		c.use(field.place, field.node.Key, sections[section], manner{harmless: true})
	case strings.HasPrefix(object.path, "sandbox.data()"):
		isOptional := field.file.probed[c.value(field.node).path]
		if !isOptional && !c.methods[field.node] {
			c.use(field.place, field.node.Key, aDataKey, manner{unsure: true})
		}
	case object.path == "event" && object.root != nil && !field.file.pack.assigned[c.value(field.node).path]:
		c.use(field.place, field.node.Key, anEventField, manner{unsure: true})
	case object.path == "change" && object.root != nil:
		c.use(field.place, field.node.Key, aChangeField, manner{unsure: true})
	case object.path == "stats" && object.root != nil:
		c.use(field.place, field.node.Key, anEntityStat, manner{unsure: true})
	case name == "stats" && field.file.isNative:
		c.use(field.place, field.node.Key, anEntityStat, manner{unsure: true, harmless: true})
	case name == "gauges" && field.file.isNative:
		c.use(field.place, field.node.Key, aStat, manner{unsure: true, harmless: true})
	}
}

func (c *checker) useInComparison(at place, subject, literal ast.Expr) {
	if c.text(literal) == "" {
		return
	}
	v := c.value(subject)
	_, name, _ := strings.Cut(v.path, ".")
	switch {
	case v.path == "ctx.block()", v.path == "change.from", v.path == "change.to":
		c.use(at, literal, anItem, manner{harmless: true})
	case kindsOfFields[name] != "" && c.isFromEngine(v.root):
		c.use(at, literal, kindsOfFields[name], manner{harmless: true})
	case c.checkChoice(at, v, literal), !at.file.isNative:
	case kindsOfFields[lastName(subject)] != "":
		c.use(at, literal, kindsOfFields[lastName(subject)], manner{unsure: true, harmless: true})
	case lastName(subject) == "kind":
		c.use(at, literal, aKind, manner{unsure: true})
	case v.path == "ctx.entity().name":
		c.use(at, literal, aMob, manner{unsure: true, harmless: true})
	}
}

// isFromEngine reports whether a parameter only ever gets built-in requests or events.
func (c *checker) isFromEngine(param *binding) bool {
	if param == nil || len(param.role.of) > maxKeys {
		return false
	}
	for name := range param.role.of {
		isRequest := param.role.name == "req" && c.isBuiltIn(name)
		isEvent := param.role.name == "event" && slices.Contains(engineEvents, name)
		if !isRequest && !isEvent {
			return false
		}
	}
	return len(param.role.of) > 0
}

// use notes the literals that an expression may give.
func (c *checker) use(at place, expr ast.Expr, k kind, m manner) {
	if choice, isChoice := expr.(*ast.LogicalOpExpr); isChoice {
		if choice.Operator == "or" {
			c.use(at, choice.Lhs, k, m)
		}
		at.guard = &guard{condition: choice.Lhs, outer: at.guard}
		c.use(at, choice.Rhs, k, m)
		return
	}
	switch v := c.value(expr); {
	case k == aRequest:
		c.usesInRequest(at, v.table, m)
	case k == aFilter:
		c.useField(at, v.table, "item", anItemOrTag, m)
	case k == aStack && v.table != nil:
		c.useField(at, v.table, "item", anItem, m)
	case k == aStack:
		c.use(at, expr, anItem, m)
	case v.text != nil && v.text.Value != "":
		c.uses = append(c.uses, use{at, expr, v.text.Value, k, m})
	}
}

// useField notes a field of a table that is passed, if the file wrote it as a literal or a constant.
func (c *checker) useField(at place, t *table, key string, k kind, m manner) {
	expr := t.get(key)
	if id := c.text(expr); id != "" && t.file == at.file {
		c.uses = append(c.uses, use{at, expr, id, k, m})
	}
}
