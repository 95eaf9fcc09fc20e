package tomltree

import (
	"slices"

	"github.com/sandboxctl/sandboxctl/internal/text/diag"
)

const (
	// For each key and bracket, BurntSushi/toml copies the key path that leads
	// there. A file may cause this much copying, in bytes.
	baseWork    = 16 << 20
	workPerByte = 32
	workPerPart = 32 // what a part of a path costs beyond its text

	// smallTable is the most fields that are quicker to search than to index.
	smallTable = 8
)

// origin is how a key came to exist, which decides what may be added to it.
type origin uint8

const (
	assigned    origin = iota // a = ...: takes nothing
	implied                   // a in [a.b]: may still get a header of its own
	header                    // [a]: takes further headers below it
	arrayHeader               // [[a]]: takes further elements, and headers below the last
	dotted                    // a in a.b = 1: takes dotted keys, and headers below it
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

// tables finds the node that each key stands for, and enforces the limits. It
// refuses a key that is defined twice, because BurntSushi/toml does not name the
// first place and lets some through with a value lost, as in t.a = 1 and t = 2.
type tables struct {
	origins  map[*diag.Node]origin
	indexes  map[slot]int // into Fields, past the first smallTable
	workLeft int64
	failed   *fault // the first; the nodes mean nothing after it
}

func newTables(fileBytes int) tables {
	return tables{
		origins:  map[*diag.Node]origin{},
		indexes:  map[slot]int{},
		workLeft: baseWork + workPerByte*int64(fileBytes),
	}
}

// openTable returns the table of [key].
func (t *tables) openTable(root place, key []string, pos diag.Pos) place {
	at := t.follow(root, key, pos, header)
	at.node.Pos = pos
	t.checkDepth(at, pos)
	return at
}

// appendTable returns the next table of [[key]].
func (t *tables) appendTable(root place, key []string, pos diag.Pos) place {
	list := t.follow(root, key, pos, arrayHeader)
	list.node.Kind = diag.List
	at := t.appendItem(list, pos)
	at.node.Kind = diag.Table
	t.checkDepth(at, pos)
	return at
}

// assign returns the node for the value of key.
func (t *tables) assign(table place, key []string, pos diag.Pos) place {
	at := t.follow(table, key, pos, assigned)
	at.node.Kind = 0
	return at
}

func (t *tables) appendItem(list place, pos diag.Pos) place {
	item := &diag.Node{Pos: pos}
	list.node.Items = append(list.node.Items, item)
	return place{item, list.depth + 1, list.pathWork}
}

// follow returns the node that key defines, and adds the tables that are missing on the way.
func (t *tables) follow(at place, key []string, pos diag.Pos, defined origin) place {
	for i, part := range key {
		if t.origins[at.node] == arrayHeader && t.failed == nil {
			at.node = at.node.Items[len(at.node.Items)-1]
			at.depth++
		}
		t.checkDepth(at, pos)
		field, existed := t.field(at.node, part, pos)
		at = place{field.Value, at.depth + 1, at.pathWork + int64(len(part)) + workPerPart}
		t.charge(at, pos)

		wanted := defined
		if i < len(key)-1 && defined == assigned {
			wanted = dotted
		} else if i < len(key)-1 {
			wanted = implied
		}
		if existed && !t.origins[at.node].allows(wanted) {
			t.fail(pos, "%s is defined twice: first at %s", keyName(key[:i+1]...), field.Pos)
		}
		if wanted != assigned && (wanted != implied || !existed) {
			t.origins[at.node] = wanted
		}
	}
	return at
}

// allows reports whether a key of this origin may be named again in another way.
func (o origin) allows(again origin) bool {
	switch again {
	case implied:
		return o != assigned
	case header:
		return o == implied
	case arrayHeader:
		return o == arrayHeader
	case dotted:
		return o == dotted || o == implied
	default:
		return false
	}
}

// field returns a table's field, which is a new empty table unless it existed.
func (t *tables) field(table *diag.Node, key string, pos diag.Pos) (field diag.Field, existed bool) {
	small := table.Fields[:min(len(table.Fields), smallTable)]
	i := slices.IndexFunc(small, func(field diag.Field) bool { return field.Key == key })
	existed = i >= 0
	if !existed && len(table.Fields) > smallTable {
		i, existed = t.indexes[slot{table, key}]
	}
	if existed {
		return table.Fields[i], true
	}
	if len(table.Fields) >= smallTable {
		t.indexes[slot{table, key}] = len(table.Fields)
	}
	if table.Fields == nil {
		table.Fields = make([]diag.Field, 0, smallTable/2)
	}
	field = diag.Field{Key: key, Pos: pos, Value: &diag.Node{Kind: diag.Table, Pos: pos}}
	table.Fields = append(table.Fields, field)
	return field, false
}

// checkDepth is for a table or a list.
func (t *tables) checkDepth(at place, pos diag.Pos) {
	if at.depth > MaxDepth {
		t.fail(pos, tooDeep, MaxDepth)
	}
}

// charge counts one copy of a key path.
func (t *tables) charge(at place, pos diag.Pos) {
	t.workLeft -= at.pathWork
	if t.workLeft < 0 {
		t.fail(pos, "too many values lie under very long or deeply nested keys, past the limit for a file of this size; shorten the keys")
	}
}

func (t *tables) fail(pos diag.Pos, format string, args ...any) {
	if t.failed == nil {
		t.failed = faultf(pos.Line, format, args...)
	}
}
