package examples_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/dev/randomplay"
	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
	"github.com/sandboxctl/sandboxctl/internal/packs/launch"
)

// signsOfLife are results that random play gives only if a pack's hooks ran. Terrain's is the mining of
// grass, since the arena starts empty.
var signsOfLife = map[string][]string{
	"cooldown":       {`"code":"cooling_down"`},
	"damage_classes": {`"code":"no_ammo"`},
	"experience":     {`"type":"grant_xp","ok":true.*"follow_up":true`, `"level_up"`},
	"hunters":        {`"type":"move","ok":true.*"follow_up":true`, `"type":"hit","ok":true.*"follow_up":true`},
	"shop":           {`"type":"buy","ok":true`, `"type":"sell","ok":true`, `"type":"restock","ok":true.*"follow_up":true`},
	"terrain":        {`"event":"mined"[^}]*"grass"`},
}

// A recording is a batch that is played as it is written, so that each request can suit the world.
type recording struct {
	t     *testing.T
	world engine.WorldState
	lines []string
}

func (r *recording) play(request engine.Request) {
	r.playf("%s", engine.AppendJSON(nil, engine.RequestTable(request)))
}

func (r *recording) playf(format string, args ...any) {
	line := fmt.Sprintf(format, args...)
	request, err := r.world.Rules().ParseRequest([]byte(line))
	require.NoError(r.t, err)
	r.lines = append(r.lines, line+"\n")
	r.world = r.world.Submit(engine.Origin{}, request, func(result engine.Result) {
		text := string(result.AppendJSON(nil))
		require.NotRegexp(r.t, "script_error|script_limit", text)
		require.True(r.t, result.OK() || !result.FollowUp, "a follow-up failed: %s", text)
	})
}

// visit brings a player who does what the packs are about. Any step may be rejected.
func (r *recording) visit(random *rand.Rand) {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	r.playf(`{"type": "join", "actor": "guest", "at": [16, 8], "weapon": %q, "armor": %q, "cursor": {"item": "shop"},
		"inventory": [{"item": "coin", "count": 60}, {"item": "bone", "count": 3}, {"item": "arrow"}]}`,
		pick("bow", "wand", "iron_sword"), pick("ranger_cloak", "iron_armor"))
	r.playf(`{"type": "place", "actor": "guest", "at": [15, 8]}`)
	r.playf(`{"type": "mine", "actor": "guest", "at": [%d, 9]}`, 13+random.IntN(7))
	r.playf(`{"type": "buy", "actor": "guest", "at": [15, 8], "item": %q, "count": %d}`, pick("apple", "antidote"), random.IntN(6))
	r.playf(`{"type": "sell", "actor": "guest", "at": [15, 8], "item": "bone", "count": %d}`, random.IntN(5))
	r.playf(`{"type": "grant_xp", "target": "guest", "amount": %d}`, random.IntN(8))
	r.playf(`{"type": "spawn", "mob": %q, "id": "foe", "at": [19, 7]}`, pick("slime", "wolf", "zombie"))
	for range 3 {
		r.playf(`{"type": "hit", "actor": "guest", "target": "foe"}`)
		for range random.IntN(8) {
			r.play(engine.Tick{})
		}
	}
	r.playf(`{"type": "inspect", "view": "guest"}`)
	r.playf(`{"type": "leave", "actor": "guest"}`)
}

// record plays at random, and asks for the hash now and then.
func record(t *testing.T, world engine.WorldState, seed uint64, random *rand.Rand) *recording {
	r, generator := &recording{t: t, world: world}, randomplay.New(seed)
	for range amount(16, 5) {
		r.visit(random)
		for range 30 {
			r.play(generator.Request(r.world))
		}
		r.play(engine.Inspect{})
	}
	return r
}

// lineNumber starts each result. It is no part of the state, and differs once a batch is split.
var lineNumber = regexp.MustCompile(`(?m)^\{"line":\d+,`)

// runApart runs requests in a process of their own, and returns the results without line numbers.
func runApart(t *testing.T, flags string, lines []string) string {
	t.Helper()
	self, err := os.Executable()
	require.NoError(t, err)
	var stderr strings.Builder
	command := exec.CommandContext(t.Context(), self, strings.Fields("run --json - "+flags)...)
	command.Env = append(os.Environ(), asProgram+"=1", "GORACE=atexit_sleep_ms=0")
	command.Stdin, command.Stderr = strings.NewReader(strings.Join(lines, "")), &stderr
	stdout, err := command.Output()
	require.NoError(t, err, stderr.String())
	return lineNumber.ReplaceAllString(string(stdout), "{")
}

func TestRandomPlayIsTheSameInOtherProcessesAndAcrossSaves(t *testing.T) {
	packs := append(slices.Clone(examples), "quick_shop")
	for seed := range amount[uint64](2, 1) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			enter(t, testkit.Files{"quick_shop/pack.toml": `depends = ["shop"]`, "quick_shop/data/shop.toml": "restock_ticks = 40"})
			random := rand.New(rand.NewPCG(seed, 1))
			played := record(t, open(t, launch.Options{Packs: packs, World: "arena.toml", Seed: engine.Some(seed)}), seed, random)
			start := fmt.Sprint("--world arena.toml --seed ", seed, packFlags(packs))

			whole := runApart(t, "--save whole.json "+start, played.lines)
			assert.Contains(t, whole, played.world.Hash())
			for _, name := range amount(examples, nil) { // a short play does not reach them all
				for _, sign := range signsOfLife[name] {
					assert.True(t, regexp.MustCompile(sign).MatchString(whole), "%s: no result matches %s", name, sign)
				}
			}

			var split strings.Builder
			for rest := played.lines; len(rest) > 0; start = "" {
				n := min(1+random.IntN(300), len(rest))
				split.WriteString(runApart(t, "--save split.json "+start, rest[:n]))
				rest = rest[n:]
			}
			assert.Equal(t, whole, split.String())
			assert.Equal(t, testkit.ReadFile(t, "whole.json"), testkit.ReadFile(t, "split.json"))
		})
	}
}
