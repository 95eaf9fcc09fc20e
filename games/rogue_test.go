package games_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
)

// rogueWins holds keys that win each of the pack's levels, if it is the first to be played from the default seed.
var rogueWins = []string{
	"lllllllllllllllllljlllllljjjjllllphhhhhhhjjhhhhhhh",
	"jjljjjjjjllllllllllllllllljjjjlllllllllllllllllllphhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhhh",
	"ll.jjlllllllllllllllllllllljjjjlllllljjjjlljjlphkkllhhjjkkjjkklhhhkkkkhhhhhhhhhhhhhhhhhhhhhhhhhhjjlh.jjlllllljjhh",
	"lllllljjlllljjlllljjllkkkkhhhhkklllllllljjllllllllljjhhhjjhhhhphjjljjlljjhhhhhhhhhhhhhhhhhhhhhkkhhhhhhjjllll",
	"jljkllhjjkklllllkllljlkllllljjjlllljjjjllllllllllljjjjjlllphhhhhkkhhhhhhhhkkkhkkkkkhhhhjhhhkkjhjhjjhhhhjhhhhhkkkkhh",
}

// roguePlay presses a line of keys, and returns the last screen.
func roguePlay(t *testing.T, keys, arguments string) string {
	t.Helper()
	out := testkit.Run(keys+"\n", "play --game rogue "+arguments).OK(t)
	return out[strings.LastIndex(out, "┌"):]
}

func TestRogueEveryLevelCanBeWon(t *testing.T) {
	for i, keys := range rogueWins {
		keys = strings.Repeat("n ", i) + keys
		screen := roguePlay(t, keys, "")
		assert.Contains(t, screen, fmt.Sprintf("┌ %d/%d ", i+1, len(rogueWins)))
		assert.Contains(t, screen, "You escape with the amulet and 0 gold.")
	}
}

func TestRogueKeys(t *testing.T) {
	testkit.Enter(t, testkit.Files{"level.txt": "5 2\n@GA*\nC"})
	for keys, want := range map[string]string{
		"right p right p right":    "You escape with the amulet and 1 gold.",
		"right p down left up":     "│@ A* ",
		"right p d":                "You drop the gold.",
		"...":                      "Turn 3",
		"a":                        "Attack which way?",
		"a down":                   "The player hits the juicy carrot for 3.",
		"a down down":              "Here: carrot",
		"a a down":                 "Here: carrot",
		"a . down":                 "Here: carrot",
		"l r":                      "Press r again to give up this game.",
		"l r . r":                  "Turn 2",
		"l r n":                    "Press n again to give up this game.",
		"l p r r":                  "│@GA* ",
		"l n n":                    "1/5 The Cellar",
		"lplpl n":                  "1/5 The Cellar",
		"n n n n n n":              "1/5 The Cellar",
		"lplp\n:drop gold":         "Carrying: amulet",
		"lpld\n:take amulet":       "Here: gold",
		":dance":                   `Type "take" or "drop"`,
		"n n n lljj .....":         "You are dead.",
		"n n n lljj ..... r right": "Turn 1",
	} {
		assert.Contains(t, roguePlay(t, keys, "level.txt"), want, keys)
	}
}

func TestRogueGoesOnAfterRejections(t *testing.T) {
	testkit.Enter(t, testkit.Files{"level.txt": "2 2\n@*\n#"})
	out := testkit.Run("up down right p d a left .\n", "play --game rogue level.txt").OK(t)
	assert.Contains(t, out, `The edge of the map is in the way.
The wall is in the way.
The exit will not open without the amulet.
There is nothing here to pick up.
You carry nothing.
There is nothing there to attack.
`)
	assert.Contains(t, out, "Turn 1")
}

func TestRogueResumesAsIfUnbroken(t *testing.T) {
	testkit.Enter(t, nil)
	keys := rogueWins[1]
	whole := roguePlay(t, "n "+keys, "--save whole.json")
	roguePlay(t, "n "+keys[:25], "--save parts.json")
	assert.Equal(t, whole, roguePlay(t, keys[25:], "--save parts.json"))
	assert.Contains(t, whole, "You win!")
	assert.Equal(t, testkit.ReadFile(t, "whole.json"), testkit.ReadFile(t, "parts.json"))
}

