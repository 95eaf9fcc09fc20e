//go:build linux

package cluster

import (
	"database/sql"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/dev/servertest"
	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
)

func TestABackupOfABusyClusterIsServedFromAFolder(t *testing.T) {
	c := newCluster(t).start(2, 3)
	first := c.ask(c.nodes[0], c.tokens["w1"], "POST /v1/worlds/w1/requests", note("first")).Body
	l, folder := c.newLoad(), t.TempDir()
	l.run(8, *seed)
	require.Less(t, l.untilServed(c.nodes, patience), patience)
	output := testkit.Run("", "backup --store "+c.store+" "+folder).OK(t)
	l.halt()
	assert.Contains(t, output, "backed up 3 worlds")
	assert.NotContains(t, output, "tester:")
	testkit.Run("", "replay w2 --data "+folder).OK(t)
	restored := servertest.Start(t, "--data", folder)
	assert.Equal(t, first, restored.As(c.tokens["w1"], "POST /v1/worlds/w1/requests", note("first")).Body, "tokens and receipts are there")
}

func TestABackupGoesOnlyToANewOrEmptyFolder(t *testing.T) {
	s := servertest.Start(t)
	testkit.Enter(t, testkit.Files{"full/notes.txt": "", "old.db": "mine", "killed/" + store.DraftPrefix + "1.tmp": ""})
	require.NoError(t, os.Mkdir("empty", 0o750))
	backup := func(rest string) testkit.Outcome { return testkit.Run("", "backup --data "+s.Data+" "+rest) }
	for _, to := range []string{"empty", "new/er/", "killed", "2031.01.05", "--to flagged"} {
		assert.Contains(t, backup(to).OK(t), "main: whole, up to seq 0")
	}
	for to, cause := range map[string]string{
		"": "name one new folder", "a --to b": "name one new folder", "empty": "holds worlds.db", s.Data: "overwrites nothing",
		"full": "such as full/NAME", "old.db": "is a file", "old.db/in": "not a directory",
		"copy.db": "name copy instead", "copy/worlds.db": "name copy instead", "copy.tar.gz": "name copy instead",
		"postgres://ada:secret@db/worlds": "postgres://ada@db/worlds: a backup goes to a folder",
	} {
		backup(to).Refused(t, cause)
	}
	testkit.Run("", "backup copy").Refused(t, "no backup was made", "sandbox-data", "holds no server's data")
	assert.NoDirExists(t, "copy")
	assert.Equal(t, "mine", testkit.ReadFile(t, "old.db"))
	testkit.Run("", "replay --data empty/worlds.db").Refused(t, "a store is the folder that holds worlds.db")
}

func TestABackupOfADamagedWorldIsKeptAndReported(t *testing.T) {
	t.Parallel()
	for name, damage := range map[string]string{
		"an old snapshot": `UPDATE snapshots SET data = substr(data, 1, 50) WHERE seq = 0 AND world = 1`,
		"the log":         `DELETE FROM log WHERE first_seq = 1`,
	} {
		s, folder := servertest.Start(t), t.TempDir()
		s.OK("POST /v1/worlds", `{"name": "other"}`)
		s.OK("POST /v1/worlds/main/requests", `{"type": "join", "actor": "ada"}`)
		s.OK("POST /v1/worlds/main/requests", `{"type": "join", "actor": "bob"}`)
		s.Stop()
		db, err := sql.Open("sqlite", filepath.Join(s.Data, store.SQLiteFile))
		require.NoError(t, err)
		_, err = db.Exec(damage)
		require.NoError(t, err)
		require.NoError(t, db.Close())
		got := testkit.Run("", "backup --data "+s.Data+" "+folder)
		assert.Equal(t, 1, got.Status, name)
		assert.Regexp(t, `(?s)^main: FAILED: .*\nother: whole.*The copy is kept in .* 1 of its 2 worlds`, got.Stdout, name)
		testkit.Run("", "replay other --data "+folder).OK(t)
	}
}
