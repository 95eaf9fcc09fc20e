package engine

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"unicode/utf8"

	"github.com/sandboxctl/sandboxctl/internal/text/rawjson"
)

// AppendJSON appends v as compact JSON, with keys in order. A table that is not a list is an object,
// whose number keys are written as strings. A key that would then be the same as another is put in brackets. Nil is null.
func AppendJSON(b []byte, v Value) []byte {
	if v == nil {
		v = Null{}
	}
	return v.appendJSON(b)
}

// ParseJSON reads one JSON value, nested at most [MaxValueDepth] deep. An empty object comes back marked.
// A whole number beyond ±[MaxWhole] comes back as a String, so that no digit is lost.
// The error is a [*ParseError].
func ParseJSON(text []byte) (Value, error) {
	raw, err := new(rawjson.Tree).Parse(text, MaxValueDepth)
	if err != nil {
		return nil, asParseError(err)
	}
	value, err := valueFromJSON(raw, func(number rawjson.Value) (Value, error) {
		if number.IsWrittenWhole() {
			if _, err := number.Whole(); err != nil {
				return String(number.Literal()), nil
			}
		}
		return nearestNumber(number)
	})
	if fault, ok := errors.AsType[*valueError](err); ok {
		return nil, &ParseError{fault.at.Offset(), fault.message}
	}
	return value, nil
}

// MarshalJSON implements json.Marshaler.
func (n Null) MarshalJSON() ([]byte, error) { return n.appendJSON(nil), nil }

// MarshalJSON implements json.Marshaler, as [AppendJSON] does.
func (t Table) MarshalJSON() ([]byte, error) { return t.appendJSON(nil), nil }

// String returns the table as JSON.
func (t Table) String() string { return string(t.appendJSON(nil)) }

func (Null) appendJSON(b []byte) []byte     { return append(b, "null"...) }
func (v Bool) appendJSON(b []byte) []byte   { return strconv.AppendBool(b, bool(v)) }
func (v String) appendJSON(b []byte) []byte { return rawjson.AppendString(b, string(v)) }

func (v Number) appendJSON(b []byte) []byte {
	if !finite(float64(v)) {
		return Null{}.appendJSON(b)
	}
	return rawjson.AppendNumber(b, float64(v))
}

func (t Table) appendJSON(b []byte) []byte {
	if !t.IsList() {
		return rawjson.Close(t.appendMembers(append(b, '{')), '}')
	}
	b = append(b, '[')
	for _, item := range t.numbers.All() {
		b = append(item.appendJSON(b), ',')
	}
	return rawjson.Close(b, ']')
}

// appendMembers appends `"key":value,` for each entry.
func (t Table) appendMembers(b []byte) []byte {
	var written map[string]bool // the keys that are not written as they are held
	distinct := func(name string) string {
		for t.strings.Has(name) || written[name] {
			name = "[" + name + "]"
		}
		if written == nil {
			written = map[string]bool{}
		}
		written[name] = true
		return name
	}
	for key, value := range t.numbers.All() {
		b = append(b, '"')
		if t.strings.Len() == 0 {
			b = rawjson.AppendNumber(b, key)
		} else {
			b = append(b, distinct(numberText(key))...)
		}
		b = append(value.appendJSON(append(b, '"', ':')), ',')
	}
	for key, value := range t.strings.All() {
		if !utf8.ValidString(key) {
			lossy := string([]rune(key))
			if t.strings.Has(lossy) || written[lossy] {
				lossy = "[" + strconv.Quote(key) + "]"
			}
			key = distinct(lossy)
		}
		b = append(rawjson.AppendString(b, key), ':')
		b = append(value.appendJSON(b), ',')
	}
	return b
}

// survivesJSON reports whether a value comes back from the JSON of a request exactly as it was.
func survivesJSON(value Value) bool {
	switch value := value.(type) {
	case String:
		return utf8.ValidString(string(value))
	case Number:
		return math.Abs(float64(value)) <= MaxWhole && (value != 0 || !math.Signbit(float64(value)))
	case Table:
		for key, inner := range value.All() {
			if !survivesJSON(key) || !survivesJSON(inner) {
				return false
			}
		}
		return value.sealed == nil && (value.IsList() || (value.numbers.Len() == 0 && value.object == (value.Size() == 0)))
	}
	return true
}

// A valueError is a part of valid JSON that no Value can hold.
type valueError struct {
	at      rawjson.Value
	message string
}

func (e *valueError) Error() string { return e.message }

// A numberReader decides what becomes of each number in free-form JSON.
type numberReader func(rawjson.Value) (Value, error)

func nearestNumber(raw rawjson.Value) (Value, error) {
	f, err := raw.Float()
	if err != nil {
		return nil, &valueError{raw, fmt.Sprintf("the number %s is %v", raw.Describe(), err)}
	}
	return Number(f), nil
}

func valueFromJSON(raw rawjson.Value, number numberReader) (Value, error) {
	switch raw.Kind() {
	case rawjson.Bool:
		return Bool(raw.Literal()[0] == 't'), nil
	case rawjson.String:
		return String(raw.Text()), nil
	case rawjson.Number:
		return number(raw)
	case rawjson.List:
		var items []Value
		for element := range raw.Elements() {
			item, err := valueFromJSON(element, number)
			if err != nil {
				return nil, err
			}
			items = append(items, item)
		}
		return NewList(items...), nil
	case rawjson.Object:
		return objectFromJSON(raw, number)
	}
	return Null{}, nil
}

func objectFromJSON(raw rawjson.Value, number numberReader) (Value, error) {
	var t Table
	for key, member := range raw.Members() {
		name := string(key.Text())
		if t.strings.Has(name) {
			return nil, &valueError{key, fmt.Sprintf("field %q is repeated", name)}
		}
		value, err := valueFromJSON(member, number)
		if err != nil {
			return nil, err
		}
		t = t.With(name, value)
	}
	t.object = t.Size() == 0
	return t, nil
}
