package httpapi_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/dev/servertest"
	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
)

func TestAWorldWithABadSnapshotOpensFromAnEarlierOne(t *testing.T) {
	t.Parallel()
	s := startVault(t)
	s.OK(post, `{"type": "count", "actor": "ada", "repeat": 2}`)
	before := s.OK("GET "+world+"/state", "").Body
	s.Stop()
	execute(t, s, `UPDATE snapshots SET data = substr(data, 1, 40) WHERE seq = 3`)

	found := testkit.Run("", "replay --data "+s.Data)
	assert.Equal(t, 1, found.Status)
	assert.Contains(t, found.Stdout, "the snapshot at seq 3 is damaged")

	s.Start()
	assert.Equal(t, before, s.OK("GET "+world+"/state", "").Body)
	assert.Contains(t, s.Log(), "rebuilding a snapshot")
	replaysExactly(t, s)
}

func TestReplayThroughAServerChecksOldSnapshots(t *testing.T) {
	t.Parallel()
	s := startVault(t)
	s.Stop()
	s.Start()
	s.OK(post, `{"type": "count", "actor": "ada"}`)
	s.Stop()
	execute(t, s, `UPDATE snapshots SET hash = 'other' WHERE seq = 1`)
	s.Start()
	found := command(s, "", "replay")
	assert.Equal(t, 1, found.Status)
	assert.Contains(t, found.Stdout, "the snapshot at seq 1 is damaged")
	matches(t, `{"players": {"ada": {}}}`, s.OK("GET "+world+"/stats?at=1", "").Body)
}

// assertRescued exports, forks and removes a world that is set aside, and returns the save.
func assertRescued(t *testing.T, s *servertest.Server, cause string, seq string) string {
	t.Helper()
	refused(t, s.As(operator, "GET "+world, ""), 503, cause)
	assert.Contains(t, s.OK("GET /v1/worlds", "").Body, cause)
	assert.Contains(t, s.OK("GET /metrics", "").Body, "sandboxctl_worlds_set_aside 1")
	assert.Equal(t, 200, s.As("", "GET /healthz", "").Status)

	exported := s.OK("GET "+world+"/state", "")
	assert.Equal(t, seq, exported.Header.Get("Sandboxctl-Seq"))
	file := t.TempDir() + "/rescued.json"
	testkit.Write(t, testkit.Files{file: exported.Body})
	assert.Contains(t, testkit.Run("", "stats "+file).OK(t), "ada")
	matches(t, `{"seq": 0, "forked_at": `+seq+`}`, s.OK("POST /v1/worlds", `{"name": "copy", "from": {"world": "main"}}`).Body)

	s.OK("DELETE "+world+"?confirm=main", "")
	refused(t, s.As(operator, "GET "+world, ""), 404, "")
	s.OK("POST /v1/worlds", `{"name": "main", "game": "base"}`)
	s.OK("GET "+world, "")
	return exported.Body
}

func TestAWorldWithADamagedLogIsSetAside(t *testing.T) {
	t.Parallel()
	s := startVault(t)
	token := s.Token("main", "ada")
	s.OK(post, `{"type": "count", "actor": "ada"}`)
	good := s.OK("GET "+world+"/state", "").Body
	s.OK(post, `{"type": "count", "actor": "ada"}`)
	s.Kill()
	execute(t, s, `UPDATE log SET data = CAST('{"seq' AS BLOB) WHERE first_seq = 3`)
	s.Start()

	denied := s.As(token, "GET "+world+"/view", "")
	require.Equal(t, 503, denied.Status)
	assert.NotContains(t, denied.Body, "damaged")
	assert.NotEqual(t, 200, s.As(token, "GET "+world+"/state", "").Status)
	assert.Contains(t, s.OK("GET "+world+"/log?to=2", "").Body, `"type":"count"`)
	assert.Equal(t, good, assertRescued(t, s, "the log is damaged", "2"))
	s.OK("GET /v1/worlds/copy", "")
}
