package tomltree

import (
	"strings"

	"github.com/sandboxctl/sandboxctl/internal/text/diag"
)

// origin is how a key came to exist, which decides what may be added to it.
type origin uint8

const (
	implied     origin = iota // a in [a.b]: may still get a header of its own
	header                    // [a]: takes further headers below it
	arrayHeader               // [[a]]: takes further elements, and headers below the last
	dotted                    // a in a.b = 1: takes dotted keys, and headers below it
	assigned                  // a = ...: takes nothing
	lost                      // named by a faulty header: may still become anything
)

// slot names a key of a table.
type slot struct {
	table *diag.Node
	key   string
}

type entry struct {
	value  *diag.Node
	pos    diag.Pos
	origin origin
}

// clash is a pair of keys of one table that differ only in letter case.
type clash struct {
	table        *diag.Node
	key, earlier string
}

// tree joins statements into one document.
type tree struct {
	root      *diag.Node
	problems  diag.Problems
	entries   map[slot]*entry // but for the assigned keys of small tables; see find
	spellings map[slot]string // from lower case to the first key that has capitals
	clashes   []clash
}

func newTree(file string) *tree {
	return &tree{
		root:      newTable(diag.Pos{File: file, Line: 1}),
		entries:   map[slot]*entry{},
		spellings: map[slot]string{},
	}
}

func newTable(pos diag.Pos) *diag.Node { return &diag.Node{Kind: diag.Table, Pos: pos} }

// section is the table that assignments go to.
type section struct {
	table *diag.Node
	depth int
	above []*diag.Node // what lies between the root and table
}

// detachedSection takes the keys under a faulty header, so that they are still checked.
func detachedSection() section { return section{table: &diag.Node{Kind: diag.Table}} }

func (s section) markBroken() {
	s.table.Broken = true
	for _, node := range s.above {
		node.Broken = true
	}
}

func (s *section) enter(node *diag.Node) {
	if s.depth > 0 {
		s.above = append(s.above, s.table)
	}
	s.table = node
	s.depth++
}

// openSection defines the table of [key], or the next element of [[key]].
func (t *tree) openSection(key []string, array bool, pos diag.Pos) section {
	s := section{table: t.root}
	for i, part := range key {
		e := t.tableEntry(s.table, part, pos)
		s.enter(e.value)
		last := i == len(key)-1
		if e.origin == assigned || last && !e.takeHeader(array, pos) {
			t.definedTwice(key[:i+1], pos, e)
			if e.value.Kind == diag.Table || e.value.Kind == diag.List {
				s.markBroken()
			}
			return detachedSection()
		}
		if e.origin == arrayHeader {
			s.enter(e.value.Items[len(e.value.Items)-1])
		}
		if s.depth > MaxDepth {
			t.problems.Errorf(pos, tooDeep, MaxDepth)
			s.markBroken()
			return detachedSection()
		}
		if e.origin == lost {
			e.origin = implied
		}
	}
	return s
}

// takeHeader makes the entry the subject of a header, if it can be.
func (e *entry) takeHeader(array bool, pos diag.Pos) bool {
	switch {
	case array && (e.origin == arrayHeader || e.unused()):
		e.origin, e.value.Kind = arrayHeader, diag.List
		e.value.Items = append(e.value.Items, newTable(pos))
	case !array && (e.origin == implied || e.origin == lost):
		e.origin = header
		e.pos = pos
		e.value.Pos = pos
	default:
		return false
	}
	return true
}

// unused reports whether the entry is a table that nothing has defined or filled.
func (e *entry) unused() bool {
	return (e.origin == implied || e.origin == lost) && len(e.value.Fields) == 0
}

// assign defines key in table, and reports whether it was free. A Broken value
// breaks the tables that its dotted key passes through.
func (t *tree) assign(table *diag.Node, key []string, pos diag.Pos, value *diag.Node) bool {
	last := len(key) - 1
	for i, part := range key[:last] {
		e := t.tableEntry(table, part, pos)
		if e.origin != dotted && e.origin != implied {
			t.definedTwice(key[:i+1], pos, e)
			return false
		}
		e.origin, table = dotted, e.value
		table.Broken = table.Broken || value.Broken
	}
	if e := t.find(table, key[last]); e != nil {
		t.definedTwice(key, pos, e)
		return false
	}
	t.add(table, diag.Field{Key: key[last], Pos: pos, Value: value})
	return true
}

// markLost records that a top-level key lost a section to a faulty header.
func (t *tree) markLost(key string, pos diag.Pos) {
	e := t.tableEntry(t.root, key, pos)
	if e.unused() {
		e.origin = lost
	}
	e.value.Broken = e.value.Kind == diag.Table || e.value.Kind == diag.List
}

// tableEntry returns the entry for key, adding an implied table if there is none.
func (t *tree) tableEntry(table *diag.Node, key string, pos diag.Pos) *entry {
	e := t.find(table, key)
	if e == nil {
		field := diag.Field{Key: key, Pos: pos, Value: newTable(pos)}
		t.add(table, field)
		e = t.index(table, field)
		e.origin = implied
	}
	return e
}

// smallTable is the most fields that are quicker to search than to index.
const smallTable = 8

// find returns the entry for key, or nil.
func (t *tree) find(table *diag.Node, key string) *entry {
	if len(table.Fields) > smallTable {
		return t.entries[slot{table, key}]
	}
	for _, field := range table.Fields {
		if field.Key == key {
			return t.index(table, field)
		}
	}
	return nil
}

// index returns the entry of a field. One that has none yet was assigned.
func (t *tree) index(table *diag.Node, field diag.Field) *entry {
	at := slot{table, field.Key}
	e := t.entries[at]
	if e == nil {
		e = &entry{value: field.Value, pos: field.Pos, origin: assigned}
		t.entries[at] = e
	}
	return e
}

// add gives a table a new field, which counts as assigned until its entry says otherwise.
func (t *tree) add(table *diag.Node, field diag.Field) {
	if twin, ok := t.caseTwin(table, field.Key); ok {
		t.clashes = append(t.clashes, clash{table, field.Key, twin})
	}
	if table.Fields == nil {
		table.Fields = make([]diag.Field, 0, 4)
	}
	table.Fields = append(table.Fields, field)
	switch {
	case len(table.Fields) == smallTable+1:
		for _, field := range table.Fields {
			t.index(table, field)
		}
	case len(table.Fields) > smallTable:
		t.index(table, field)
	}
}

// caseTwin notes the spelling of a new key, and finds an earlier key of the
// table that is the same in lower case.
func (t *tree) caseTwin(table *diag.Node, key string) (twin string, found bool) {
	lower := slot{table, strings.ToLower(key)}
	twin, found = t.spellings[lower]
	if found || lower.key == key {
		return twin, found
	}
	t.spellings[lower] = key
	return lower.key, t.find(table, lower.key) != nil
}

// reportClashes reports the keys that differ only in letter case, except in the
// named top-level tables. It runs last, when inline tables have their names too.
func (t *tree) reportClashes(except []string) {
	exempt := map[*diag.Node]bool{}
	for _, name := range except {
		exempt[t.root.Get(name)] = true
	}
	for _, c := range t.clashes {
		if !exempt[c.table] {
			t.problems.Errorf(t.find(c.table, c.key).pos, "%s differs only in letter case from %s at %s",
				keyName([]string{c.key}), keyName([]string{c.earlier}), t.find(c.table, c.earlier).pos)
		}
	}
}

func (t *tree) definedTwice(key []string, pos diag.Pos, first *entry) {
	t.problems.Errorf(pos, "%s is defined twice: first at %s", keyName(key), first.pos)
}
