package loader_test

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/png"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/packs/loader"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
)

func picture(t *testing.T, width, height int) string {
	var b bytes.Buffer
	require.NoError(t, png.Encode(&b, image.NewGray(image.Rect(0, 0, width, height))))
	return b.String()
}

func sourceOf(t *testing.T, name string, files map[string]string) *loader.Source {
	folder := fstest.MapFS{}
	for path, text := range files {
		folder[path] = &fstest.MapFile{Data: []byte(text)}
	}
	source, problems := loader.Read(folder, name, name)
	require.Empty(t, problems)
	return source
}

func TestSpritesComeFromThePackThatNamesThemAndSurviveASave(t *testing.T) {
	small, large := picture(t, 1, 1), picture(t, 256, 256)
	first := sourceOf(t, "first", map[string]string{
		"sprites/a.png": small,
		"items/all.lua": `for _, id in ipairs { "kept", "changed", "bare" } do sandbox.item(id, { kind = "material", sprite = "sprites/a.png" }) end`,
		"mobs/bat.toml": "[bat]\nmax_hp = 1\nattack = 1\ndefense = 0\nspeed = 1\nreach = 1\nsprite = 'sprites/a.png'",
	})
	second := sourceOf(t, "second", map[string]string{
		"pack.toml":      `depends = ["first"]`,
		"sprites/a.png":  large,
		"items/all.toml": "changed = { override = true, sprite = 'sprites/a.png' }\nbare = { override = true, sprite = '' }",
	})
	var saved []*loader.Source
	for _, source := range []*loader.Source{first, second} {
		again, problems := loader.FromFiles(source.Name, source.Files)
		require.Empty(t, problems)
		saved = append(saved, again)
	}
	set, problems := loader.Build(saved, nil)
	require.Empty(t, problems)
	encode := func(data string) string { return base64.StdEncoding.EncodeToString([]byte(data)) }
	assert.Equal(t, encode(small), set.Sprite("item", "kept"))
	assert.Equal(t, encode(small), set.Sprite("mob", "bat"))
	assert.Equal(t, encode(large), set.Sprite("item", "changed"))
	assert.Empty(t, set.Sprite("item", "bare"))
}

func TestABadSpriteIsNamedWhereItIsUsed(t *testing.T) {
	good := picture(t, 16, 16)
	for value, message := range map[string]string{
		`3`:                   `sprite must be text, not the number 3`,
		`"sprites/stoen.png"`: `is not among the PNG files in the pack's sprites/ folder (did you mean "sprites/stone.png"?)`,
		`"stone.png"`:         `(did you mean "sprites/stone.png"?)`,
		`"items/gem.toml"`:    `is not among the PNG files`,
		`"sprites/wide.png"`:  `is 257 by 1 pixels; the limit is 256 a side`,
		`"sprites/heavy.png"`: `is larger than the limit of 64 KiB`,
		`"sprites/photo.png"`: `is not a PNG image`,
		`"sprites/cut.png"`:   `is damaged`,
	} {
		_, problems := loader.Build([]*loader.Source{sourceOf(t, "gems", map[string]string{
			"items/gem.toml":    "[gem]\nkind = 'material'\nsprite = " + value,
			"sprites/stone.png": good,
			"sprites/wide.png":  picture(t, 257, 1),
			"sprites/heavy.png": good + string(make([]byte, 64<<10)),
			"sprites/photo.png": "\xff\xd8\xff\xe0",
			"sprites/cut.png":   good[:len(good)-20],
		})}, nil)
		require.Len(t, problems, 1, value)
		assert.Equal(t, diag.Pos{File: "gems/items/gem.toml", Line: 3}, problems[0].Pos, value)
		assert.Contains(t, problems[0].Message, message)
	}
}