func TestRogueNamesTheFaultInALevel(t *testing.T) {
	for text, want := range map[string]string{
		"":            "level.txt:1: the first line must be the width and height",
		"201 1\n@":    "level.txt:1: the first line must be the width and height, each from 1 to 200",
		"2 2\n@\n...": "level.txt:3: column 3: the row is longer than the width of 2",
		"1 1\n@\n#\n": "level.txt:3: there are more rows than the height of 1",
		"2 1\n@é":     `level.txt:2: column 2: unknown symbol "é"`,
		"3 1\n@.\x1b": "level.txt:2: column 3: unknown symbol (control character 27)",
		"2 2\n@\n.@":  "level.txt:3: column 2: a second @; the first is on line 2",
		"1 1\n.":      "level.txt:1: the level has no @",
	} {
		testkit.Enter(t, testkit.Files{"level.txt": text})
		testkit.Run("", "play --game rogue level.txt").Refused(t, want)
	}
}

func TestRogueIgnoresBOMAndCRLFAndBlankLinesAtTheEnd(t *testing.T) {
	testkit.Enter(t, testkit.Files{"unix.txt": "3 2\n@G\nS\n", "windows.txt": "\ufeff3 2\r\n@G\r\nS\r\n \r\n\r\n"})
	screen := roguePlay(t, "l p", "unix.txt")
	assert.Contains(t, screen, "Gold 1/1")
	assert.Equal(t, screen, roguePlay(t, "l p\r", "windows.txt"))
}

func TestRogueNumbersCanBeOverridden(t *testing.T) {
	testkit.Enter(t, testkit.Files{
		"venom/pack.toml":       `depends = ["rogue"]`,
		"venom/data/kinds.toml": "[spider]\ndamage = 60",
		"level.txt":             "2 1\n@S",
	})
	assert.Contains(t, roguePlay(t, ".", "--pack venom level.txt"), "The spider hits the player for 60.")
}

func TestRoguePlaysTheCourseLevels(t *testing.T) {
	for _, name := range []string{"level1.txt", "level2.txt"} {
		path := filepath.Join("..", "..", "shared", "data", "rogue", name)
		if _, err := os.Stat(path); err != nil {
			t.Skip(err)
		}
		start := roguePlay(t, "", path)
		for _, row := range strings.Split(strings.TrimSpace(testkit.ReadFile(t, path)), "\n")[1:] {
			assert.Contains(t, start, strings.TrimSpace(row))
		}
		assert.Contains(t, roguePlay(t, strings.Repeat(".", 20), path), "Turn 20")
	}
}

// rogueCrowd plays turns in a 200 by 200 level that is tiled with a pattern, and returns how many actors are left.
func rogueCrowd(t *testing.T, pattern string, turns int, flags string) int {
	t.Helper()
	rows := []string{"200 200"}
	for y := range 200 {
		rows = append(rows, strings.Repeat(pattern, 201)[3*y%len(pattern):][:200])
	}
	rows[1] = "@" + rows[1][1:]
	batch := fmt.Sprintf(`{"type": "load_level", "text": %q} {"type": "wait", "repeat": %d}`, strings.Join(rows, "\n"), turns)
	results := strings.TrimSpace(testkit.Run(batch, "run --game rogue --json --strict - "+flags).OK(t))
	var last struct {
		Output struct {
			Turn   int
			Actors []struct{}
		}
	}
	require.NoError(t, json.Unmarshal([]byte(results[strings.LastIndexByte(results, '\n'):]), &last))
	assert.Equal(t, turns, last.Output.Turn)
	return len(last.Output.Actors)
}

// The third turn costs the most: on it every rabbit eats.
func TestRogueDenseLevelFitsTheDefaultBudgets(t *testing.T) {
	if testing.Short() {
		t.Skip("plays 10,000 actors")
	}
	testkit.Enter(t, testkit.Files{
		"defaults.toml": "width = 1\nheight = 1\n[settings]\nscript_steps = 10_000_000\nscript_memory = 67_108_864",
	})
	assert.Equal(t, 9_999, rogueCrowd(t, "RC.S#G.C", 4, "--world defaults.toml"))
}

func TestRogueFullLevelFitsThePacksBudgets(t *testing.T) {
	if testing.Short() {
		t.Skip("plays 40,000 actors")
	}
	assert.Equal(t, 39_999, rogueCrowd(t, "RS", 1, ""))
}
