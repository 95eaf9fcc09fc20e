package loader

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
	"github.com/sandboxctl/sandboxctl/internal/text/suggest"
)

// fields reads the values of one table, and reports what is wrong, missing or left over.
// A faulty value reads as absent. Ranges and references are the engine's to check; see blame.
type fields struct {
	node     *diag.Node
	subject  string // starts each message, as in "sword: "
	problems *diag.Problems
	known    []string // table.read sets these two
	missing  []string
	faulty   map[*diag.Node]bool // the values reported so far, shared with the readers of inner tables
}

func newFields(table *diag.Node, subject string, problems *diag.Problems) *fields {
	return &fields{node: table, subject: subject, problems: problems, faulty: map[*diag.Node]bool{}}
}

// inner returns the reader of a table within this one, or nil if the value is no table.
func (f *fields) inner(n *diag.Node, what string) *fields {
	if !f.is(n, what, diag.Table) {
		return nil
	}
	return &fields{node: n, subject: f.subject, problems: f.problems, faulty: f.faulty}
}

func (f *fields) errorf(pos diag.Pos, format string, args ...any) {
	f.problems.Errorf(pos, "%s%s", f.subject, fmt.Sprintf(format, args...))
}

// reject reports a value, and marks it so that nothing more is said about it.
func (f *fields) reject(n *diag.Node, format string, args ...any) {
	f.faulty[n] = true
	f.errorf(n.Pos, format, args...)
}

// is reports whether a value is of a kind, and rejects it if not.
func (f *fields) is(n *diag.Node, what string, kind diag.Kind) bool {
	if n.Kind == kind || kind == diag.Table && n.Kind == diag.List && len(n.Items) == 0 { // Lua's {} is both
		return true
	}
	f.reject(n, "%s must be %v, not %s", what, kind, describe(n))
	return false
}

func describe(n *diag.Node) string {
	switch n.Kind {
	case diag.Bool:
		return strconv.FormatBool(n.Bool)
	case diag.Int:
		return "the number " + strconv.FormatInt(n.Int, 10)
	case diag.Float:
		return "the number " + strconv.FormatFloat(n.Float, 'g', -1, 64)
	case diag.String:
		return fmt.Sprintf("the text %.40q", n.Text)
	}
	return n.Kind.String()
}

// finish reports unknown keys, and the missing ones that no misspelling explains.
func (f *fields) finish() {
	var meant []string
	for _, field := range f.node.Fields {
		if !slices.Contains(f.known, field.Key) {
			f.errorf(field.Pos, "unknown key %q%s", field.Key, suggest.Choices(field.Key, f.known))
			if key, ok := suggest.Closest(field.Key, slices.Values(f.missing)); ok {
				meant = append(meant, key)
			}
		}
	}
	for _, key := range f.missing {
		if !f.node.Broken && !slices.Contains(meant, key) {
			f.errorf(f.node.Pos, "the key %q is missing", key)
		}
	}
	if len(f.missing) > 0 || f.node.Broken {
		f.faulty[f.node] = true
	}
}

// blame reports one of the engine's problems at the value that its path leads to, unless it only
// follows from a fault that is already reported.
func (f *fields) blame(path []string, message string) {
	if n := descend(f.node, path); !f.faulty[n] {
		f.errorf(n.Pos, "%s", message)
	}
}

// descend follows a path as far as it exists.
func descend(n *diag.Node, path []string) *diag.Node {
	for _, key := range path {
		next := n.Get(key)
		if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(n.Items) {
			next = n.Items[i]
		}
		if next == nil {
			break
		}
		n = next
	}
	return n
}

// entries returns the fields of a table whose keys are the modder's to choose.
func (f *fields) entries(n *diag.Node, what string) []diag.Field {
	if n != nil && f.is(n, what, diag.Table) {
		return n.Fields
	}
	return nil
}

func (f *fields) asFlag(n *diag.Node, what string) (flag, ok bool) {
	return n.Bool, f.is(n, what, diag.Bool)
}

func (f *fields) asText(n *diag.Node, what string) (string, bool) {
	return n.Text, f.is(n, what, diag.String)
}

func (f *fields) asWhole(n *diag.Node, what string) (int, bool) {
	if n.Kind == diag.Float && n.Float == math.Trunc(n.Float) && !math.IsInf(n.Float, 0) {
		if math.Abs(n.Float) > engine.MaxWhole {
			f.reject(n, "%s is %g, which is far too large", what, n.Float)
			return 0, false
		}
		return int(n.Float), true
	}
	return int(min(max(n.Int, math.MinInt), math.MaxInt)), f.is(n, what, diag.Int)
}

func (f *fields) asNumber(n *diag.Node, what string) (float64, bool) {
	switch {
	case n.Kind == diag.Int:
		return float64(n.Int), true
	case n.Kind == diag.Float && !math.IsNaN(n.Float) && !math.IsInf(n.Float, 0):
		return n.Float, true
	case n.Kind == diag.Float:
		f.reject(n, "%s is %v; it must be a finite number", what, n.Float)
	default:
		f.reject(n, "%s must be a number, not %s", what, describe(n))
	}
	return 0, false
}
