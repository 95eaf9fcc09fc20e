package store_test

import (
	"flag"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/dev/pgtest"
	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
)

func TestMain(m *testing.M) {
	_ = flag.Set("test.parallel", "6") // the slow tests wait for slow links and locks; the command line still wins
	m.Run()
}

// A fixture is a new store with the server "a", which has the world "w" at seq 0.
type fixture struct {
	*testing.T
	db       *store.DB
	location string
	lease    store.Lease
}

// onBoth runs a test on each kind of store. All tests run in parallel, and so share one PostgreSQL.
func onBoth(t *testing.T, test func(f fixture)) {
	t.Run("sqlite", func(t *testing.T) { test(newFixture(t, t.TempDir())) })
	onPostgres(t, test)
}

// onPostgres is for what takes two servers.
func onPostgres(t *testing.T, test func(f fixture)) {
	url := pgtest.Database(t)
	t.Parallel()
	t.Run("postgres", func(t *testing.T) { test(newFixture(t, url)) })
}

func open(t *testing.T, location string) *store.DB {
	t.Helper()
	db, err := store.Open(t.Context(), location, store.Options{Create: true})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	return db
}

func newFixture(t *testing.T, location string) fixture {
	f := fixture{T: t, db: open(t, location), location: location}
	f.join("a", time.Hour)
	f.lease = f.create("w")
	return f
}

func (f fixture) ok(err error) {
	f.Helper()
	require.NoError(f, err)
}

// must is for a call whose error would be a fault of the store's.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func errorOf[T any](_ T, err error) error { return err }

func (f fixture) join(id string, ttl time.Duration) {
	f.Helper()
	f.ok(f.db.Join(f.Context(), store.Server{ID: id, URL: "http://" + id, Operator: "op"}, ttl))
}

func (f fixture) create(name string) store.Lease {
	f.Helper()
	f.ok(f.db.Create(f.Context(), name, snapshot(0, "first")))
	return must(f.db.Acquire(f.Context(), name, "a"))
}

func snapshot(seq uint64, packs string) store.Snapshot {
	return store.Snapshot{Seq: seq, Revision: 3, Hash: fmt.Sprint("h", seq), Bytes: 5 << 30, Data: []byte{0, 0xff, byte(seq)}, PacksDigest: packs, Packs: []byte(packs + "\x00")}
}

func batch(first, last uint64) store.Batch {
	return store.Batch{First: first, Last: last, Revision: 3, Hash: fmt.Sprint("h", last), Data: fmt.Appendf(nil, "%d\x00\xff%d", first, last)}
}

func receipt(key string, seq uint64) store.Receipt {
	return store.Receipt{Key: []byte(key), Seq: seq, Results: []byte("\xff" + key)}
}

func (f fixture) append(after uint64, batches ...store.Batch) {
	f.Helper()
	f.ok(f.db.Append(f.Context(), f.lease, after, batches, nil))
}

func (f fixture) read(after, last uint64) (batches []store.Batch) {
	f.Helper()
	for batch, err := range f.db.Read(f.Context(), f.lease.World, after, last) {
		f.ok(err)
		batches = append(batches, batch)
	}
	return batches
}

func (f fixture) world() store.World { return must(f.db.World(f.Context(), "w")) }

func (f fixture) census() (owned map[string]int, worlds int) {
	servers, worlds, err := f.db.Census(f.Context())
	f.ok(err)
	owned = map[string]int{}
	for _, server := range servers {
		owned[server.ID] = server.Worlds
	}
	return owned, worlds
}
