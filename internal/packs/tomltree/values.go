package tomltree

import (
	"errors"
	"time"

	"github.com/BurntSushi/toml"

	"github.com/sandboxctl/sandboxctl/internal/text/diag"
)

// decodeInto has BurntSushi/toml decode text, and gives each scalar of its outline a value.
func decodeInto(outline *diag.Node, text string) (failed *fault) {
	defer func() {
		if recover() != nil { // the library panics where it finds a bug of its own
			failed = faultf(1, "this is not valid TOML")
		}
	}()
	var decoded any
	_, err := toml.Decode(text, &decoded)
	if err != nil {
		refusal := toml.ParseError{Message: err.Error()}
		errors.As(err, &refusal)
		return &fault{max(refusal.Position.Line, 1), reword(refusal.Message)}
	}
	return fill(outline, decoded)
}

func fill(node *diag.Node, decoded any) *fault {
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
	if node.Kind != 0 || scalar.Kind == 0 {
		return mismatch(node)
	}
	*node = scalar
	return nil
}

func fillTable(node *diag.Node, values map[string]any) *fault {
	if node.Kind != diag.Table {
		return mismatch(node)
	}
	for _, field := range node.Fields {
		if failed := fill(field.Value, values[field.Key]); failed != nil {
			return failed
		}
	}
	return nil
}

func fillList[T any](node *diag.Node, items []T) *fault {
	if node.Kind != diag.List || len(node.Items) != len(items) {
		return mismatch(node)
	}
	for i, item := range items {
		if failed := fill(node.Items[i], item); failed != nil {
			return failed
		}
	}
	return nil
}

// mismatch refuses a value that the two libraries read differently. BurntSushi/toml
// can lose a list that holds a table if the list's key is "".
func mismatch(node *diag.Node) *fault {
	return faultf(node.Pos.Line, "cannot read this value; write it under a [table] header instead")
}
