package games_test

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
	"github.com/sandboxctl/sandboxctl/internal/packs/launch"
	"github.com/sandboxctl/sandboxctl/internal/ui/console"
	"github.com/sandboxctl/sandboxctl/internal/ui/screen"
	"github.com/sandboxctl/sandboxctl/internal/ui/terminal"
)

const (
	cramPlay = "play --game cram"
	cramAda  = "add Ada 6 PHY 4 MEN 5 VIT 5 LUC Martial Lore"
	cramBo   = "add Bo 4 PHY 4 MEN 3 VIT 9 LUC Lore Science"
)

type cramRoll struct {
	Dice, Damage int
	Rolls        []int
	Result       string
}

// cramRolls returns the outputs of a command that is given many times, after the set-up.
func cramRolls(t *testing.T, seed, times int, command string, setUp ...string) (rolls []cramRoll) {
	t.Helper()
	var batch strings.Builder
	for _, text := range setUp {
		fmt.Fprintf(&batch, `{"type": "say", "text": %q}`, text)
	}
	fmt.Fprintf(&batch, `{"type": "say", "text": %q, "repeat": %d}`, command, times)
	out := testkit.Run(batch.String(), fmt.Sprintf("run --game cram --json --strict --seed %d -", seed)).OK(t)
	for line := range strings.Lines(out) {
		var result struct{ Output cramRoll }
		require.NoError(t, json.Unmarshal([]byte(line), &result))
		rolls = append(rolls, result.Output)
	}
	require.Len(t, rolls, len(setUp)+times)
	return rolls[len(setUp):]
}

// cramAssertShare allows a count to be four standard deviations from what its probability predicts.
func cramAssertShare(t *testing.T, p float64, count, trials int, what string) {
	t.Helper()
	n := float64(trials)
	assert.InDelta(t, n*p, count, 4*math.Sqrt(n*p*(1-p)), what)
}

func TestCramChecksMatchTheirProbabilities(t *testing.T) {
	const trials = 2000
	for dice, want := range map[int]map[string]float64{
		0: {"success": 0, "failure": 0, "critical failure": 1},
		1: {"success": 0.2, "failure": 0.6, "critical failure": 0.2},
		2: {"success": 0.36, "failure": 0.6, "critical failure": 0.04},
		3: {"success": 0.488, "failure": 0.504, "critical failure": 0.008},
		7: {"success": 0.7902848, "failure": 0.2097024, "critical failure": 0.0000128},
	} {
		add := fmt.Sprintf("add Ada %d PHY 1 MEN 1 VIT 1 LUC Lore Science", dice+5)
		counts := map[string]int{}
		for _, roll := range cramRolls(t, dice, trials, "check ability Ada PHY Lore", add, "set difficulty moderate") {
			require.Len(t, roll.Rolls, dice)
			require.NotContains(t, roll.Rolls, 6)
			counts[roll.Result]++
		}
		for result, p := range want {
			cramAssertShare(t, p, counts[result], trials, fmt.Sprintf("%s with %d dice", result, dice))
		}
	}
}

func TestCramOnesInAnAttackAreBinomial(t *testing.T) {
	const trials = 2000
	counts := map[int]int{}
	for _, roll := range cramRolls(t, 1, trials, "Ada attacks Bo",
		"add Ada 3 PHY 1 MEN 1 VIT 1 LUC Lore Science", "add Bo 1 PHY 1 MEN 1 VIT 15 LUC Lore Science",
		"Bo buys LightArmor", "Bo buys LightArmor", "Bo buys LightArmor") {
		require.Zero(t, roll.Damage, "Bo's armor stops all three dice")
		ones := 0
		for _, face := range roll.Rolls {
			if face == 1 {
				ones++
			}
		}
		counts[ones]++
	}
	for ones, ways := range []float64{125, 75, 15, 1} {
		cramAssertShare(t, ways/216, counts[ones], trials, fmt.Sprint(ones, " ones"))
	}
}

func TestCramPipedPrintsOnlyTheReplies(t *testing.T) {
	const lines = `add Johan JQuery 1 PHY 2 MEN 1 VIT 15 LUC Lore Psionics
Johan JQuery buys ProgrammersRespect

help
sheet Johan JQuery
set difficulty nearly impossible
check ability Johan JQuery PHY Lore Medicine`
	const want = `The Oracle: The being Johan JQuery has been created.
The Oracle: Johan JQuery does not have enough gold.
The Oracle: I do not understand.
The Oracle: I do not understand.
The Oracle: I do not understand.
The Oracle: The world is now a better place.
The Oracle: The result: critical failure
`
	windows := strings.ReplaceAll(lines+"\n", "\n", "\r\n")
	for _, input := range []string{lines, "\ufeff" + windows, testkit.UTF16(windows, binary.LittleEndian)} {
		assert.Equal(t, testkit.Outcome{Stdout: want}, testkit.Run(input, cramPlay))
	}
	assert.Empty(t, testkit.Run("", cramPlay).OK(t))
}

