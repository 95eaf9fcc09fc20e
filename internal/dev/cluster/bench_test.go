//go:build linux

package cluster

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/dev/pgtest"
	"github.com/sandboxctl/sandboxctl/internal/dev/servertest"
	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
)

// These benchmarks keep their own time; run them with -benchtime 1x.

func createWorlds(s *servertest.Server, worlds int) {
	for i := range worlds {
		s.OK("POST /v1/worlds", fmt.Sprintf(`{"name": "w%d"}`, i))
		s.OK(fmt.Sprintf("GET /v1/worlds/w%d", i), "")
	}
}

func startLedger(b *testing.B, worlds int, args ...string) *servertest.Server {
	s := servertest.Start(b, slices.Concat(ledger, []string{"--tick-rate=0"}, args)...)
	createWorlds(s, worlds)
	return s
}

func reportRatio(b *testing.B, rates []float64) {
	b.ReportMetric(rates[0], "sqlite/s")
	b.ReportMetric(rates[1], "postgres/s")
	b.ReportMetric(rates[1]/rates[0], "ratio")
	b.ReportMetric(0, "ns/op")
}

// BenchmarkPosts counts acknowledged requests, each posted alone.
func BenchmarkPosts(b *testing.B) {
	sqlite, postgres := startLedger(b, 64), startLedger(b, 64, "--store", pgtest.Start(b, "fsync=on").Database(b))
	for _, c := range []struct {
		writers, worlds int
		withID          bool
	}{{64, 1, false}, {64, 1, true}, {64, 64, false}, {64, 64, true}, {1, 1, false}} {
		b.Run(fmt.Sprintf("writers=%d/worlds=%d/request_id=%v", c.writers, c.worlds, c.withID), func(b *testing.B) {
			reportRatio(b, inTurn(
				func() float64 { return postRate(b, sqlite, c.writers, c.worlds, c.withID) },
				func() float64 { return postRate(b, postgres, c.writers, c.worlds, c.withID) }))
		})
	}
}

// BenchmarkAppends has no server, whose work is the same on both stores: 64 writers commit 100 bytes at a time to a world each.
func BenchmarkAppends(b *testing.B) {
	ctx, postgres, data := b.Context(), pgtest.Start(b, "fsync=on"), bytes.Repeat([]byte("x"), 100)
	var measurements []func() float64
	leases := make([][64]store.Lease, 2)
	for i, location := range []string{b.TempDir(), postgres.Database(b)} {
		db, err := store.Open(ctx, location, store.Options{Create: true})
		require.NoError(b, err)
		defer db.Close()
		require.NoError(b, db.Join(ctx, store.Server{ID: "a"}, time.Hour))
		for world := range leases[i] {
			require.NoError(b, db.Create(ctx, fmt.Sprint(world), store.Snapshot{Data: data, Packs: data}))
			leases[i][world], err = db.Acquire(ctx, fmt.Sprint(world), "a")
			require.NoError(b, err)
		}
		measurements = append(measurements, func() float64 {
			return rate(b, 64, func(writer int) func() error {
				return func() error {
					l := &leases[i][writer]
					l.Head++
					return db.Append(ctx, *l, l.Head-1, []store.Batch{{First: l.Head, Last: l.Head, Data: data}}, nil)
				}
			})
		})
	}
	before, commits := cpuSeconds(postgres.PID()), 0.0
	reportRatio(b, inTurn(measurements...))
	for _, lease := range leases[1] {
		commits += float64(lease.Head)
	}
	b.ReportMetric((cpuSeconds(postgres.PID())-before)/commits*1e6, "db-µs/commit")
}

