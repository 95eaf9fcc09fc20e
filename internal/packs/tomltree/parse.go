// Package tomltree reads TOML into a [diag.Node] tree with exact lines.
//
// BurntSushi/toml decodes and judges the file, but it gives no lines, and deep
// or long keys cost it quadratic time. So go-toml's parser, which is linear, reads
// the file first. Its syntax tree gives the outline: each table, list and key
// with its line. Only a file whose outline is within the limits is decoded, and a
// long one in pieces.
package tomltree

import (
	"cmp"
	"errors"
	"strings"
	"time"

	"github.com/BurntSushi/toml"

	"github.com/sandboxctl/sandboxctl/internal/text/diag"
	"github.com/sandboxctl/sandboxctl/internal/text/textfile"
)

// Limits on one file. Each table and list on the way to a value counts as a level.
const (
	MaxBytes = 16 << 20
	MaxDepth = 64
)

// Parse reads text in linear time. A file that is not TOML, or is past a limit,
// gives one problem and an empty root that is [diag.Node.Broken].
func Parse(file, text string) (*diag.Node, diag.Problems) {
	root, err := read(file, text)
	if mistake, ok := errors.AsType[*textfile.Error](err); ok {
		problem := diag.Problem{Pos: diag.Pos{File: file, Line: mistake.Line}, Message: mistake.Message}
		return &diag.Node{Kind: diag.Table, Pos: diag.Pos{File: file, Line: 1}, Broken: true}, diag.Problems{problem}
	}
	return root, nil
}

// read fails only with a [*textfile.Error].
func read(file, text string) (root *diag.Node, err error) {
	defer func() {
		if recover() != nil { // BurntSushi/toml panics where it finds a bug of its own
			err = errorAt(1, "this is not valid TOML")
		}
	}()
	// The files that a save holds come here unchecked.
	text, err = textfile.DecodeString(text, MaxBytes)
	if err != nil {
		return nil, err
	}
	o, err := readOutline(file, text)
	if err != nil {
		return nil, err
	}
	return o.root, o.decode()
}

// decode gives the outline its values, piece by piece. The library's refusals come before any mismatch.
func (o fileOutline) decode() error {
	var firstMismatch error
	o.root.Kind = diag.Table
	for i, start := range o.cuts {
		end := cut{offset: len(o.text), field: len(o.root.Fields)}
		if i+1 < len(o.cuts) {
			end = o.cuts[i+1]
		}
		var decoded any
		if _, err := toml.Decode(o.text[start.offset:end.offset], &decoded); err != nil {
			refusal := toml.ParseError{Message: err.Error()}
			errors.As(err, &refusal)
			return errorAt(start.line+max(refusal.Position.Line-1, 0), "%s", strings.ReplaceAll(refusal.Message, emptyKey, ""))
		}
		piece := diag.Node{Pos: o.root.Pos, Fields: o.root.Fields[start.field:end.field]}
		firstMismatch = cmp.Or(firstMismatch, fill(&piece, decoded))
	}
	return firstMismatch
}

// fill gives each node of an outline its decoded value.
func fill(node *diag.Node, decoded any) error {
	scalar := diag.Node{Pos: node.Pos}
	switch v := decoded.(type) {
	case map[string]any:
		return fillTable(node, v)
	case []any:
		return fillList(node, v)
	case []map[string]any:
		return fillList(node, v)
	case bool:
		scalar.Kind, scalar.Bool = diag.Bool, v
	case int64:
		scalar.Kind, scalar.Int = diag.Int, v
	case float64:
		scalar.Kind, scalar.Float = diag.Float, v
	case string:
		scalar.Kind, scalar.Text = diag.String, v
	case time.Time:
		scalar.Kind, scalar.Text = diag.Time, node.Text // as written: v depends on the machine's time zone
	}
	if node.Kind != diag.String || scalar.Kind == 0 {
		return mismatch(node)
	}
	*node = scalar
	return nil
}

func fillTable(node *diag.Node, values map[string]any) error {
	node.Kind = cmp.Or(node.Kind, diag.Table)
	if node.Kind != diag.Table {
		return mismatch(node)
	}
	for _, field := range node.Fields {
		if err := fill(field.Value, values[cmp.Or(field.Key, emptyKey)]); err != nil {
			return err
		}
	}
	return nil
}

func fillList[T any](node *diag.Node, items []T) error {
	if node.Kind != diag.List || len(node.Items) != len(items) || len(node.Fields) > 0 {
		return mismatch(node)
	}
	for i, item := range items {
		if err := fill(node.Items[i], item); err != nil {
			return err
		}
	}
	return nil
}

// mismatch refuses a value that the two libraries read differently.
func mismatch(node *diag.Node) error {
	return errorAt(node.Pos.Line, "cannot read this value; write it under a [table] header instead")
}
