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
	nodes []node // each followed by its parts; a member is a name and then a value
	text  []byte // of the value, and then the contents of its strings that have escapes
	base  int    // the offset of text in the input
}

type node struct {
	kind       Kind
	start, end int // in text
	next       int // the index of the node after its last part

	textStart, textEnd int // of a string's contents, in text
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
// Input returns the decoder's text up to an offset, from the start of that value or before.
// The error is a [*SyntaxError], or that of the decoder's reader.
func (t *Tree) Read(decoder *jsontext.Decoder, input func(end int) []byte, maxDepth int) (Value, error) {
	nodes := t.nodes[:0]
	open := make([]int, 0, 8) // the lists and objects that have not ended
	for end := int(decoder.InputOffset()); len(nodes) == 0 || len(open) > 0; {
		token, err := decoder.ReadToken()
		if err != nil {
			return Value{}, Explain(err)
		}
		start := end
		end = int(decoder.InputOffset())
		switch kind := Kind(token.Kind()); {
		case kind != ']' && kind != '}':
			if kind == List || kind == Object {
				open = append(open, len(nodes))
			}
			nodes = append(nodes, node{}) // filled in place, which is much quicker than copying a literal
			n := &nodes[len(nodes)-1]
			n.kind = kind
			n.start = start
			n.end = end
			n.next = len(nodes)
		case len(open) == 0:
			return Value{}, &SyntaxError{Offset: end - 1, Message: "broken JSON: a value is missing"}
		default:
			ended := &nodes[open[len(open)-1]]
			ended.end = end
			ended.next = len(nodes)
			open = open[:len(open)-1]
		}
		if len(open) > maxDepth {
			return Value{}, &SyntaxError{Offset: end - 1, Message: fmt.Sprintf("JSON is nested deeper than the limit of %d", maxDepth)}
		}
	}
	t.nodes = nodes
	t.setText(input(nodes[0].end))
	return Value{t, 0}, nil
}

// setText moves each node's start past the space and punctuation before it, since a decoder tells only where tokens end.
func (t *Tree) setText(text []byte) {
	t.text = append(t.text[:0], text...)
	escapes := bytes.IndexByte(text, '\\') >= 0
	t.base = t.nodes[0].end - len(text)
	for i := range t.nodes {
		n := &t.nodes[i]
		n.start = max(n.start-t.base, 0)
		n.end -= t.base
		for text[n.start] <= ' ' || text[n.start] == ',' || text[n.start] == ':' {
			n.start++
		}
		n.textStart = n.start + 1
		n.textEnd = n.end - 1
		if escapes && n.kind == String {
			t.unescape(n)
		}
	}
}

func (t *Tree) unescape(n *node) {
	literal := t.text[n.start:n.end]
	if bytes.IndexByte(literal, '\\') >= 0 {
		n.textStart = len(t.text)
		t.text, _ = jsontext.AppendUnquote(t.text, literal) // cannot fail: the decoder has accepted it
		n.textEnd = len(t.text)
	}
}

// NewString returns a string that lasts as the tree's own values do, and is no part of any of them.
func (t *Tree) NewString(text string) Value {
	start := len(t.text)
	t.text = AppendString(t.text, text)
	n := node{kind: String, start: start, end: len(t.text), next: len(t.nodes) + 1, textStart: start + 1, textEnd: len(t.text) - 1}
	t.unescape(&n)
	t.nodes = append(t.nodes, n)
	return Value{t, len(t.nodes) - 1}
}

type textDecoder struct {
	jsontext.Decoder
	text bytes.Buffer
}

var textDecoders = sync.Pool{New: func() any { return new(textDecoder) }}

// Parse is Read for text that must hold one value and nothing else. The error is a [*SyntaxError].
func (t *Tree) Parse(text []byte, maxDepth int) (Value, error) {
	d := textDecoders.Get().(*textDecoder)
	defer textDecoders.Put(d)
	d.text = *bytes.NewBuffer(text) // which the decoder reads in place
	d.Reset(&d.text, AllowRepeats)
	value, err := t.Read(&d.Decoder, func(end int) []byte { return text[:end] }, maxDepth)
	switch end := int(d.InputOffset()); {
	case errors.Is(err, io.EOF):
		err = Explain(&jsontext.SyntacticError{ByteOffset: int64(len(text)), Err: io.ErrUnexpectedEOF})
	case err == nil && len(bytes.TrimLeft(text[end:], " \t\r\n")) > 0:
		return Value{}, &SyntaxError{Offset: end, Message: "broken JSON: text follows the value"}
	}
	return value, err
}
