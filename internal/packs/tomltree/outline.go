package tomltree

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/sandboxctl/sandboxctl/internal/text/diag"
)

const (
	// For each key and bracket, BurntSushi/toml copies the key path that leads
	// there. A file may cause this much copying, in bytes.
	baseWork    = 16 << 20
	workPerByte = 32
	workPerPart = 32 // what a part of a path costs beyond its text
)

// place is a node, and how far down it lies.
type place struct {
	node     *diag.Node
	depth    int   // 0 for the root
	pathWork int64 // the cost of copying its key path
}

// slot names a key of a table.
type slot struct {
	table *diag.Node
	key   string
}

// outliner turns go-toml's syntax tree into nodes with lines. Until [fill] has run, a scalar is its text
// as written, and a table that is only named on the way to another key has no kind.
type outliner struct {
	text     string
	offset   int          // how far the syntax tree has been followed
	pos      diag.Pos     // of offset
	indexes  map[slot]int // into Fields
	workLeft int64
	standIn  standIn
	cuts     cuts
	spare    []diag.Node // allocated together, and not yet used
	err      error       // the first; the nodes mean nothing after it
}

// A fileOutline is a file's tree before it has values.
type fileOutline struct {
	root *diag.Node
	text string // to decode
	cuts cuts
}

func readOutline(file, text string) (fileOutline, error) {
	o := outliner{text: text, pos: diag.Pos{File: file, Line: 1}, indexes: map[slot]int{}, workLeft: baseWork + workPerByte*int64(len(text))}
	o.standIn.original = text
	o.cuts = cuts{{line: 1}}
	root := place{node: &diag.Node{Pos: o.pos}}
	section := root
	var parser unstable.Parser
	parser.Reset([]byte(text))
	for o.err == nil && parser.NextExpression() {
		statement := parser.Expression()
		if statement.Kind == unstable.KeyValue {
			o.assign(section, statement)
			continue
		}
		o.noteHeader(root.node, statement)
		section = o.follow(root, statement)
		if statement.Kind == unstable.ArrayTable {
			section.node.Kind = diag.List
			section = o.appendItem(section)
		}
		o.open(section, diag.Table)
	}
	if refusal, ok := errors.AsType[*unstable.ParserError](parser.Error()); ok {
		return fileOutline{}, explain(text, o.offset, int(parser.Range(refusal.Highlight).Offset), refusal.Message)
	}
	return fileOutline{root.node, o.standIn.String(), o.cuts}, o.err
}

// noteHeader updates the cuts for a header that is about to be followed.
func (o *outliner) noteHeader(root *diag.Node, header *unstable.Node) {
	parts := header.Key()
	parts.Next()
	first := parts.Node()
	if i := o.find(root, o.keyOf(first)); i >= 0 {
		o.cuts.rejoin(i)
		return
	}
	o.moveTo(int(first.Raw.Offset))
	lineStart := strings.LastIndexByte(o.text[:o.offset], '\n') + 1
	o.cuts.offer(cut{o.standIn.offsetOf(lineStart), o.pos.Line, len(root.Fields)})
}

// keyOf returns a part of a key. A bare one shares the memory of the text.
func (o *outliner) keyOf(part *unstable.Node) string {
	if written := o.text[part.Raw.Offset:][:part.Raw.Length]; written == string(part.Data) {
		return written
	}
	return string(part.Data)
}

func (o *outliner) newNode() *diag.Node {
	const batch = 31 // with the allocator's header, they fill 4 KiB
	if len(o.spare) == 0 {
		o.spare = make([]diag.Node, batch)
	}
	node := &o.spare[0]
	o.spare = o.spare[1:]
	node.Pos = o.pos
	return node
}

func (o *outliner) moveTo(offset int) {
	o.pos.Line += strings.Count(o.text[o.offset:offset], "\n")
	o.offset = offset
}

func (o *outliner) movePast(syntax *unstable.Node) {
	o.moveTo(int(syntax.Raw.Offset + syntax.Raw.Length))
}

