package engine

import (
	"encoding/base64"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/sandboxctl/sandboxctl/internal/text/rawjson"
)

// savedTable is a Table in a save. Plain JSON cannot hold every Value exactly, so a save writes
// what it would lose in one of these forms:
//
//	{"$bytes": BASE64}                a string that is not UTF-8
//	{"$table": [KEY, VALUE, …]}       an unmarked table that is neither a list nor has only plain names
//	{"$object": [KEY, VALUE, …]}      a table marked as an object, unless it is empty
type savedTable struct{ Table }

func (s savedTable) MarshalJSON() ([]byte, error) { return appendSaved(nil, s.Table), nil }

func (s savedTable) IsZero() bool { return s.Size() == 0 && !s.object }

// maxSavedDepth allows for the forms, which take two levels of JSON for one table.
const maxSavedDepth = 2*MaxValueDepth + 1

func (s *savedTable) UnmarshalJSON(text []byte) error {
	return s.take(new(rawjson.Tree).Parse(text, maxSavedDepth))
}

func (s *savedTable) take(raw rawjson.Value, err error) error {
	if err != nil {
		return err
	}
	value, err := valueFromSaved(raw)
	table, ok := value.(Table)
	if err == nil && !ok {
		err = errors.New("expected a table")
	}
	s.Table = table
	return err
}

// MarshalBinary implements encoding.BinaryMarshaler. Unlike JSON, it keeps every table exactly.
func (t Table) MarshalBinary() ([]byte, error) { return appendSaved(nil, t), t.checkSavable() }

// ParseBinaryTable reads what [Table.MarshalBinary] wrote.
func ParseBinaryTable(data []byte) (Table, error) {
	var s savedTable
	if err := s.UnmarshalJSON(data); err != nil {
		return Table{}, err
	}
	return s.Table, s.checkSavable()
}

func appendSaved(b []byte, v Value) []byte {
	if s, ok := v.(String); ok && !utf8.ValidString(string(s)) {
		return append(base64.StdEncoding.AppendEncode(append(b, `{"$bytes":"`...), []byte(s)), `"}`...)
	}
	t, ok := v.(Table)
	switch {
	case !ok || t.Size() == 0:
		return v.appendJSON(b)
	case t.IsList():
		b = append(b, '[')
		for _, item := range t.numbers.All() {
			b = append(appendSaved(b, item), ',')
		}
		return rawjson.Close(b, ']')
	case !t.object && t.hasPlainNames():
		b = append(b, '{')
		for name, value := range t.strings.All() {
			b = append(appendSaved(append(rawjson.AppendString(b, name), ':'), value), ',')
		}
		return rawjson.Close(b, '}')
	case t.object:
		b = append(b, `{"$object":[`...)
	default:
		b = append(b, `{"$table":[`...)
	}
	for key, value := range t.All() {
		b = append(appendSaved(append(appendSaved(b, key), ','), value), ',')
	}
	return append(rawjson.Close(b, ']'), '}')
}

func (t Table) hasPlainNames() bool {
	for name := range t.strings.Keys() {
		if strings.HasPrefix(name, "$") || !utf8.ValidString(name) {
			return false
		}
	}
	return t.numbers.Len() == 0
}

func valueFromSaved(raw rawjson.Value) (Value, error) {
	switch kind := raw.Kind(); {
	case kind != rawjson.List && kind != rawjson.Object:
		return valueFromJSON(raw, nearestNumber)
	case kind == rawjson.List:
		items, err := itemsFromSaved(raw)
		return NewList(items...), err
	}
	var t Table
	for key, member := range raw.Members() {
		name := string(key.Text())
		if strings.HasPrefix(name, "$") {
			return formFromSaved(name, member)
		}
		value, err := valueFromSaved(member)
		if err != nil {
			return nil, err
		}
		t = t.With(name, value)
	}
	t.object = t.Size() == 0
	return t, nil
}

func itemsFromSaved(list rawjson.Value) (items []Value, err error) {
	for element := range list.Elements() {
		item, err := valueFromSaved(element)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, nil
}

func formFromSaved(form string, body rawjson.Value) (Value, error) {
	malformed := errors.New("malformed " + form)
	if form == "$bytes" && body.Kind() == rawjson.String {
		text, err := base64.StdEncoding.AppendDecode(nil, body.Text())
		return String(text), err
	}
	if (form != "$table" && form != "$object") || body.Kind() != rawjson.List {
		return nil, malformed
	}
	items, err := itemsFromSaved(body)
	if err != nil {
		return nil, err
	}
	if len(items)%2 != 0 {
		return nil, malformed
	}
	t := Table{object: form == "$object"}
	for i := 0; i < len(items); i += 2 {
		switch key := items[i].(type) {
		case String, Number:
			t = t.Set(key, items[i+1])
		default:
			return nil, malformed
		}
	}
	return t, nil
}
