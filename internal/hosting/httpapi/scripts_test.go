package httpapi_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/dev/servertest"
	"github.com/sandboxctl/sandboxctl/internal/hosting/host"
)

const frailScript = `local function helper() error("the helper is broken") end
sandbox.request("one", function() return helper() end)
sandbox.request("two", function() return helper() end)
sandbox.request("ring", function(ctx) ctx.data.rung = true end)
sandbox.view(function(ctx) if ctx.data.rung then error("the view is broken") end end)
`

// startFrail serves a pack from a folder of packs, and returns a function that writes a file in that folder.
func startFrail(t *testing.T, args ...string) (s *servertest.Server, write func(file, text string)) {
	shelf := t.TempDir()
	write = func(file, text string) {
		path := filepath.Join(shelf, file)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o777))
		require.NoError(t, os.WriteFile(path, []byte(text), 0o666))
	}
	write("frail/pack.toml", "[settings]\npause_when_empty = false")
	write("frail/scripts/frail.lua", frailScript)
	return servertest.Start(t, append(args, "--pack", filepath.Join(shelf, "frail"))...), write
}

func scriptsOf(t *testing.T, s *servertest.Server, name string) host.Scripts {
	t.Helper()
	return servertest.Decode[host.Scripts](t, s.OK("GET /v1/worlds/"+name+"/scripts", "").Body)
}

// callsOf returns how often each hook has run in a world.
func callsOf(t *testing.T, s *servertest.Server, name string) map[string]int64 {
	t.Helper()
	calls := map[string]int64{}
	for _, usage := range scriptsOf(t, s, name).Profile {
		if !usage.Shared {
			calls[usage.Hook] = usage.Calls
		}
	}
	return calls
}

// untilScriptsHave waits for some text in the main world's report.
func untilScriptsHave(t *testing.T, s *servertest.Server, text string) {
	t.Helper()
	for deadline := time.Now().Add(patience); !strings.Contains(s.OK("GET "+world+"/scripts", "").Body, text); {
		require.True(t, time.Now().Before(deadline), "no %s", text)
		time.Sleep(20 * time.Millisecond)
	}
}

func TestStepsAreThoseOfTheLiveWorldAlone(t *testing.T) {
	t.Parallel()
	s, _ := startFrail(t)
	s.OK(post, `{"type": "ring"} {"type": "tick"}`)
	once := callsOf(t, s, "main")
	require.Equal(t, map[string]int64{"ring: handle": 1}, once)

	s.OK("POST /v1/worlds", `{"name": "other", "from": {"world": "main"}}`)
	s.OK("POST /v1/worlds/other/requests", `{"type": "ring", "repeat": 3}`)
	for _, past := range []string{"/history/1", "/history/2", "/view?at=1&player=ada", "/view?at=2&player=ada"} {
		s.OK("GET "+world+past, "")
	}
	assert.Equal(t, once, callsOf(t, s, "main"))
	assert.Empty(t, scriptsOf(t, s, "main").Failures, "the view failed only in replays")
	assert.Equal(t, map[string]int64{"ring: handle": 3}, callsOf(t, s, "other"))

	s.Kill()
	s.Start()
	assert.Empty(t, callsOf(t, s, "main"), "opening the world replays its log")
	matches(t, `{"since": {"seq": 2, "reload": false}}`, s.OK("GET "+world+"/scripts", "").Body)
}

func TestFailuresAreByHookAndIncludeViewsUntilAReload(t *testing.T) {
	t.Parallel()
	s, write := startFrail(t)
	ada := s.Token("main", "ada")
	stream := listen(t, s, ada, "")
	s.OK(post, `{"type": "one"} {"type": "two"} {"type": "two"} {"type": "ring"}`)
	stream.updates(0, 4)
	s.As(ada, "GET "+world+"/view", "")
	matches(t, `{"failures": [{"line": 1, "count": 1}, {"line": 1, "count": 2}, {"line": 5, "count": 2}]}`, s.OK("GET "+world+"/scripts", "").Body)

	write("frail/scripts/frail.lua", strings.ReplaceAll(frailScript, "error(", "tostring("))
	s.OK("PUT "+world+"/packs", "")
	assert.Empty(t, scriptsOf(t, s, "main").Failures)
	matches(t, `{"since": {"seq": 5, "reload": true}}`, s.OK("GET "+world+"/scripts", "").Body)
	s.OK(post, `{"type": "one"}`)
	assert.EqualValues(t, 1, callsOf(t, s, "main")["one: handle"])
}

func TestWatchWarnsAndWaitsForADependency(t *testing.T) {
	t.Parallel()
	s, write := startFrail(t, "--watch")
	s.OK(post, `{"type": "tick"}`)
	write("frail/gems.toml", "")
	untilScriptsHave(t, s, "content goes in a folder")
	assert.Contains(t, s.Log(), "gems.toml")
	assert.Contains(t, s.OK("PUT "+world+"/packs", "").Body, "content goes in a folder")

	write("frail/pack.toml", `depends = ["gems"]`)
	untilScriptsHave(t, s, `"problems":[{`)
	write("late/pack.toml", `name = "gems"`)
	untilScriptsHave(t, s, `"reload":true`)
	s.OK(post, `{"type": "tick"}`) // whose answer comes after the reload's commit
	matches(t, `{"packs": ["gems", "frail"]}`, s.OK("GET "+world, "").Body)

	matches(t, `{"will_reload": true}`, s.OK("POST /v1/worlds", `{"name": "old", "from": {"world": "main", "seq": 1}}`).Body)
	assert.NotContains(t, s.OK("POST /v1/worlds", `{"name": "new", "from": {"world": "main"}}`).Body, "will_reload")
}
