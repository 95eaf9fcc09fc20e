package engine

import (
	"bytes"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/sandboxctl/sandboxctl/engine/internal/persist"
)

// A Value is immutable free-form data: [Null], [Bool], [Number], [String] or [Table].
// Requests return Values, and settings and packs' own data are made of them. A nil Value is absence.
type Value interface {
	appendJSON(b []byte) []byte
	appendDigest(b []byte) []byte
}

type (
	// Null is JSON's null.
	Null struct{}
	// Bool is true or false.
	Bool bool
	// Number is a finite number.
	Number float64
	// String is any sequence of bytes.
	String string
)

// A Table maps Number and String keys to Values, as a Lua table does. It is a list when its keys
// are 1 to n. The zero Table is an empty list. Changing an entry costs the logarithm of the size.
type Table struct {
	numbers persist.Map[float64, Value]
	strings persist.Map[string, Value]
	object  bool
	sealed  *Table // what a script carries with a stack but may not read; see [Reader]
	measures
}

// NewList returns a table with the items at keys 1 to n. A nil item becomes Null.
func NewList(items ...Value) Table {
	keys := make([]float64, len(items))
	values := make([]Value, len(items))
	var m measures
	for i, item := range items {
		if item == nil {
			item = Null{}
		}
		keys[i] = float64(i + 1)
		values[i] = item
		m.replace(0, nil, item)
	}
	return Table{numbers: persist.FromSorted(keys, values), measures: m}
}

// NewObject returns a table with the given fields, marked as by [Table.AsObject].
func NewObject(fields map[string]Value) Table {
	t := Table{object: true}
	for name, value := range fields {
		t = t.With(name, value)
	}
	return t
}

// A field is one entry for tableOf.
type field struct {
	name  string
	value Value
}

// tableOf is [Table.With] for several fields at once, which saves a copy of the table for each.
// Their names must differ, and no value may be nil. It sorts them in place.
func tableOf(fields ...field) (t Table) {
	slices.SortFunc(fields, func(a, b field) int { return strings.Compare(a.name, b.name) })
	names := make([]string, len(fields))
	values := make([]Value, len(fields))
	for i, f := range fields {
		names[i], values[i] = f.name, f.value
		t.replace(len(f.name), nil, f.value)
	}
	t.strings = persist.FromSorted(names, values)
	return t
}

// listOf converts each item to a Value.
func listOf[T any](items iter.Seq[T], convert func(T) Value) Table {
	var values []Value
	for item := range items {
		values = append(values, convert(item))
	}
	return NewList(values...)
}

// AsObject marks the table so that it is {} and not [] in JSON while it is empty.
func (t Table) AsObject() Table {
	t.object = true
	return t
}

// IsObject reports whether the table has the mark of [Table.AsObject].
func (t Table) IsObject() bool { return t.object }

// sameEntries compares digests, which the tables' nodes remember, so it costs little however large they are.
func (t Table) sameEntries(other Table) bool {
	return t == other || (t.bytes == other.bytes && bytes.Equal(t.appendDigest(nil), other.appendDigest(nil)))
}

// Size returns the number of entries.
func (t Table) Size() int { return t.numbers.Len() + t.strings.Len() }

// IsList reports whether the table is a list in JSON: unmarked, with exactly the keys 1 to n.
func (t Table) IsList() bool {
	if t.object || t.strings.Len() > 0 {
		return false
	}
	want := 1.0
	for key := range t.numbers.Keys() {
		if key != want {
			return false
		}
		want++
	}
	return true
}

// Len returns the length of a list. For another table it is, as in Lua, some n such that the key n is
// present, or 0, and n+1 is not.
func (t Table) Len() int {
	present := 0
	absent := t.numbers.Len() + 1
	if t.numbers.Has(float64(absent - 1)) {
		present = absent - 1
	}
	for absent <= MaxWhole && t.numbers.Has(float64(absent)) {
		present = absent
		absent = min(2*absent, MaxWhole+1)
	}
	for absent-present > 1 {
		if middle := (present + absent) / 2; t.numbers.Has(float64(middle)) {
			present = middle
		} else {
			absent = middle
		}
	}
	return present
}

// Get returns the value at key, or nil.
func (t Table) Get(key Value) (value Value) {
	switch key := key.(type) {
	case String:
		value, _ = t.strings.Get(string(key))
	case Number:
		value, _ = t.numbers.Get(float64(key))
	}
	return value
}

// Field is Get for a string key.
func (t Table) Field(name string) Value {
	value, _ := t.strings.Get(name)
	return value
}

// Item is Get for a number key.
func (t Table) Item(key float64) Value {
	value, _ := t.numbers.Get(key)
	return value
}

// Set returns the table with value at key. A nil value removes the entry.
// It panics unless key is a String or a finite Number.
func (t Table) Set(key, value Value) Table {
	if name, ok := key.(String); ok {
		return t.With(string(name), value)
	}
	number, ok := key.(Number)
	if !ok || !finite(float64(number)) {
		panic("engine: a table key must be a String or a finite Number")
	}
	t.replace(0, t.Get(key), value)
	if value == nil {
		t.numbers = t.numbers.Delete(float64(number))
	} else {
		t.numbers = t.numbers.Set(unsignedZero(float64(number)), value)
	}
	return t
}

// With is Set for a string key.
func (t Table) With(name string, value Value) Table {
	t.replace(len(name), t.Field(name), value)
	if value == nil {
		t.strings = t.strings.Delete(name)
	} else {
		t.strings = t.strings.Set(name, value)
	}
	return t
}

// All yields the entries in key order: numbers ascending, then strings by their bytes.
func (t Table) All() iter.Seq2[Value, Value] { return t.After(nil) }

// After yields the entries whose keys follow key, which need not be present. A nil key precedes all.
func (t Table) After(key Value) iter.Seq2[Value, Value] {
	return func(yield func(Value, Value) bool) {
		name, inStrings := key.(String)
		if !inStrings {
			after := math.Inf(-1)
			if number, ok := key.(Number); ok {
				after = float64(number)
			}
			for k, v := range t.numbers.From(after) {
				if k != after && !yield(Number(k), v) {
					return
				}
			}
		}
		for k, v := range t.strings.From(string(name)) {
			if (!inStrings || k != string(name)) && !yield(String(k), v) {
				return
			}
		}
	}
}

func finite(f float64) bool { return !math.IsNaN(f) && !math.IsInf(f, 0) }

// unsignedZero turns -0 into 0. JSON loses the sign, so a state must never hold one.
func unsignedZero(f float64) float64 {
	if f == 0 {
		return 0
	}
	return f
}
