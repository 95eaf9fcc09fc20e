// Package diag holds trees of data that know where each part was written, and
// the problems found in them. TOML files and Lua tables both become a [Node],
// so one validator serves both.
package diag

import "strconv"

// Pos is a place in a file. Lines count from 1; line 0 means the whole file.
type Pos struct {
	File string
	Line int
}

// String gives "file:line", or "file" for line 0.
func (p Pos) String() string {
	if p.Line == 0 {
		return p.File
	}
	return p.File + ":" + strconv.Itoa(p.Line)
}

// Kind tells which of a Node's fields holds its value.
type Kind uint8

// The kinds of value. The zero Kind is none of them.
const (
	Bool Kind = iota + 1
	Int
	Float
	String
	Time
	List
	Table
	Function
)

// String names the kind in a modder's words, to fit "expected %s".
func (k Kind) String() string {
	switch k {
	case Bool:
		return "true or false"
	case Int:
		return "a whole number"
	case Float:
		return "a decimal number"
	case String:
		return "text"
	case Time:
		return "a date or time"
	case List:
		return "a list"
	case Table:
		return "a table"
	case Function:
		return "a function"
	default:
		return "nothing"
	}
}

// Node is one value.
type Node struct {
	Kind Kind
	// Broken marks a table that stands in for a file or a definition whose error
	// is already reported. The absence of a key from it proves nothing.
	Broken bool
	Bool   bool
	// Pos is where the value starts. For a multi-line string that is the line of
	// the first character of Text.
	Pos    Pos
	Int    int64
	Float  float64
	Text   string  // a String, or a Time as it was written
	Items  []*Node // a List
	Fields []Field // a Table, in file order
	Script any     // for a node made from a script's value, that value: all there is to a Function
}

// Field is one entry of a table. Pos is where its key first appears.
type Field struct {
	Key   string
	Pos   Pos
	Value *Node
}

// Get returns the value of key, or nil if n is nil or has no such field.
// It searches linearly: range over Fields to visit a large table.
func (n *Node) Get(key string) *Node {
	if n == nil {
		return nil
	}
	for i := range n.Fields {
		if n.Fields[i].Key == key {
			return n.Fields[i].Value
		}
	}
	return nil
}
