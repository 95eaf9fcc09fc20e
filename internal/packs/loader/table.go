package loader

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/packs/schema"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
)

// A table declares the keys of one sort of table, and the field of a D that each is read into.
// The loader's checks, sandbox.rules, the editors' files and the server's /content all follow from it.
type table[D any] struct {
	schema.Table
	rows  []row[D]
	names []string
}

func newTable[D any](about schema.Table, rows ...row[D]) *table[D] {
	t := &table[D]{Table: about}
	t.add(rows...)
	return t
}

func (t *table[D]) add(rows ...row[D]) {
	for _, r := range rows {
		t.rows = append(t.rows, r)
		t.Keys = append(t.Keys, r.Key)
		t.names = append(t.names, r.Name)
	}
}

// A row is one key of a table.
type row[D any] struct {
	schema.Key
	read   func(f *fields, n *diag.Node, into *D) // nil if other code reads it
	show   func(from *D) engine.Value
	isZero func(in *D) bool
}

// key declares a key that is read into a field. A faulty value leaves the field as it was.
func key[D, T any](name, help string, t valueType[T], field func(*D) *T) row[D] {
	return row[D]{
		Key: schema.Key{Name: name, Help: help, Type: t.Type},
		read: func(f *fields, n *diag.Node, into *D) {
			if value, ok := t.read(f, n, name); ok {
				*field(into) = value
			}
		},
		show:   func(from *D) engine.Value { return t.show(*field(from)) },
		isZero: func(in *D) bool { return reflect.ValueOf(field(in)).Elem().IsZero() },
	}
}

// keyReadElsewhere declares a key that has no field of its own. It cannot be shown.
func keyReadElsewhere[D any](name, help string, t schema.Type) row[D] {
	return row[D]{Key: schema.Key{Name: name, Help: help, Type: t}}
}

// Each of these sets the field of [schema.Key] that says what it means.

func (r row[D]) only(kinds ...engine.ItemKind) row[D] {
	r.Kinds = kinds
	return r
}

func (r row[D]) required() row[D] {
	r.Required = true
	return r
}

func (r row[D]) requiredUnless(other string) row[D] {
	r.Unless = other
	return r.required()
}

func (r row[D]) shown() row[D] {
	r.Shown = true
	return r
}

func (r row[D]) byDefault(value engine.Value) row[D] {
	return r.defaultFrom(func(engine.Table) engine.Value { return value })
}

func (r row[D]) defaultFrom(compute func(earlier engine.Table) engine.Value) row[D] {
	r.Default = compute
	return r
}

func (r row[D]) merged() row[D] {
	r.Merged = true
	return r
}

func (r row[D]) replaces(rivals ...string) row[D] {
	r.Replaces = rivals
	return r
}

// read returns d with the values of f's table. The caller calls f.finish after any checks of its own.
func (t *table[D]) read(f *fields, d D) D {
	t.readInto(f, &d)
	return d
}

// readInto is read in place, which saves allocating a copy of a large D.
func (t *table[D]) readInto(f *fields, d *D) {
	f.known = t.names
	excused := t.MayBeEmpty && len(f.node.Fields) == 0 || t.Unless != "" && f.node.Get(t.Unless) != nil
	kind := kindOf(f.node)
	for i := range t.rows {
		r := &t.rows[i]
		taken := r.Kinds == nil || slices.Contains(r.Kinds, kind)
		n := f.node.Get(r.Name)
		if n == nil {
			if r.Required && taken && !excused && (r.Unless == "" || f.node.Get(r.Unless) == nil) {
				f.missing = append(f.missing, r.Name)
			}
			continue
		}
		if !taken {
			f.rejectForKind(&r.Key, kind)
		}
		if r.read != nil {
			r.read(f, n, d)
		}
	}
}

func kindOf(item *diag.Node) (kind engine.ItemKind) {
	if n := item.Get("kind"); n != nil {
		kind, _ = engine.ParseItemKind(n.Text)
	}
	return kind
}

// rejectForKind also silences the engine about the key when the kind itself is at fault.
func (f *fields) rejectForKind(k *schema.Key, kind engine.ItemKind) {
	field := f.node.Fields[slices.IndexFunc(f.node.Fields, func(field diag.Field) bool { return field.Key == k.Name })]
	f.faulty[field.Value] = true
	if kind == engine.KindUnknown {
		return
	}
	var names []string
	for _, other := range k.Kinds {
		names = append(names, strconv.Quote(other.String()))
	}
	f.errorf(field.Pos, "%s is not for the kind %q, only for %s", k.Name, kind, strings.Join(names, ", "))
}

// show returns shown with the keys of d that players may know. A zero field gives the key's default, if any.
func (t *table[D]) show(d *D, shown engine.Table) engine.Table {
	for i := range t.rows {
		switch r := &t.rows[i]; {
		case !r.Shown:
		case !r.isZero(d) || r.AlwaysRequired():
			shown = shown.With(r.Name, r.show(d))
		case r.Default != nil:
			shown = shown.With(r.Name, r.Default(shown))
		}
	}
	return shown
}
