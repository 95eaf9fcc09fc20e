package store_test

import (
	"context"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/dev/pgtest"
	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
)

// through returns a link to a database, and a URL that lists the link's address before any others.
func through(t *testing.T, location string, others ...string) (*pgtest.Link, string) {
	address := must(url.Parse(location)).Host
	link := pgtest.NewLink(t, address)
	return link, strings.Replace(location, address, strings.Join(append([]string{link.Address}, others...), ","), 1)
}

func TestAFrozenFirstAddressIsPassedOver(t *testing.T) {
	location := pgtest.Database(t)
	t.Parallel()
	first, both := through(t, location, must(url.Parse(location)).Host)
	f := newFixture(t, both)
	f.append(0, batch(1, 1))
	f.ok(f.db.Renew(t.Context(), store.Server{ID: "a"}, time.Hour))
	first.Stall()
	waiting := make(chan error)
	go func() { waiting <- errorOf(f.db.World(t.Context(), "w")) }()
	require.Eventually(t, func() bool {
		ctx, cancel := context.WithTimeout(t.Context(), 2*time.Second) // as long as a server gives it
		defer cancel()
		return f.db.Renew(ctx, store.Server{ID: "a"}, time.Hour) == nil
	}, time.Minute, 10*time.Millisecond)
	f.append(1, batch(2, 2))
	select {
	case <-waiting:
	case <-time.After(time.Minute):
		t.Fatal("a call with no deadline still waits for the frozen address")
	}
}

func TestAStandbyAmongTheAddressesIsNotUsed(t *testing.T) {
	location := pgtest.Database(t)
	t.Parallel()
	standby := pgtest.NewLink(t, must(url.Parse(location)).Host)
	conn := pgtest.Connect(t, location)
	must(conn.Exec(t.Context(), `ALTER DATABASE `+conn.Config().Database+` SET default_transaction_read_only = on`))
	_, both := through(t, location, standby.Address)
	assert.ErrorContains(t, errorOf(store.Open(t.Context(), both, store.Options{})), "read only connection")
}

func TestLargeWritesCrossASlowLink(t *testing.T) {
	const size = 3 << 20 // which takes longer than a session may be idle in a transaction
	for name, write := range map[string]func(f fixture){
		"snapshot": func(f fixture) { f.ok(f.db.PutSnapshot(f.Context(), f.lease, largeSnapshot(0, size, 1))) },
		"packs":    func(f fixture) { f.ok(f.db.Create(f.Context(), "new", largeSnapshot(0, 1, size))) },
		"commit":   func(f fixture) { f.append(0, store.Batch{First: 1, Last: 1, Data: noise(size)}) },
		"move": func(f fixture) {
			source := newFixture(f.T, f.TempDir())
			source.append(0, store.Batch{First: 1, Last: 1, Data: noise(size)})
			f.ok(source.db.CopyTo(f.Context(), source.lease, f.db, "moved"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			link, slow := through(t, pgtest.Database(t))
			t.Parallel()
			f := newFixture(t, slow)
			link.Throttle(1_250_000)
			write(f)
		})
	}
}

func TestAStoreWorksThroughPgBouncer(t *testing.T) {
	location := pgtest.Database(t)
	t.Parallel()
	f := newFixture(t, pgtest.Pooled(t, location)+"&synchronous_commit=off")
	f.append(0, batch(1, 5))
	f.ok(f.db.Renew(t.Context(), store.Server{ID: "a"}, time.Hour))
	assert.Equal(t, []store.Batch{batch(1, 5)}, f.read(0, 5))
	assert.Contains(t, strings.Join(must(f.db.Warnings(t.Context())), "\n"), "synchronous_commit is off", "settings reach the session")
}

func TestKeysOfLibpqAreTakenOrRefusedByName(t *testing.T) {
	location := pgtest.Database(t)
	t.Parallel()
	for _, keys := range []string{
		"keepalives=1&keepalives_idle=30&keepalives_interval=10&keepalives_count=5&tcp_user_timeout=9000", "keepalives=0",
		"gssencmode=disable&sslcompression=0&ssl_min_protocol_version=TLSv1.2", "client_encoding=auto&fallback_application_name=x&load_balance_hosts=disable",
		"options=-c%20work_mem%3D8MB&connect_timeout=10",
	} {
		assert.Empty(t, must(open(t, location+"&"+keys).List(t.Context())), keys)
	}
	for _, key := range []string{"keepalives_idle=soon", "gssencmode=require", "sslcrl=revoked.pem", "ssl_min_protocol_version=3", "keepalivs=1"} {
		name, _, _ := strings.Cut(key, "=")
		assert.ErrorContains(t, errorOf(store.Open(t.Context(), location+"&"+key, store.Options{})), name)
	}
}
