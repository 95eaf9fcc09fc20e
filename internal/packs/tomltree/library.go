package tomltree

import (
	"errors"
	"time"

	"github.com/BurntSushi/toml"

	"github.com/sandboxctl/sandboxctl/internal/text/diag"
)

const notTOML = "this is not valid TOML"

// decodeAlone has the library decode a file, or one statement as if it were a file.
func decodeAlone(source string) (decoded any, fault *toml.ParseError) {
	defer func() {
		if recover() != nil {
			decoded = nil
			fault = &toml.ParseError{Message: notTOML}
		}
	}()
	_, err := toml.Decode(source, &decoded)
	if err == nil {
		return decoded, nil
	}
	fault = &toml.ParseError{Message: err.Error()}
	errors.As(err, fault)
	return nil, fault
}

// lookup returns what key leads to in a decoded table, or nil.
func lookup(decoded any, key []string) any {
	for _, part := range key {
		table, _ := decoded.(map[string]any)
		decoded = table[part]
	}
	return decoded
}

// fill copies the library's values into the scanned shape, and reports whether
// the two agree.
func fill(node *diag.Node, decoded any) bool {
	switch v := decoded.(type) {
	case map[string]any:
		for _, field := range node.Fields {
			if !fill(field.Value, v[field.Key]) {
				return false
			}
		}
		return node.Kind == diag.Table
	case []any:
		return fillList(node, v)
	case []map[string]any:
		return fillList(node, v)
	default:
		return node.Kind == 0 && fillScalar(node, decoded)
	}
}

func fillList[T any](node *diag.Node, items []T) bool {
	if node.Kind != diag.List || len(node.Items) != len(items) {
		return false
	}
	for i, item := range items {
		if !fill(node.Items[i], item) {
			return false
		}
	}
	return true
}

func fillScalar(node *diag.Node, decoded any) bool {
	switch v := decoded.(type) {
	case bool:
		*node = diag.Node{Pos: node.Pos, Kind: diag.Bool, Bool: v}
	case int64:
		*node = diag.Node{Pos: node.Pos, Kind: diag.Int, Int: v}
	case float64:
		*node = diag.Node{Pos: node.Pos, Kind: diag.Float, Float: v}
	case string:
		node.Kind, node.Text = diag.String, v
	case time.Time:
		node.Kind = diag.Time // Text stays as written: v depends on the machine's time zone.
	default:
		return false
	}
	return true
}
