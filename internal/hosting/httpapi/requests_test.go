package httpapi_test

import (
	"context"
	"encoding/binary"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/dev/servertest"
	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
	"github.com/sandboxctl/sandboxctl/worlds"
)

func TestAServedBatchGivesWhatRunGives(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, "--seed", "1") // as run has it
	for _, flags := range []string{"--json", "--stats", "--json --quiet"} {
		name := strings.Trim(strings.ReplaceAll(flags, " ", ""), "-")
		s.OK("POST /v1/worlds", fmt.Sprintf(`{"name": %q}`, name))
		local, served := testkit.Run(worlds.Example, "run - "+flags).OK(t), command(s, worlds.Example, "run - --world "+name+" "+flags).OK(t)
		assert.Equal(t, strings.Fields(local), strings.Fields(served), flags)
	}
	saved := t.TempDir() + "/w.json"
	testkit.Run(worlds.Example, "run - --save "+saved).OK(t)
	assert.Equal(t, testkit.ReadFile(t, saved), s.OK("GET /v1/worlds/json/state", "").Body)
	assert.Equal(t, testkit.Run("", "stats --json "+saved).OK(t), s.OK("GET /v1/worlds/json/stats", "").Body)
	assert.Equal(t, testkit.Run("", "show "+saved).OK(t), command(s, "", "show json").OK(t))
	assert.Equal(t, testkit.Run("", "stats").OK(t), command(s, "", "stats json --at 0").OK(t))
}

func TestABadCallChangesNothing(t *testing.T) {
	t.Parallel()
	s := startVault(t)
	const good = `{"type": "count"}` + "\n"
	for _, c := range []struct {
		call, body string
		status     int
		cause      string
	}{
		{post, good + `{"type": "count"`, 400, "line 2: the object that starts here is not closed"},
		{post, good + `{"type": "cuont"}`, 400, `did you mean "count"`},
		{post, good + `{"type": "move", "actor": "ada"}`, 400, `"at" is missing`},
		{post, good + `{"type": 3}`, 400, "line 2"},
		{post, good + `{}`, 400, `"type" is missing`},
		{post, good + `17`, 400, "line 2"},
		{post, good + "{\"type\": \"count\", \"name\": \"\xff\"}", 400, "line 2"},
		{post, good + `{"type": "count", "repeat": 0}`, 400, `"repeat" must be`},
		{post, good + `{"type": "count", "request_id": []}`, 400, `"request_id" must be`},
		{post, good + `{"type": "count", "repeat": 1000000}`, 413, "limit of 1000000 requests"},
		{post, good + strings.Repeat(" ", 16<<20), 413, "limit of 16 MiB"},
		{"GET " + world + "/requests", "", 405, "POST"},
		{"GET " + world + "/nothing", "", 404, "no such route"},
		{"GET " + world + "/events", "", 400, "WebSocket"},
		{"GET /v1/worlds/nowhere/view", "", 404, "no world"},
		{"GET /v1/worlds/a%00b/view", "", 404, "no world"},
		{"GET " + world + "/state?at=99", "", 404, "no seq 99"},
		{"GET " + world + "/state?at=-1", "", 400, "whole number"},
		{"GET " + world + "/state?seq=1", "", 400, `unknown parameter "seq" (expected one of: at)`},
		{"POST " + world + "/console", `{"key": "c", "line": "x"}`, 400, "at most one"},
		{"POST " + world + "/console?at=0", `{"key": "c"}`, 400, "can only be drawn"},
		{"POST /v1/worlds", `{"format": 1}`, 400, "?name="},
		{"GET " + world + "/log?from=x", "", 400, "whole number"},
		{"GET " + world + "/stats?radius=NaN", "", 400, "radius"},
		{"GET " + world + "/view?area=0,0,9999,1", "", 400, "at most 512"},
		{"GET " + world + "/history?limit=0", "", 400, "limit"},
		{"GET " + world + "/history/0", "", 404, "start"},
		{"DELETE " + world, "", 400, "?confirm=main"},
		{"DELETE " + world + "/tokens/nobody", "", 404, "no token"},
		{"POST " + world + "/tokens", `{}`, 400, `"player" must be`},
		{"POST " + world + "/tokens", `{"player": 7}`, 400, "wrong type"},
		{"POST " + world + "/console", `{"state": "AAAA"}`, 400, "last reply"},
		{"POST /v1/worlds", `{"name": "main"}`, 409, "exists"},
		{"POST /v1/worlds", `{"name": "../x"}`, 400, "name"},
		{"POST /v1/worlds", `{"name": "x", "gmae": "rogue"}`, 400, `unknown field "gmae"`},
		{"POST /v1/worlds", `{"name": "x", "game": "rouge"}`, 400, `"rogue"`},
		{"POST /v1/worlds", `{"name": "x", "game": "rogue", "from": {"world": "main"}}`, 400, "at most one"},
		{"POST /v1/worlds", `{"name": "x", "from": {"world": "main", "seq": 99}}`, 404, "no seq 99"},
		{"POST /v1/worlds", `{"name": "x", "save": {"format": 1}}`, 400, "damaged"},
		{"POST /v1/worlds?name=x", ``, 400, "empty"},
		{"POST /v1/worlds", `[`, 400, ""},
		{"PUT " + world + "/packs", `{"packs": []}`, 422, "there are none"},
	} {
		t.Run(c.call, func(t *testing.T) { refused(t, s.As(operator, c.call, c.body), c.status, c.cause) })
	}
	matches(t, `{"worlds": [{"name": "main", "seq": 1}]}`, s.OK("GET /v1/worlds", "").Body)
}

