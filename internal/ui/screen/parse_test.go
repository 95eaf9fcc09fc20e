package screen_test

import (
	"image"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/ui/screen"
)

// flatWorld shows what it was asked for: the centre as the focus, and any mark as "m".
type flatWorld struct{}

func (flatWorld) Slots(engine.Value) (*screen.Node, error) {
	return &screen.Node{Kind: screen.Slots, Children: []*screen.Node{{Kind: screen.Slot, Text: screen.Plain("slot")}}}, nil
}

func (flatWorld) Icon(item string, _ int) (*screen.Node, error) {
	return &screen.Node{Kind: screen.Icon, Text: screen.Plain(item)}, nil
}

func (flatWorld) Check(engine.Table, string) error { return nil }

func (flatWorld) Map(centre [2]int, mark *[2]int) *screen.Node {
	n := &screen.Node{Kind: screen.Grid, Grow: true, Cells: []string{"~~"}, Focus: centre}
	if mark != nil {
		n.Cells[0] = "~m"
	}
	return n
}

// parse takes a screen as JSON, which gives the same values as Lua does.
func parse(t *testing.T, text string) (*screen.Node, error) {
	t.Helper()
	value, err := engine.ParseJSON([]byte(text))
	require.NoError(t, err, text)
	return screen.Parse(value, "screen", flatWorld{})
}

func node(t *testing.T, text string) *screen.Node {
	t.Helper()
	n, err := parse(t, text)
	require.NoError(t, err, text)
	return n
}

// nodesAsJSON maps descriptions to what the web page gets.
var nodesAsJSON = map[string]string{
	`{"button":"Go","send":{"type":"go"},"close":true}`: `{"kind":"button","text":[{"text":"Go"}],"control":{"send":"{\"type\":\"go\"}","close":true}}`,
	`{"field":"n","send":{},"value":3}`:                 `{"kind":"field","text":[{"text":"n"}],"control":{"send":"{}","field":"n","value":"3"}}`,
	`{"table":[[false,{"icon":"x"}],[{"slots":"a"}]],"header":["h"]}`: `{"kind":"table","header":true,"children":[
		{"kind":"columns","children":[{"kind":"text","text":[{"text":"h"}]}]},
		{"kind":"columns","children":[{"kind":"text","text":[{"text":""}]},{"kind":"icon","text":[{"text":"x"}]}]},
		{"kind":"columns","children":[{"kind":"slots","children":[{"kind":"slot","text":[{"text":"slot"}]}]}]}]}`,
	`"a\u001b[2J\tb\nc"`: `{"kind":"text","text":[{"text":"a\\x1b[2J\\tb\nc"}]}`,
	`["a", false, 1.5]`:  `{"kind":"text","text":[{"text":"a"},{"text":"1.5"}]}`,
	`{"text":["a",{"text":"b","bold":false,"line":"go"}],"bold":true,"color":"red","key":"k","align":"right"}`: `{"kind":"text","align":"right",
		"text":[{"text":"a","bold":true,"color":"#ff0000","key":"k"},{"text":"b","color":"#ff0000","line":"go"}]}`,
	`{"rows":[false,{"log":true}],"title":"a\nb","frame":"#abc","width":1e9,"height":false}`: `{"kind":"rows","title":"a b","frame":"#aabbcc",
		"width":1000,"children":[{"kind":"log","grow":true}]}`,
	`{"grid":["#."],"legend":{"#":{"dim":true},".":{"text":"\u0007"}},"focus":[1.9,-7]}`: `{"kind":"grid","cells":["#."],"focus":[1,-1],
		"legend":{"#":{"text":"#","dim":true},".":{"text":"\\a"}}}`,
	`{"world":[3,4],"mark":[0,0],"title":""}`:       `{"kind":"grid","title":"","grow":true,"cells":["~m"],"focus":[3,4]}`,
	`{"bar":1,"max":2,"label":"HP","color":"teal"}`: `{"kind":"bar","value":1,"max":2,"text":[{"text":"HP"}],"color":"#008080"}`,
}

func TestParse(t *testing.T) {
	for description, want := range nodesAsJSON {
		got, err := json.Marshal(node(t, description))
		require.NoError(t, err)
		assert.JSONEq(t, want, string(got), description)
	}
}

func TestParseNamesThePathToAMistake(t *testing.T) {
	for description, want := range map[string]string{
		`true`:                               "screen must be text",
		`{"title":"a"}`:                      "screen has none of the keys rows, columns,",
		`{"colums":[]}`:                      `screen has the unknown key "colums" (did you mean "columns"?)`,
		`{"rows":[],"text":""}`:              `screen has the unknown key "text"`,
		`{"rows":"a"}`:                       "screen.rows must be a list",
		`{"rows":{"text":"a"}}`:              `screen.rows must be a list, but it has the key "text"`,
		`{"rows":["a",{"bar":1}]}`:           "screen.rows[2].max must be a number",
		`{"text":"","align":"middle"}`:       `screen.align must be "left", "center" or "right"`,
		`[{"text":"","color":"gren"}]`:       `screen[1].color is "gren"; it must look like`,
		`{"text":"","width":"wide"}`:         "screen.width must be a number",
		`{"grid":[["a"]]}`:                   "screen.grid[1] must be text",
		`{"grid":[],"legend":1}`:             "screen.legend must be a table",
		`{"grid":[],"legend":{"ab":{}}}`:     `screen.legend["ab"] must be a style, under a key of one character`,
		`{"grid":[],"legend":{"a":{"x":1}}}`: `screen.legend["a"] has the unknown key "x"`,
		`{"world":[1]}`:                      "screen.world must be a position",
		`{"world":[1,1],"mark":{"x":1}}`:     "screen.mark must be a position",
	} {
		_, err := parse(t, description)
		assert.ErrorContains(t, err, want, description)
	}
}

func TestParseHasLimits(t *testing.T) {
	nested := func(depth int) string {
		return strings.Repeat(`{"rows":[`, depth-1) + `"a"` + strings.Repeat("]}", depth-1)
	}
	list := func(item string, count int) string { return "[" + strings.Repeat(item+",", count-1) + item + "]" }
	node(t, nested(24))
	node(t, list(`"a"`, 9_000))
	for _, description := range []string{nested(25), list(`"a"`, 10_001), `{"rows":` + list(`{"world":[0,0]}`, 11) + "}"} {
		_, err := parse(t, description)
		assert.ErrorContains(t, err, "passes the limit of 10000 nodes and spans, nested 24 deep")
	}
	_, err := screen.ParseText(engine.String(strings.Repeat("a", 4<<20+1)))
	assert.EqualError(t, err, "ui.say's text passes the limit of 4 MiB of text")
}

func FuzzParse(f *testing.F) {
	for description := range nodesAsJSON {
		f.Add(description, uint8(20), uint8(5))
	}
	f.Fuzz(func(t *testing.T, description string, width, height uint8) {
		value, err := engine.ParseJSON([]byte(description))
		if err != nil {
			return
		}
		n, err := screen.Parse(value, "screen", flatWorld{})
		if err != nil {
			require.True(t, strings.HasPrefix(err.Error(), "screen"), err)
			return
		}
		_, err = json.Marshal(n)
		require.NoError(t, err)
		requireFits(t, n, image.Pt(int(width), int(height)))
	})
}
