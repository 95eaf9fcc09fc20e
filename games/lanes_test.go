package games_test

import (
	"encoding/json"
	"fmt"
	"image"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
	"github.com/sandboxctl/sandboxctl/internal/packs/expect"
	"github.com/sandboxctl/sandboxctl/internal/packs/launch"
	"github.com/sandboxctl/sandboxctl/internal/ui/console"
	"github.com/sandboxctl/sandboxctl/internal/ui/screen"
	"github.com/sandboxctl/sandboxctl/internal/ui/terminal"
)

// lanesWins holds moves that win each level. A dot plays a round, and "s35" buys a sunflower in lane 3, column 5.
var lanesWins = []string{
	"s35 . p42 . s13 .. p23 s11 . s02 w46 ... c29 p32 ......",
	".. c29 . s00 .. p40 s01 .. c03 . p10 . p33 s41 ...... c26 c43 c11 s13 w31 w38 c24 . s33 s42 . p30 c17 . c03 . p32 ..",
	"s16 s33 . w02 s34 . s28 s41 s14 . p12 c25 . c17 w08 . w39 p43 p40 . w22 c00 ........ c29 w47 p32 w21 w04 s44 .... c13 ...",
	"s11 . s44 s02 . w25 w46 . s30 p00 . s24 . c03 . c22 p40 s27 . w41 w47 . c06 p04 ..... c35 w17 s42 ... c03 c38 s10 c20 w16 .. c14 w19 w38 w12 c06 s34 c26 . c44 .",
	"s21 w03 . w46 s04 . s34 w16 . s33 w32 s17 ...... c28 c21 p14 s22 p41 c02 c05 ...... c36 w06 p45 c31 p26 s23 . c04 . w43 s12 . c17 .. c42 p44 .",
	"p41 . p10 . c13 . w08 s07 . s30 s06 . p12 s42 s11 . c26 . c31 p04 . c36 w46 . p16 s31 w17 s26 . s30 c29 w33 . p14 w35 w03 . c21 c48 . c13 c15 . w09 c07 . c39 s45 s25 s24 . w27 w38 w13 .. c19 c36 c47 s44 p34 p23 . c18 w08 w48 c07 . c37 w02 .",
}

// lanesLines spells out moves as lines of input.
func lanesLines(moves string) (lines []string) {
	for move := range strings.FieldsSeq(moves) {
		if move[0] != '.' {
			move = fmt.Sprintf(":buy %c %c %c", move[0], move[1], move[2])
		}
		lines = append(lines, move)
	}
	return lines
}

// lanesPlay gives the console lines of input, and returns all that it prints.
func lanesPlay(t *testing.T, arguments string, lines ...string) string {
	t.Helper()
	out := testkit.Run(strings.Join(lines, "\n")+"\n", "play --game lanes "+arguments).OK(t)
	return strings.ReplaceAll(out, "\u00a0", " ")
}

func TestLanesEveryLevelCanBeWonButNotByWaiting(t *testing.T) {
	kinds := map[byte]string{'s': "sunflower", 'w': "walnut", 'p': "peashooter", 'c': "cherry_bomb"}
	var batch []string
	for i, moves := range lanesWins {
		batch = append(batch, fmt.Sprintf(`{"type": "level", "number": %d}`, i+1),
			`{"type": "simulate", "expect": {"output": {"holds": false}}}`)
		for move := range strings.FieldsSeq(moves) {
			request := fmt.Sprintf(`{"type": "round", "repeat": %d}`, len(move))
			if kind, ok := kinds[move[0]]; ok {
				request = fmt.Sprintf(`{"type": "buy", "kind": %q, "at": [%c, %c]}`, kind, move[1], move[2])
			}
			batch = append(batch, request)
		}
		batch = append(batch, `{"type": "state", "expect": {"output": {"status": "won"}}}`)
	}
	testkit.Enter(t, testkit.Files{"all.jsonl": strings.Join(batch, "\n")})
	results := testkit.Run("", "run --game lanes --json --strict --save game.json all.jsonl").Objects(t)
	for _, result := range results {
		request := testkit.Object(t, batch[int(result.Field("line").(engine.Number))-1])
		assert.Nil(t, expect.Match(request.Field("expect"), result), request)
	}
	out := lanesPlay(t, "--save game.json", "n", ":level 4")
	for _, want := range []string{"6/6 ", "The last level is won.", "1/6 ", "4/6 "} {
		assert.Contains(t, out, want)
	}
}

