package httpapi_test

import (
	"bytes"
	"compress/gzip"
	"database/sql"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/dev/servertest"
	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
)

// The files in testdata/released are what a killed server left, in each version of the schema. They
// never change. Each holds the test pack's world after a reload, with inputs past its last snapshot, and a fork.
const (
	releasedToken = "EHTHG4W6ZFLIN3OMEQH3G3KNRM"
	releasedHash  = "0bcd7a72405075be83598c3ac4b2b28a"
)

func unpackReleased(t *testing.T, file string) *servertest.Server {
	packed, err := gzip.NewReader(bytes.NewReader([]byte(testkit.ReadFile(t, file))))
	require.NoError(t, err)
	database, err := io.ReadAll(packed)
	require.NoError(t, err)
	s := servertest.New(t)
	require.NoError(t, os.WriteFile(filepath.Join(s.Data, store.SQLiteFile), database, 0o600))
	return s
}

func TestReleasedDataOpensWhole(t *testing.T) {
	t.Parallel()
	files, err := filepath.Glob("testdata/released/schema*.db.gz")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		s := unpackReleased(t, file)
		s.Start()
		matches(t, `{"worlds": [{"name": "fork"}, {"name": "main", "seq": 109}]}`, s.OK("GET /v1/worlds", "").Body)
		assert.Contains(t, s.OK(post, `{"type": "inspect"}`).Body, releasedHash)
		matches(t, `{"players": {"ada": {"items": {"stone": 2}}}}`, s.OK("GET "+world+"/stats?at=1", "").Body)
		matches(t, `{"players": {"ada": {"items": {"stone": 1, "brick": 1}}}}`, s.OK("GET /v1/worlds/fork/stats", "").Body)
		matches(t, `{"seq": 3, "results": [{"output": {"count": 1}}]}`, s.As(releasedToken, post, `{"type": "count", "request_id": "first"}`).Body)
		matches(t, `{"seq": 110, "results": [{"output": {"count": 41}}]}`, s.As(releasedToken, post, `{"type": "count"}`).Body)
		replaysExactly(t, s)
	}
}

// tamper makes the end of the log replay to another hash than was recorded.
func tamper(t *testing.T) *servertest.Server {
	s := unpackReleased(t, "testdata/released/schema1.db.gz")
	execute(t, s, `UPDATE log SET hash = 'other' WHERE last_seq = 109`)
	return s
}

// execute changes the database of a server that is not running.
func execute(t *testing.T, s *servertest.Server, statement string) {
	db, err := sql.Open("sqlite", filepath.Join(s.Data, store.SQLiteFile))
	require.NoError(t, err)
	_, err = db.Exec(statement)
	require.NoError(t, err)
	require.NoError(t, db.Close())
}

func TestALogThatDoesNotReplayIsRefusedUntilAccepted(t *testing.T) {
	t.Parallel()
	s := tamper(t)
	s.Start()
	refused(t, s.As(operator, post, `{"type": "count"}`), 503, "--accept-divergence")
	s.OK("GET /v1/worlds/fork", "")
	assert.Contains(t, testkit.Run("", "replay --data "+s.Data).Stdout, "the replay of seq 109 gives the hash")
	s.Stop()
	s.Start("--accept-divergence")
	matches(t, `{"seq": 110}`, s.OK(post, `{"type": "count"}`).Body)
}
