package tomltree

import (
	"strings"

	"github.com/sandboxctl/sandboxctl/internal/text/diag"
)

// The methods here scan the shape of a statement: its keys, lists and tables,
// with their lines. They give nil or false where they cannot go on.

// nesting tells how far down a value lies.
type nesting struct {
	depth int   // the levels above the value, in the file
	path  int64 // the library's cost for its key path
}

// descend follows key downwards and charges the library's work for it.
func (p *parser) descend(n nesting, key []string) nesting {
	for _, part := range key {
		n.path += int64(len(part)) + workPerPart
		p.current.work += n.path
	}
	n.depth += len(key) - 1
	return n
}

// withinDepth refuses the statement if depth is past the limit.
func (p *parser) withinDepth(depth int) bool {
	if depth > MaxDepth {
		p.refusef(p.at, tooDeep, MaxDepth)
	}
	return depth <= MaxDepth
}

// key scans a dotted key and the spaces around it.
func (p *parser) key() (key []string, ok bool) {
	for p.withinDepth(len(key)) {
		p.skipSpaces()
		part, ok := p.keyPart()
		if !ok {
			return nil, false
		}
		key = append(key, part)
		p.skipSpaces()
		if !p.accept(".") {
			return key, true
		}
	}
	return nil, false
}

func (p *parser) keyPart() (string, bool) {
	if c := p.peek(); c != '"' && c != '\'' {
		part := p.bareKey()
		if part == "" {
			p.hintAtKey()
		}
		return part, part != ""
	}
	start := p.offset
	if !p.closedString() {
		return "", false
	}
	return unquote(p.text[start:p.offset]), true
}

// keyAndEquals scans "key =" in a table that lies at depth.
func (p *parser) keyAndEquals(depth int) (key []string, ok bool) {
	key, ok = p.key()
	if !ok || !p.withinDepth(depth+len(key)-1) {
		return nil, false
	}
	if !p.accept("=") {
		p.hintAfterKey(key)
		return nil, false
	}
	p.skipSpaces()
	return key, true
}

func (p *parser) endOfStatement() bool {
	p.skipSpaces()
	if !p.atLineEnd() {
		p.hintAfterValue()
		return false
	}
	p.skipLine()
	return true
}

// value scans a value. A scalar has no kind until [fill] gives it one.
func (p *parser) value(n nesting) *diag.Node {
	node := &diag.Node{Pos: p.at}
	ok := false
	switch p.peek() {
	case '[':
		node.Kind = diag.List
		ok = p.bracketed(node, "]", n, p.item)
	case '{':
		node.Kind = diag.Table
		ok = p.bracketed(node, "}", n, p.field)
	case '"', '\'':
		ok = p.stringValue(node)
	default:
		node.Text = p.bareValue()
		p.hintAtBareValue(node.Text)
		ok = node.Text != ""
	}
	if !ok {
		return nil
	}
	return node
}

func (p *parser) stringValue(node *diag.Node) (closed bool) {
	for _, delimiter := range [...]string{`"""`, `'''`} {
		opened := p.at
		if p.accept(delimiter) {
			node.Pos, closed = p.multiline(delimiter)
			if !closed {
				p.hintf(opened, "the text that starts here is not closed: add the missing %s", delimiter)
			}
			return closed
		}
	}
	return p.closedString()
}

func (p *parser) closedString() bool {
	quote := p.peek()
	closed := p.quoted()
	if !closed {
		p.hintf(p.at, "the text is not closed on this line: add the missing %c (a straight quote)", quote)
	}
	return closed
}

// bracketed scans a list or an inline table, with element for each of its parts.
func (p *parser) bracketed(node *diag.Node, closer string, n nesting, element func(*diag.Node, nesting) bool) bool {
	p.current.work += n.path
	n.depth++
	if !p.withinDepth(n.depth) {
		return false
	}
	p.offset++
	for separated := true; ; separated = p.accept(",") {
		p.skipFiller()
		if p.accept(closer) {
			return true
		}
		if p.atEnd() || p.atHeader() || !separated && p.atAssignment() {
			p.hintf(node.Pos, "%s starts here and is not closed: add the missing %s, or a comma if it goes on at line %d",
				node.Kind, closer, p.at.Line)
			return false
		}
		if !separated || !element(node, n) {
			return false
		}
		p.skipFiller()
	}
}

func (p *parser) item(list *diag.Node, n nesting) bool {
	item := p.value(n)
	list.Items = append(list.Items, item)
	return item != nil
}

func (p *parser) field(table *diag.Node, n nesting) bool {
	pos := p.at
	key, ok := p.keyAndEquals(n.depth)
	if !ok {
		return false
	}
	value := p.value(p.descend(n, key))
	if value != nil && !p.assign(table, key, pos, value) {
		p.current.repeats = true
	}
	return value != nil
}

// unquote returns the name that a quoted key stands for. A bad escape is
// reported when the whole statement is decoded.
func unquote(quoted string) string {
	if strings.Contains(quoted, `\`) {
		decoded, _ := decodeAlone("k=" + quoted)
		if name, ok := lookup(decoded, []string{"k"}).(string); ok {
			return name
		}
	}
	return quoted[1 : len(quoted)-1]
}
