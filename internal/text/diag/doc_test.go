package diag_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sandboxctl/sandboxctl/internal/text/diag"
)

func ExampleProblems() {
	var ps diag.Problems
	ps.Warnf(diag.Pos{File: "b.toml"}, "is empty")
	fmt.Println(ps.HasErrors())
	ps.Errorf(diag.Pos{File: "a.toml", Line: 10}, "expected %s", diag.Int)
	ps.Errorf(diag.Pos{File: "a.toml", Line: 10}, "and not %s", diag.Table)
	ps.Errorf(diag.Pos{File: "a.toml", Line: 9}, "unknown key")
	fmt.Println(ps.HasErrors())
	ps.Sort()
	for _, p := range ps {
		fmt.Println(p)
	}
	// Output:
	// false
	// true
	// a.toml:9: unknown key
	// a.toml:10: expected a whole number
	// a.toml:10: and not a table
	// b.toml: warning: is empty
}

func TestGetIsExactAndChains(t *testing.T) {
	leaf := &diag.Node{Kind: diag.Int, Int: 3}
	root := &diag.Node{Kind: diag.Table, Fields: []diag.Field{{Key: "a", Value: leaf}}}
	assert.Same(t, leaf, root.Get("a"))
	assert.Nil(t, root.Get("A").Get("b"))
}