func TestABatchReadsTheSameHoweverItWasSaved(t *testing.T) {
	t.Parallel()
	s := startVault(t)
	const batch = "# a comment\r\n[{\r\n\"TYPE\": \"count\",\r\n\"expect\": {}},\r\n{\"type\": \"count\", \"repeat\": 2}]\r\n"
	for _, body := range []string{batch, "\ufeff" + batch, testkit.UTF16(batch, binary.LittleEndian)} {
		matches(t, `{"results": [{"line": 2, "ok": true}, {"line": 5}, {"line": 5}]}`, s.OK(post, body).Body)
	}
	matches(t, `{"seq": 10, "results": []}`, s.OK(post, "").Body)
	replaysExactly(t, s)
}

func TestAPausedWorldQueuesNothingAndDoesNotTick(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, "--pack", vault, "--tick-rate", "200")
	matches(t, `{"seq": 0, "results": [{"code": "paused"}]}`, s.OK(post, `{"type": "count"}`).Body)
	ws := listen(t, s, operator, "")
	s.OK(post, `{"type": "join", "actor": "ada"}`)
	ws.updates(0, 10) // ticks
	left := seqOf(t, s.OK(post, `{"type": "leave", "actor": "ada"}`))
	matches(t, `{"results": [{"output": []}]}`, s.OK(post, `{"type": "inspect", "data": "vault"}`).Body)
	s.Stop()
	s.Start()
	matches(t, fmt.Sprintf(`{"seq": %d, "paused": true}`, left), s.OK("GET "+world, "").Body)
}

