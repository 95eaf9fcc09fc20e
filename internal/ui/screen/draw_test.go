package screen_test

import (
	"image"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sandboxctl/sandboxctl/internal/ui/screen"
)

var log = []screen.Text{screen.Plain("one"), screen.Plain("two"), screen.Plain("three and four")}

func TestDraw(t *testing.T) {
	for _, c := range []struct {
		name, description string
		width, height     int
		want              string // rows, with "/" between
	}{
		{"wraps at spaces", `"aa bb cc\ndd"`, 5, 4, "aa bb/cc/dd"},
		{"breaks long words", `"abcdefg"`, 3, 4, "abc/def/g"},
		{"keeps wide characters whole", `"a日本語"`, 4, 2, "a日/本語"},
		{"keeps accents in their cell", `"e\u0301e\u0301e"`, 2, 2, "e\u0301e\u0301/e"},
		{"aligns", `{"rows":[{"text":"a","align":"center"},{"text":"b","align":"right"}]}`, 5, 2, "  a/    b"},
		{"leaves a gap between columns", `{"columns":["a\nb","c"]}`, 9, 2, "a c/b"},
		{"frames", `{"text":"a","title":"T","width":7,"height":3}`, 9, 9, "┌ T ──┐/│a    │/└─────┘"},
		{"cuts a long title", `{"text":"","title":"Title"}`, 5, 2, "┌ Ti┐/└───┘"},
		{"shares spare room", `{"columns":[{"text":"a","grow":true},"b",{"text":"c","grow":true,"align":"right"}]}`, 9, 1, "a   b   c"},
		{"scrolls to the focus", `{"grid":["abcde","fghij","klmno"],"focus":[4,2]}`, 2, 2, "ij/no"},
		{"takes ragged rows", `{"grid":["abcd","e"],"focus":[3,0]}`, 2, 2, "cd"},
		{"keeps a grid's columns straight", `{"grid":["a#b","cde"],"legend":{"#":{"text":"日"}}}`, 9, 2, "a 日b/c d e"},
		{"hides what does not fit a cell", `{"grid":["\u001b\n日a"]}`, 9, 1, "???a"},
		{"shows the end of the log", `{"log":true}`, 9, 3, "two/three and/four"},
		{"keeps rows for the log", `{"rows":[{"grid":["a","b","c","d","e","f","g"]},{"log":true}]}`, 20, 8, "a/b/c/d/e/one/two/three and four"},
	} {
		got := screen.Draw(node(t, c.description), log, image.Pt(c.width, c.height))
		assert.Equal(t, c.want, strings.ReplaceAll(got.String(), "\n", "/"), c.name)
	}
}

func TestBars(t *testing.T) {
	for description, want := range map[string]string{
		`{"bar":1,"max":2,"label":"HP"}`: "HP ██░░ 1/2",
		`{"bar":1,"max":999}`:            "█░░░░ 1/999",
		`{"bar":9,"max":2}`:              "███████ 9/2",
		`{"bar":-1,"max":0}`:             "░░░░░░ -1/0",
	} {
		assert.Equal(t, want, screen.Draw(node(t, description), nil, image.Pt(11, 1)).String())
	}
}

func TestCellsKeepTheirStyles(t *testing.T) {
	canvas := screen.Draw(node(t, `{"columns":[{"text":"a","bold":true},{"grid":["#"],"legend":{"#":{"background":"red"}}}]}`), nil, image.Pt(3, 1))
	assert.Equal(t, screen.Canvas{{
		{Text: "a", Style: screen.Style{Bold: true}}, {Text: " "}, {Text: "#", Style: screen.Style{Background: "#ff0000"}},
	}}, canvas)
}

func TestHeightIsEnoughBesideWhatGrows(t *testing.T) {
	n := node(t, `{"rows":["a\nb\nc\nd",{"text":"e","grow":true}]}`)
	assert.Equal(t, "a\nb\nc\nd\ne", screen.Draw(n, nil, image.Pt(9, screen.Height(n, 9))).String())
}

func TestWhatIsFixedGivesWayLast(t *testing.T) {
	row := strings.Repeat("#", 28)
	grid, words := `{"grid":["`+row+`"],"title":"","width":30}`, `"`+strings.Repeat("word ", 20)+`"`
	for _, columns := range []string{
		grid + `,{"text":` + words + `,"grow":true}`,
		`{"rows":[` + grid + `]},{"text":` + words + `,"grow":true}`,
		grid + "," + words,
	} {
		assert.Contains(t, screen.Draw(node(t, `{"columns":[`+columns+`]}`), nil, image.Pt(50, 9)).String(), "│"+row+"│ word", columns)
	}
}
