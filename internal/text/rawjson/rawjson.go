// Package rawjson picks JSON text apart without building a tree. [Check] validates the text once;
// everything else assumes valid JSON and walks it without allocating.
package rawjson

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/go-json-experiment/json/jsontext"
)

// A Value is one valid JSON value with no space around it.
type Value []byte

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

// A SyntaxError says where text stops being JSON.
type SyntaxError struct {
	Offset  int
	Message string
}

func (e *SyntaxError) Error() string { return e.Message }

var allowRepeats = []jsontext.Options{jsontext.AllowDuplicateNames(true)}

// Check returns text as a Value, or a *SyntaxError. Repeated names are left for the caller to find.
func Check(text []byte) (Value, error) {
	if isPlain(text) {
		return text, nil
	}
	if jsontext.Value(text).IsValid(allowRepeats...) {
		return bytes.TrimSpace(text), nil
	}
	decoder := jsontext.NewDecoder(bytes.NewReader(text), allowRepeats...)
	_, err := decoder.ReadValue()
	var syntax *jsontext.SyntacticError
	switch {
	case err == nil:
		return nil, &SyntaxError{int(decoder.InputOffset()), "broken JSON: text follows the value"}
	case errors.As(err, &syntax) && !errors.Is(err, io.ErrUnexpectedEOF):
		return nil, &SyntaxError{int(syntax.ByteOffset), fmt.Sprintf("broken JSON: %v", syntax.Err)}
	}
	return nil, &SyntaxError{len(text), "broken JSON: the text ends too soon"}
}

// Kind returns the value's type.
func (v Value) Kind() Kind {
	switch first := Kind(v[0]); first {
	case Null, Bool, String, List, Object:
		return first
	case 'f':
		return Bool
	}
	return Number
}

// Describe names the value for an error message, as in `the string "3"` or `a list`.
func (v Value) Describe() string {
	const longest = 40
	switch kind := v.Kind(); {
	case kind == List:
		return "a list"
	case kind == Object:
		return "an object"
	case kind == String && len(v) > longest:
		return "a string"
	case kind == String:
		return "the string " + string(v)
	case len(v) > longest:
		return string(v[:longest]) + "…"
	}
	return string(v)
}

// Text returns the contents of a string, which may share memory with v.
func (v Value) Text() []byte {
	if bytes.IndexByte(v, '\\') < 0 {
		return v[1 : len(v)-1]
	}
	text, _ := jsontext.AppendUnquote(nil, v) // cannot fail: v is valid
	return text
}

// Elements yields the items of a list.
func (v Value) Elements() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for item, rest := next(v[1:]); item != nil && yield(item); {
			item, rest = next(rest)
		}
	}
}

// Members yields the names, as JSON strings, and the values of an object.
func (v Value) Members() iter.Seq2[Value, Value] {
	return func(yield func(Value, Value) bool) {
		var value Value
		for name, rest := next(v[1:]); name != nil; name, rest = next(rest) {
			value, rest = next(rest)
			if !yield(name, value) {
				return
			}
		}
	}
}

// Depth returns how deep lists and objects nest in the value: 0 for a scalar.
func (v Value) Depth() (deepest int) {
	for i, depth := 0, 0; i < len(v); i++ {
		switch v[i] {
		case '"':
			i = closingQuote(v, i)
		case '[', '{':
			depth++
			deepest = max(deepest, depth)
		case ']', '}':
			depth--
		}
	}
	return deepest
}

// OffsetIn returns where v starts in the text that it was taken from.
func (v Value) OffsetIn(text []byte) int { return cap(text) - cap(v) }

// next cuts the first value off the inside of a list or object. It returns nil at the closing bracket.
func next(text []byte) (value Value, rest []byte) {
	start := 0
	for text[start] <= ' ' || text[start] == ',' || text[start] == ':' {
		start++
	}
	end := start
	switch text[start] {
	case ']', '}':
		return nil, nil
	case '"':
		end = closingQuote(text, start) + 1
	case '[', '{':
		end = closingBracket(text, start) + 1
	default:
		for text[end] > ' ' && text[end] != ',' && text[end] != ']' && text[end] != '}' {
			end++
		}
	}
	return text[start:end], text[end:]
}

func closingQuote(text []byte, i int) int {
	for i++; text[i] != '"'; i++ {
		if text[i] == '\\' {
			i++
		}
	}
	return i
}

func closingBracket(text []byte, i int) int {
	for depth := 0; ; i++ {
		switch text[i] {
		case '"':
			i = closingQuote(text, i)
		case '[', '{':
			depth++
		case ']', '}':
			depth--
			if depth == 0 {
				return i
			}
		}
	}
}
