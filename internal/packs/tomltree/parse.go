// Package tomltree reads TOML into a [diag.Node] tree with exact lines.
//
// BurntSushi/toml decodes and judges the values, but it gives no lines, and deep
// or long keys cost it quadratic time. So go-toml's parser, which is linear, reads
// the file first. Its syntax tree gives the outline: each table, list and key
// with its line. Only a file whose outline is within the limits is decoded.
package tomltree

import (
	"errors"
	"fmt"
	"strings"

	"github.com/sandboxctl/sandboxctl/internal/text/diag"
	"github.com/sandboxctl/sandboxctl/internal/text/textfile"
)

// Limits on one file. Each table and list on the way to a value counts as a level.
const (
	MaxBytes = 16 << 20
	MaxDepth = 64
)

// A fault is a mistake that ends the reading of a file.
type fault struct {
	line    int
	message string
}

func faultf(line int, format string, args ...any) *fault {
	return &fault{line, fmt.Sprintf(format, args...)}
}

// Parse reads text in linear time. A file that is not TOML, or is past a limit,
// gives one problem and an empty root that is [diag.Node.Broken].
//
// Keys of one table may not differ in letter case alone, except directly inside
// the top-level tables named in caseSensitive, such as a map's legend. Such keys
// are all reported, in line order, and leave the tree whole.
func Parse(file, text string, caseSensitive ...string) (*diag.Node, diag.Problems) {
	var problems diag.Problems
	root, failed := read(file, text)
	if failed != nil {
		problems.Errorf(diag.Pos{File: file, Line: failed.line}, "%s", failed.message)
		return &diag.Node{Kind: diag.Table, Pos: diag.Pos{File: file, Line: 1}, Broken: true}, problems
	}
	exempt := map[*diag.Node]bool{}
	for _, name := range caseSensitive {
		exempt[root.Get(name)] = true
	}
	reportCaseTwins(root, exempt, &problems)
	problems.Sort()
	return root, problems
}

func read(file, text string) (*diag.Node, *fault) {
	if len(text) > MaxBytes {
		return nil, faultf(0, "is larger than the limit of %d MiB", MaxBytes>>20)
	}
	// The files that a save holds come here without passing through textfile.
	text, err := textfile.Decode([]byte(text))
	if notText, ok := errors.AsType[*textfile.Error](err); ok {
		return nil, &fault{notText.Line, notText.Message}
	}
	root, failed := readOutline(file, text)
	if failed != nil {
		return nil, failed
	}
	return root, decodeInto(root, text)
}

// reportCaseTwins reports the keys below node that differ only in letter case from an earlier one.
func reportCaseTwins(node *diag.Node, exempt map[*diag.Node]bool, problems *diag.Problems) {
	for _, item := range node.Items {
		reportCaseTwins(item, exempt, problems)
	}
	hasCapitals := false
	for _, field := range node.Fields {
		reportCaseTwins(field.Value, exempt, problems)
		hasCapitals = hasCapitals || field.Key != strings.ToLower(field.Key)
	}
	if !hasCapitals || exempt[node] {
		return
	}
	firsts := map[string]diag.Field{}
	for _, field := range node.Fields {
		lower := strings.ToLower(field.Key)
		if first, found := firsts[lower]; found {
			problems.Errorf(field.Pos, "%s differs only in letter case from %s at %s", keyName(field.Key), keyName(first.Key), first.Pos)
		} else {
			firsts[lower] = field
		}
	}
}
