package httpapi_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/dev/servertest"
	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
)

func TestEveryPastStateCanBeReadAndForked(t *testing.T) {
	t.Parallel()
	s := startVault(t)
	saves := map[uint64]string{}
	for i := range 12 { // past several snapshots
		seq := seqOf(t, s.OK(post, fmt.Sprintf(`{"type": "tick", "repeat": 2500} {"type": "count", "name": "n%d"}`, i)))
		saves[seq] = s.OK("GET "+world+"/state", "").Body
		if i == 6 {
			s.Stop()
			s.Start()
		}
	}
	for seq, save := range saves {
		assert.Equal(t, save, s.OK(fmt.Sprintf("GET %s/state?at=%d", world, seq), "").Body)
		s.OK("POST /v1/worlds", fmt.Sprintf(`{"name": "f%d", "from": {"world": "main", "seq": %[1]d}}`, seq))
		assert.Equal(t, save, s.OK(fmt.Sprintf("GET /v1/worlds/f%d/state", seq), "").Body)
	}
	s.OK("POST /v1/worlds/f2502/requests", `{"type": "count"}`)
	assert.NotContains(t, counts(t, s), "all", "a fork is a world of its own")

	s.OK("POST /v1/worlds?name=restored", saves[2502])
	s.OK("POST /v1/worlds", `{"name": "wrapped", "save": `+saves[2502]+`}`)
	assert.Equal(t, saves[2502], s.OK("GET /v1/worlds/restored/state", "").Body)
	assert.Equal(t, saves[2502], s.OK("GET /v1/worlds/wrapped/state", "").Body)

	matches(t, `{"inputs": [{"seq": 2502}, {"seq": 5003, "request": {"name": "n1"}}]}`, s.OK("GET "+world+"/history?to=7000&limit=2", "").Body)
	matches(t, `{"inputs": [{"seq": 5003}]}`, s.OK("GET "+world+"/history?from=2503&limit=1", "").Body)
	matches(t, `{"results": [{"ok": true}], "changes": [{"kind": "data", "path": "counts.n1", "after": 1}]}`, s.OK("GET "+world+"/history/5003", "").Body)
	lines := strings.Split(strings.TrimSpace(s.OK("GET "+world+"/log?from=2501&to=2503", "").Body), "\n")
	require.Len(t, lines, 3)
	matches(t, `{"seq": 2502, "request": {"type": "count"}}`, lines[1])
	assert.Contains(t, command(s, "", "replay").OK(t), "replayed 30,013 inputs")
}

func TestDeletingAWorldTakesItsTokensAndHistory(t *testing.T) {
	t.Parallel()
	s := startVault(t)
	ada := s.Token("main", "ada")
	ws := listen(t, s, ada, "")
	s.OK("DELETE "+world+"?confirm=main", "")
	ws.until("error")
	refused(t, s.As(operator, post, `{"type": "count"}`), 404, "no world")
	s.OK("POST /v1/worlds", `{"name": "main"}`)
	refused(t, s.As(ada, post, `{"type": "join"}`), 401, "unknown")
	assert.Empty(t, s.OK("GET "+world+"/log", "").Body)
}

func TestKeepDropsOnlyOlderHistory(t *testing.T) {
	t.Parallel()
	s := startVault(t, "--keep", "200")
	for range 10 {
		s.OK(post, `{"type": "count", "repeat": 100}`)
	}
	s.Stop()
	s.Start()
	oldest := servertest.Decode[struct{ Oldest uint64 }](t, s.OK("GET "+world, "").Body).Oldest
	assert.True(t, oldest > 500 && oldest <= 801, oldest)
	s.OK(fmt.Sprintf("GET %s/state?at=%d", world, oldest), "")
	refused(t, s.As(operator, fmt.Sprintf("GET %s/state?at=%d", world, oldest-1), ""), 410, "no longer kept")
	refused(t, s.As(operator, "GET "+world+"/log?from=1", ""), 410, "no longer kept")
	assert.Equal(t, 410, handshake(t, s, operator, world+"/events?from=1"))
	replaysExactly(t, s)
}

// copyVault returns a folder with the test pack, and a way to replace text in its files.
func copyVault(t *testing.T) (folder string, replace func(file, old, text string)) {
	folder = t.TempDir()
	require.NoError(t, os.CopyFS(folder, os.DirFS(vault)))
	return folder, func(file, old, text string) {
		source := testkit.ReadFile(t, folder+"/"+file)
		require.Contains(t, source, old)
		require.NoError(t, os.WriteFile(folder+"/"+file, []byte(strings.Replace(source, old, text, 1)), 0o666))
	}
}

func TestReplayUnderOtherPacksAndDiff(t *testing.T) {
	t.Parallel()
	s := startVault(t)
	s.OK(post, `{"type": "join", "actor": "bob", "inventory": [{"item": "stone", "count": 2}]} {"type": "craft", "actor": "bob", "recipe": "brick"} {"type": "count"}`)
	folder, replace := copyVault(t)
	assert.Contains(t, command(s, "", "replay --pack "+folder).OK(t), "every result is the same")
	replace("recipes/recipes.toml", "stone = 1", "stone = 3")
	changed := testkit.Run("", "replay --data "+s.Data+" --pack "+folder)
	assert.Equal(t, 1, changed.Status, changed.Stderr)
	for _, part := range []string{"The first is seq 3", "was: bob crafted 1 brick", "now: rejected", "bob: brick 1 -> 0", "bob: stone 1 -> 2"} {
		assert.Contains(t, changed.Stdout, part)
	}
	matches(t, `{"seq": 4, "other": {"differing": 1, "first": {"seq": 3}}}`, command(s, "", "replay --json --pack "+folder).Stdout)

	seqs := command(s, "", "diff 2 3")
	assert.Equal(t, 1, seqs.Status)
	assert.Contains(t, seqs.Stdout, "player bob inventory[0].count: 2 -> 1")
	testkit.Write(t, testkit.Files{folder + "/2.json": s.OK("GET "+world+"/state?at=2", "").Body, folder + "/3.json": s.OK("GET "+world+"/state?at=3", "").Body})
	assert.Equal(t, seqs, testkit.Run("", "diff "+folder+"/2.json "+folder+"/3.json"))
	assert.Equal(t, "the states are the same\n", testkit.Run("", "diff 3 "+folder+"/3.json --data "+s.Data).OK(t))
	command(s, "", "diff 2 9").Refused(t, "runs from seq 0 to 4")
	testkit.Run("", "replay mian --data "+s.Data).Refused(t, `"main"`)
	testkit.Run("", "replay --data "+folder).Refused(t, "no server's data")
}
