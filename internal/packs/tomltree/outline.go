package tomltree

import (
	"errors"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/sandboxctl/sandboxctl/internal/text/diag"
)

// outliner turns go-toml's syntax tree into nodes with lines. Scalars have no kind until [fill] gives them one.
type outliner struct {
	tables
	text    string
	offset  int      // how far the syntax tree has been followed
	pos     diag.Pos // of offset
	lastKey []string
}

func readOutline(file, text string) (*diag.Node, *fault) {
	o := outliner{tables: newTables(len(text)), text: text, pos: diag.Pos{File: file, Line: 1}}
	root := place{node: &diag.Node{Kind: diag.Table, Pos: o.pos}}
	section := root
	parser := unstable.Parser{KeepComments: true}
	parser.Reset([]byte(text))
	for o.failed == nil && parser.NextExpression() {
		switch statement := parser.Expression(); statement.Kind {
		case unstable.Table:
			key := o.key(statement)
			section = o.openTable(root, key, o.pos)
		case unstable.ArrayTable:
			key := o.key(statement)
			section = o.appendTable(root, key, o.pos)
		default:
			o.element(section, statement)
		}
	}
	if refusal, ok := errors.AsType[*unstable.ParserError](parser.Error()); ok {
		return nil, explain(text, o.nextStatement(), int(parser.Range(refusal.Highlight).Offset), refusal.Message)
	}
	return root.node, o.failed
}

func (o *outliner) moveTo(offset int) {
	o.pos.Line += strings.Count(o.text[o.offset:offset], "\n")
	o.offset = offset
}

func (o *outliner) movePast(syntax *unstable.Node) {
	o.moveTo(int(syntax.Raw.Offset + syntax.Raw.Length))
}

// nextStatement returns the offset of the first statement that has not been followed.
func (o *outliner) nextStatement() int {
	rest := o.text[o.offset:]
	if o.offset > 0 {
		_, rest, _ = strings.Cut(rest, "\n")
	}
	return len(o.text) - len(strings.TrimLeft(rest, " \t\n"))
}

// key returns the parts of a statement's key, or enough of them to pass the limit on depth.
// They are valid until the next call.
func (o *outliner) key(statement *unstable.Node) []string {
	o.lastKey = o.lastKey[:0]
	for parts := statement.Key(); parts.Next() && len(o.lastKey) <= MaxDepth+1; {
		o.lastKey = append(o.lastKey, string(parts.Node().Data))
		o.movePast(parts.Node())
	}
	return o.lastKey
}

// element adds a key with its value to a table, or an item to a list.
func (o *outliner) element(parent place, syntax *unstable.Node) {
	switch syntax.Kind {
	case unstable.Comment:
		o.movePast(syntax)
		o.children(parent, syntax) // the comments on the following lines
	case unstable.KeyValue:
		key := o.key(syntax)
		o.value(o.assign(parent, key, o.pos), syntax.Value())
		o.movePast(syntax)
	default:
		o.value(o.appendItem(parent, o.pos), syntax)
	}
}

func (o *outliner) children(parent place, syntax *unstable.Node) {
	for children := syntax.Children(); o.failed == nil && children.Next(); {
		o.element(parent, children.Node())
	}
}

// droppedLines matches the start of a multi-line string up to its first character.
var droppedLines = regexp.MustCompile(`^(?:'''\n|"""\n?(?:\\[ \t]*\n\s*)*)`)

func (o *outliner) value(at place, syntax *unstable.Node) {
	start := int(syntax.Raw.Offset)
	raw := o.text[start : start+int(syntax.Raw.Length)]
	switch syntax.Kind {
	case unstable.Array:
		// A list has no range, but only punctuation lies between it and the last token or comment.
		start = o.offset + strings.IndexByte(o.text[o.offset:], '[')
		o.bracketed(at, diag.List, start, syntax)
	case unstable.InlineTable:
		o.bracketed(at, diag.Table, start, syntax)
	default:
		if strings.Contains(raw, "\n") {
			start += len(droppedLines.FindString(raw))
		}
		o.moveTo(start)
		at.node.Pos, at.node.Text = o.pos, raw
		o.movePast(syntax)
	}
}

func (o *outliner) bracketed(at place, kind diag.Kind, start int, syntax *unstable.Node) {
	o.moveTo(start + 1)
	at.node.Kind, at.node.Pos = kind, o.pos
	o.checkDepth(at, o.pos)
	o.charge(at, o.pos)
	o.children(at, syntax)
}
