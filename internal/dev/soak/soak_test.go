package soak_test

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/dev/servertest"
	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
)

var (
	long = flag.Duration("long", 0, "soak for so long, and judge the quiet world's latency too")
	seed = flag.Uint64("seed", 1, "of the players' choices")
)

const (
	memoryCap = 1_000_000_000
	shortSoak = 15 * time.Second
)

var (
	// Each of these worlds has a mod with the vice of its name.
	greedyWorlds = []string{"timers", "tables", "mobs", "slices", "churn"}
	// These have one player of each misbehaviour.
	noisyWorlds = []string{"crowd", "churn"}
)

func TestMain(m *testing.M) { servertest.Main(m) }

// A counter is an honest player, who remembers the highest count that was acknowledged.
type counter struct {
	server       *servertest.Server
	world, token string
	acknowledged int
	refused      int
	latencies    []time.Duration
}

type counted struct{ Results []struct{ Output int } }

func (c *counter) run(ctx context.Context, t *testing.T, interval time.Duration) {
	for ctx.Err() == nil {
		started := time.Now()
		reply, err := servertest.Do(context.Background(), c.server.URL, c.token, "POST /v1/worlds/"+c.world+"/requests", `{"type": "count"}`)
		if err == nil && reply.Status == 200 {
			c.latencies = append(c.latencies, time.Since(started))
			c.acknowledged = max(c.acknowledged, servertest.Decode[counted](t, reply.Body).Results[0].Output)
		} else {
			c.refused++
		}
		pause(ctx, interval)
	}
}

// percentiles starts the measuring afresh.
func (c *counter) percentiles() (median, p99 time.Duration) {
	sorted := slices.Sorted(slices.Values(c.latencies))
	c.latencies = nil
	return sorted[len(sorted)/2], sorted[len(sorted)*99/100]
}

func join(s *servertest.Server, world, name string) (token string) {
	token = s.Token(world, name)
	s.As(token, "POST /v1/worlds/"+world+"/requests", `{"type": "join"}`)
	return token
}

func TestSoak(t *testing.T) {
	length := max(*long, shortSoak)
	s := servertest.New(t, "--pack", "testdata/glutton", "--tick-rate", "20")
	s.Cap = memoryCap
	s.Start()
	counters := []*counter{{server: s, world: "main"}, {server: s, world: "crowd"}}
	for _, world := range greedyWorlds {
		counters = append(counters, &counter{server: s, world: world})
	}
	for _, c := range counters {
		s.As(servertest.Operator, "POST /v1/worlds", fmt.Sprintf(`{"name": %q}`, c.world))
		c.token = join(s, c.world, "honest")
	}
	quiet := counters[0]
	calm, endCalm := context.WithTimeout(t.Context(), length/10)
	defer endCalm()
	quiet.run(calm, t, 20*time.Millisecond)
	calmMedian, calmLatency := quiet.percentiles()

	storm(t, s, counters, length)
	stormMedian, stormLatency := quiet.percentiles()
	t.Logf("the quiet world's median: %v when calm, and %v in the storm", calmMedian, stormMedian)
	t.Logf("the quiet world's 99th percentile: %v when calm, and %v in the storm; the process peaked at %s", calmLatency, stormLatency, peak(s))
	assert.Zero(t, quiet.refused, "calls of the quiet world")
	if *long > 0 {
		assert.Less(t, stormLatency, 5*calmLatency)
	}

	s.OK("GET /healthz", "")
	s.Kill()
	s.Start("--tick-rate", "0")
	for _, c := range counters {
		c.checkNothingIsLost(t)
	}
	t.Logf("after the restart it peaked at %s", peak(s))
	s.Stop()
	testkit.Run("", "replay --data "+s.Data).OK(t)
}

func storm(t *testing.T, s *servertest.Server, counters []*counter, length time.Duration) {
	var players []func(context.Context)
	for w, world := range noisyWorlds {
		for m, misbehaviour := range misbehaviours {
			p := &player{s.URL, world, join(s, world, misbehaviour.name), rand.New(rand.NewPCG(*seed, uint64(100*w+m)))}
			players = append(players, func(ctx context.Context) { misbehaviour.do(p, ctx) })
		}
	}
	for _, world := range greedyWorlds {
		s.OK("POST /v1/worlds/"+world+"/requests", fmt.Sprintf(`{"type": "vice", "name": %q}`, world))
	}
	ctx, end := context.WithTimeout(t.Context(), length)
	defer end()
	var running sync.WaitGroup
	for _, round := range players {
		running.Go(func() {
			for ctx.Err() == nil {
				round(ctx)
			}
		})
	}
	for _, c := range counters[1:] {
		running.Go(func() { c.run(ctx, t, 200*time.Millisecond) })
	}
	counters[0].run(ctx, t, 20*time.Millisecond)
	running.Wait()
}

// checkNothingIsLost waits for room, since the worlds together may be more than a server holds at once.
func (c *counter) checkNothingIsLost(t *testing.T) {
	var reply servertest.Response
	require.Eventually(t, func() bool {
		reply = c.server.As(servertest.Operator, "POST /v1/worlds/"+c.world+"/requests", `{"type": "count"}`)
		return reply.Status == 200
	}, 5*time.Minute, time.Second/10, "%s does not open", c.world)
	assert.Equal(t, c.acknowledged+1, servertest.Decode[counted](t, reply.Body).Results[0].Output, c.world)
	world := servertest.Decode[struct{ Bytes, Tick int }](t, c.server.OK("GET /v1/worlds/"+c.world, "").Body)
	t.Logf("%-7s %4d MB at tick %5d; %d counts acknowledged and %d refused", c.world, world.Bytes/1e6, world.Tick, c.acknowledged, c.refused)
}

// peak returns the most memory that the process has had, where the system tells.
func peak(s *servertest.Server) string {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.PID()))
	return string(regexp.MustCompile(`\d+ kB`).Find(regexp.MustCompile(`VmHWM.*`).Find(status)))
}
