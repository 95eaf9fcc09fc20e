package terminal_test

import (
	"testing"

	"github.com/gdamore/tcell/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/packs/launch"
	"github.com/sandboxctl/sandboxctl/internal/ui/terminal"
)

// openMarket plays the pack that the page's tests use. Its clock stands, so that each paint follows a key.
func openMarket(t *testing.T) *display {
	t.Helper()
	opened, problems, err := launch.Open(launch.Options{Packs: []string{"../testdata/market"}})
	require.NoError(t, err)
	require.Empty(t, problems)
	opened.Packs.Console.TickRate = 0
	return open(t, terminal.NewLocal(&opened.Packs.Console, opened.World, "ada")).resize(100, 30)
}

func TestAPacksHUDAndDialog(t *testing.T) {
	d := openMarket(t)
	assert.Regexp(t, `Mana █+ 20/20.*10 coins \[ Shop \]`, d.text())
	assert.Regexp(t, `Mana █+░+ 15/20`, d.types("z").text())
	assert.Contains(t, d.press(tcell.KeyF2, tcell.KeyEnter, tcell.KeyEnter).text(), "You have 6 coins.")
	assert.Contains(t, d.press(tcell.KeyDown).types("quit").text(), "/Sign: quit")
	assert.Contains(t, d.types("\n").text(), "Welcome to quit")
	assert.NotContains(t, d.press(tcell.KeyEscape).text(), "Welcome to")
	assert.Contains(t, d.press(tcell.KeyCtrlZ, tcell.KeyCtrlZ).text(), "10 coins")
}

func TestAMachinesSlots(t *testing.T) {
	d := openMarket(t).press(tcell.KeyRight)
	assert.Contains(t, d.press(tcell.KeyTab, tcell.KeyTab, tcell.KeyEnter).text(), "In hand [ | 2 Wood ]")
	assert.Contains(t, d.press(tcell.KeyUp, tcell.KeyUp, tcell.KeyEnter).text(), "[ - 4 Stick ]")
}

func TestChatAndCommands(t *testing.T) {
	d := openMarket(t)
	assert.Contains(t, d.types("tquit it\n").text(), "ada: quit it")
	assert.Contains(t, d.types("/p").text(), "/pay <to> <coins>  Gives coins to a player.")
	assert.Contains(t, d.press(tcell.KeyTab, tcell.KeyTab).text(), "Say: /pay ada")
	assert.Contains(t, d.types("50\n").text(), "You need 50 coins.")
}
