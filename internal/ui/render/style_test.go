package render_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sandboxctl/sandboxctl/internal/ui/render"
)

func TestColourWrapsEscapedText(t *testing.T) {
	assert.Equal(t, "\x1b[31m"+`a\x1b[0m\n`+"\x1b[0m", render.Style{Color: true}.Bad("a\x1b[0m\n"))
	assert.Equal(t, `a\n`, render.Style{}.Bad("a\n"))
}

func TestCount(t *testing.T) {
	for n, want := range map[int]string{0: "0 mobs", 1: "1 mob", 999: "999 mobs", 1000: "1,000 mobs", 12345678: "12,345,678 mobs"} {
		assert.Equal(t, want, render.Count(n, "mob"))
	}
}