func TestLanesKeys(t *testing.T) {
	for keys, want := range map[string]string{
		"up right s":                 "Lane 1, column 1: Sunflower 2 HP",
		"kkkkhh w":                   "Lane 0, column 0: Walnut 15 HP",
		":at 9 99":                   "Lane 4, column 11: grass",
		":at 3 4\n: Buy  Peashooter": "Lane 3, column 4: Peashooter 3 HP",
		"s space enter":              "Sun 150 +50  Round 2  Waves 7",
		".\n:at 2 11":                "Lane 2, column 11: Zombie 5 HP",
		"s s":                        "A plant is already there.",
		"c":                          "That costs 150 sun, and you have 100.",
		":buy rose":                  `There is no plant "rose".`,
		":buy s 5 0":                 "The lawn has lanes 0 to 4 and columns 0 to 11.",
		":dance":                     `Type "buy KIND`,
		":level 9":                   "There are levels 1 to 6.",
		"f":                          "With these plants, lane 2 falls in round 13.",
		"............":               "Next round a zombie gets in by lane 2!",
		".............":              "A zombie got in by lane 2. You lose.",
		"............. s":            "The game is already lost.",
		"............. r s":          "Sun 50 +50  Round 0",
		". n":                        "Win level 1 first.",
		". r":                        "That gives up this game. Repeat to confirm.",
		". r . r":                    "Round 2",
		". r r s":                    "Sun 50 +50  Round 0",
		"s . u u p":                  "Sun 0 +25  Round 0",
		":at 2 11\nw":                "A plant in the last column can jam the game.",
		":at 2 11\nw w ........":     "A zombie cannot enter lane 2",
	} {
		assert.Contains(t, lanesPlay(t, "", keys), want, keys)
	}
}

func TestLanesResumesAsIfUnbroken(t *testing.T) {
	testkit.Enter(t, nil)
	lines := lanesLines(lanesWins[0])
	lanesPlay(t, "--save whole.json", lines...)
	lanesPlay(t, "--save parts.json", lines[:6]...)
	assert.Contains(t, lanesPlay(t, "--save parts.json", lines[6:]...), "You win!")
	assert.Equal(t, testkit.ReadFile(t, "whole.json"), testkit.ReadFile(t, "parts.json"))
	assert.Contains(t, lanesPlay(t, "--save parts.json", "n"), "2/6 Road Works")
}

func TestLanesPlaysASetupFile(t *testing.T) {
	const setup = "{\"sun\": 150, \"plants\": null, \"waves\": {},\n\"zombies\": [{\"kind\": \"buckethead\", \"at\": [1, 1]}]}\n"
	testkit.Enter(t, testkit.Files{"unix.json": setup, "windows.json": "\ufeff" + strings.ReplaceAll(setup, "\n", "\r\n")})
	out := lanesPlay(t, "unix.json", "c f .")
	assert.Contains(t, out, "With these plants you win in round 1.")
	assert.Contains(t, out, "You win!")
	assert.Equal(t, out, lanesPlay(t, "windows.json", "c f .\r"))
}

func TestLanesNamesTheFaultInASetupFile(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"sun\": }":                       "setup.json:2: ",
		"7":                                   "setup.json:1: this must be an object",
		"null":                                "setup.json:1: this must be an object",
		`{"son": 5}`:                          `setup.json:1: unknown field "son"`,
		`{"sun": 1.5}`:                        "sun must be a whole number from 0 to 1000000",
		`{"plants": 3}`:                       "plants: this must be a list",
		"{\"plants\": [\n{\"kind\": \"x\"}]}": "setup.json:2: plants[0]: at must be [lane, column]",
		"{\"waves\": [[],\n\n[{\"kind\": \"imp\", \"lane\": 0}]]}": `setup.json:3: waves[1][0]: there is no zombie "imp"`,
	} {
		testkit.Enter(t, testkit.Files{"setup.json": text})
		testkit.Run("", "play --game lanes setup.json").Refused(t, want)
	}
}

func TestLanesNumbersCanBeOverridden(t *testing.T) {
	testkit.Enter(t, testkit.Files{
		"crops/pack.toml":         `depends = ["lanes"]`,
		"crops/data/plants.toml":  "[walnut]\nprice = 5\n[repeater]\nkey = 'e'\nhp = 4\nprice = 70\ndamage = 2",
		"crops/data/zombies.toml": "[basic]\nhp = 9",
		"crops/data/lawn.toml":    "sun_per_round = 1",
		"crops/data/levels.toml":  "[level.7]\nname = 'Extra'\nmap = ['|z']",
	})
	out := lanesPlay(t, "--pack crops", "e l w . .")
	for _, want := range []string{"1/7 First Shoots  Sun 27 +1 ", "[e] repeater 70", " E4 ", " z7 "} {
		assert.Contains(t, out, want)
	}
}

