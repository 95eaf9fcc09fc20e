package rawjson

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// AllowRepeats is the option that leaves repeated names for the reader of a tree to find.
var AllowRepeats = jsontext.AllowDuplicateNames(true)

// A Tree holds one value with all its parts. The zero Tree is ready to read, and reuses its memory each time.
type Tree struct {
	nodes    []node // each followed by its parts; a member is a name and then a value
	literals []byte
}

type node struct {
	kind       Kind
	start, end int // in the input
	literal    int // where its text starts in literals
	next       int // the index of the node after its last part
}

// A SyntaxError says where text stops being JSON, or passes the limit on depth.
type SyntaxError struct {
	Offset  int
	Message string
	Cut     bool // more text might have mended it
}

func (e *SyntaxError) Error() string { return e.Message }

// Explain turns a decoder's complaint about its text into a [*SyntaxError], and returns other errors as they are.
func Explain(err error) error {
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case !ok:
		return err
	case errors.Is(err, io.ErrUnexpectedEOF):
		return &SyntaxError{int(syntax.ByteOffset), "broken JSON: the text ends too soon", true}
	}
	return &SyntaxError{Offset: int(syntax.ByteOffset), Message: fmt.Sprintf("broken JSON: %v", syntax.Err)}
}

// Read takes the decoder's next value, in which lists and objects may nest maxDepth deep.
// The error is a [*SyntaxError], or that of the decoder's reader.
func (t *Tree) Read(decoder *jsontext.Decoder, maxDepth int) (Value, error) {
	t.nodes = t.nodes[:0]
	t.literals = t.literals[:0]
	open := make([]int, 0, 8) // the lists and objects that have not ended
	for {
		var err error
		switch kind := Kind(decoder.PeekKind()); kind {
		case List, Object:
			_, err = decoder.ReadToken()
			start := int(decoder.InputOffset()) - 1
			if len(open) == maxDepth {
				return Value{}, &SyntaxError{Offset: start, Message: fmt.Sprintf("JSON is nested deeper than the limit of %d", maxDepth)}
			}
			open = append(open, len(t.nodes))
			t.nodes = append(t.nodes, node{kind: kind, start: start})
		case ']', '}':
			_, err = decoder.ReadToken()
			if err == nil && len(open) == 0 {
				return Value{}, &SyntaxError{Offset: int(decoder.InputOffset()) - 1, Message: "broken JSON: a value is missing"}
			}
			if err == nil {
				ended := &t.nodes[open[len(open)-1]]
				ended.end = int(decoder.InputOffset())
				ended.next = len(t.nodes)
				open = open[:len(open)-1]
			}
		default:
			var literal jsontext.Value
			literal, err = decoder.ReadValue()
			t.add(kind, literal, int(decoder.InputOffset()))
		}
		if err != nil {
			return Value{}, Explain(err)
		}
		if len(open) == 0 {
			return Value{t, 0}, nil
		}
	}
}

func (t *Tree) add(kind Kind, literal []byte, end int) {
	if kind == 'f' {
		kind = Bool
	}
	t.nodes = append(t.nodes, node{kind, end - len(literal), end, len(t.literals), len(t.nodes) + 1})
	t.literals = append(t.literals, literal...)
}

// NewString returns a string that lasts as the tree's own values do, and is no part of any of them.
func (t *Tree) NewString(text string) Value {
	literal := AppendString(nil, text)
	t.add(String, literal, len(literal))
	return Value{t, len(t.nodes) - 1}
}

// Parse is Read for text that must hold one value and nothing else. The error is a [*SyntaxError].
func (t *Tree) Parse(text []byte, maxDepth int) (value Value, err error) {
	err = decodeAll(text, func(decoder *jsontext.Decoder) error {
		value, err = t.Read(decoder, maxDepth)
		return err
	})
	return value, err
}

// Check returns the [*SyntaxError] that Parse would at any depth, and keeps nothing.
func Check(text []byte) error { return decodeAll(text, (*jsontext.Decoder).SkipValue) }

type textDecoder struct {
	jsontext.Decoder
	text bytes.Buffer
}

var textDecoders = sync.Pool{New: func() any { return new(textDecoder) }}

func decodeAll(text []byte, read func(*jsontext.Decoder) error) error {
	d := textDecoders.Get().(*textDecoder)
	defer textDecoders.Put(d)
	d.text = *bytes.NewBuffer(text) // which the decoder reads in place
	d.Reset(&d.text, AllowRepeats)
	err := read(&d.Decoder)
	switch end := int(d.InputOffset()); {
	case errors.Is(err, io.EOF):
		return Explain(&jsontext.SyntacticError{ByteOffset: int64(len(text)), Err: io.ErrUnexpectedEOF})
	case err != nil:
		return Explain(err)
	case len(bytes.TrimLeft(text[end:], " \t\r\n")) > 0:
		return &SyntaxError{Offset: end, Message: "broken JSON: text follows the value"}
	}
	return nil
}
