package screen_test

import (
	"fmt"
	"image"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode"

	"github.com/rivo/uniseg"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/ui/screen"
)

// requireFits checks that a drawing fills its room exactly, with no control character and no part of a wide one.
func requireFits(t *testing.T, n *screen.Node, size image.Point) {
	t.Helper()
	canvas := screen.Draw(n, log, size)
	require.Len(t, canvas, size.Y)
	for y, row := range canvas {
		width := 0
		for x, cell := range row {
			if (cell.Text == "") != (width > x) || strings.ContainsFunc(cell.Text, unicode.IsControl) {
				t.Fatalf("at %v, cell %d,%d is %q in\n%s", size, x, y, cell.Text, canvas)
			}
			width += uniseg.StringWidth(cell.Text)
		}
		if len(row) != size.X || width != size.X {
			t.Fatalf("at %v, row %d has %d cells and is %d wide in\n%s", size, y, len(row), width, canvas)
		}
	}
}

// A generator describes random screens. Only leaves hold the letter "x".
type generator struct {
	*rand.Rand
	tame bool // with no fixed sizes
}

func (g generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g generator) text() string {
	var text string
	for range 1 + g.IntN(8) {
		text += g.pick("x", "xxxxx", " ", `\n`, "日本", `e\u0301`, `\u200d`, `\u001b`, "👩‍👩‍👧", "⸻")
	}
	return `"` + text + `"`
}

func (g generator) node(depth int) string {
	var fields string
	switch kind := g.IntN(4 + 3*depth); kind {
	case 0:
		fields = `"text":` + g.text() + `,"align":` + g.pick(`"left"`, `"center"`, `"right"`)
	case 1:
		fields = fmt.Sprintf(`"grid":[%s,%s],"focus":[%d,%d],"legend":{"本":{"text":%s}}`, g.text(), g.text(), g.IntN(30)-5, g.IntN(5)-2, g.pick(`""`, `"日"`, `"abc"`))
	case 2:
		fields = fmt.Sprintf(`"bar":%d,"max":%d,"label":"日"`, g.IntN(12)-1, g.IntN(10))
	case 3:
		fields = `"log":true`
	default:
		children := make([]string, g.IntN(4))
		for i := range children {
			children[i] = g.node(depth - 1)
		}
		fields = g.pick(`"rows"`, `"columns"`) + ":[" + strings.Join(children, ",") + "]"
	}
	fields += g.pick("", "", `,"grow":true`) + g.pick("", "", `,"title":""`, `,"title":"日本語"`)
	if !g.tame {
		fields += g.pick("", "", fmt.Sprintf(`,"width":%d`, g.IntN(30)), fmt.Sprintf(`,"height":%d`, g.IntN(9)))
	}
	return "{" + fields + "}"
}

func TestDrawingFitsAnySize(t *testing.T) {
	g := generator{Rand: rand.New(rand.NewPCG(1, 1))}
	for range 300 {
		n := node(t, g.node(3))
		for _, size := range []image.Point{{}, {1, 1}, {2, 2}, {3, 9}, {g.IntN(20), g.IntN(8)}, {g.IntN(90), g.IntN(30)}} {
			requireFits(t, n, size)
		}
	}
}

func TestHeightLosesNothing(t *testing.T) {
	g := generator{Rand: rand.New(rand.NewPCG(2, 2)), tame: true}
	shown := 0
	for range 300 {
		description := g.node(3)
		n, width := node(t, description), 20+g.IntN(60)
		count := func(height int) int { return strings.Count(screen.Draw(n, nil, image.Pt(width, height)).String(), "x") }
		height := screen.Height(n, width)
		require.Equal(t, count(height+50), count(height), "at width %d: %s", width, description)
		shown += count(height)
	}
	require.Greater(t, shown, 1000)
}

func TestTheSizeIsBounded(t *testing.T) {
	n := node(t, `"a"`)
	require.Empty(t, screen.Draw(n, nil, image.Pt(-1, -1)))
	require.Len(t, screen.Draw(n, nil, image.Pt(1<<30, 1))[0], screen.MaxSide)
}