func TestLanesFitsSmallScreensOfAGuest(t *testing.T) {
	s, problems, err := launch.Open(launch.Options{Game: "lanes"})
	require.NoError(t, err)
	require.Empty(t, problems)
	for _, size := range []image.Point{{80, 22}, {60, 18}, {40, 18}} {
		world := terminal.NewLocal(&s.Packs.Console, s.World, "host")
		seat := console.Seat{Console: &s.Packs.Console, Table: world, Player: "ada", MaxRequests: 1}
		frame := &console.Frame{}
		for _, line := range []string{"buy w 4 11", "buy w 4 11"} {
			frame, err = seat.Handle(console.Input{Line: &line, State: frame.State, Width: size.X, Height: size.Y})
			require.NoError(t, err)
		}
		drawn := screen.Draw(frame.Screen, frame.Said, size).String()
		for _, want := range []string{"Sun 50", "W15", " z", "on the left.", "column 0: grass", "restart"} {
			assert.Contains(t, drawn, want, size)
		}
	}
}

// lanesRandomSetup fills the lawn at random, but for the last column, so that no wave is ever blocked.
func lanesRandomSetup(random *rand.Rand, waves int) string {
	piece := func(kinds ...string) map[string]any {
		return map[string]any{
			"kind": kinds[random.IntN(len(kinds))], "at": []int{random.IntN(2), random.IntN(11)}, "hp": random.IntN(6),
		}
	}
	plants, zombies, coming := []any{}, []any{}, []any{}
	for range 16 {
		plants = append(plants, piece("peashooter", "peashooter", "sunflower", "walnut", "cherry_bomb"))
	}
	for range 6 {
		zombie := piece("basic", "vaulting")
		zombie["speed"] = 1 + random.IntN(3)
		zombies = append(zombies, zombie)
	}
	for range waves {
		coming = append(coming, []any{map[string]any{"kind": "vaulting", "lane": random.IntN(2)}})
	}
	text, _ := json.Marshal(map[string]any{"type": "setup", "plants": plants, "zombies": zombies, "waves": coming})
	return string(text)
}

// lanesOutputs returns the outputs of the requests that succeed, after those of a setup.
func lanesOutputs(t *testing.T, setup string, types ...string) (outputs []engine.Table) {
	t.Helper()
	for _, name := range types {
		setup += fmt.Sprintf(`{"type": %q}`, name)
	}
	for _, result := range testkit.Run(setup, "run --game lanes --json -").Objects(t)[1:] {
		if output, ok := result.Field("output").(engine.Table); ok {
			outputs = append(outputs, output)
		}
	}
	return outputs
}

func TestLanesSimulateForetellsTheRounds(t *testing.T) {
	endings := map[engine.Value]bool{}
	for seed := range uint64(10) {
		setup := lanesRandomSetup(rand.New(rand.NewPCG(seed, 0)), 3)
		outputs := lanesOutputs(t, setup, strings.Fields("simulate"+strings.Repeat(" round", 60))...)
		assert.Equal(t, fmt.Sprint(outputs[0].Field("final")), fmt.Sprint(outputs[len(outputs)-1]), "seed %d", seed)
		endings[outputs[0].Field("holds")] = true
	}
	assert.Len(t, endings, 2, "some games are won and some lost")
}

func TestLanesARoundIsItsSteps(t *testing.T) {
	for seed := range uint64(10) {
		setup := lanesRandomSetup(rand.New(rand.NewPCG(seed, 1)), 0)
		round, steps := lanesOutputs(t, setup, "round")[0], lanesOutputs(t, setup, "plants_act", "clean", "zombies_act", "clean")
		for _, list := range []string{"plants", "zombies"} {
			assert.Equal(t, fmt.Sprint(steps[len(steps)-1].Field(list)), fmt.Sprint(round.Field(list)), "seed %d", seed)
		}
	}
}

func TestLanesLongSetupFitsTheBudgets(t *testing.T) {
	if testing.Short() {
		t.Skip("plays 100,000 rounds")
	}
	outcome := lanesOutputs(t, `{"type": "setup", "waves": [[]`+strings.Repeat(",[]", 99_999)+"]}", "simulate")
	require.Len(t, outcome, 1)
	assert.Equal(t, engine.Number(100_000), outcome[0].Field("final").(engine.Table).Field("round"))
}
