package suggest_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sandboxctl/sandboxctl/internal/text/suggest"
)

func TestClosest(t *testing.T) {
	names := slices.Values([]string{"poison", "wood", "wool", "max_stack", "stone", "épée"})
	for typed, want := range map[string]string{
		"posion": "poison", "wodo": "wood", "WOOL": "wool", "maxstack": "max_stack", "stones": "stone", "epée": "épée",
		"woox": "wood", "dragon": "", "": "", "x": "", strings.Repeat("wood", 100): "",
	} {
		got, ok := suggest.Closest(typed, names)
		assert.Equal(t, want, got, typed)
		assert.Equal(t, want != "", ok, typed)
	}
}

func TestChoices(t *testing.T) {
	assert.Equal(t, ` (did you mean "armor"?)`, suggest.Choices("armour", []string{"weapon", "armor"}))
	assert.Equal(t, " (expected one of: weapon, armor)", suggest.Choices("hat", []string{"weapon", "armor"}))
}
