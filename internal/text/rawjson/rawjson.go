// Package rawjson holds JSON as it was written: numbers unrounded, members in order and perhaps repeated,
// and each value with its place in the input. A jsontext.Decoder walks the bytes, once. Readers then
// take members in any order, and can say where a mistake is.
package rawjson

import "iter"

// A Kind is a JSON type, named by the first character of such a value.
type Kind byte

// The JSON types.
const (
	Null   Kind = 'n'
	Bool   Kind = 't'
	Number Kind = '0'
	String Kind = '"'
	List   Kind = '['
	Object Kind = '{'
)

// A Value is one value of a [Tree], and is good until that reads again. The zero Value is absent.
type Value struct {
	tree  *Tree
	index int
}

func (v Value) node() *node { return &v.tree.nodes[v.index] }

// A Place is where a value is in its tree.
type Place int

// Place returns what [Value.At] takes to find the value again.
func (v Value) Place() Place { return Place(v.index) }

// At returns another value of the same tree.
func (v Value) At(place Place) Value { return Value{v.tree, int(place)} }

// Exists reports whether the value is not the zero Value.
func (v Value) Exists() bool { return v.tree != nil }

// Kind returns the value's type.
func (v Value) Kind() Kind {
	if v.node().kind == 'f' {
		return Bool
	}
	return v.node().kind
}

// Offset returns where the value starts in the input.
func (v Value) Offset() int { return v.tree.base + v.node().start }

// Literal returns the value as it was written.
func (v Value) Literal() []byte {
	n := v.node()
	return v.tree.text[n.start:n.end]
}

// Text returns the contents of a string, which may share memory with the tree.
func (v Value) Text() []byte {
	n := v.node()
	return v.tree.text[n.textStart:n.textEnd]
}

// IsEmpty reports whether a list or an object holds nothing.
func (v Value) IsEmpty() bool { return v.node().next == v.index+1 }

// Elements yields the items of a list.
func (v Value) Elements() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		nodes := v.tree.nodes
		for i := v.index + 1; i < nodes[v.index].next; i = nodes[i].next {
			if !yield(Value{v.tree, i}) {
				return
			}
		}
	}
}

// Members yields the names, as strings, and the values of an object.
func (v Value) Members() iter.Seq2[Value, Value] {
	return func(yield func(Value, Value) bool) {
		nodes := v.tree.nodes
		for i := v.index + 1; i < nodes[v.index].next; i = nodes[i+1].next {
			if !yield(Value{v.tree, i}, Value{v.tree, i + 1}) {
				return
			}
		}
	}
}

// Describe names the value for an error message, as in `the string "3"` or `a list`.
func (v Value) Describe() string {
	const longest = 40
	switch kind := v.Kind(); {
	case kind == List:
		return "a list"
	case kind == Object:
		return "an object"
	case kind == String && len(v.Literal()) > longest:
		return "a string"
	case kind == String:
		return "the string " + string(v.Literal())
	case len(v.Literal()) > longest:
		return string(v.Literal()[:longest]) + "…"
	}
	return string(v.Literal())
}