func TestARetryReturnsTheFirstResult(t *testing.T) {
	t.Parallel()
	s := startVault(t)
	ada, again := s.Token("main", "ada"), s.Token("main", "ada")
	const request = `{"type": "count", "request_id": "a"}`
	bodies := make([]string, 8)
	var group sync.WaitGroup
	for i := range bodies {
		group.Go(func() {
			r, _ := servertest.Do(context.Background(), s.URL, ada, post, request)
			bodies[i] = r.Body
		})
	}
	group.Wait()
	s.OK(post, `{"type": "count", "name": "other"}`)
	s.Kill()
	s.Start()
	for _, body := range append(bodies, s.As(ada, post, request).Body) {
		matches(t, `{"seq": 2, "results": [{"output": {"count": 1}}]}`, body)
	}
	matches(t, `{"results": [{"output": {"count": 2}}]}`, s.As(again, post, request).Body)
	matches(t, `{"results": [{"output": {"count": 1}}, {"output": {"count": 3}}, {"output": {"count": 3}}]}`,
		s.As(ada, post, request+`{"type": "count", "request_id": 1} {"type": "count", "request_id": 1}`).Body)

	const input = `{"line": "{\"type\": \"count\", \"name\": \"console\"}", "request_id": "c"}`
	for range 2 {
		require.Equal(t, 200, s.As(ada, "POST "+world+"/console", input).Status)
	}
	assert.Equal(t, map[string]int{"all": 3, "other": 1, "console": 1}, counts(t, s))
}

func TestTwoPeoplePlayAtOneConsole(t *testing.T) {
	t.Parallel()
	s := startVault(t)
	ada, bob := s.Token("main", "ada"), s.Token("main", "bob")
	type frame struct {
		State string
		Said  [][]struct{ Text string }
	}
	var last frame
	input := func(fields string) (said []string) {
		last = servertest.Decode[frame](t, s.As(ada, "POST "+world+"/console", fmt.Sprintf(`{%s "state": %q}`, fields, last.State)).Body)
		for _, text := range last.Said {
			said = append(said, text[0].Text)
		}
		return said
	}
	last = servertest.Decode[frame](t, s.As(ada, "POST "+world+"/console", `{"start": true}`).Body)
	assert.Equal(t, "shouted from bob\n", command(s, `:{"type": "shout", "text": "from bob"}`, "play --token "+bob).OK(t))
	assert.Equal(t, []string{"shouted from bob", "shouted from ada"}, input(`"line": "{\"type\": \"shout\", \"text\": \"from ada\"}",`))
	assert.Empty(t, input(""), "each event is told once")

	link := strings.TrimSpace(command(s, "", "token cy --link").OK(t))
	assert.Contains(t, testkit.Run(`{"type": "join"}`, "run - --server "+link).OK(t), "cy joined")
	testkit.Run("\n\n"+`{"type": "tick"}`, "run - --server "+link).Refused(t, "<stdin>:3: tick is for the operator")
	testkit.Run("", "stats --server "+link).Refused(t, "for the operator")
	command(s, "", "play --save x.json").Refused(t, "does not go with")
}

func TestEachWorldGetsARandomSeedOfItsOwn(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, "--pack", vault, "--seed", "random")
	states := map[string]bool{}
	for i, fields := range []string{``, ``, `, "game": "rogue"`, `, "game": "rogue"`, `, "seed": 1`, `, "seed": 1`} {
		s.OK("POST /v1/worlds", fmt.Sprintf(`{"name": "w%d"%s}`, i, fields))
		states[s.OK(fmt.Sprintf("GET /v1/worlds/w%d/state", i), "").Body] = true
	}
	assert.Len(t, states, 5)
}

func TestAGwentStoneTableIsFreedWhenAPlayerGetsUp(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, "--game", "gwentstone")
	ada, bob := s.Token("main", "ada"), s.Token("main", "bob")
	for _, token := range []string{ada, bob} {
		s.As(token, "POST "+world+"/console", `{"start": true}`)
		s.As(token, post, `{"type": "sit"}`)
	}
	matches(t, `{"results": [{"ok": true}, {"code": "game_running"}]}`, s.As(bob, post, `{"type": "new_game", "repeat": 2}`).Body)
	s.As(ada, "POST "+world+"/console", `{"stop": true}`)
	matches(t, `{"results": [{"ok": true}]}`, s.As(bob, post, `{"type": "new_game"}`).Body)
}
