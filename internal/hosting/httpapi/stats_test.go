package httpapi_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/dev/servertest"
	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
	"github.com/sandboxctl/sandboxctl/internal/stats"
)

func TestTotalsEqualARecountAndFlowsBalance(t *testing.T) {
	t.Parallel()
	causes := map[string]bool{}
	var deepest, absent int
	for seed := range uint64(3) {
		p := playAtRandom(t, seed)
		for seq, w := range p.states {
			_, depth := recount(w)
			deepest = max(deepest, depth)
			absent += len(w.AbsentPlayers())
			require.Equal(t, totalsOf(w), w.Statistics(0).Totals, "seed %d, seq %d", seed, seq)
		}
		random := rand.New(rand.NewPCG(seed, 0))
		for from, to := 0, p.last(); to > 0; from, to = random.IntN(to/2+1), to/2 {
			line := fmt.Sprintf("stats --flows --json --from %d --to %d", from, to)
			report := servertest.Decode[stats.Report](t, testkit.Run("", line+" --data "+p.Data).OK(t))
			balance := totalsOf(p.states[from])
			for _, flow := range report.Flows {
				balance[flow.Item] += flow.Made - flow.Destroyed
				causes[flow.Cause+" "+flow.Pack] = true
			}
			maps.DeleteFunc(balance, func(_ string, count int) bool { return count == 0 })
			require.Equal(t, totalsOf(p.states[to]), balance, "seed %d: %s", seed, line)
			require.Equal(t, balance, report.Totals)
		}
		checkSamples(t, p)
	}
	assert.Subset(t, slices.Collect(maps.Keys(causes)), []string{"reload ", "mine ", "mine mint", "tick mint", "rain mint", "tax mint", "gift mint", "place ", "join "})
	assert.GreaterOrEqual(t, deepest, 2, "chests within chests")
	assert.Positive(t, absent)
}

// checkSamples also has the command and the route agree.
func checkSamples(t *testing.T, p *played) {
	const every = 4
	var want []int
	for seq := 1; seq < p.last(); seq++ {
		if tick := p.states[seq].Ticks(); tick%every == 0 && tick != p.states[seq-1].Ticks() {
			want = append(want, seq)
		}
	}
	text := command(p.Server, "", fmt.Sprint("stats --flows --json --every ", every)).OK(t)
	assert.Equal(t, text, p.OK(fmt.Sprint("GET ", world, "/stats?flows=true&every=", every), "").Body)
	var got []int
	for _, sample := range decodeLines[stats.Report](t, text) {
		got = append(got, int(sample.Seq))
		require.Equal(t, p.states[sample.Seq].Ticks(), sample.Tick)
		require.Equal(t, totalsOf(p.states[sample.Seq]), sample.Totals)
	}
	assert.Equal(t, append(want, p.last()), got)
}

func TestStatisticsOfAServedWorldSayWhatIsWrong(t *testing.T) {
	t.Parallel()
	s := startVault(t, "--keep", "100")
	s.OK(post, `{"type": "join", "actor": "=1+1", "inventory": [{"item": "stone", "count": 2}]}`)
	csv := s.OK("GET "+world+"/stats?csv=true&item=stone", "")
	assert.Equal(t, "tick,kind,holder,item,count\n0,player,'=1+1,stone,2\n", csv.Body)
	assert.Equal(t, "text/csv; charset=utf-8", csv.Header.Get("Content-Type"))

	get := func(query string) servertest.Response { return s.As(operator, "GET "+world+"/stats?"+query, "") }
	refused(t, get("item=ston"), 400, `did you mean "stone"`)
	refused(t, get("every=0"), 400, "1 or more")
	refused(t, get("flows=true&to=9"), 404, "the world is at 2")
	refused(t, get("flows=true&from=2&to=1"), 400, "after the end")
	command(s, "", "stats --item ston").Refused(t, `did you mean "stone"`)
	command(s, "", "stats --player adda").Refused(t, `did you mean "ada"`)
	command(s, "", "stats --flows --to 9").Refused(t, "runs from seq 0 to 2")

	s.OK(post, `{"type": "tick", "repeat": 500}`)
	s.Stop()
	for _, line := range []string{"stats --flows", "log"} {
		testkit.Run("", line+" --from 1 --data "+s.Data).Refused(t, "runs from seq 400 to 502")
	}
}

func TestRunFollowsItsOwnBatchesOnAServer(t *testing.T) {
	t.Parallel()
	s := startVault(t)
	s.OK(post, `{"type": "join", "actor": "bob", "inventory": [{"item": "stone", "count": 2}]}`)
	command(s, `{"type": "craft", "actor": "bob", "recipe": "brick"}`, "run --json --flows -").Prints(t, `{"ok": true}`,
		`{"flows": [{"item": "brick", "cause": "craft", "made": 1}, {"item": "stone", "cause": "craft", "destroyed": 1}]}`)
	command(s, `{"type": "tick"}`, "run --item ston -").Refused(t, `did you mean "stone"`)
	matches(t, `{"tick": 0}`, s.OK("GET "+world, "").Body)
}
