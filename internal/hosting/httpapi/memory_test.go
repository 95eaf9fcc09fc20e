package httpapi_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/dev/servertest"
	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
)

// In 64 MiB, one world may have about 17.
const smallServer = "--max-memory=64MiB"

const greedyScript = `
local function grow(ctx) ctx.data[#ctx.data + 1] = ("x"):rep(1000000) end
sandbox.request("grow", grow)
sandbox.request("shrink", function(ctx) ctx.data = {} end)
sandbox.request("run_wild", function(ctx) ctx.data.wild = true end)
sandbox.on("tick", function(ctx) if ctx.data.wild then grow(ctx) end end)
sandbox.request("gorge", function(ctx)
  local held = {}
  for i = 1, 2000 do held[i] = ("x"):rep(1000000) end
end)`

func startGreedy(t *testing.T, args ...string) *servertest.Server {
	folder := t.TempDir() + "/greedy"
	testkit.Write(t, testkit.Files{
		folder + "/pack.toml":        "settings.script_memory = 4_000_000_000\nsettings.script_steps = 100_000_000",
		folder + "/scripts/main.lua": greedyScript,
	})
	s := servertest.Start(t, append([]string{"--pack", folder}, args...)...)
	s.OK(post, `{"type": "join", "actor": "ada"}`)
	return s
}

func TestTheGreedyWorldIsRefusedAndOthersAreNot(t *testing.T) {
	t.Parallel()
	s := startGreedy(t, smallServer, "--tick-rate=100")
	ada := s.Token("main", "ada")
	s.OK("POST /v1/worlds", `{"name": "quiet", "game": "base"}`)
	s.OK(post, `{"type": "run_wild"}`)
	require.Eventually(t, func() bool {
		return servertest.Decode[struct{ Problem string }](t, s.OK("GET "+world, "").Body).Problem != ""
	}, patience, 20*time.Millisecond)

	assert.Equal(t, 503, s.As(ada, post, `{"type": "inspect"}`).Status)
	refused(t, s.As(operator, post, `{"type": "grow"}`), 503, "--max-memory")
	s.OK("POST /v1/worlds/quiet/requests", `{"type": "join", "actor": "bob"}`)

	s.OK(post, `{"type": "shrink"}`)
	require.Eventually(t, func() bool { return s.As(ada, post, `{"type": "inspect"}`).Status == 200 }, patience, 50*time.Millisecond)
	replaysExactly(t, s)
}

func TestWhatTheServerCannotAffordLeavesNoTrace(t *testing.T) {
	t.Parallel()
	s := startGreedy(t, smallServer)
	refused(t, s.As(operator, post, `{"type": "grow", "repeat": 5000}`), 503, "the world would take")
	refused(t, s.As(operator, post, `{"type": "gorge"}`), 503, "a script allocates more")
	matches(t, `{"seq": 2}`, s.OK(post, `{"type": "grow"}`).Body)
}

func TestIdleWorldsMakeRoomForOthers(t *testing.T) {
	t.Parallel()
	s := startGreedy(t, smallServer)
	s.OK(post, `{"type": "grow", "repeat": 9}`)
	for i := range 3 {
		s.OK("POST /v1/worlds", fmt.Sprintf(`{"name": "w%d", "from": {"world": "main"}}`, i))
		s.OK(fmt.Sprintf("GET /v1/worlds/w%d", i), "") // so the next fork finds no room
	}
	for _, name := range []string{"w0", "w1", "w2", "main"} {
		assert.Greater(t, servertest.Decode[struct{ Bytes int }](t, s.OK("GET /v1/worlds/"+name, "").Body).Bytes, 9_000_000)
	}
	assert.Contains(t, s.Log(), "closed an idle world")
}

func TestAWorldThatDoesNotFitIsSetAside(t *testing.T) {
	t.Parallel()
	s := startGreedy(t)
	s.OK(post, `{"type": "grow", "repeat": 30}`)
	s.OK("POST /v1/worlds", `{"name": "quiet", "game": "base"}`)
	s.Stop()
	s.Start(smallServer)
	s.OK("GET /v1/worlds/quiet", "")
	assertRescued(t, s, "short of memory", "31")
	s.Stop()
	s.Start()
	assert.Greater(t, servertest.Decode[struct{ Bytes int }](t, s.OK("GET /v1/worlds/copy", "").Body).Bytes, 30_000_000)
}

func TestASaveTooLargeToHoldIsStreamed(t *testing.T) {
	t.Parallel()
	s := startGreedy(t, smallServer)
	s.OK(post, `{"type": "grow", "repeat": 10}`)
	file := t.TempDir() + "/large.json"
	testkit.Write(t, testkit.Files{file: s.OK("GET "+world+"/state", "").Body})
	const inspect = `{"type": "inspect"}`
	local := testkit.Run(inspect, "run --json --world "+file+" -").Objects(t)[0].Field("output")
	matches(t, fmt.Sprintf(`{"results": [{"output": %v}]}`, local), s.OK(post, inspect).Body)
}

func TestALargeWorldsSnapshotsDoNotFollowASmallKeep(t *testing.T) {
	t.Parallel()
	s := startGreedy(t, "--keep=100")
	s.OK(post, `{"type": "grow", "repeat": 20}`)
	s.OK(post, `{"type": "tick", "repeat": 4000}`)
	s.Stop()
	s.Start()
	// Had one been written for each 100 inputs, the history would have been cut at one of the last.
	assert.Less(t, servertest.Decode[struct{ Oldest int }](t, s.OK("GET "+world, "").Body).Oldest, 3000)
}

func TestMaxMemoryIsChecked(t *testing.T) {
	t.Parallel()
	testkit.Run("", "serve --max-memory lots").Refused(t, "--max-memory", "512MiB")
	testkit.Run("", "serve --max-memory 512").Refused(t, "at least 32 MiB")
}