// follow returns the node of a statement's key, and adds those that are missing on the way.
func (o *outliner) follow(at place, statement *unstable.Node) place {
	for parts := statement.Key(); o.err == nil && parts.Next(); {
		key := o.keyOf(parts.Node())
		o.movePast(parts.Node())
		o.standIn.noteKey(parts.Node())
		if items := at.node.Items; len(items) > 0 {
			at = place{items[len(items)-1], at.depth + 1, at.pathWork}
		}
		o.charge(at)
		field, existed := o.field(at.node, key)
		at = place{field.Value, at.depth + 1, at.pathWork + int64(len(key)) + workPerPart}
		// BurntSushi/toml lets some repeats through with a value lost, as in t.a = 1 and t = 2.
		if existed && parts.IsLast() && (statement.Kind == unstable.KeyValue || at.node.Kind == diag.Table) {
			o.fail("%.60q is defined twice: first at %s", key, field.Pos)
		}
	}
	return at
}

// searched is how many of a table's fields are not indexed: so few are quicker to search.
const searched = 8

// find returns the index of a table's field, or -1.
func (o *outliner) find(table *diag.Node, key string) int {
	for i := range min(len(table.Fields), searched) {
		if table.Fields[i].Key == key {
			return i
		}
	}
	if len(table.Fields) > searched {
		if i, found := o.indexes[slot{table, key}]; found {
			return i
		}
	}
	return -1
}

// field returns a table's field, which is new unless it existed.
func (o *outliner) field(table *diag.Node, key string) (field diag.Field, existed bool) {
	if i := o.find(table, key); i >= 0 {
		return table.Fields[i], true
	}
	if len(table.Fields) >= searched {
		o.indexes[slot{table, key}] = len(table.Fields)
	}
	if len(table.Fields) == cap(table.Fields) { // append would start at 1, and grow a long list by quarters
		table.Fields = slices.Grow(table.Fields, max(len(table.Fields), 3))
	}
	field = diag.Field{Key: key, Pos: o.pos, Value: o.newNode()}
	table.Fields = append(table.Fields, field)
	return field, false
}

func (o *outliner) assign(table place, statement *unstable.Node) {
	o.value(o.follow(table, statement), statement.Value())
	o.movePast(statement)
}

func (o *outliner) appendItem(list place) place {
	item := o.newNode()
	list.node.Items = append(list.node.Items, item)
	return place{item, list.depth + 1, list.pathWork}
}

var (
	// nextList matches from a token to the bracket of the list after it, since a list has no range of its own.
	nextList = regexp.MustCompile(`^(?:[^#\[]|#.*\n)*\[`)
	// droppedLines matches the start of a multi-line string up to its first character.
	droppedLines = regexp.MustCompile(`^(?:'''\n|"""\n?(?:\\[ \t]*\n\s*)*)`)
)

func (o *outliner) value(at place, syntax *unstable.Node) {
	start := int(syntax.Raw.Offset)
	switch children := syntax.Children(); syntax.Kind {
	case unstable.Array:
		o.moveTo(o.offset + len(nextList.FindString(o.text[o.offset:])))
		o.open(at, diag.List)
		for o.err == nil && children.Next() {
			o.value(o.appendItem(at), children.Node())
		}
	case unstable.InlineTable:
		o.moveTo(start)
		o.open(at, diag.Table)
		for o.err == nil && children.Next() {
			o.assign(at, children.Node())
		}
	default:
		raw := o.text[start : start+int(syntax.Raw.Length)]
		if strings.Contains(raw, "\n") {
			start += len(droppedLines.FindString(raw))
		}
		o.moveTo(start)
		*at.node = diag.Node{Kind: diag.String, Pos: o.pos, Text: raw}
		o.standIn.noteScalar(syntax, raw)
		o.movePast(syntax)
	}
}

// open starts a table or a list.
func (o *outliner) open(at place, kind diag.Kind) {
	at.node.Kind = kind
	at.node.Pos = o.pos
	o.charge(at)
}

// charge holds a table or a list to the limits, and counts one copy of its key path.
func (o *outliner) charge(at place) {
	o.workLeft -= at.pathWork
	if at.depth > MaxDepth {
		o.fail(tooDeep, MaxDepth)
	} else if o.workLeft < 0 {
		o.fail("too many values lie under very long or deeply nested keys, past the limit for a file of this size; shorten the keys")
	}
}

func (o *outliner) fail(format string, args ...any) {
	if o.err == nil {
		o.err = errorAt(o.pos.Line, format, args...)
	}
}
