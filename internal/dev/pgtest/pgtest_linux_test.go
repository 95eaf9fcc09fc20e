package pgtest_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/dev/pgtest"
)

func TestAServerKeepsItsDataThroughARestartAndLeavesNothing(t *testing.T) {
	var folder string
	var pids []int
	t.Run("running", func(t *testing.T) {
		server := pgtest.Start(t)
		url := server.Database(t)
		_, err := pgtest.Connect(t, url).Exec(t.Context(), `CREATE TABLE kept AS SELECT 7 AS n`)
		require.NoError(t, err)
		pids = append(pids, server.PID())
		server.Restart(t)
		var n, backend int
		require.NoError(t, pgtest.Connect(t, url).QueryRow(t.Context(),
			`SELECT n, pg_backend_pid(), current_setting('data_directory') FROM kept`).Scan(&n, &backend, &folder))
		assert.Equal(t, 7, n)
		assert.DirExists(t, folder)
		pids = append(pids, server.PID(), backend)
	})
	assert.NoDirExists(t, folder)
	for _, pid := range pids {
		_, err := os.Stat(fmt.Sprintf("/proc/%d", pid))
		assert.ErrorIs(t, err, os.ErrNotExist)
	}
}
