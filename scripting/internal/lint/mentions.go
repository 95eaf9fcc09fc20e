package lint

import (
	"regexp"
	"strings"

	"github.com/yuin/gopher-lua/ast"

	"github.com/sandboxctl/sandboxctl/engine"
)

// Mentions are what scripts may bring into a world, as far as their source shows.
type Mentions struct {
	Texts        map[string]bool // literals, but for those that only define, take, count or compare
	Fragments    map[string]bool // literals that are joined to other text
	BreaksBlocks bool
}

// Include reports whether an ID is among the texts, or could be built from a fragment.
func (m Mentions) Include(id string) bool {
	const shortest = 3 // so that a plural's "s" stands for nothing
	for size := shortest; size < min(len(id), maxText); size++ {
		if m.Fragments[id[:size]] || m.Fragments[id[len(id)-size:]] {
			return true
		}
	}
	return m.Texts[id]
}

// formatVerb is a place for a value in the pattern of string.format.
var formatVerb = regexp.MustCompile(`%[-0-9.]*[a-z]`)

// mentions runs after checkIDs, which marks most of the passive literals.
func (c *checker) mentions() Mentions {
	m := Mentions{Texts: map[string]bool{}, Fragments: map[string]bool{}}
	for _, call := range c.calls {
		callee, args, _ := c.callee(call.node)
		c.passOverDefinition(callee.path, args)
		m.BreaksBlocks = m.BreaksBlocks || callee.path == "ctx.break_block"
	}
	// A local that holds a literal counts where it is used.
	for _, name := range c.names {
		if b := c.bindings[name.node]; b.owner != nil && b.values == 1 {
			_, holdsLiteral := b.value.(*ast.StringExpr)
			c.passive[b.value] = c.passive[b.value] || holdsLiteral
		}
	}
	for _, name := range c.names {
		if !c.passive[name.node] {
			m.Texts[c.text(name.node)] = true
		}
	}
	for _, literal := range c.literals {
		text := literal.node.Value
		m.Texts[text] = m.Texts[text] || !c.passive[literal.node]
		if len(text) <= maxText && formatVerb.MatchString(text) {
			for _, part := range formatVerb.Split(text, -1) {
				m.Fragments[part] = true
			}
		}
	}
	for _, field := range c.fields {
		switch c.value(field.node.Object).path {
		case rulesPath + "tags":
			m.Texts[engine.TagPrefix+c.text(field.node.Key)] = true
		case rulesPath + "items", rulesPath + "mobs":
			m.Texts[c.text(field.node.Key)] = true
		}
	}
	for _, operand := range c.joined {
		m.Fragments[c.text(operand)] = m.Fragments[c.text(operand)] || !c.passive[operand]
	}
	return m
}

// passOverDefinition marks the literals of a definition as passive, since the rules say what it gives.
func (c *checker) passOverDefinition(callee string, args []ast.Expr) {
	definer, isSandbox := strings.CutPrefix(callee, "sandbox.")
	if !isSandbox || definer == "copy" || definer == "object" || definer == "parse_json" {
		return
	}
	for _, arg := range args {
		if definer == "request" && arg != args[0] {
			return // the choices of a field may be items that its handler gives
		}
		c.passOver(arg)
	}
}

func (c *checker) passOver(expr ast.Expr) {
	c.passive[expr] = true
	switch e := expr.(type) {
	case *ast.StringConcatOpExpr:
		c.passOver(e.Lhs)
		c.passOver(e.Rhs)
	case *ast.TableExpr:
		for _, field := range e.Fields {
			c.passOver(field.Key)
			c.passOver(field.Value)
		}
	}
}
