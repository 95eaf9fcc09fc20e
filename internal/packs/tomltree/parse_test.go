package tomltree_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/packs/tomltree"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
)

// outline writes a tree's shape, with @line on every node and ! on broken ones.
func outline(n *diag.Node) string {
	var parts []string
	for _, item := range n.Items {
		parts = append(parts, outline(item))
	}
	for _, field := range n.Fields {
		parts = append(parts, field.Key+outline(field.Value))
	}
	text := fmt.Sprint("@", n.Pos.Line)
	if n.Broken {
		text += "!"
	}
	if parts != nil {
		text += "(" + strings.Join(parts, " ") + ")"
	}
	return text
}

const sample = `map = """
..#
[x]
"""
joined = """\

  a"""
[a.b] # [c]
"k\u0065y".x = 1979-05-27 07:32:00
[[list]]
n = [
  1.5, # ]
  { p = true,
    q = ['}'] },
]
[[list]]
n = 0x10
[list.sub]
[a]
`

func TestLines(t *testing.T) {
	root, problems := tomltree.Parse("f", sample)
	require.Empty(t, problems)
	assert.Equal(t, "@1(map@2 joined@7 a@19(b@8(key@9(x@9))) "+
		"list@10(@10(n@11(@12 @13(p@13 q@14(@14)))) @16(n@17 sub@18)))", outline(root))
	assert.Equal(t, diag.Pos{File: "f", Line: 1}, root.Fields[0].Pos)
	assert.Equal(t, "1979-05-27 07:32:00", root.Get("a").Get("b").Get("key").Get("x").Text)
}

var slips = map[string]string{
	"[wood]\n[wood]":           "f:2: \"wood\" is defined twice: first at f:1",
	"a = 1\n\n'a' = 2":         "f:3: \"a\" is defined twice: first at f:1",
	"t.a = 1\nt = 2":           "f:2: \"t\" is defined twice: first at f:1",
	"t = {a = 1,\na = 2}":      "f:2: \"a\" is defined twice: first at f:1",
	"[t]\n[[t]]":               "f:2: \"t\" is defined twice: first at f:1",
	"name = Iron Sword":        `f:1: text needs quotes: write "Iron Sword"`,
	"name = “Iron”":            "f:1: “ is a curly quote",
	"kind: \"x\"":              "f:1: TOML uses = and not a colon",
	"a = {wood: 1}":            "f:1: TOML uses = and not a colon",
	"\na =\n":                  "f:2: the value is missing",
	"color = #ff0000":          "f:1: the value is missing: # starts a comment",
	"a =\u00a01":               "f:1: there is a no-break space",
	"a = 1\n\ufeffb = 1":       "f:2: there is a no-break space or another invisible character",
	"a = True":                 "f:1: write True in lower case",
	"a = 1,5":                  "f:1: unexpected comma",
	"// note":                  "f:1: a comment starts with #",
	"a = \"b\nc = 1":           "f:1: the text is not closed",
	"a = '''b\nc = 1":          "f:1: the value that starts here is not closed",
	"a = [1,\n2\nb = 1":        "f:1: the value that starts here is not closed",
	"[a]\n# b\nx = [1,\n[c]":   "f:3: the value that starts here is not closed",
	"a = 1\n\nb = {c = 1,":     "f:3: the value that starts here is not closed",
	"a = [\n  foo,\n]":         `f:2: text needs quotes: write "foo"`,
	"kind = infantry":          `f:1: text needs quotes: write "infantry"`,
	"a = 5 hp":                 "f:1: expected the end of the line, found hp",
	"a = .5":                   "f:1: unexpected character",
	"épée = 1":                 `f:1: unexpected "é": a key with`,
	"iron sword = 1":           "f:1: expected = and a value after iron",
	"a = 1\nb = 1979-13-45":    "f:2: invalid datetime",
	"a = [\n1\n2\n]":           "f:3: expected ',' or ']'",
	"a = [\n1,\n007]":          "f:3: integers cannot have leading zeroes",
	`a = "C:\dir"`:             "f:1: invalid escape",
	"[iron sword]":             "f:1: expected ] to end the table's name",
	"\n# \x1b":                 "f:2: control characters are not allowed",
	"a = 99999999999999999999": "f:1: 99999999999999999999 is out of range",
}

func TestEachSlipGivesOneClearProblem(t *testing.T) {
	for text, want := range slips {
		_, problems := tomltree.Parse("f", text)
		if assert.Len(t, problems, 1, "%q", text) {
			assert.Contains(t, problems[0].String(), want)
		}
	}
}

func TestAListKnowsTheLineOfItsBracket(t *testing.T) {
	root, problems := tomltree.Parse("f", "'[' = [ # [\n# [\n'[',\n[\n[],\n{a = []},\n[\n1]]]")
	require.Empty(t, problems)
	assert.Equal(t, "@1([@1(@3 @4(@5 @6(a@6) @7(@8))))", outline(root))
}

func TestTheFirstSyntaxErrorEndsTheReading(t *testing.T) {
	root, problems := tomltree.Parse("f", "[a]\nx = no\ny: 1\n[b]")
	assert.EqualError(t, problems, `f:2: text needs quotes: write "no"`)
	assert.Equal(t, "@1!", outline(root))
}

func TestDepthLimit(t *testing.T) {
	repeat := strings.Repeat
	for name, nested := range map[string]func(int) string{
		"lists":  func(n int) string { return "a = " + repeat("[", n) + repeat("]", n) },
		"inline": func(n int) string { return "a = " + repeat("{a=", n) + "1" + repeat("}", n) },
		"dotted": func(n int) string { return repeat("a.", n) + "a = 1" },
		"header": func(n int) string { return "[" + repeat("a.", n-1) + "a]\nb = 1" },
		"mixed":  func(n int) string { return "[[a]]\n" + repeat("a.", n-3) + "a = []" },
	} {
		_, problems := tomltree.Parse("f", nested(tomltree.MaxDepth))
		assert.Empty(t, problems, name)
		for _, depth := range []int{tomltree.MaxDepth + 1, 1_000_000} {
			_, problems = tomltree.Parse("f", nested(depth))
			require.Len(t, problems, 1, name)
			assert.Contains(t, problems[0].Message, "limit of 64", name)
		}
	}
}

func TestSizeLimit(t *testing.T) {
	root, problems := tomltree.Parse("f", strings.Repeat(" ", tomltree.MaxBytes+1))
	require.Len(t, problems, 1)
	assert.Equal(t, "f: is larger than the limit of 16 MiB", problems[0].String())
	assert.True(t, root.Broken)
}

func numbered(format string, n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

func TestMemoryGrowsInStepWithTheFile(t *testing.T) {
	const n = 3000
	long := strings.Repeat("x", 100_000)
	for name, text := range map[string]string{
		"long header":     "[" + long + "]\n" + numbered("k%d = 1\n", n),
		"long inline key": long + " = {" + numbered("k%d = 1,", n) + "}",
		"long list key":   long + " = [" + numbered("[%d],", n) + "]",
		"many errors":     "[" + long + "]\n" + numbered("k%d = ?\n", n),
		"many repeats":    "[" + long + "]\n" + numbered("k = %d\n", n),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, problems := tomltree.Parse("f", text)
		runtime.ReadMemStats(&after)
		assert.Len(t, problems, 1, name)
		assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(200*len(text)), name)
	}
}
