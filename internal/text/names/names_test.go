package names_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sandboxctl/sandboxctl/internal/text/names"
)

func TestLookalikesHaveOnePlainForm(t *testing.T) {
	for _, name := range []string{"zoé", " zoé", "zoé\t", "zoé\u00a0", "z\u200boé", "\ufeffzoé", "zoe\u0301", "zoe\u200d\u0301", "zoé\ufe0f", "\u3164zoé", "ｚoé"} {
		assert.Equal(t, "zoé", names.Plain(name), "%+q", name)
	}
}

func TestNamesThatLookDifferentStaySo(t *testing.T) {
	for _, name := range []string{"Zoé", "zoe", "zo é", "李", "🐈"} {
		assert.Equal(t, name, names.Plain(name))
	}
}