func BenchmarkForwarding(b *testing.B) {
	url := pgtest.Start(b, "fsync=on").Database(b)
	owner := startLedger(b, 1, "--store", url, "--lease=1h") // so long that no world moves
	forwarder := startLedger(b, 0, "--store", url, "--lease=1h")
	through := func(s *servertest.Server, writers int) func() float64 {
		return func() float64 { return postRate(b, s, writers, 1, false) }
	}
	alone := inTurn(through(owner, 1), through(forwarder, 1))
	b.ReportMetric(1e3/alone[0], "direct-ms")
	b.ReportMetric(1e3/alone[1], "forwarded-ms")
	const counter = "sandboxctl_forwarded_calls_total"
	cpu, calls := cpuSeconds(forwarder.PID()), metric(b, forwarder, counter)
	many := inTurn(through(owner, 64), through(forwarder, 64))
	b.ReportMetric(many[1]/many[0], "forwarded/direct")
	b.ReportMetric((cpuSeconds(forwarder.PID())-cpu)/(metric(b, forwarder, counter)-calls)*1e6, "forwarder-µs/call")
	b.ReportMetric(0, "ns/op")
}

// BenchmarkIdleWorlds runs copies of the built-in world on one server, at 20 ticks a second.
func BenchmarkIdleWorlds(b *testing.B) {
	const join = `{"type": "join", "actor": "ada"}`
	for _, c := range []struct {
		name, first string
		worlds      int
		listen      bool
	}{
		{"paused", "", 1000, false},
		{"player", join, 1000, false},
		{"listener", join, 1000, true},
		{"mobs", join + `{"type": "mob_wake"}`, 100, true},
	} {
		b.Run(fmt.Sprintf("%s/worlds=%d", c.name, c.worlds), func(b *testing.B) {
			postgres := pgtest.Start(b, "fsync=on")
			url := postgres.Database(b)
			s := servertest.Start(b, "--store", url, "--tick-rate=20")
			createWorlds(s, c.worlds)
			for i := range c.worlds {
				s.OK(fmt.Sprintf("POST /v1/worlds/w%d/requests", i), c.first)
				if c.listen {
					listen(b, s, i)
				}
			}
			reportIdle(b, s, postgres, url)

			s.Kill()
			_, err := pgtest.Connect(b, url).Exec(b.Context(), `DELETE FROM servers`) // as when its lease has run out
			require.NoError(b, err)
			started := time.Now()
			for s.Start(); metric(b, s, "sandboxctl_worlds") <= float64(c.worlds); {
				time.Sleep(100 * time.Millisecond)
			}
			b.ReportMetric(time.Since(started).Seconds(), "reopen-s")
		})
	}
}

func listen(b *testing.B, s *servertest.Server, world int) {
	conn, _, err := websocket.Dial(b.Context(), fmt.Sprintf("%s/v1/worlds/w%d/events", s.URL, world), //nolint:bodyclose // Dial closes it
		&websocket.DialOptions{HTTPHeader: http.Header{"Authorization": {"Bearer " + s.Token(fmt.Sprint("w", world), "ada")}}})
	require.NoError(b, err)
	go func() {
		defer func() { _ = conn.CloseNow() }()
		_, _ = io.Copy(io.Discard, websocket.NetConn(b.Context(), conn, websocket.MessageText)) // until the server ends
	}()
}

// reportIdle watches for twice as long as a world holds quiet ticks back.
func reportIdle(b *testing.B, s *servertest.Server, postgres *pgtest.Server, url string) {
	const window = time.Minute
	conn := pgtest.Connect(b, url)
	counters := func() map[string]float64 {
		var transactions, wal float64
		require.NoError(b, conn.QueryRow(b.Context(), `SELECT xact_commit, pg_current_wal_lsn() - '0/0'::pg_lsn
			FROM pg_stat_database WHERE datname = current_database()`).Scan(&transactions, &wal))
		return map[string]float64{
			"server-cores": cpuSeconds(s.PID()), "db-cores": cpuSeconds(postgres.PID()), "transactions/s": transactions, "wal-kB/s": wal / 1e3,
			"commits/s": metric(b, s, "sandboxctl_commit_seconds_count"), "inputs/s": metric(b, s, "sandboxctl_inputs_total"),
		}
	}
	time.Sleep(12 * time.Second) // PostgreSQL counts an idle connection's transactions up to 10 s late
	before := counters()
	time.Sleep(window)
	for unit, after := range counters() {
		b.ReportMetric((after-before[unit])/window.Seconds(), unit)
	}
	b.ReportMetric(metric(b, s, "process_resident_memory_bytes")/1e6, "server-MB")
	b.ReportMetric(0, "ns/op")
}
