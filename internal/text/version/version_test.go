package version_test

import (
	"cmp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/text/version"
)

func parse(t *testing.T, text string) version.Version {
	v, err := version.Parse(text)
	require.NoError(t, err)
	return v
}

func TestOrder(t *testing.T) {
	ascending := []string{
		"0", "0.9", "1.0.0-2", "1.0.0-alpha", "1.0.0-beta", "1.0.0-beta.2", "1.0.0-beta.11", "1.0.0-beta.x", "1-rc.",
		"1.0.0.0", "1.0.0.1", "1.2", "1.9.9", "1.10", "v2",
	}
	for i, a := range ascending {
		for j, b := range ascending {
			assert.Equal(t, cmp.Compare(i, j), parse(t, a).Compare(parse(t, b)), "%s against %s", a, b)
		}
	}
	assert.Zero(t, parse(t, "1.2").Compare(parse(t, "1.2.0+build7")))
	assert.Zero(t, version.Version{}.Compare(parse(t, "0")))
}

func TestBadVersions(t *testing.T) {
	for _, text := range []string{"", "one", "1.", "1..2", "1.2.3.4.5", "-1", "1 ", "99999999999999999999"} {
		_, err := version.Parse(text)
		assert.ErrorContains(t, err, "must look like", text)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("1.2.3-rc.1", "1.2")
	f.Fuzz(func(t *testing.T, a, b string) {
		v, errV := version.Parse(a)
		w, errW := version.Parse(b)
		if errV == nil && errW == nil {
			require.Equal(t, v.Compare(w), -w.Compare(v))
			require.Equal(t, a, v.String())
		}
	})
}