// cramAssertReplies requires one line from the Oracle for each line of the input.
func cramAssertReplies(t *testing.T, lines ...string) string {
	t.Helper()
	out := testkit.Run(strings.Join(lines, "\n")+"\n", cramPlay).OK(t)
	require.Equal(t, len(lines), strings.Count(out, "\n"))
	for reply := range strings.Lines(out) {
		require.Regexp(t, `^The Oracle: [^\x00-\x1f]+\n$`, reply)
	}
	return out
}

func TestCramAnswersEveryGarbledLine(t *testing.T) {
	commands := []string{cramAda, cramBo, "Bo buys LightArmor", "Ada attacks Bo", "check ability Ada PHY MEN Lore", "set difficulty easy"}
	words := append(strings.Fields(strings.Join(commands, " ")), "", "", "%s", "\x1b[2J", "名", "-1", "1e999")
	random, lines := rand.New(rand.NewPCG(1, 2)), make([]string, 1000)
	for i := range lines {
		line := strings.Fields(commands[random.IntN(len(commands))])
		for range random.IntN(3) {
			line[random.IntN(len(line))] = words[random.IntN(len(words))]
		}
		lines[i] = strings.Join(line, " ")
	}
	out := cramAssertReplies(t, append(lines, strings.Repeat("long ", 10_000)+"buys Tea")...)
	for _, reply := range []string{"has bought", "damage to", "is dead", "The result", "no skill", "whole number"} {
		assert.Contains(t, out, reply)
	}
}

func FuzzCramCommand(f *testing.F) {
	for _, line := range []string{cramBo, "Ada buys LightMelee", "Ada attacks Ada", "check ability Ada PHY Lore", "set difficulty easy"} {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		if strings.ContainsAny(line, "/\r\n\x00") {
			t.Skip("not one line for the Oracle")
		}
		cramAssertReplies(t, cramAda, strings.ToValidUTF8(line, "?"))
	})
}

func TestCramResumesAsIfUnbroken(t *testing.T) {
	testkit.Enter(t, nil)
	first := cramAda + "\n" + cramBo + "\nBo buys LightArmor\nset difficulty trivial\ncheck ability Bo LUC\n"
	second := strings.Repeat("Ada attacks Bo\n", 20)
	whole := testkit.Run(first+second, cramPlay+" --save whole.json").OK(t)
	parts := testkit.Run(first, cramPlay+" --save parts.json").OK(t)
	parts += testkit.Run(second, cramPlay+" --save parts.json").OK(t)
	assert.Equal(t, whole, parts)
	assert.Contains(t, whole, "damage to Bo. Bo is dead.")
	assert.Equal(t, testkit.ReadFile(t, "whole.json"), testkit.ReadFile(t, "parts.json"))
}

func TestCramTablesCanBeOverridden(t *testing.T) {
	testkit.Enter(t, testkit.Files{
		"epic/pack.toml":              `depends = ["cram"]`,
		"epic/data/rules.toml":        "points = 40\nattribute.max = 18\ncheck.skilled.max = 16\nplayers_give_faces = false",
		"epic/data/items.toml":        "HeavyMelee.price = 1\n\"War Bow\" = { category = \"Weapons\", price = 2, ranged = 30 }",
		"epic/data/skills.toml":       "Dodging = { reduction = 3 }",
		"epic/data/difficulties.toml": "tricky = -2",
	})
	testkit.Run(`
		{"type": "say", "text": "add Ada 19 PHY 1 MEN 1 VIT 1 LUC Lore Dodging"}
		{"type": "say", "text": "add Ada 18 PHY 9 MEN 9 VIT 1 LUC Lore Dodging"}
		{"type": "say", "text": "`+cramBo+`"}
		{"type": "say", "text": "Ada buys HeavyMelee"}
		{"type": "say", "text": "Ada buys war bow"}
		{"type": "say", "text": "set difficulty tricky"}
		{"type": "say", "text": "check ability Ada PHY Lore", "faces": [1]}
		{"type": "say", "text": "check ability Ada PHY Lore", "faces": [1], "actor": "ada"}
		{"type": "say", "text": "Ada attacks Bo", "actor": "ada"}
		{"type": "sheet", "name": "Ada"}`, "run --game cram --pack epic --json -").Prints(t,
		`{"error": "The Oracle: An attribute must be a whole number from 1 to 18."}`,
		`{"ok": true}`,
		`{"ok": true}`,
		`{"output": {"gold": 14}}`,
		`{"output": {"text": "The Oracle: Ada has bought War Bow."}}`,
		`{"output": {"modifier": -2}}`,
		`{"output": {"dice": 14, "result": "success"}}`,
		`{"code": "bad_request"}`,
		`{"output": {"dice": 28, "mode": "ranged"}}`,
		`{"output": {"reduction": 3}}`)
}

// A cramGuest is a served player at a screen: no operator, and their requests get an actor.
type cramGuest struct {
	*terminal.Local
	seat  console.Seat
	size  image.Point
	frame *console.Frame
}

