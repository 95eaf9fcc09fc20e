package colors_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/text/colors"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]string{"#80C0ff": "#80c0ff", "#8cF": "#88ccff", "Teal": "#008080"} {
		got, err := colors.Parse(text)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
	for _, text := range []string{"", "#", "#12", "#1234", "#1g1", "80c0ff", "#80c0ff;"} {
		_, err := colors.Parse(text)
		assert.ErrorContains(t, err, "it must look like", text)
	}
	_, err := colors.Parse("crimsn")
	assert.ErrorContains(t, err, `did you mean "crimson"`)
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"#80c0ff", "#8CF", "teal", "#1g1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if color, err := colors.Parse(text); err == nil {
			assert.Regexp(t, `^#[0-9a-f]{6}$`, color)
		}
	})
}
