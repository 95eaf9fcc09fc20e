//go:build linux

package cluster

import (
	"database/sql"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/dev/servertest"
	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
)

// BenchmarkUpkeep posts to one world of a served folder while another, of 200 MB, is moved in, backed up and deleted.
func BenchmarkUpkeep(b *testing.B) {
	source := startLedger(b, 1)
	for i := range 2000 {
		source.OK("POST /v1/worlds/main/requests", fmt.Sprintf(`{"type": "tick", "request_id": "%d"} {"type": "join", "actor": "%[1]d"}`, i))
	}
	source.Stop()
	padLog(b, source.Data, 200<<20)
	s := startLedger(b, 1)
	program := func(args string) func() {
		return func() {
			cmd := exec.Command(os.Args[0], strings.Fields(args)...)
			cmd.Env = append(os.Environ(), servertest.ActVariable+"=1")
			output, err := cmd.CombinedOutput()
			require.NoError(b, err, "%s", output)
		}
	}
	postBeside(b, s, "calm", func() { time.Sleep(3 * time.Second) })
	postBeside(b, s, "move", program("move main --as large --from "+source.Data+" --to "+s.Data))
	postBeside(b, s, "backup", program("backup --data "+s.Data+" "+b.TempDir()))
	postBeside(b, s, "delete", func() {
		s.OK("DELETE /v1/worlds/large?confirm=large", "")
		db := openRaw(b, s.Data)
		for left := 1; left > 0; time.Sleep(50 * time.Millisecond) {
			require.NoError(b, db.QueryRow(`SELECT COUNT(hidden_until) FROM worlds`).Scan(&left))
		}
	})
}

func openRaw(b *testing.B, folder string) *sql.DB {
	db, err := sql.Open("sqlite", filepath.Join(folder, store.SQLiteFile))
	require.NoError(b, err)
	b.Cleanup(func() { _ = db.Close() })
	return db
}

// padLog puts spaces before each batch of the log, which change nothing but its size.
func padLog(b *testing.B, folder string, bytes int) {
	db := openRaw(b, folder)
	_, err := db.Exec(`UPDATE log SET data = CAST(format('%*s', $1 / (SELECT COUNT(*) FROM log), '') || data AS BLOB)`, bytes)
	require.NoError(b, err)
	require.NoError(b, db.Close())
}

// postBeside reports how long some work takes, and how one writer fares meanwhile. No post may fail.
func postBeside(b *testing.B, s *servertest.Server, name string, work func()) {
	done, started := make(chan struct{}), time.Now()
	go func() {
		defer close(done)
		work()
	}()
	var waits []time.Duration
	for working := true; working; {
		sent := time.Now()
		s.OK("POST /v1/worlds/main/requests", `{"type": "tick"}`)
		waits = append(waits, time.Since(sent))
		select {
		case <-done:
			working = false
		case <-time.After(2 * time.Millisecond):
		}
	}
	slices.Sort(waits)
	b.ReportMetric(time.Since(started).Seconds(), name+"-s")
	b.ReportMetric(waits[len(waits)*99/100].Seconds()*1000, name+"-p99-ms")
	b.ReportMetric(waits[len(waits)-1].Seconds()*1000, name+"-slowest-ms")
}