func cramSitDown(t *testing.T, size image.Point) *cramGuest {
	t.Helper()
	s, problems, err := launch.Open(launch.Options{Game: "cram"})
	require.NoError(t, err)
	require.Empty(t, problems)
	g := &cramGuest{Local: terminal.NewLocal(&s.Packs.Console, s.World, "host"), size: size, frame: &console.Frame{}}
	g.seat = console.Seat{Console: &s.Packs.Console, Table: g, Player: "guest", MaxRequests: 1}
	g.handle(t, console.Input{Start: true})
	return g
}

func (g *cramGuest) Submit(envelope *engine.Envelope) ([]engine.Result, error) {
	envelope.FillActor(g.World().Rules(), g.seat.Player)
	return g.Local.Submit(envelope)
}

// handle returns the screen after an input, with what that input said.
func (g *cramGuest) handle(t *testing.T, input console.Input) string {
	t.Helper()
	input.State, input.Width, input.Height = g.frame.State, g.size.X, g.size.Y
	frame, err := g.seat.Handle(input)
	require.NoError(t, err)
	require.Zero(t, frame.Faults, frame.Said)
	g.frame = frame
	return strings.ReplaceAll(screen.Draw(frame.Screen, frame.Said, g.size).String(), "\u00a0", " ")
}

func (g *cramGuest) types(t *testing.T, line string) string {
	t.Helper()
	return g.handle(t, console.Input{Line: &line})
}

// clicks types the line of the first span that holds the label.
func (g *cramGuest) clicks(t *testing.T, label string) string {
	t.Helper()
	for nodes := []*screen.Node{g.frame.Screen}; len(nodes) > 0; nodes = append(nodes[1:], nodes[0].Children...) {
		for _, span := range nodes[0].Text {
			if span.Line != "" && strings.Contains(span.Text, label) {
				return g.types(t, span.Line)
			}
		}
	}
	require.FailNow(t, "nothing to click", label)
	return ""
}

func TestCramCanBePlayedToAnEndByClicking(t *testing.T) {
	for _, size := range []image.Point{{80, 21}, {60, 17}, {40, 17}} {
		g := cramSitDown(t, size)
		for _, step := range [][2]string{
			{"[Goblin]", "30 gold"}, {"[new]", "New being"}, {"[Goblin]", "┌ Goblin 2 "}, {"[next]", "┌ Goblin ─"},
			{"[shop]", "Goblin has 30 gold"}, {"LightMelee", "Goblin has 25 gold"}, {"LightMelee", "Goblin has 20 gold"},
			{"[shop]", "20 gold, LightMelee x2"}, {"[help]", "NAME buys ITEM"},
			{"[difficulty", "[nearly impossible]"}, {"[trivial]", "12 melee dice"}, {"[MEN]", "6 dice: "},
		} {
			require.Contains(t, g.clicks(t, step[0]), step[1], "%s at %v", step[0], size)
		}
		for blows := 0; !strings.Contains(g.clicks(t, "[hit]"), "Goblin is the last one standing."); blows++ {
			require.Less(t, blows, 50)
		}
		assert.Contains(t, g.clicks(t, "2"), "┌ Goblin 2 (dead) ")
	}
}

func TestCramScreenExplainsMistakes(t *testing.T) {
	g := cramSitDown(t, image.Pt(120, 21))
	g.types(t, cramAda)
	for line, want := range map[string]string{
		"dance":                     `Type "help" for the commands.`,
		"sheet ada":                 "Names are exact",
		"Ada buys Tea":              `Type "shop" for the items.`,
		"check ability Ada PHY Tea": "Skills: Athletics, Lore,",
		"set difficulty hard":       "Difficulties: trivial, easy, moderate, difficult, nearly impossible.",
		"sheet metal buys Tea":      "I know no being called sheet metal.",
	} {
		assert.Contains(t, g.types(t, line), want)
	}
}

func TestCramScreenKeepsTheChosenBeingInACrowd(t *testing.T) {
	g := cramSitDown(t, image.Pt(80, 21))
	for i := range 300 {
		_, err := g.Submit(testkit.Envelope(t, fmt.Sprintf(`{"type": "say", "text": "add Rat %d 1 PHY 1 MEN 1 VIT 1 LUC Lore Science"}`, i)))
		require.NoError(t, err)
	}
	for _, name := range []string{"Rat 299", "Rat 150", "Rat 0"} {
		shown := g.types(t, "sheet "+name)
		assert.Contains(t, shown, "> "+name+" ")
		assert.Contains(t, shown, "┌ "+name+" ")
		assert.Contains(t, shown, " of 300 ")
	}
}

func TestCramShowsWhatOthersDo(t *testing.T) {
	g := cramSitDown(t, image.Pt(120, 21))
	g.types(t, cramAda)
	results, err := g.Local.Submit(testkit.Envelope(t, `{"type": "say", "actor": "eve", "text": "check ability Ada MEN", "faces": [1, 2, 3, 4]}`))
	require.NoError(t, err)
	shown := g.handle(t, console.Input{Events: results[0].Events})
	for _, want := range []string{"eve> check ability Ada MEN", "4 dice: 1 2 3 4 (thrown at the table)", "The result: success"} {
		assert.Contains(t, shown, want)
	}
}
