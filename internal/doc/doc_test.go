package doc_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sandboxctl/sandboxctl/internal/doc"
)

func ExampleProblems() {
	var ps doc.Problems
	ps.Warnf(doc.Pos{File: "b.toml"}, "is empty")
	fmt.Println(ps.HasErrors())
	ps.Errorf(doc.Pos{File: "a.toml", Line: 10}, "expected %s", doc.Int)
	ps.Errorf(doc.Pos{File: "a.toml", Line: 10}, "and not %s", doc.Table)
	ps.Errorf(doc.Pos{File: "a.toml", Line: 9}, "unknown key")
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
	leaf := &doc.Node{Kind: doc.Int, Int: 3}
	root := &doc.Node{Kind: doc.Table, Fields: []doc.Field{{Key: "a", Value: leaf}}}
	assert.Same(t, leaf, root.Get("a"))
	assert.Nil(t, root.Get("A").Get("b"))
}
