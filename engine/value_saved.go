package engine

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// savedTable is a Table in a save. Plain JSON cannot hold every Value exactly, so a save writes
// what it would lose in one of these forms:
//
//	{"$bytes": BASE64}                a string that is not UTF-8
//	{"$table": [KEY, VALUE, …]}       an unmarked table that is neither a list nor has only plain names
//	{"$object": [KEY, VALUE, …]}      a table marked as an object, unless it is empty
//	{"$sealed": [TABLE, HIDDEN]}      a table with a seal
type savedTable struct{ Table }

func (s savedTable) MarshalJSONTo(encoder *jsontext.Encoder) error {
	w := valueWriter{encoder: encoder}
	w.table(s.Table)
	return w.err
}

func (s savedTable) IsZero() bool { return s.Size() == 0 && !s.object && s.sealed == nil }

// maxSavedDepth allows for the forms, which take up to four levels of JSON for one table.
const maxSavedDepth = 4*MaxValueDepth + 1

func (s *savedTable) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	value, err := readSaved(decoder, maxSavedDepth)
	table, ok := value.(Table)
	if err == nil && !ok {
		err = errors.New("expected a table")
	}
	s.Table = table
	return err
}

// MarshalBinary implements encoding.BinaryMarshaler. Unlike JSON, it keeps every table exactly.
func (t Table) MarshalBinary() ([]byte, error) {
	if err := t.checkSavable(); err != nil {
		return nil, err
	}
	return json.Marshal(savedTable{t})
}

// ParseBinaryTable reads what [Table.MarshalBinary] wrote.
func ParseBinaryTable(data []byte) (Table, error) {
	var s savedTable
	if err := json.Unmarshal(data, &s); err != nil {
		return Table{}, err
	}
	return s.Table, s.checkSavable()
}

// A valueWriter keeps its first error, and writes nothing after it.
type valueWriter struct {
	encoder *jsontext.Encoder
	err     error
}

func (w *valueWriter) tokens(tokens ...jsontext.Token) {
	for _, token := range tokens {
		if w.err == nil {
			w.err = w.encoder.WriteToken(token)
		}
	}
}

func (w *valueWriter) value(v Value) {
	table, isTable := v.(Table)
	text, isText := v.(String)
	switch {
	case w.err != nil:
	case isTable:
		w.table(table)
	case isText && utf8.ValidString(string(text)):
		w.tokens(jsontext.String(string(text)))
	case isText:
		encoded := base64.StdEncoding.EncodeToString([]byte(text))
		w.tokens(jsontext.BeginObject, jsontext.String("$bytes"), jsontext.String(encoded), jsontext.EndObject)
	default:
		w.err = w.encoder.WriteValue(v.appendJSON(w.encoder.AvailableBuffer()))
	}
}

func (w *valueWriter) table(t Table) {
	switch {
	case t.sealed != nil:
		hidden := *t.sealed
		t.sealed = nil
		w.tokens(jsontext.BeginObject, jsontext.String("$sealed"), jsontext.BeginArray)
		w.table(t)
		w.table(hidden)
		w.tokens(jsontext.EndArray, jsontext.EndObject)
	case t.IsList():
		w.tokens(jsontext.BeginArray)
		for _, item := range t.numbers.All() {
			w.value(item)
		}
		w.tokens(jsontext.EndArray)
	case t.Size() == 0 || (!t.object && t.hasPlainNames()):
		w.tokens(jsontext.BeginObject)
		for name, value := range t.strings.All() {
			w.tokens(jsontext.String(name))
			w.value(value)
		}
		w.tokens(jsontext.EndObject)
	case t.object:
		w.form("$object", t)
	default:
		w.form("$table", t)
	}
}

func (w *valueWriter) form(name string, t Table) {
	w.tokens(jsontext.BeginObject, jsontext.String(name), jsontext.BeginArray)
	for key, value := range t.All() {
		w.value(key)
		w.value(value)
	}
	w.tokens(jsontext.EndArray, jsontext.EndObject)
}

func (t Table) hasPlainNames() bool {
	for name := range t.strings.Keys() {
		if strings.HasPrefix(name, "$") || !utf8.ValidString(name) {
			return false
		}
	}
	return t.numbers.Len() == 0
}

// readSaved reads a value in which lists and objects may nest so deep.
func readSaved(decoder *jsontext.Decoder, depth int) (Value, error) {
	if decoder.PeekKind() == '0' {
		return readSavedNumber(decoder)
	}
	token, err := decoder.ReadToken()
	switch kind := token.Kind(); {
	case err != nil:
		return nil, err
	case kind == '"':
		return String(token.String()), nil
	case kind == 't' || kind == 'f':
		return Bool(token.Bool()), nil
	case kind == 'n':
		return Null{}, nil
	case depth == 0:
		return nil, fmt.Errorf("tables are nested deeper than the limit of %d", MaxValueDepth)
	case kind == '{':
		return readSavedObject(decoder, depth-1)
	}
	var items []Value
	for decoder.PeekKind() != ']' {
		item, err := readSaved(decoder, depth-1)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	_, err = decoder.ReadToken()
	return NewList(items...), err
}

func readSavedNumber(decoder *jsontext.Decoder) (Value, error) {
	var number float64
	err := json.UnmarshalDecode(decoder, &number)
	return Number(unsignedZero(number)), err
}

// readSavedObject reads what follows an opening brace.
func readSavedObject(decoder *jsontext.Decoder, depth int) (Value, error) {
	var t Table
	for {
		token, err := decoder.ReadToken()
		if err != nil {
			return nil, err
		}
		if token.Kind() == '}' {
			t.object = t.Size() == 0
			return t, nil
		}
		name := token.String()
		value, err := readSaved(decoder, depth)
		if err != nil {
			return nil, err
		}
		if strings.HasPrefix(name, "$") {
			if end, err := decoder.ReadToken(); err != nil || end.Kind() != '}' || t.Size() > 0 {
				return nil, cmp.Or(err, errors.New("malformed "+name))
			}
			return valueOfForm(name, value)
		}
		t = t.With(name, value)
	}
}

func valueOfForm(form string, body Value) (Value, error) {
	malformed := errors.New("malformed " + form)
	if text, ok := body.(String); ok && form == "$bytes" {
		decoded, err := base64.StdEncoding.DecodeString(string(text))
		return String(decoded), err
	}
	items, ok := body.(Table)
	if form == "$sealed" {
		open, hasOpen := items.Get(Number(1)).(Table)
		hidden, hasHidden := items.Get(Number(2)).(Table)
		if !hasOpen || !hasHidden || open.sealed != nil || items.Size() != 2 {
			return nil, malformed
		}
		return open.withSeal(hidden), nil
	}
	if (form != "$table" && form != "$object") || !ok || !items.IsList() || items.Size()%2 != 0 {
		return nil, malformed
	}
	t := Table{object: form == "$object"}
	for i := 1; i < items.Size(); i += 2 {
		switch key := items.Get(Number(i)).(type) {
		case String, Number:
			t = t.Set(key, items.Get(Number(i+1)))
		default:
			return nil, malformed
		}
	}
	return t, nil
}
