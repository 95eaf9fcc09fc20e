package cli_test

import (
	"image"
	"image/color"
	"image/png"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
)

func TestShow(t *testing.T) {
	enterSaved(t, furnished)
	assert.Equal(t, `.S...
.@W..
C....
...z.

12 by 6, tick 0
C crate             S stone             W wood              z zombie
@ player

ada: player at [1, 1], 20/20 HP
z: zombie at [3, 3], 10/10 HP
`, testkit.Run("", "show save.json --area 0,0,5,4").OK(t))
	testkit.Run("", "show save.json --json --area 0,1,99,3").Prints(t, `{"width":12,"height":6,"spawn":[1,1],
		"blocks":[{"at":[2,1],"item":"wood"},{"item":"crate"},{"item":"stone"}],
		"chests":[{"id":"near"}],"players":[{"id":"ada"}],"mobs":[{"id":"z"}]}`)
}

func decodePicture(t *testing.T, data string) image.Image {
	t.Helper()
	picture, err := png.Decode(strings.NewReader(data))
	require.NoError(t, err)
	return picture
}

func TestShowPicture(t *testing.T) {
	enterSaved(t, furnished)
	testkit.Write(t, testkit.Files{"paint/pack.toml": "depends = ['conformance']",
		"paint/items/a.toml": "[stone]\noverride = true\ncolor = 'red'", "paint/mobs/a.toml": "[zombie]\noverride = true\ncolor = '#0f0'"})
	assert.Empty(t, testkit.Run("", "show save.json --pack paint --png map.png").OK(t))
	data := testkit.ReadFile(t, "map.png")
	assert.Equal(t, data, testkit.Run("", "show save.json --pack paint --png -").OK(t))

	const tile = 20
	picture := decodePicture(t, data)
	assert.Equal(t, image.Rect(0, 0, 12*tile, 6*tile), picture.Bounds())
	for cell, want := range map[image.Point]color.RGBA{
		{9, 3}: {0xff, 0, 0, 0xff}, {3, 3}: {0, 0xff, 0, 0xff}, {1, 1}: {0xff, 0xd7, 0x40, 0xff}, {5, 5}: {0x16, 0x1a, 0x22, 0xff},
	} {
		assert.Equal(t, want, picture.At(cell.X*tile+2, cell.Y*tile+tile/2), cell) // beside the glyph
	}
}

func TestShowAHugeSparseMap(t *testing.T) {
	testkit.EnterYard(t, testkit.Files{"huge.toml": "width = 16384\nheight = 16384\nspawn = [16383, 16383]"})
	testkit.Run(joinAda, "run --pack pack --world huge.toml --save save.json -").OK(t)
	text := testkit.Run("", "show save.json")
	assert.Contains(t, text.OK(t), "...@\n\n16384 by 16384")
	assert.Contains(t, text.Stderr, "--area 16128,16128,256,256")
	testkit.Run("", "show save.json --json").Prints(t, `{"blocks":[],"players":[{"at":[16383,16383]}]}`)
	testkit.Run("", "show save.json --area 0,0,9999,9999").Refused(t, "limit")

	strip := decodePicture(t, testkit.Run("", "show save.json --png - --area 0,16344,16384,40").OK(t))
	assert.Equal(t, image.Rect(0, 0, 4096, 10), strip.Bounds())
	assert.NotEqual(t, strip.At(0, 0), strip.At(4095, 9), "the player shows in the corner")
}

func TestRequestsListsNestedFields(t *testing.T) {
	testkit.Enter(t, testkit.Files{"shop/scripts/shop.lua": `sandbox.request("order", { role = "clerk", handle = print, fields = {
		lines = { type = "list", items = { type = "object", fields = { size = { type = "integer", choices = { 1, 2 } } } } },
	} })`})
	assert.Contains(t, testkit.Run("", "requests --pack shop").OK(t), "order (from shop, role clerk)\n    lines: [{size: 1 | 2}]\n")
	assert.Contains(t, testkit.Run("", "requests --json --pack shop").OK(t),
		`"items":{"type":"object","optional":false,"fields":[{"name":"size","type":"integer","optional":false,"choices":[1,2]}]}`)
}
