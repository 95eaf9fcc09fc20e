package terminal_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyChangedCellsAreSent(t *testing.T) {
	d := open(t, newGame(t, `sandbox.console { screen = function(_, ui) return { text = "木 " .. total(_, ui) } end }`))
	d.types("c")
	assert.Contains(t, d.text(), "n=1")
	assert.Equal(t, 1, d.rewritten)
}
